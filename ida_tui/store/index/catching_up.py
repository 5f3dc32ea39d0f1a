"""Bring the index up to the archive's latest change. Records are only noted as pending: see `texts.py`."""

import json
from collections.abc import Mapping
from sqlite3 import Connection

from ida_tui.model.saved.session_json import session_from_json
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.wire.events import TaskObject
from ida_tui.store.archive.entries import Archive, Entry, Kind
from ida_tui.store.database import transaction
from ida_tui.store.index import sessions, shelves, signals, tasks, texts
from ida_tui.store.index.schema import fact, set_fact


def catch_up(db: Connection, archive: Archive, at_hand: Mapping[int, Session]) -> None:
    """`at_hand` are sessions that were just written, by their change, which need not be read back."""
    with transaction(db):
        latest = None
        for latest in archive.since(fact(db, "through") or 0):
            _apply(db, archive, latest, at_hand.get(latest.change))
        if latest:
            set_fact(db, "through", latest.change)


def _apply(db: Connection, archive: Archive, entry: Entry, session: Session | None) -> None:
    kind, session_id, task_id = entry.key
    ref = TaskRef(session_id, task_id)
    if kind == Kind.RECORD:
        db.execute("DELETE FROM pending WHERE session_id = ? AND task_id = ?", ref)
        if entry.removed:
            _delete_task(db, ref)
        else:
            db.execute("INSERT INTO pending VALUES (?, ?, ?)", (entry.change, *ref))
        return
    if session:
        sessions.put(db, session, entry.change)
        return
    value = archive.get(entry.key)
    if kind == Kind.SESSION and value:
        session = session_from_json(value)
        sessions.put(db, session if value["listed"] else session._replace(stamp=""), entry.change)
    elif kind == Kind.SESSION:
        db.execute("DELETE FROM sessions WHERE id = ?", (session_id,))
        shelves.owe_scrub(db, ["sessions"])
    elif kind == Kind.LISTED:
        if entry.key._replace(kind=Kind.RECORD) in archive:
            return
        if value:
            tasks.put(db, tasks.TaskRow(TaskObject.read(value).as_task(*ref)))
        else:
            _delete_task(db, ref)
    else:
        _put_mark(db, kind, ref, value)


def _put_mark(db: Connection, kind: str, ref: TaskRef, value: object) -> None:
    if value is None:
        db.execute("DELETE FROM marks WHERE session_id = ? AND task_id = ? AND kind = ?", (*ref, kind))
    else:
        db.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)", (*ref, kind, json.dumps(value)))
    if kind == Kind.GONE:
        tasks.update_gone(db, *ref)
    if kind in (Kind.GONE, Kind.SYNCED) and not ref.task_id:
        sessions.update_marks(db, ref.session_id)


def _delete_task(db: Connection, ref: TaskRef) -> None:
    for (key,) in db.execute("SELECT key FROM tasks WHERE session_id = ? AND id = ?", ref).fetchall():
        texts.remove(db, key)
        signals.remove(db, key)
        signals.review_around(db, key, ref.session_id)
        db.execute("DELETE FROM tasks WHERE key = ?", (key,))
        shelf = shelves.shelf_of(key)
        shelves.owe_scrub(db, ["tasks", "signals", f"texts_{shelf}", f"grams_{shelf}"])
