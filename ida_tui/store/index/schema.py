"""The index's tables, and the checksums by which damage to a value shows."""

import marshal
import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

# Raise it when the tables change, or anything that is derived from a trace: its text, diagnosis or cause.
VERSION = 13
SHELVES = range(32)  # see `scrubbing.py`

SCHEMA = [
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
    CREATE TABLE sessions (
        id TEXT NOT NULL UNIQUE, rank INTEGER NOT NULL, gone INTEGER NOT NULL DEFAULT 0,
        synced INTEGER NOT NULL DEFAULT 0, change INTEGER NOT NULL, traits TEXT NOT NULL, name TEXT NOT NULL,
        status TEXT, created_ms INTEGER, active_ms INTEGER, expired INTEGER NOT NULL, stamp TEXT NOT NULL,
        folded TEXT NOT NULL, spelling TEXT NOT NULL, seal INTEGER NOT NULL, digest INTEGER NOT NULL
    );
    CREATE INDEX sessions_by_name ON sessions (gone, rank DESC, folded, spelling);
    CREATE INDEX sessions_by_traits ON sessions (traits, gone, id);
    CREATE INDEX sessions_by_sync ON sessions (gone, synced, active_ms);
    CREATE TABLE tasks (
        key INTEGER PRIMARY KEY, session_id TEXT NOT NULL, id TEXT NOT NULL, state TEXT NOT NULL,
        created_ms INTEGER NOT NULL, started_ms INTEGER, duration_ms INTEGER, agent_id TEXT NOT NULL,
        question TEXT, problem TEXT NOT NULL, seal INTEGER NOT NULL, gone INTEGER NOT NULL DEFAULT 0,
        change INTEGER NOT NULL, traced INTEGER NOT NULL, kind TEXT NOT NULL, unconfirmed INTEGER NOT NULL,
        hollow INTEGER NOT NULL, diagnosis TEXT, diagnosis_seal INTEGER, tables_read TEXT, derived_from BLOB,
        UNIQUE (session_id, id)
    );
    CREATE INDEX tasks_by_time ON tasks (created_ms, key, gone, traced, kind, state, started_ms, session_id);
    CREATE INDEX tasks_by_kind ON tasks (traced, gone, kind, agent_id, created_ms, started_ms, duration_ms, state, session_id);
    CREATE INDEX tasks_by_duration ON tasks (duration_ms);
    CREATE INDEX tasks_to_confirm ON tasks (created_ms) WHERE unconfirmed;
    CREATE TABLE signals (
        key INTEGER NOT NULL, kind TEXT NOT NULL, detail TEXT NOT NULL, seal INTEGER NOT NULL,
        to_review INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX signals_by_task ON signals (key, kind);
    CREATE INDEX signals_to_review ON signals (key) WHERE to_review;
    CREATE TABLE marks (
        session_id TEXT, task_id TEXT, kind TEXT, value TEXT NOT NULL, PRIMARY KEY (session_id, task_id, kind)
    ) WITHOUT ROWID;
    -- A dispute is stored with the task that voices it. It counts against the turn before, unless that is hidden.
    CREATE VIEW doubts AS
        SELECT key, detail, seal FROM signals WHERE kind NOT IN ('recovered', 'disputed', 'explained')
        UNION ALL SELECT p.key, s.detail, s.seal FROM signals s CROSS JOIN tasks n USING (key) CROSS JOIN tasks p
        WHERE s.kind = 'disputed' AND p.key = (
            SELECT key FROM tasks WHERE session_id = n.session_id
            AND (+created_ms, CAST(id AS INTEGER)) < (n.created_ms, CAST(n.id AS INTEGER))
            ORDER BY +created_ms DESC, CAST(id AS INTEGER) DESC
        ) AND NOT EXISTS (
            SELECT 1 FROM marks WHERE session_id = n.session_id AND kind = 'hidden'
            AND CAST(task_id AS INTEGER) BETWEEN CAST(p.id AS INTEGER) AND CAST(n.id AS INTEGER)
        );
    CREATE TABLE pending (change INTEGER PRIMARY KEY, session_id TEXT, task_id TEXT, UNIQUE (session_id, task_id));
    """
    + "".join(
        f"""CREATE TABLE texts_{n} (key INTEGER PRIMARY KEY, folded TEXT NOT NULL, packed BLOB NOT NULL);
        CREATE VIRTUAL TABLE grams_{n} USING fts5 (tokens, content='', detail=none, columnsize=0, tokenize=ascii);
        INSERT INTO grams_{n} (grams_{n}, rank) VALUES ('automerge', 2);"""  # a search visits every segment
        for n in SHELVES
    )
]


class IndexDamaged(Exception):
    pass


def seal(values: Sequence[Any]) -> int:
    """A checksum for what is shown: SQLite notices damage to its structure, but not to a value."""
    return zlib.crc32(marshal.dumps(tuple(values), 2))  # later versions depend on object identity


def check_seal(values: Sequence[Any], stored: object) -> None:
    if seal(values) != stored:
        raise IndexDamaged


def fact(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def set_fact(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))
