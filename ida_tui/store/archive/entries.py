"""The archive's file: JSON values by key. Each write has a number, by which the index follows it."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager
from enum import StrEnum
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from ida_tui.model.text import jsontext
from ida_tui.store import database
from ida_tui.store.archive.frames import Key, joined, read_frame, to_frames

_SHELVES = range(16)  # see `scrubbing.py`
# One step for each version of the format. A released step is never changed.
MIGRATIONS = [
    """
    CREATE TABLE identity (id TEXT NOT NULL);
    INSERT INTO identity VALUES (hex(randomblob(16)));
    CREATE TABLE entries (
        change INTEGER PRIMARY KEY, kind TEXT NOT NULL, session_id TEXT NOT NULL, task_id TEXT NOT NULL,
        removed INTEGER NOT NULL, UNIQUE (kind, session_id, task_id)
    );
    CREATE TABLE frames (position INTEGER PRIMARY KEY, frame BLOB NOT NULL)
    """,
    """
    CREATE TEMP TABLE moves AS SELECT position, crc32(coalesce(session_id || '/' || task_id, '')) % 16 AS shelf
    FROM frames LEFT JOIN entries ON change = position >> 20;
    """
    + "".join(
        f"""CREATE TABLE frames_{n} (position INTEGER PRIMARY KEY, frame BLOB NOT NULL);
        INSERT INTO frames_{n} SELECT position, frame FROM moves CROSS JOIN frames USING (position) WHERE shelf = {n};
        DELETE FROM frames WHERE position IN (SELECT position FROM moves WHERE shelf = {n});"""  # room for the next
        for n in _SHELVES
    )
    + "DROP TABLE moves; DROP TABLE frames",
]
_PART_BITS = 20  # a frame's position is its entry's change, then its part
_MOST_VERSIONS = 1000  # a higher number is damage


class Kind(StrEnum):
    SESSION = "session"  # a row of the session list
    LISTED = "listed"  # a task as ListTasks gave it, until there is a record
    RECORD = "record"
    GONE = "gone"  # of a task, or with no task id of a whole session
    HIDDEN = "hidden"
    SYNCED = "synced"  # see `SyncMark`
    ASKED = "asked"  # how often GetTask or sessionInfo was tried in vain
    LIST_READ = "list_read"  # when the session list was last read to its end
    UNSCRUBBED = "unscrubbed"  # the archive's tables in which deleted text may remain


class Entry(NamedTuple):
    key: Key
    change: int
    removed: bool


class ArchiveDamaged(Exception):
    pass


def pack(value: object) -> bytes:
    return zlib.compress(jsontext.dump(value), 1)


def unpack(packed: bytes) -> Any:
    if len(document := zlib.decompress(packed)) < jsontext.LARGE_BYTES:
        return jsontext.parse_own(document)
    from ida_tui.model.wire.packed import parse_stored  # not for the first frame

    return parse_stored(document)


def table_of(key: Key) -> str:
    """Every version of every entry about one task is on the same shelf."""
    checksum = zlib.crc32(f"{key.session_id}/{key.task_id}".encode())
    return f"frames_{checksum % len(_SHELVES)}"


def _upgrade(db: sqlite3.Connection) -> None:
    """A damaged file is repaired instead, since rewriting it would drop the frames that its tables have lost."""
    with database.transaction(db):
        version = database.version_of(db)  # another copy of the program may have got there first
        if 0 < version < len(MIGRATIONS) and not database.is_sound(db, MIGRATIONS[:version]):
            raise ArchiveDamaged
        database.migrate(db, MIGRATIONS)


class Archive:
    def __init__(self, connection: sqlite3.Connection, path: Path | None) -> None:
        self.db = connection
        version = database.version_of(connection)
        if not 0 <= version < _MOST_VERSIONS:
            raise ArchiveDamaged
        if version > len(MIGRATIONS):
            raise database.from_a_later_version(path)
        if version < len(MIGRATIONS):
            _upgrade(connection)
        self.identity = str(connection.execute("SELECT max(id) FROM identity").fetchone()[0])

    def writing(self) -> AbstractContextManager[None]:
        return database.transaction(self.db)

    @property
    def latest_change(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(change), 0) FROM entries").fetchone()[0])

    def _entry(self, key: Key) -> Entry | None:
        sql = "SELECT change, removed FROM entries WHERE kind = ? AND session_id = ? AND task_id = ?"
        row = self.db.execute(sql, key).fetchone()
        return row and Entry(key, *row)

    def __contains__(self, key: Key) -> bool:
        return (entry := self._entry(key)) is not None and not entry.removed

    def read(self, key: Key) -> tuple[int, Any] | None:
        """The entry's change and its value."""
        # One statement, so that another program cannot write between the entry and its frames.
        rows = self.db.execute(
            f"""SELECT change, frame FROM entries LEFT JOIN {table_of(key)}
            ON position >= change << {_PART_BITS} AND position < (change + 1) << {_PART_BITS}
            WHERE kind = ? AND session_id = ? AND task_id = ? ORDER BY position""",
            key,
        ).fetchall()
        if not rows:
            return None
        if (packed := joined([read_frame(frame) for _change, frame in rows], key, rows[0][0])) is None:
            raise ArchiveDamaged
        return (rows[0][0], unpack(packed)) if packed else None

    def get(self, key: Key) -> Any:
        return (found := self.read(key)) and found[1]

    def put(self, key: Key, value: object = True) -> int:
        return self.put_packed(key, pack(value))

    def put_packed(self, key: Key, packed: bytes) -> int:
        """Returns the change."""
        with self.writing():
            change, table = self.latest_change + 1, table_of(key)
            if old := self._entry(key):
                span = old.change << _PART_BITS, (old.change + 1) << _PART_BITS
                self.db.execute(f"DELETE FROM {table} WHERE position >= ? AND position < ?", span)
            self.db.execute(
                "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", (change, *key, not packed)
            )
            frames = enumerate(to_frames(key, change, packed), change << _PART_BITS)
            self.db.executemany(f"INSERT INTO {table} VALUES (?, ?)", frames)
        return change

    def remove(self, key: Key) -> bool:
        """Whether it was there. An empty entry stays, which tells the index and outranks any remnant."""
        return key in self and bool(self.put_packed(key, b""))

    def keys(self, kind: Kind) -> list[Key]:
        sql = "SELECT kind, session_id, task_id FROM entries WHERE kind = ? AND NOT removed"
        return [Key(*row) for row in self.db.execute(sql, (kind,))]

    def since(self, change: int) -> Iterator[Entry]:
        sql = (
            "SELECT kind, session_id, task_id, change, removed FROM entries WHERE change > ? ORDER BY change"
        )
        for *key, number, removed in self.db.execute(sql, (change,)).fetchall():
            yield Entry(Key(*key), number, bool(removed))

    def is_sound(self) -> bool:
        """Reads the whole file."""
        if not database.is_sound(self.db, MIGRATIONS):
            return False
        self.db.execute("SAVEPOINT looking")  # both tables as they are at one moment
        try:
            entries = {entry.change: entry for entry in self.since(0)}
            rows = chain.from_iterable(
                self.db.execute(f"SELECT position >> {_PART_BITS}, frame FROM frames_{n} ORDER BY position")
                for n in _SHELVES
            )
            for change, frames in groupby(rows, lambda row: row[0]):
                entry = entries.pop(change, None)
                packed = entry and joined([read_frame(frame) for _change, frame in frames], entry.key, change)
                if entry is None or packed is None or entry.removed == bool(packed):
                    return False
            return not entries
        except sqlite3.OperationalError:  # such as a key that is no longer text
            return False
        finally:
            self.db.execute("RELEASE looking")
