"""The cache file. It holds nothing that the server cannot send again, so a damaged one is rebuilt."""

import marshal
import sqlite3
import zlib
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from ida_tui.i18n import _
from ida_tui.model.task import TaskRef
from ida_tui.store.database import Database, ensure_schema

P = ParamSpec("P")
T = TypeVar("T")

# Raise it when the tables, or anything derived from a trace (text, diagnosis, signature), change.
VERSION = 4
_SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE sessions (
    id TEXT NOT NULL UNIQUE, rank INTEGER NOT NULL, gone INTEGER NOT NULL DEFAULT 0,
    synced INTEGER NOT NULL DEFAULT 0, seen_ms INTEGER NOT NULL, traits TEXT NOT NULL, name TEXT NOT NULL,
    status TEXT, created_ms INTEGER, active_ms INTEGER, expired INTEGER NOT NULL, stamp TEXT NOT NULL,
    folded TEXT NOT NULL, spelling TEXT NOT NULL, seal INTEGER NOT NULL, raw TEXT NOT NULL
);
CREATE INDEX sessions_by_name ON sessions (gone, rank DESC, folded, spelling);
CREATE INDEX sessions_by_traits ON sessions (traits, gone, id);
CREATE INDEX sessions_by_sync ON sessions (gone, synced, active_ms);
CREATE TABLE tasks (
    key INTEGER PRIMARY KEY, session_id TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL,
    created_ms INTEGER NOT NULL, started_ms INTEGER, duration_ms INTEGER, agent_id TEXT NOT NULL,
    question TEXT, problem TEXT NOT NULL, gone INTEGER NOT NULL DEFAULT 0, seen_ms INTEGER NOT NULL,
    traced INTEGER NOT NULL DEFAULT 0, kind TEXT NOT NULL DEFAULT '', seal INTEGER, diagnosis TEXT,
    diagnosis_seal INTEGER, UNIQUE (session_id, id)
);
CREATE INDEX tasks_by_time ON tasks (created_ms, key, gone, traced, kind, state, started_ms, session_id);
CREATE INDEX tasks_by_kind ON tasks (traced, gone, kind, agent_id, created_ms, started_ms, duration_ms, state, session_id);
CREATE INDEX tasks_by_duration ON tasks (duration_ms);
CREATE TABLE records (key INTEGER PRIMARY KEY, packed BLOB NOT NULL);
CREATE TABLE texts (key INTEGER PRIMARY KEY, folded TEXT NOT NULL, packed BLOB NOT NULL);
CREATE VIRTUAL TABLE grams USING fts5 (tokens, content='', detail=none, columnsize=0, tokenize=ascii);
CREATE TABLE hidden (session_id TEXT, task_id TEXT, PRIMARY KEY (session_id, task_id)) WITHOUT ROWID
"""
# SQLite hands over a damaged value as it finds it, and reading that can fail in any of these ways.
_FAULTS = (sqlite3.Error, OSError, zlib.error, ValueError, TypeError, LookupError, OverflowError)
# Rebuilding would not help with these.
_DISK_TROUBLE = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN),
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PERM),
)


def seal(values: Sequence[Any]) -> int:
    """A checksum for what is shown: SQLite notices damage to its structure, but not to a value."""
    return zlib.crc32(marshal.dumps(tuple(values), 2))  # later versions depend on object identity


def check_seal(values: Sequence[Any], stored: object) -> None:
    if seal(values) != stored:
        raise sqlite3.DatabaseError("a damaged row")


def cache_files(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "")]


class Cache(Database):
    """Where the disk fails, it goes on in memory and `problem` says why."""

    def __init__(self, path: Path | None, hidden: Collection[TaskRef] = ()) -> None:
        super().__init__(path)
        self._hidden = hidden
        self._inode = 0
        self.problem = ""

    async def run(
        self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._on_thread(lambda: self._recovering(lambda db: work(db, *args, **kwargs)))

    async def erase(self, path: Path) -> None:
        await self._on_thread(lambda: self._erase(path))

    def _erase(self, path: Path) -> None:
        self._disconnect()
        for file in cache_files(path):
            file.unlink(missing_ok=True)

    def _recovering(self, work: Callable[[sqlite3.Connection], T]) -> T:
        rebuilt = False
        while True:
            try:
                if self._replaced():
                    self._disconnect()
                return work(self._connection or self._open())
            except _FAULTS as error:
                if self.path is None:
                    raise
                code = getattr(error, "sqlite_errorcode", 0) & 0xFF
                if rebuilt or isinstance(error, OSError) or code in _DISK_TROUBLE:
                    self.problem = _(
                        "The cache at {path} cannot be used: {cause}", path=self.path, cause=error
                    )
                    self._disconnect()
                    self.path = None
                else:
                    rebuilt = True
                    with suppress(OSError):
                        self._erase(self.path)

    def _replaced(self) -> bool:
        """Another copy of the program may have cleared or rebuilt the file."""
        try:
            return self.path is not None and self.path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def _open(self) -> sqlite3.Connection:
        connection = self._connect()
        self._inode = self.path.stat().st_ino if self.path else 0
        connection.execute("PRAGMA synchronous = NORMAL")
        if ensure_schema(connection, _SCHEMA, VERSION) != VERSION:
            raise sqlite3.DatabaseError("another version of the cache")
        if self._hidden and not connection.execute("SELECT 1 FROM tasks").fetchone():  # new, or rebuilt
            connection.executemany("INSERT OR IGNORE INTO hidden VALUES (?, ?)", tuple(self._hidden))
        return connection


def fact(db: sqlite3.Connection, name: str) -> object:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def set_fact(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))
