"""Cached tasks, as listings give them."""

from collections.abc import Collection, Sequence
from enum import IntEnum
from sqlite3 import Connection
from typing import Any

from ida_tui.model.clock import now_ms
from ida_tui.model.task import ENDED, Task, TaskRef
from ida_tui.store.cache import check_seal, seal
from ida_tui.store.database import transaction

_SEALED = (
    "session_id",
    "id",
    "state",
    "created_ms",
    "started_ms",
    "duration_ms",
    "agent_id",
    "question",
    "problem",
)
TASK_COLUMNS = ", ".join(f"t.{column}" for column in (*_SEALED, "gone", "seal"))
TASK_WIDTH = TASK_COLUMNS.count(",") + 1


class Gone(IntEnum):
    """Bits of `tasks.gone`: which complete listing lacked the task."""

    HISTORY = 1
    LIST_TASKS = 2
    SESSION = 4


def task_of(row: Sequence[Any]) -> Task:
    check_seal(row[:9], row[10])
    return Task(*row[:3], row[3] or None, *row[4:9], bool(row[9] & Gone.HISTORY))  # type: ignore[call-arg]


def of_session(db: Connection, session_id: str, *, gone: bool = False) -> list[Task]:
    sql = f"SELECT {TASK_COLUMNS} FROM tasks t WHERE session_id = ? AND (? OR NOT gone)"
    return sorted(map(task_of, db.execute(sql, (session_id, gone))), key=lambda task: task.turn_order)


def traced(db: Connection, session_id: str) -> dict[str, Task]:
    sql = f"SELECT {TASK_COLUMNS} FROM tasks t WHERE session_id = ? AND +traced"
    return {row[1]: task_of(row) for row in db.execute(sql, (session_id,))}


def unanswered(db: Connection, session_id: str) -> set[str]:
    sql = "SELECT id FROM tasks WHERE session_id = ? AND +kind = 'no_answer'"
    return {task_id for (task_id,) in db.execute(sql, (session_id,))}


def upsert(db: Connection, task: Task) -> int | None:
    """The task's key, or None if it is hidden: a reply that was on its way must not bring it back."""
    if db.execute("SELECT 1 FROM hidden WHERE session_id = ? AND task_id = ?", task.ref).fetchone():
        return None
    old = _row(db, task.ref)
    known = task_of(old) if old else task
    row = (
        *task.ref,
        task.state,
        task.created_ms or known.created_ms or 0,
        task.started_ms or known.started_ms,
        known.duration_ms if task.duration_ms is None else task.duration_ms,
        task.agent_id or known.agent_id,
        known.question if task.question is None else task.question,
        task.problem,
    )
    columns, values = f"({', '.join(_SEALED)}, seal, seen_ms)", (*row, seal(row), now_ms())
    marks = f"({', '.join('?' * len(values))})"
    if old:
        db.execute(f"UPDATE tasks SET {columns} = {marks} WHERE key = ?", (*values, old[-2]))
        return int(old[-2])
    return db.execute(f"INSERT INTO tasks {columns} VALUES {marks}", values).lastrowid


def _row(db: Connection, ref: TaskRef) -> Any:
    sql = f"SELECT {TASK_COLUMNS}, key, traced FROM tasks t WHERE session_id = ? AND id = ?"
    return db.execute(sql, ref).fetchone()


def save_listed(db: Connection, session_id: str, listed: Sequence[Task]) -> list[Task]:
    """Returns them with what their traces add. A trace that has ended knows its state best."""
    merged = []
    with transaction(db):
        for task in listed:
            old = _row(db, task.ref)
            if not (old and old[-1] and (old[2] in ENDED or old[2] == task.state)):
                if upsert(db, task) is None:
                    continue
                db.execute("UPDATE tasks SET traced = 0 WHERE session_id = ? AND id = ? AND traced", task.ref)
                if not (old and old[9]):
                    db.execute("UPDATE sessions SET synced = 0 WHERE id = ? AND synced = 1", (session_id,))
            _set_gone(db, [task.ref], Gone.LIST_TASKS, gone=False)
            merged.append(task_of(_row(db, task.ref)))
    return merged


def lacking(
    db: Connection, session_id: str, listed: Collection[str], listing: Gone, began_ms: int
) -> list[TaskRef]:
    """Cached tasks that a listing lacks, and that are not yet marked so."""
    sql = "SELECT id FROM tasks WHERE session_id = ? AND NOT gone & ? AND seen_ms <= ?"
    rows = db.execute(sql, (session_id, listing, began_ms))
    return [TaskRef(session_id, task_id) for (task_id,) in rows if task_id not in listed]


def mark_gone(db: Connection, refs: Sequence[TaskRef], listing: Gone) -> None:
    with transaction(db):
        _set_gone(db, refs, listing, gone=True)


def mark_present(db: Connection, refs: Sequence[TaskRef]) -> None:
    """History has them, which outweighs ListTasks."""
    with transaction(db):
        _set_gone(db, refs, Gone.HISTORY | Gone.LIST_TASKS, gone=False)


def _set_gone(db: Connection, refs: Sequence[TaskRef], bits: int, *, gone: bool) -> None:
    change, needed = (f"gone | {bits}", "NOT") if gone else (f"gone & ~{bits}", "")
    db.executemany(
        f"UPDATE tasks SET gone = {change} WHERE session_id = ? AND id = ? AND {needed} gone & {bits}", refs
    )
