"""Read the archive itself."""

from collections.abc import Iterable
from typing import NamedTuple

from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.record import Record
from ida_tui.store.archive.entries import ArchiveDamaged, Kind
from ida_tui.store.archive.frames import Key
from ida_tui.store.index import tasks
from ida_tui.store.open_files import Inconsistent, OpenFiles


class Stored(NamedTuple):
    record: Record
    change: int
    gone: bool


def records(files: OpenFiles, refs: Iterable[TaskRef]) -> list[Stored]:
    """Those that the archive has."""
    found = []
    for ref in refs:
        if entry := files.archive.read(Key(Kind.RECORD, *ref)):
            found.append(Stored(Record(**entry[1]), entry[0], tasks.is_gone(files.index, ref)))
        elif tasks.has_record(files.index, ref):
            files.catch_up()  # another copy of the program may have just hidden it
            if tasks.has_record(files.index, ref):
                raise Inconsistent
    return found


def every_record(files: OpenFiles) -> list[TaskRef]:
    """Damage could shorten this list in silence, so the file is checked first."""
    if not files.archive.is_sound():
        raise ArchiveDamaged
    return [TaskRef(*key[1:]) for key in files.archive.keys(Kind.RECORD)]


def session(files: OpenFiles, session_id: str) -> Session | None:
    """With its raw row, which the index leaves out."""
    from ida_tui.model.saved.session_json import session_from_json  # loads the models

    return (saved := files.archive.get(Key(Kind.SESSION, session_id))) and session_from_json(saved)


def latest_change(files: OpenFiles) -> int:
    return files.archive.latest_change
