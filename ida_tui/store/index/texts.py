"""Each task's searchable text and its diagnosis. Making them is slow, so they may lag behind the archive."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from sqlite3 import Connection
from typing import NamedTuple

from ida_tui.model.queries.passages import passages
from ida_tui.model.task import UNTIMED, TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.text.jsontext import dump
from ida_tui.model.traces.trace import Trace
from ida_tui.store.archive.entries import pack
from ida_tui.store.database import transaction
from ida_tui.store.index import signals, tasks
from ida_tui.store.index.grams import tokens
from ida_tui.store.index.shelves import shelf_of
from ida_tui.store.index.tasks import TaskRow

# No cleaned text holds it, so nothing matches across two passages.
PASSAGE_BREAK = "\x1f"


class Derived(NamedTuple):
    """A trace ready to be indexed. Making one takes a while, so it is done off the database's thread."""

    row: TaskRow
    source: bytes
    signs: signals.Signs
    folded: str
    passages: bytes
    tokens: str

    @classmethod
    def of(cls, trace: Trace, change: int) -> "Derived":
        pieces = passages(trace)
        folded = PASSAGE_BREAK.join(fold(piece.text) for piece in pieces)
        return cls(
            TaskRow.of(trace, change),
            _source(trace),
            signals.Signs.of(trace),
            folded,
            pack(pieces),
            tokens(folded),
        )


def _source(trace: Trace) -> bytes:
    """A digest of all that text and signs are made from. Times are no part of it, and GetTask often adds only those."""
    steps = [replace(step, timing=UNTIMED) for step in trace.steps]
    unasked = trace.record.answer is None
    ending = trace.task.state, trace.task.problem, trace.answer, unasked, trace.last_message
    reasons = list(dict.fromkeys(trace.stated_reasons))
    return blake2b(dump([trace.question, steps, ending, reasons]), digest_size=16).digest()


def put_rows(db: Connection, traces: Sequence[tuple[Trace, int]]) -> None:
    """For lists, each with its record's change. The slow part, their text, can follow unless it is as it was."""
    with transaction(db):
        for trace, change in traces:
            if tasks.is_pending(db, row := TaskRow.of(trace, change)):
                (source,) = db.execute(
                    "SELECT derived_from FROM tasks WHERE key = ?", (tasks.put(db, row),)
                ).fetchone()
                if source and source == _source(trace):
                    db.execute("DELETE FROM pending WHERE change = ?", (change,))


def put(db: Connection, every: Sequence[Derived]) -> None:
    changed: dict[int, str] = {}
    with transaction(db):
        for derived in every:
            if not tasks.is_pending(db, derived.row):
                continue
            key = tasks.put(db, derived.row)
            db.execute("UPDATE tasks SET derived_from = ? WHERE key = ?", (derived.source, key))
            signals.put(db, key, derived.row.task.session_id, derived.signs)
            if _folded(db, key) != derived.folded:
                remove(db, key)
                changed[key] = derived.tokens
            db.execute(
                f"INSERT OR REPLACE INTO texts_{shelf_of(key)} VALUES (?, ?, ?)",
                (key, derived.folded, derived.passages),
            )
            db.execute("DELETE FROM pending WHERE change = ?", (derived.row.change,))
        for key in sorted(changed):  # together and in order, or FTS5 writes a segment for each
            db.execute(
                f"INSERT INTO grams_{shelf_of(key)} (rowid, tokens) VALUES (?, ?)", (key, changed[key])
            )


def _folded(db: Connection, key: int) -> str | None:
    row = db.execute(f"SELECT folded FROM texts_{shelf_of(key)} WHERE key = ?", (key,)).fetchone()
    return row[0] if row else None


def remove(db: Connection, key: int) -> None:
    if (folded := _folded(db, key)) is not None:
        grams = f"grams_{shelf_of(key)}"
        db.execute(
            f"INSERT INTO {grams} ({grams}, rowid, tokens) VALUES ('delete', ?, ?)", (key, tokens(folded))
        )
        db.execute(f"DELETE FROM texts_{shelf_of(key)} WHERE key = ?", (key,))


def pending(db: Connection, among: Sequence[TaskRef] | None = None) -> list[TaskRef]:
    """The records whose text has yet to be indexed."""
    if among is None:
        return [TaskRef(*row) for row in db.execute("SELECT session_id, task_id FROM pending")]
    return [
        ref
        for ref in among
        if db.execute("SELECT 1 FROM pending WHERE session_id = ? AND task_id = ?", ref).fetchone()
    ]
