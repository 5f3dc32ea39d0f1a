"""Take over the cache of ida-tui 0.1, which kept the only copy of the replies in the cache folder."""

import json
import marshal
import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from ida_tui.model.clock import now_ms
from ida_tui.model.errors import BadData
from ida_tui.model.saved.session_json import session_to_json
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.text import jsontext
from ida_tui.model.traces.merging import joined
from ida_tui.model.traces.record import Record
from ida_tui.model.wire.editing import task_object
from ida_tui.model.wire.sessions import read_session
from ida_tui.store import database
from ida_tui.store.archive.entries import Archive, Kind, unpack
from ida_tui.store.archive.frames import Key
from ida_tui.store.archive.marks import SyncMark
from ida_tui.store.archive.raw_rows import raw_rows

_RECORD_START = re.compile(rb'\{"session_id":("(?:[^"\\]|\\.)*"),"task_id":("(?:[^"\\]|\\.)*")')
_TASK_GONE_BITS = 3  # history or ListTasks lacked it; 4 only repeats that its session is gone
_SYNCED, _UNREADABLE = 1, 3
_MOST_UNREADABLE_ROWS = 5000


class OldCache:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self.damaged = False
        self.lost: list[TaskRef] = []
        self._db, self._path = connection, path
        connection.execute(
            "PRAGMA writable_schema = ON"
        )  # so that a cut file or an odd table spoils no other
        connection.text_factory = lambda text: text.decode(errors="replace")

    def copy_to(self, archive: Archive) -> None:
        """What the archive already has is not replaced."""
        self._archive = archive
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            self._db.execute("BEGIN")  # so that another copy of the program cannot empty it meanwhile
            if database.is_empty(self._db):  # taken over already, while it could not be removed
                return
        with archive.writing():
            for row in self._rows("hidden", "session_id, task_id", by_rowid=False):
                archive.put(Key(Kind.HIDDEN, *map(str, row)))
            self._copy_records()
            in_doubt = self._copy_tasks()
            self._copy_sessions(in_doubt)
            if self.damaged:
                self._salvage_records()
            facts = dict(self._rows("facts", "name, value", by_rowid=False))
            if isinstance(listed_ms := facts.get("listed_ms"), int) and not self.damaged:
                self._add(Key(Kind.LIST_READ), listed_ms)

    def _rows(self, table: str, columns: str, *, by_rowid: bool = True) -> Iterator[Any]:
        """Steps over the rows of a damaged page."""
        after, misses = 0, 0
        while misses < _MOST_UNREADABLE_ROWS:
            try:
                if not by_rowid:
                    yield from self._db.execute(f"SELECT {columns} FROM {table}")
                    return
                sql = f"SELECT rowid, {columns} FROM {table} NOT INDEXED WHERE rowid > ?"
                while rows := self._db.execute(sql + " LIMIT 1", (after,)).fetchall():
                    after, misses = max(after + 1, rows[0][0]), 0
                    yield rows[0][1:]
                return
            except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if database.is_disk_trouble(error):
                    raise
                self.damaged = True
                after, misses = after + 1, misses + 1 if by_rowid else _MOST_UNREADABLE_ROWS

    def _add(self, key: Key, value: object) -> None:
        if key not in self._archive and Key(Kind.HIDDEN, *key[1:]) not in self._archive:
            self._archive.put(key, value)

    def _copy_records(self) -> None:
        """They were packed as the archive packs them, so they need not be parsed."""
        for (packed,) in self._rows("records", "packed"):
            if (key := _key_in(packed)) is None:
                self.damaged = True
                continue
            if held := self._archive.get(key):
                self._archive.put(key, joined(Record(**unpack(packed)), Record(**held)).to_json())
            elif Key(Kind.HIDDEN, *key[1:]) not in self._archive:
                self._archive.put_packed(key, packed)

    def _salvage_records(self) -> None:
        """Those that SQLite could not reach. A record's checksum shows that it is whole."""
        for row in raw_rows(self._path.read_bytes()):
            packed = row[row[0] :] if row else b""  # past the row's header
            key = _key_in(packed)
            if key and key not in self._archive and Key(Kind.HIDDEN, *key[1:]) not in self._archive:
                self._archive.put_packed(key, packed)
        for key in self._archive.keys(Kind.RECORD):
            if Key(Kind.SESSION, key.session_id) not in self._archive:
                session = read_session(Record(**self._archive.get(key)).session, None)
                saved = session_to_json(session._replace(id=key.session_id)) | {"listed": False}
                self._add(Key(Kind.SESSION, key.session_id), saved)
        self.lost = [ref for ref in self.lost if Key(Kind.RECORD, *ref) not in self._archive]

    def _copy_tasks(self) -> set[str]:
        """Returns the sessions that have gone tasks, some of which 0.1 marked on one reply."""
        in_doubt = set()
        columns = "session_id, id, state, created_ms, started_ms, duration_ms, agent_id, question, problem"
        for *row, seal, gone, traced in self._rows("tasks", f"{columns}, seal, gone, traced"):
            task = Task(str(row[0]), str(row[1]), *row[2:7])
            intact = self._is_intact(row, seal)
            if Key(Kind.RECORD, *task.ref) not in self._archive:
                if not intact:
                    continue
                if traced and Key(Kind.HIDDEN, *task.ref) not in self._archive:
                    self.lost.append(task.ref)
                self._add(Key(Kind.LISTED, *task.ref), task_object(task))
            if isinstance(gone, int) and gone & _TASK_GONE_BITS:
                self._add(Key(Kind.GONE, *task.ref), True)
                in_doubt.add(task.session_id)
        return in_doubt

    def _copy_sessions(self, in_doubt: set[str]) -> None:
        columns = "id, name, status, created_ms, active_ms, expired, stamp, traits, seal, raw, gone, synced"
        for *row, seal, raw, gone, synced in self._rows("sessions", columns):
            session_id, _name, _status, created_ms, active_ms, _expired, stamp, traits = row
            try:
                session = read_session(jsontext.parse_own(str(raw).encode()), None)
            except BadData:
                self.damaged = True
                continue
            if self._is_intact(row, seal):
                agent_id = json.loads(traits)[1]
                session = session._replace(
                    id=session_id, agent_id=agent_id, created_ms=created_ms, active_ms=active_ms
                )
            self._add(Key(Kind.SESSION, session.id), session_to_json(session) | {"listed": bool(stamp)})
            if gone:
                self._add(Key(Kind.GONE, session.id), True)
            if synced and not self.damaged:
                doubts = int(synced != _SYNCED or session.id in in_doubt)
                mark = SyncMark(stamp, synced != _UNREADABLE, doubts, now_ms(), now_ms())
                self._add(Key(Kind.SYNCED, session.id), mark._asdict())

    def _is_intact(self, row: list[Any], seal: object) -> bool:
        intact = zlib.crc32(marshal.dumps(tuple(row), 2)) == seal
        self.damaged |= not intact
        return intact


def _key_in(packed: Any) -> Key | None:
    with suppress(zlib.error, TypeError):
        if ids := _RECORD_START.match(zlib.decompress(packed)):
            return Key(Kind.RECORD, *map(json.loads, ids.groups()))
    return None


def take_over(connection: sqlite3.Connection, path: Path, archive: Archive) -> OldCache:
    with closing(connection):
        old = OldCache(connection, path)
        old.copy_to(archive)
    return old


def owner_of(path: Path) -> str:
    """Whom the server named when that cache was filled."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    with suppress(sqlite3.Error, UnicodeDecodeError), closing(sqlite3.connect(uri, uri=True)) as db:
        return str(
            db.execute("SELECT coalesce(max(value), '') FROM facts WHERE name = 'owner'").fetchone()[0]
        )
    return ""
