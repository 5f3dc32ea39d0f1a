"""Every change to the archive. The index follows by itself."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ida_tui.model.saved.session_json import session_to_json
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.merging import joined, merged, without_split_secrets
from ida_tui.model.traces.record import Record
from ida_tui.store.archive.entries import Archive, Kind
from ida_tui.store.archive.frames import Key
from ida_tui.store.archive.marks import SyncMark
from ida_tui.store.index import sessions, tasks
from ida_tui.store.open_files import OpenFiles


class KeptRecord(NamedTuple):
    record: Record  # what was given, joined with what the archive had
    change: int
    is_news: bool
    session_is_gone: bool


def keep_sessions(files: OpenFiles, given: Sequence[Session], *, listed: bool = True) -> None:
    """A session that is known only from its history or an export never replaces a row of the list."""
    archive = files.archive
    with archive.writing():
        for session in given:
            session = session if listed else session._replace(stamp="")
            known = sessions.digest(files.index, session.id)
            is_hollow = not (session.name or session.active_ms)
            if known is None or (listed and not is_hollow and known != sessions.digest_of(session)):
                change = archive.put(
                    Key(Kind.SESSION, session.id), session_to_json(session) | {"listed": listed}
                )
                files.at_hand[change] = session
            if listed and known is not None and archive.remove(Key(Kind.GONE, session.id)):
                archive.remove(Key(Kind.SYNCED, session.id))


def finish_listing(files: OpenFiles, gone: Collection[str] | None, began_ms: int, listed: int) -> None:
    """After an unfiltered listing. None means that it was not whole, so we no longer know what there is."""
    archive = files.archive
    with archive.writing():
        for session_id in gone or ():
            archive.put(Key(Kind.GONE, session_id))
        # An archive that was cleared on the way lacks the first pages.
        if gone is None or sessions.count(files.index) < listed:
            archive.remove(Key(Kind.LIST_READ))
        else:
            archive.put(Key(Kind.LIST_READ), began_ms)


def keep_listed(files: OpenFiles, listed: Mapping[TaskRef, Json]) -> None:
    """Tasks as ListTasks gave them, where they are news. Their session is then no longer in sync."""
    archive = files.archive
    with archive.writing():
        for ref, task in listed.items():
            if Key(Kind.HIDDEN, *ref) not in archive:
                _doubt(archive, ref.session_id)
                if Key(Kind.RECORD, *ref) not in archive:
                    archive.put(Key(Kind.LISTED, *ref), task)


def keep_records(files: OpenFiles, records: Iterable[Record], *, served: bool = True) -> list[KeptRecord]:
    """Hidden tasks are left out. `served` records have just come from the server, so they are not gone."""
    archive, kept = files.archive, []
    with archive.writing():
        for given in records:
            if Key(Kind.HIDDEN, *given.ref) in archive:
                continue
            key, given = Key(Kind.RECORD, *given.ref), without_split_secrets(given)
            change, stored = archive.read(key) or (0, None)
            held = Record(**stored) if stored else None
            record = merged(held, given) if served or held is None else joined(given, held)
            if record != held:
                change = archive.put(key, record.to_json())
                archive.remove(Key(Kind.LISTED, *given.ref))
            if held is None or record.history != held.history:
                archive.remove(Key(Kind.ASKED, *given.ref))
                _doubt(archive, given.session_id)
            if served and archive.remove(Key(Kind.GONE, *given.ref)):
                _doubt(archive, given.session_id)
            kept.append(
                KeptRecord(
                    record, change, record != held, tasks.is_gone(files.index, given.ref._replace(task_id=""))
                )
            )
    return kept


def mark_gone(files: OpenFiles, refs: Iterable[TaskRef], *, gone: bool = True) -> bool:
    """Returns whether any mark changed. The next sync looks at their sessions again."""
    archive, changed = files.archive, False
    with archive.writing():
        for ref in refs:
            key = Key(Kind.GONE, *ref)
            if (key in archive) != gone:
                archive.put(key) if gone else archive.remove(key)
                _doubt(archive, ref.session_id)
                changed = True
    return changed


def forget_listed(files: OpenFiles, refs: Iterable[TaskRef]) -> None:
    """Tasks that no call has any more, and of which only a listing was ever seen."""
    with files.archive.writing():
        for ref in refs:
            if files.archive.remove(Key(Kind.LISTED, *ref)):
                files.archive.remove(Key(Kind.GONE, *ref))


def _doubt(archive: Archive, session_id: str) -> None:
    """Whatever changes a session outside a whole reading of it leaves the next sync to check."""
    key = Key(Kind.SYNCED, session_id)
    if (mark := archive.get(key)) and mark["doubts"] != 1:
        archive.put(key, mark | {"doubts": 1})


def mark_synced(files: OpenFiles, session_id: str, mark: SyncMark, held: Iterable[TaskRef] = ()) -> None:
    """Not if the archive has meanwhile been cleared of the tasks that it should hold."""
    archive = files.archive
    if all(Key(Kind.RECORD, *ref) in archive or Key(Kind.HIDDEN, *ref) in archive for ref in held):
        archive.put(Key(Kind.SYNCED, session_id), mark._asdict())


def mark_asked(files: OpenFiles, asks: Mapping[TaskRef, int]) -> None:
    with files.archive.writing():
        for ref, count in asks.items():
            files.archive.put(Key(Kind.ASKED, *ref), count)
