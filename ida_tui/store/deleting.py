"""Take tasks out of the archive and the index, and leave no remnant of their text in any file."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from ida_tui.model.task import TaskRef
from ida_tui.store import database, scrubbing
from ida_tui.store.archive.entries import Archive, Kind, table_of
from ida_tui.store.archive.frames import Key
from ida_tui.store.archive.repair import damaged_copies
from ida_tui.store.index import shelves
from ida_tui.store.open_files import OpenFiles

_UNSCRUBBED = Key(Kind.UNSCRUBBED)  # stored, so that a later run finishes what a killed one began


def hide(files: OpenFiles, refs: Collection[TaskRef], *, again: bool = False) -> set[TaskRef]:
    """Returns every hidden task. Hides that are applied `again` had their scrub, unless the record is still here."""
    archive = files.archive
    known = {TaskRef(*key[1:]) for key in archive.keys(Kind.HIDDEN)}
    if left := [ref for ref in known.union(refs) if ref not in known or Key(Kind.RECORD, *ref) in archive]:
        with archive.writing():
            for ref in left:
                archive.put(Key(Kind.HIDDEN, *ref))
                if not again or any(Key(kind, *ref) in archive for kind in (Kind.RECORD, Kind.LISTED)):
                    _delete(archive, ref)
    return known.union(refs)


def gone_marks(files: OpenFiles) -> set[TaskRef]:
    """A whole session's has no task id."""
    return {TaskRef(*key[1:]) for key in files.archive.keys(Kind.GONE)}


def _marked(archive: Archive, kind: Kind, marks: set[TaskRef]) -> list[TaskRef]:
    refs = (TaskRef(*key[1:]) for key in (archive.keys(kind) if marks else ()))
    return [ref for ref in refs if ref in marks or (ref.session_id, "") in marks]


def only_copies(files: OpenFiles) -> int:
    """How many tasks the archive has and the server has not."""
    return len(_marked(files.archive, Kind.RECORD, gone_marks(files)))


def prune(files: OpenFiles, spared_marks: set[TaskRef]) -> int:
    """Delete what is marked gone. Returns how many tasks that was."""
    archive = files.archive
    with archive.writing():
        marks = gone_marks(files) - spared_marks
        sessions = {mark for mark in marks if not mark.task_id}
        gone = _marked(archive, Kind.RECORD, marks)
        for ref in gone + _marked(archive, Kind.LISTED, sessions):
            _delete(archive, ref)
        for session in sessions:
            for kind in (Kind.SESSION, Kind.SYNCED, Kind.GONE):
                archive.remove(Key(kind, *session))
            _owe_scrub(archive, session)
    return len(gone)


def _delete(archive: Archive, ref: TaskRef) -> None:
    for kind in (Kind.RECORD, Kind.LISTED, Kind.GONE, Kind.ASKED):
        archive.remove(Key(kind, *ref))
    _owe_scrub(archive, ref)


def _owe_scrub(archive: Archive, ref: TaskRef) -> None:
    archive.put(_UNSCRUBBED, sorted({*_tables(archive.get(_UNSCRUBBED)), table_of(Key(Kind.RECORD, *ref))}))


def _tables(owed: object) -> list[str]:
    """Version 1 of the archive named none, and its upgrade has zeroed the one table that it had."""
    return owed if isinstance(owed, list) else []


def is_scrubbed(files: OpenFiles) -> bool:
    return _UNSCRUBBED not in files.archive


def scrub(files: OpenFiles, archive_path: Path) -> None:
    """Damaged copies go too: they cannot be edited, and all that could be read in them is in the archive."""
    if (owed := files.archive.read(_UNSCRUBBED)) is None:
        return
    for copy in damaged_copies(archive_path):
        copy.unlink(missing_ok=True)
    files.catch_up()  # with what was owed when it was read

    def scrub_archive() -> bool:
        with closing(database.connect(archive_path)) as db:
            return scrubbing.scrub(db, _tables(owed[1]))

    with ThreadPoolExecutor(1) as beside:
        of_archive = beside.submit(scrub_archive)
        done = shelves.scrub(files.index) & of_archive.result()
    if done:
        with files.archive.writing():
            if files.archive.read(_UNSCRUBBED) == owed:  # or another copy of the program has hidden more
                files.archive.remove(_UNSCRUBBED)
