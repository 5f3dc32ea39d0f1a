"""The rows that triage groups and compares. Those of several indexes can be put together."""

import json
from collections.abc import Hashable
from sqlite3 import Connection
from typing import Any, NamedTuple

from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.triage.diagnosis import RATED_BAD
from ida_tui.model.triage.digest import TaskOutcome
from ida_tui.model.triage.groups import Failure
from ida_tui.store.index import sessions, signals
from ida_tui.store.index.conditions import ANSWERED, KIND, SESSION_NAME, keys_of, listed, where
from ida_tui.store.index.schema import fact
from ida_tui.store.index.tasks import TASK_COLUMNS, TASK_WIDTH, task_of


class FailureRows(NamedTuple):
    failures: list[Failure]
    task_times: list[int]


def version(db: Connection, _query: Query, stall_ms: int) -> Hashable:
    """It changes whenever `every` would give something else."""
    counts = db.execute(
        f"""SELECT (SELECT count(*) FROM pending), (SELECT count(*) FROM signals WHERE to_review), count(*)
        FROM tasks t WHERE t.traced = 1 AND t.gone IN (0, 1) AND t.kind = 'running' AND {KIND} != ''""",
        where(db, Query(), stall_ms).values,
    )
    return fact(db, "through"), *counts.fetchone()


def every(db: Connection, _query: Query, stall_ms: int, rated_bad: frozenset[TaskRef]) -> FailureRows:
    """Of the whole history, gone tasks included."""
    from ida_tui.model.triage.causes.fault import Fault

    agents, shown = sessions.agent_names(db), f"SELECT {TASK_COLUMNS}, {SESSION_NAME}"
    rows = db.execute(
        f"""{shown}, {KIND}, t.diagnosis, t.diagnosis_seal FROM tasks t INDEXED BY tasks_by_kind
        WHERE t.traced = 1 AND t.gone IN (0, 1) AND t.kind > '' AND {KIND} != '' AND t.diagnosis NOT NULL
        UNION ALL {shown}, 'recovered', s.detail, s.seal FROM signals s CROSS JOIN tasks t USING (key)
        WHERE s.kind = 'recovered' AND {ANSWERED}
        UNION ALL {shown}, 'doubtful', d.detail, d.seal FROM doubts d CROSS JOIN tasks t USING (key) WHERE {ANSWERED}
        UNION ALL {shown}, 'doubtful', NULL, NULL FROM tasks t WHERE t.key IN ({keys_of("bad")}) AND {ANSWERED}""",
        where(db, Query(), stall_ms).values | {"bad": listed(rated_bad)},
    )

    def failure(row: Any) -> Failure:
        task, (session_name, kind, detail, sealed) = task_of(row), row[TASK_WIDTH:]
        diagnosis, stored = signals.unpacked(detail, sealed) if sealed is not None else (RATED_BAD, None)
        fault = Fault.load(stored) if stored and kind in ("failed", "recovered") else None
        return Failure(task, kind, diagnosis, fault, agents.get(task.agent_id, task.agent_id), session_name)

    found = list(map(failure, rows))
    times = db.execute(
        """SELECT json_group_array(created_ms) FROM tasks INDEXED BY tasks_by_kind
        WHERE traced = 1 AND created_ms AND kind NOT IN ('canceled', 'running')"""
    )
    return FailureRows(found, json.loads(times.fetchone()[0]))


def outcomes(db: Connection, query: Query, stall_ms: int) -> list[TaskOutcome]:
    kept = where(db, query, stall_ms)
    sql = f"SELECT t.created_ms, {KIND}, t.duration_ms, t.agent_id FROM tasks t WHERE t.created_ms AND {kept.sql}"
    return list(map(TaskOutcome._make, db.execute(sql, kept.values)))


def latest_sessions(db: Connection, _query: Query, _stall_ms: int) -> list[str]:
    """Among them is the one that was last written for each agent."""
    return [id for id, _change in db.execute("SELECT id, max(change) FROM sessions GROUP BY traits")]
