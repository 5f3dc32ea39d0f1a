"""Cached traces with their searchable text, and their removal without a remnant."""

import json
import zlib
from collections.abc import Collection, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from ida_tui.model.queries.passages import passages
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.text import jsontext
from ida_tui.model.text.folding import fold
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.model.triage.groups import failure_kind
from ida_tui.model.triage.signature import signature
from ida_tui.store.cache import fact, seal, set_fact
from ida_tui.store.database import transaction
from ida_tui.store.grams import tokens
from ida_tui.store.tasks import Gone, upsert

# No cleaned text holds it, so nothing matches across two passages.
PASSAGE_BREAK = "\x1f"


class Packed(NamedTuple):
    """A trace ready to be written. Making one takes a while, so it is done off the database's thread."""

    task: Task
    kind: str
    diagnosis: str | None  # JSON: the signature, then the diagnosis
    record: bytes
    folded: str
    passages: bytes
    tokens: str

    @classmethod
    def of(cls, trace: Trace) -> "Packed":
        pieces = passages(trace)
        folded = PASSAGE_BREAK.join(fold(piece.text) for piece in pieces)
        diagnosis = diagnose(trace)
        return cls(
            trace.task,
            failure_kind(trace.task.state, lacks_answer=trace.lacks_answer and not trace.task.problem),
            diagnosis and json.dumps([signature(diagnosis.reason), *diagnosis], ensure_ascii=False),
            _pack(trace.record.to_json()),
            folded,
            _pack(pieces),
            tokens(folded),
        )


def _pack(value: object) -> bytes:
    return zlib.compress(jsontext.dump(value), 1)  # its checksum also shows damage


def unpack(packed: bytes) -> Any:
    return jsontext.parse_own(zlib.decompress(packed))


def save(db: Connection, traces: Sequence[Packed]) -> None:
    with transaction(db):
        for packed in traces:
            if (key := upsert(db, packed.task)) is None:
                continue
            db.execute(
                "UPDATE tasks SET traced = 1, gone = gone & ?, kind = ?, diagnosis = ?, diagnosis_seal = ? WHERE key = ?",
                (Gone.SESSION, packed.kind, packed.diagnosis, seal([packed.diagnosis]), key),
            )
            db.execute("INSERT OR REPLACE INTO records VALUES (?, ?)", (key, packed.record))
            old = db.execute("SELECT folded FROM texts WHERE key = ?", (key,)).fetchone()
            if not old or old[0] != packed.folded:
                _unindex(db, key)
                db.execute("INSERT INTO grams (rowid, tokens) VALUES (?, ?)", (key, packed.tokens))
            db.execute("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", (key, packed.folded, packed.passages))


def load(db: Connection, ref: TaskRef) -> Record | None:
    row = db.execute(
        "SELECT packed FROM tasks JOIN records USING (key) WHERE session_id = ? AND id = ?", ref
    ).fetchone()
    if row is None:
        return None
    record = Record.from_json(unpack(row[0]))
    if (record.session_id, record.task_id) != ref:
        raise zlib.error("the record of another task")
    return record


def hide(db: Connection, refs: Collection[TaskRef]) -> set[TaskRef]:
    """Returns every hidden task."""
    known = {TaskRef(*row) for row in db.execute("SELECT * FROM hidden")}
    if new := set(refs) - known:
        with transaction(db):
            db.executemany("INSERT OR IGNORE INTO hidden VALUES (?, ?)", new)
            for ref in new:
                _delete(
                    db, db.execute("SELECT key FROM tasks WHERE session_id = ? AND id = ?", ref).fetchall()
                )
    return known | new


def prune(db: Connection) -> int:
    """Delete what is marked gone. Returns how many tasks that was."""
    with transaction(db):
        keys = db.execute("SELECT key FROM tasks WHERE gone").fetchall()
        _delete(db, keys)
        db.execute("DELETE FROM sessions WHERE gone")
    return len(keys)


def _delete(db: Connection, keys: Sequence[tuple[int]]) -> None:
    for (key,) in keys:
        _unindex(db, key)
        for table in ("texts", "records", "tasks"):
            db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        set_fact(db, "needs_scrub", True)  # stored, so that a later run finishes what a killed one began


def _unindex(db: Connection, key: int) -> None:
    for (folded,) in db.execute("SELECT folded FROM texts WHERE key = ?", (key,)).fetchall():
        db.execute("INSERT INTO grams (grams, rowid, tokens) VALUES ('delete', ?, ?)", (key, tokens(folded)))


def scrub(db: Connection) -> None:
    """Deleted tokens stay in the index until it is merged, and deleted pages in the log until it is cut.

    Secure deletion also misses the copies that a row leaves when it moves between pages.
    """
    if fact(db, "needs_scrub"):
        db.execute("INSERT INTO grams (grams) VALUES ('optimize')")
        db.executescript("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")
        if not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            set_fact(db, "needs_scrub", False)
