"""Questions put to all archived tasks at once: search, failures and stats."""

import json
import zlib
from sqlite3 import Connection
from typing import Any, NamedTuple

from ida_tui.model.clock import now_ms
from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.triage.diagnosis import Diagnosis
from ida_tui.model.triage.groups import Failure
from ida_tui.model.triage.stats import SLOWEST, Bucket, Stats, summarise
from ida_tui.store.archive.entries import unpack
from ida_tui.store.index import sessions
from ida_tui.store.index.grams import match_expression
from ida_tui.store.index.schema import IndexDamaged, check_seal
from ida_tui.store.index.tasks import TASK_COLUMNS, TASK_WIDTH, task_of
from ida_tui.store.index.texts import PASSAGE_BREAK

_BEFORE_HIT, _SNIPPET = 24, 160
_SCANNED_FIRST = 300
_KIND = """CASE t.kind WHEN 'running'
    THEN CASE WHEN coalesce(t.started_ms, t.created_ms) BETWEEN 1 AND :stalled_before THEN 'stalled' ELSE '' END
    ELSE t.kind END"""
_SESSION_NAME = "coalesce((SELECT name FROM sessions WHERE id = t.session_id), '')"


class Cursor(NamedTuple):
    """Where a page of hits ended."""

    created_ms: int
    key: int


class Where(NamedTuple):
    sql: str
    values: dict[str, Any]


def _where(db: Connection, query: Query, stall_ms: int, *, indexed: bool = True) -> Where:
    values: dict[str, Any] = {"stalled_before": now_ms() - stall_ms - 1}
    conditions = ["t.traced = 1", "t.gone > 0" if query.wants_gone else "t.gone = 0"]
    if query.since_ms is not None or query.until_ms is not None:
        conditions.append("t.created_ms >= :since AND t.created_ms < :until")
        values |= {"since": query.since_ms or 1, "until": 2**62 if query.until_ms is None else query.until_ms}
    if query.statuses:
        db.create_function("has_status", 2, lambda state, kind: query.accepts_status(state, kind or None))
        conditions.append(f"has_status(t.state, {_KIND})")
    if query.describes_sessions:
        conditions.append(
            f"+t.session_id IN (SELECT id FROM sessions WHERE {sessions.accept_traits(db, query)})"
        )
    words = [fold(word) for word in query.words]
    if indexed and (expression := match_expression(words)):
        conditions.append("+t.key IN (SELECT rowid FROM grams WHERE grams MATCH :grams)")
        values["grams"] = expression
    if words:  # the index only narrows; this decides
        holds = " AND ".join(f"instr(folded, :word{n})" for n in range(len(words)))
        conditions.append(f"EXISTS (SELECT 1 FROM texts WHERE texts.key = t.key AND {holds})")
        values |= {f"word{n}": word for n, word in enumerate(words)}
    return Where(" AND ".join(conditions), values)


def search(
    db: Connection, query: Query, stall_ms: int, limit: int, after: Cursor | None
) -> tuple[list[Hit], Cursor | None]:
    """Newest first. Returns where to go on, if there is more."""
    created, key = after or (2**62, 0)

    def newest(where: Where, since: int) -> list[Any]:
        return db.execute(
            f"""SELECT {TASK_COLUMNS}, t.key, {_SESSION_NAME} FROM tasks t INDEXED BY tasks_by_time
            WHERE (t.created_ms, t.key) < (:created, :key) AND t.created_ms > :after AND {where.sql}
            ORDER BY t.created_ms DESC, t.key DESC LIMIT :limit""",
            where.values | {"created": created, "key": key, "after": since, "limit": min(limit, 2**62) + 1},
        ).fetchall()

    # A common word fills a page from the newest few tasks sooner than the index can list all that hold it.
    sql = "SELECT created_ms FROM tasks WHERE created_ms <= ? ORDER BY created_ms DESC LIMIT 1 OFFSET ?"
    edge = db.execute(sql, (created, _SCANNED_FIRST)).fetchone() if query.words else None
    rows = newest(_where(db, query, stall_ms, indexed=False), edge[0]) if edge else []
    if len(rows) <= limit:
        rows = newest(_where(db, query, stall_ms), -1)
    word = fold(query.words[0]) if query.words else ""
    hits, last = [], None
    for row in rows[:limit]:
        task, (key, session_name) = task_of(row), row[TASK_WIDTH:]
        hits.append(Hit(task, session_name, *_snippet(db, key, word)))
        last = Cursor(task.created_ms or 0, key)
    return hits, last if len(rows) > limit else None


def matching(db: Connection, query: Query, stall_ms: int) -> list[TaskRef]:
    where = _where(db, query, stall_ms)
    return [
        TaskRef(*row)
        for row in db.execute(f"SELECT t.session_id, t.id FROM tasks t WHERE {where.sql}", where.values)
    ]


def _snippet(db: Connection, key: int, word: str) -> tuple[str, str, str]:
    sql = "SELECT instr(folded, ?) - 1, packed FROM texts WHERE key = ?"
    at, packed = db.execute(sql, (word, key)).fetchone() or (0, None)  # a task that has only just come
    try:
        pieces = unpack(packed) if packed else []
    except (zlib.error, TypeError):
        raise IndexDamaged from None
    for where, step_key, text in pieces:
        if at < len(text):
            if fold(text[at : at + len(word)]) != word:
                raise IndexDamaged
            start = max(0, at - _BEFORE_HIT)
            end = start + _SNIPPET + len(word)
            snippet = " ".join(text[start:end].split())
            return where, step_key, ("…" if start else "") + snippet + ("…" if end < len(text) else "")
        at -= len(text) + len(PASSAGE_BREAK)
    return "question", "", ""


def failures(db: Connection, query: Query, stall_ms: int) -> list[Failure]:
    where, agents = _where(db, query, stall_ms), sessions.agent_names(db)
    rows = db.execute(
        f"""SELECT {TASK_COLUMNS}, {_KIND}, {_SESSION_NAME}, t.diagnosis_seal, t.diagnosis
        FROM tasks t INDEXED BY tasks_by_kind
        WHERE t.kind > '' AND {_KIND} != '' AND t.diagnosis NOT NULL AND {where.sql}""",
        where.values,
    )
    found = []
    for row in rows:
        task, (kind, session_name, sealed, stored) = task_of(row), row[TASK_WIDTH:]
        check_seal([stored], sealed)
        masked, *diagnosis = json.loads(stored)
        agent = agents.get(task.agent_id, task.agent_id)
        found.append(Failure(task, kind, Diagnosis(*diagnosis), masked, agent, session_name))
    return found


def stats(db: Connection, query: Query, stall_ms: int) -> Stats:
    where = _where(db, query, stall_ms)
    figures = """count(*), json_group_array(t.created_ms) FILTER (WHERE t.created_ms),
        json_group_array(t.duration_ms) FILTER (WHERE t.duration_ms IS NOT NULL)
        FROM tasks t INDEXED BY tasks_by_kind"""
    # Apart from the few that run, tasks are grouped in the index's own order, with no sorting.
    rows = db.execute(
        f"""SELECT t.agent_id, t.kind, {figures} WHERE t.kind != 'running' AND {where.sql} GROUP BY t.kind, t.agent_id
        UNION ALL SELECT t.agent_id, {_KIND}, {figures} WHERE t.kind = 'running' AND {where.sql} GROUP BY 2, 1""",
        where.values,
    )
    buckets = [
        Bucket(agent, kind, count, json.loads(times), json.loads(spans))
        for agent, kind, count, times, spans in rows
    ]
    slowest = db.execute(
        f"""SELECT {TASK_COLUMNS} FROM tasks t INDEXED BY tasks_by_duration
        WHERE t.duration_ms >= 0 AND {where.sql} ORDER BY t.duration_ms DESC LIMIT {SLOWEST}""",
        where.values,
    )
    return summarise(buckets, sessions.agent_names(db), [task_of(row) for row in slowest])
