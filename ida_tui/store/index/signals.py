"""What is derived from a trace for triage: its diagnosis, its signals, and the tables that its SQL reads."""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import Diagnosis, diagnose
from ida_tui.store.database import transaction
from ida_tui.store.index.schema import check_seal, seal

if TYPE_CHECKING:
    from ida_tui.model.triage.causes.fault import Fault

_OF_FIGURES = "kind IN ('conflict', 'unfounded', 'explained')"
_EXPLAINED = ("explained", "")  # by earlier turns; it is kept so that a change to those brings another review


class Signs(NamedTuple):
    diagnosis: str | None
    signals: list[tuple[str, str]]  # each one's kind and detail
    tables: str  # a line each, with a dot before it so that the end of a name can be matched

    @classmethod
    def of(cls, trace: Trace) -> "Signs":
        # Their patterns take a while to compile, and the first frame needs none of them.
        from ida_tui.model.triage.causes.of_task import fault_of
        from ida_tui.model.triage.signals import dispute, own_signals, setbacks
        from ida_tui.model.triage.sql_tables import tables_read

        diagnosis, fault = diagnose(trace), None
        if diagnosis and trace.task.state in ("failed", "rejected"):
            fault = fault_of(trace, diagnosis)
        signals = [(each.source, _packed(each)) for each in (*own_signals(trace), *dispute(trace))]
        signals += [("recovered", _packed(*setback)) for setback in setbacks(trace)]
        assets = (asset for step in trace.steps for asset in step.contents.assets if asset.language == "sql")
        queries = {sql for asset in assets for sql in (asset.code, asset.executed_sql, asset.rewritten_sql)}
        tables = {fold(table) for sql in queries for table in tables_read(sql)}
        return cls(diagnosis and _packed(diagnosis, fault), signals, "".join(f".{each}\n" for each in tables))


def _packed(diagnosis: Diagnosis, fault: "Fault | None" = None) -> str:
    return json.dumps([fault, *diagnosis], ensure_ascii=False)


def unpacked(detail: str, sealed: int) -> tuple[Diagnosis, list[object] | None]:
    """With the fault as it is stored."""
    check_seal([detail], sealed)
    fault, *diagnosis = json.loads(detail)
    return Diagnosis(*diagnosis), fault


def put(db: Connection, key: int, session_id: str, signs: Signs) -> None:
    sql = "UPDATE tasks SET diagnosis = ?, diagnosis_seal = ?, tables_read = ? WHERE key = ?"
    db.execute(sql, (signs.diagnosis, seal([signs.diagnosis]), signs.tables, key))
    remove(db, key)
    _insert(db, key, signs.signals)
    review_around(db, key, session_id)


def review_around(db: Connection, key: int, session_id: str) -> None:
    """A task has come or gone, and a figure that looks wrong by itself may come from an earlier turn."""
    db.execute(
        f"""UPDATE signals SET to_review = 1 WHERE {_OF_FIGURES} AND key IN (SELECT key FROM tasks
        WHERE session_id = :id AND EXISTS (SELECT 1 FROM tasks WHERE session_id = :id AND key != :key))""",
        {"id": session_id, "key": key},
    )


def _insert(db: Connection, key: int, signals: Sequence[tuple[str, str]]) -> None:
    rows = [(key, kind, detail, seal([detail])) for kind, detail in signals]
    db.executemany("INSERT INTO signals (key, kind, detail, seal) VALUES (?, ?, ?, ?)", rows)


def remove(db: Connection, key: int) -> None:
    db.execute("DELETE FROM signals WHERE key = ?", (key,))


def to_review(db: Connection) -> list[TaskRef]:
    """Tasks whose figures have been checked without the turns before them."""
    sql = "SELECT session_id, id FROM tasks WHERE key IN (SELECT key FROM signals WHERE to_review)"
    return [TaskRef(*row) for row in db.execute(sql)]


def put_reviewed(db: Connection, ref: TaskRef, signals: Sequence[Diagnosis]) -> None:
    with transaction(db):
        for (key,) in db.execute("SELECT key FROM tasks WHERE session_id = ? AND id = ?", ref).fetchall():
            db.execute(f"DELETE FROM signals WHERE key = ? AND {_OF_FIGURES}", (key,))
            _insert(db, key, [(each.source, _packed(each)) for each in signals] or [_EXPLAINED])


def doubts(db: Connection) -> dict[TaskRef, list[Diagnosis]]:
    found: dict[TaskRef, list[Diagnosis]] = {}
    sql = "SELECT t.session_id, t.id, d.detail, d.seal FROM doubts d CROSS JOIN tasks t USING (key) WHERE t.kind = ''"
    for session_id, task_id, *stored in db.execute(sql):
        found.setdefault(TaskRef(session_id, task_id), []).append(unpacked(*stored)[0])
    return found
