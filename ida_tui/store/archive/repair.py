"""Mend a damaged archive. What cannot be read is left out, and the damaged file is kept beside the new one."""

import shutil
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ida_tui.model.clock import now_ms
from ida_tui.model.task import TaskRef
from ida_tui.store import database
from ida_tui.store.archive.entries import Archive, Kind
from ida_tui.store.archive.frames import Key, salvage


class Damage(NamedTuple):
    lost: list[TaskRef]  # as far as we can tell
    kept_at: Path


def keep_copy(file: Path, archive: Path) -> Path:
    """Beside the archive, where `damaged_copies` finds it."""
    copy = archive.with_name(f"{archive.stem}.damaged-{now_ms()}.sqlite")
    for source in _with_log(file):
        shutil.copy(source, copy.with_name(copy.name + source.name.removeprefix(file.name)))
    return copy


def _with_log(path: Path) -> list[Path]:
    """The other side file holds no data, and Windows lets no one read it while it is in use."""
    log, _shared_memory, _path = database.with_side_files(path)
    return [file for file in (log, path) if file.exists()]


def damaged_copies(archive: Path) -> list[Path]:
    return sorted(archive.parent.glob(f"{archive.stem}.damaged-*"))


def repair(path: Path, expected: Collection[TaskRef]) -> Damage:
    """`expected` are the tasks that the file is known to have held."""
    entries = dict(salvage(file.read_bytes() for file in _with_log(path)))
    kept_at, draft = keep_copy(path, path), path.with_name(f"{path.stem}.damaged-draft.sqlite")
    database.remove(draft)
    with closing(database.connect(draft)) as connection:
        archive = Archive(connection, draft)
        with archive.writing():
            for key, packed in entries.items():
                if key.kind != Kind.SYNCED:  # so that the next sync fetches again whatever was lost
                    archive.put_packed(key, packed)
    database.replace(draft, path)
    return Damage(sorted(ref for ref in expected if Key(Kind.RECORD, *ref) not in entries), kept_at)
