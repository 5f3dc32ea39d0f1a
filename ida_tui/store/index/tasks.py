"""A row for each task: from its record if the archive has one, and else from a listing."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.groups import failure_kind
from ida_tui.store.archive.entries import Kind
from ida_tui.store.archive.marks import MOST_ASKS
from ida_tui.store.index.schema import check_seal, seal

_SEALED = "session_id id state created_ms started_ms duration_ms agent_id question problem".split()  # noqa: SIM905
TASK_COLUMNS = ", ".join(f"t.{column}" for column in (*_SEALED, "seal", "gone"))
TASK_WIDTH = len(_SEALED) + 2
_IS_GONE = f"""EXISTS (SELECT 1 FROM marks m
    WHERE m.session_id = tasks.session_id AND m.task_id IN ('', tasks.id) AND m.kind = '{Kind.GONE}')"""


class TaskRow(NamedTuple):
    task: Task
    change: int = 0  # of its record; 0 where it has none
    kind: str = ""  # of failure
    unconfirmed: bool = False  # GetTask or sessionInfo may know more
    hollow: bool = False  # its record has no question or no events

    @classmethod
    def of(cls, trace: Trace, change: int) -> "TaskRow":
        answerless = trace.lacks_answer and not trace.task.problem
        kind = failure_kind(trace.task.state, lacks_answer=answerless)
        return cls(trace.task, change, kind, answerless or not trace.confirmed, trace.hollow)


class Unconfirmed(NamedTuple):
    """A task that a sync has yet to ask GetTask or sessionInfo about."""

    ref: TaskRef
    state: str
    kind: str
    asks: int  # that were in vain


def task_of(row: Sequence[Any]) -> Task:
    """From a row that begins with `TASK_COLUMNS`."""
    session_id, task_id, state, created, started, duration, agent_id, question, problem, sealed, gone = row[
        :TASK_WIDTH
    ]
    check_seal(row[: len(_SEALED)], sealed)
    return Task(
        session_id,
        task_id,
        state,
        created or None,
        started,
        duration,
        agent_id,
        question,
        problem,
        bool(gone),
    )


def of_session(db: Connection, session_id: str) -> list[Task]:
    """In turn order, gone ones included."""
    rows = db.execute(f"SELECT {TASK_COLUMNS} FROM tasks t WHERE session_id = ?", (session_id,))
    return sorted(map(task_of, rows), key=lambda task: task.turn_order)


def is_gone(db: Connection, ref: TaskRef) -> bool:
    sql = f"SELECT {_IS_GONE} FROM (SELECT ? AS session_id, ? AS id) AS tasks"
    return bool(db.execute(sql, ref).fetchone()[0])


def with_records(db: Connection) -> set[TaskRef]:
    sql = "SELECT session_id, id FROM tasks WHERE traced UNION SELECT session_id, task_id FROM pending"
    return {TaskRef(*row) for row in db.execute(sql)}


def has_record(db: Connection, ref: TaskRef) -> bool:
    return (
        db.execute("SELECT 1 FROM tasks WHERE session_id = ? AND id = ? AND +traced", ref).fetchone()
        is not None
    )


def unfinished(db: Connection, session_id: str) -> set[str]:
    """The ids of tasks whose records may lack something: an answer, or their events."""
    sql = "SELECT id FROM tasks WHERE session_id = ? AND (+kind = 'no_answer' OR hollow)"
    return {task_id for (task_id,) in db.execute(sql, (session_id,))}


def running_sessions(db: Connection) -> set[str]:
    sql = "SELECT session_id FROM tasks INDEXED BY tasks_by_kind WHERE traced = 1 AND gone = 0 AND kind = 'running'"
    return {session_id for (session_id,) in db.execute(sql)}


def to_confirm(db: Connection, since_ms: int, *, every: bool) -> list[Unconfirmed]:
    """The newest first. `every` includes those that were asked about before."""
    which = "+t.traced" if every else f"t.unconfirmed AND asks < {MOST_ASKS}"
    rows = db.execute(
        f"""SELECT t.session_id, t.id, t.state, t.kind, coalesce(CAST(m.value AS INTEGER), 0) AS asks
        FROM tasks t
        LEFT JOIN marks m ON (m.session_id, m.task_id, m.kind) = (t.session_id, t.id, '{Kind.ASKED}')
        WHERE {which} AND NOT t.gone AND (t.created_ms >= ? OR NOT t.created_ms)
        ORDER BY t.created_ms DESC""",
        (since_ms,),
    )
    return [Unconfirmed(TaskRef(session_id, task_id), *rest) for session_id, task_id, *rest in rows]


def put(db: Connection, row: TaskRow) -> int:
    """Returns the task's key."""
    task = row.task
    sealed = (*task.ref, task.state, task.created_ms or 0, task.started_ms, task.duration_ms, task.agent_id)
    values = (*sealed, task.question, task.problem)
    columns = ", ".join([*_SEALED, "seal", "change", "traced", "kind", "unconfirmed", "hollow"])
    given = (*values, seal(values), row.change, row.change > 0, row.kind, row.unconfirmed, row.hollow)
    marks = ", ".join("?" * len(given))
    db.execute(
        f"INSERT INTO tasks ({columns}) VALUES ({marks}) ON CONFLICT (session_id, id) DO UPDATE SET ({columns}) = ({marks})",
        (*given, *given),
    )
    update_gone(db, *task.ref)
    return int(db.execute("SELECT key FROM tasks WHERE session_id = ? AND id = ?", task.ref).fetchone()[0])


def is_pending(db: Connection, row: TaskRow) -> bool:
    """False if its record has since changed or been deleted."""
    sql = "SELECT 1 FROM pending WHERE change = ? AND session_id = ? AND task_id = ?"
    return db.execute(sql, (row.change, *row.task.ref)).fetchone() is not None


def update_gone(db: Connection, session_id: str, task_id: str) -> None:
    """With no task id, of the whole session."""
    which, ids = ("AND id = ?", (session_id, task_id)) if task_id else ("", (session_id,))
    db.execute(f"UPDATE tasks SET gone = NOT gone WHERE session_id = ? {which} AND +gone != {_IS_GONE}", ids)


def outdated(db: Connection, session_id: str) -> list[TaskRef]:
    """The session's records that are newer than their rows, or have none."""
    sql = """SELECT p.session_id, p.task_id FROM pending p
        LEFT JOIN tasks t ON (t.session_id, t.id) = (p.session_id, p.task_id)
        WHERE p.session_id = ? AND t.change IS NOT p.change"""
    return [TaskRef(*row) for row in db.execute(sql, (session_id,))]
