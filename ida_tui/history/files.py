"""Open saved files as a history, so that everything that reads one works on them."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from ida_tui.config.textfile import decode
from ida_tui.history.core import History
from ida_tui.history.exporting import FROM_FILES, Bundle, notes_on
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, StorageError
from ida_tui.model.saved.contents import Saved
from ida_tui.model.session import Session
from ida_tui.model.text import jsontext
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.groups import Annotation
from ida_tui.store import sessions, tasks

STANDARD_INPUT = "-"
# No whole reply ends in one of these, but a capture that was cut inside a character does.
_NOT_ASCII = bytes(range(0x80, 0x100))


class Opened(NamedTuple):
    conversations: list[tuple[Session, list[Trace]]]  # each in turn order
    notes: list[Annotation]
    warnings: list[str]


def read_files(names: Sequence[str]) -> Opened:
    saved, warnings = Saved(), []
    for name in names:
        shown = _("standard input") if name == STANDARD_INPUT else name
        try:
            warnings += [f"{shown}: {warning}" for warning in saved.read(_text_of(name))]
        except OSError as error:
            raise StorageError(f"{shown}: {error.strerror}") from None
        except BadData as error:
            raise BadData(f"{shown}: {error.message}", error.advice) from None
    by_session: dict[str, list[Trace]] = {}
    for trace in sorted(map(Trace.of, saved.records()), key=lambda trace: trace.task.turn_order):
        by_session.setdefault(trace.task.session_id, []).append(trace)
    conversations = [(_described(saved.session(key), traces), traces) for key, traces in by_session.items()]
    return Opened(conversations, saved.notes, warnings)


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
        name=session.name or _("Session {id}", id=session.id),
        agent_id=session.agent_id or latest.agent_id,
        active_ms=session.active_ms or latest.began_ms,
    )


async def load_opened(history: History, opened: Opened) -> None:
    await history.cached(sessions.save, [session for session, _traces in opened.conversations])
    for session, traces in opened.conversations:
        await history.cached(tasks.save_listed, session.id, [trace.task for trace in traces])
        for trace in traces:
            history.keeper.keep(trace)
    history.opened_notes = opened.notes


def bundles_of(opened: Opened, *, notes: bool) -> list[Bundle]:
    """For a command, which need not index the files to print them."""
    return [
        Bundle(session, traces, notes=notes_on(traces, opened.notes) if notes else [], caveat=_(FROM_FILES))
        for session, traces in opened.conversations
    ]
