"""Each task's searchable text and its diagnosis. Making them is slow, so they may lag behind the archive."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from ida_tui.model.queries.passages import passages
from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.traces.trace import Trace
from ida_tui.store.archive.entries import pack
from ida_tui.store.database import transaction
from ida_tui.store.index import signals, tasks
from ida_tui.store.index.grams import tokens
from ida_tui.store.index.tasks import TaskRow

# No cleaned text holds it, so nothing matches across two passages.
PASSAGE_BREAK = "\x1f"


class Derived(NamedTuple):
    """A trace ready to be indexed. Making one takes a while, so it is done off the database's thread."""

    row: TaskRow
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
            signals.Signs.of(trace),
            folded,
            pack(pieces),
            tokens(folded),
        )


def put(db: Connection, every: Sequence[Derived]) -> None:
    changed: dict[int, str] = {}
    with transaction(db):
        for derived in every:
            if not tasks.is_pending(db, derived.row):
                continue
            key = tasks.put(db, derived.row)
            signals.put(db, key, derived.row.task.session_id, derived.signs)
            old = db.execute("SELECT folded FROM texts WHERE key = ?", (key,)).fetchone()
            if not old or old[0] != derived.folded:
                remove(db, key)
                changed[key] = derived.tokens
            db.execute(
                "INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", (key, derived.folded, derived.passages)
            )
            db.execute("DELETE FROM pending WHERE change = ?", (derived.row.change,))
        # Together and in order, or FTS5 writes a segment for each.
        db.executemany("INSERT INTO grams (rowid, tokens) VALUES (?, ?)", sorted(changed.items()))


def remove(db: Connection, key: int) -> None:
    for (folded,) in db.execute("SELECT folded FROM texts WHERE key = ?", (key,)).fetchall():
        db.execute("INSERT INTO grams (grams, rowid, tokens) VALUES ('delete', ?, ?)", (key, tokens(folded)))
    db.execute("DELETE FROM texts WHERE key = ?", (key,))


def pending(db: Connection, among: Sequence[TaskRef] | None = None) -> list[TaskRef]:
    """The records whose text has yet to be indexed."""
    if among is None:
        return [TaskRef(*row) for row in db.execute("SELECT session_id, task_id FROM pending")]
    return [
        ref
        for ref in among
        if db.execute("SELECT 1 FROM pending WHERE session_id = ? AND task_id = ?", ref).fetchone()
    ]
