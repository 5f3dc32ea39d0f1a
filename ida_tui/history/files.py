"""Read saved files into bundles, which a history can then take in."""

import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from glob import glob
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ida_tui.config.textfile import decode
from ida_tui.history.bundle import Bundle, notes_on
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, IdaError, StorageError
from ida_tui.model.saved.contents import Saved
from ida_tui.model.session import Session
from ida_tui.model.text import jsontext
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.merging import merged
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.annotations import ratings

_SUFFIXES_IN_A_FOLDER = (".json", ".sse")
STANDARD_INPUT = "-"
# No whole reply ends in one of these, but a capture that was cut inside a character does.
_NOT_ASCII = bytes(range(0x80, 0x100))


class SavedFile(NamedTuple):
    name: str
    in_folder: bool  # the user named only its folder, which may hold other things too


class Opened(NamedTuple):
    bundles: list[Bundle]
    warnings: list[str]
    skipped: list[IdaError]  # files in a folder that could not be read


def files_named(names: Sequence[str]) -> list[SavedFile]:
    files = []
    for name in chain.from_iterable(map(_expanded, names)):
        if name == STANDARD_INPUT or not Path(name).is_dir():
            files.append(SavedFile(name, in_folder=False))
        elif inside := sorted(filter(_may_hold_tasks, Path(name).iterdir())):
            files += [SavedFile(str(path), in_folder=True) for path in inside]
        else:
            raise BadData(_("{folder} holds no .json or .sse file.", folder=name))
    return files


def _expanded(name: str) -> list[str]:
    """The shells of Windows leave `~` and `*.json` to the program. There, brackets are only brackets."""
    if name == STANDARD_INPUT or os.path.lexists(name):
        return [name]
    return sorted(glob(os.path.expanduser(name).replace("[", "[[]"))) or [name]


def _may_hold_tasks(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES_IN_A_FOLDER and not path.name.startswith(".") and path.is_file()


def read_files(files: Sequence[SavedFile]) -> Opened:
    saved, warnings, skipped = Saved(), list[str](), list[IdaError]()
    for file in files:
        shown = _("standard input") if file.name == STANDARD_INPUT else file.name
        try:
            warnings += [f"{shown}: {warning}" for warning in saved.read(_text_of(file.name))]
        except OSError as error:
            skipped.append(StorageError(f"{shown}: {error.strerror}"))
        except BadData as error:
            skipped.append(BadData(f"{shown}: {error.message}", error.advice))
        else:
            continue
        if not file.in_folder or len(skipped) == len(files):
            raise skipped[-1]
    by_session: dict[str, list[Trace]] = {}
    traces = (build_trace(record, gone=record.ref in saved.gone) for record in saved.records())
    for trace in sorted(traces, key=lambda trace: trace.task.turn_order):
        by_session.setdefault(trace.task.session_id, []).append(trace)
    rated = ratings(sorted(saved.notes, key=lambda note: note.made_ms))
    bundles = [
        Bundle(
            _described(saved.session(key), held),
            held,
            notes=notes_on(held, saved.notes),
            ratings=rated,
            caveat="files",
        )
        for key, held in by_session.items()
    ]
    return Opened(bundles, warnings, skipped)


def with_earlier_backup(bundle: Bundle, path: Path) -> Bundle:
    """The file that a backup replaces may be the only copy of a task, so what it alone holds is carried over."""
    try:
        earlier = read_files([SavedFile(str(path), in_folder=False)]).bundles
    except IdaError:
        return bundle
    traces = {trace.task.ref: trace for trace in bundle.traces}
    for old in (trace for each in earlier if each.session.id == bundle.session.id for trace in each.traces):
        if (new := traces.get(ref := old.task.ref)) is None:
            if ref not in bundle.hidden:
                traces[ref] = build_trace(old.record, gone=True)
        elif old.record != new.record:
            traces[ref] = build_trace(merged(old.record, new.record), gone=new.task.gone)
    return replace(bundle, traces=sorted(traces.values(), key=lambda trace: trace.task.turn_order))


def _text_of(name: str) -> str:
    with nullcontext(sys.stdin.buffer) if name == STANDARD_INPUT else open(name, "rb") as file:
        content = file.read(jsontext.MAX_BYTES + 1)
    if len(content) > jsontext.MAX_BYTES:
        raise jsontext.too_large()
    return decode(content.rstrip(_NOT_ASCII))


def _described(session: Session, traces: list[Trace]) -> Session:
    """A GetTask reply or a capture says nothing of its session, so its tasks stand in."""
    latest = traces[-1].task
    return session._replace(
        agent_id=session.agent_id or latest.agent_id,
        active_ms=session.active_ms or latest.began_ms,
    )
