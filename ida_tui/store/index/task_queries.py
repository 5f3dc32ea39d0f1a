"""Questions put to all archived tasks at once: search and stats."""

import json
import zlib
from sqlite3 import Connection
from typing import NamedTuple

from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.triage.stats import SLOWEST, Bucket, Counted
from ida_tui.store.archive.entries import unpack
from ida_tui.store.index import sessions
from ida_tui.store.index.conditions import DOUBTFUL, KIND, RECOVERED, SESSION_NAME
from ida_tui.store.index.conditions import where as _where
from ida_tui.store.index.schema import IndexDamaged
from ida_tui.store.index.shelves import shelf_of
from ida_tui.store.index.tasks import TASK_COLUMNS, TASK_WIDTH, task_of
from ida_tui.store.index.texts import PASSAGE_BREAK

_BEFORE_HIT, _SNIPPET = 24, 160


class Cursor(NamedTuple):
    """A task's place in the order of hits."""

    created_ms: int
    key: int


def search(
    db: Connection, query: Query, stall_ms: int, limit: int, after: Cursor | None, floor_ms: int = 0
) -> list[Cursor]:
    """Newest first, and one past the limit if there is more.

    Among several indexes, `floor_ms` is the time below which the others have already filled the page.
    """
    (created, key), where = after or (2**62, 0), _where(db, query, stall_ms)
    rows = db.execute(
        f"""SELECT t.created_ms, t.key FROM tasks t INDEXED BY tasks_by_time
        WHERE (t.created_ms, t.key) < (:created, :key) AND t.created_ms >= :floor AND {where.sql}
        ORDER BY t.created_ms DESC, t.key DESC LIMIT :limit""",
        where.values | {"created": created, "key": key, "floor": floor_ms, "limit": min(limit, 2**62) + 1},
    )
    return list(map(Cursor._make, rows))


def hits(db: Connection, query: Query, found: list[Cursor]) -> dict[Cursor, Hit]:
    """Without any that has been deleted since it was found."""
    word, made = fold(query.words[0]) if query.words else "", {}
    sql = f"SELECT {TASK_COLUMNS}, {SESSION_NAME} FROM tasks t WHERE t.created_ms = ? AND t.key = ?"
    for place in found:
        if row := db.execute(sql, place).fetchone():
            task, session_name = task_of(row), row[TASK_WIDTH]
            if note := query.noted.words.get(word, {}).get(task.ref):
                made[place] = Hit(task, session_name, "note", "", _around(note, fold(note).index(word), word))
            else:
                made[place] = Hit(task, session_name, *_snippet(db, place.key, word))
    return made


def matching(db: Connection, query: Query, stall_ms: int) -> list[TaskRef]:
    where = _where(db, query, stall_ms)
    return [
        TaskRef(*row)
        for row in db.execute(f"SELECT t.session_id, t.id FROM tasks t WHERE {where.sql}", where.values)
    ]


def _snippet(db: Connection, key: int, word: str) -> tuple[str, str, str]:
    sql = f"SELECT instr(folded, ?) - 1, packed FROM texts_{shelf_of(key)} WHERE key = ?"
    at, packed = db.execute(sql, (word, key)).fetchone() or (0, None)  # a task that has only just come
    try:
        pieces = unpack(packed) if packed else []
    except (zlib.error, TypeError):
        raise IndexDamaged from None
    for where, step_key, text in pieces:
        if at < len(text):
            if fold(text[at : at + len(word)]) != word:
                raise IndexDamaged
            return where, step_key, _around(text, at, word)
        at -= len(text) + len(PASSAGE_BREAK)
    return "question", "", ""


def _around(text: str, at: int, word: str) -> str:
    start = max(0, at - _BEFORE_HIT)
    end = start + _SNIPPET + len(word)
    return ("…" if start else "") + " ".join(text[start:end].split()) + ("…" if end < len(text) else "")


def stats(db: Connection, query: Query, stall_ms: int) -> Counted:
    where = _where(db, query, stall_ms)
    figures = """count(*), json_group_array(t.created_ms) FILTER (WHERE t.created_ms),
        json_group_array(t.duration_ms) FILTER (WHERE t.duration_ms IS NOT NULL)
        FROM tasks t INDEXED BY tasks_by_kind"""
    # Apart from the few that run, tasks are grouped in the index's own order, with no sorting.
    rows = db.execute(
        f"""SELECT t.agent_id, t.kind, {figures} WHERE t.kind != 'running' AND {where.sql} GROUP BY t.kind, t.agent_id
        UNION ALL SELECT t.agent_id, {KIND}, {figures} WHERE t.kind = 'running' AND {where.sql} GROUP BY 2, 1""",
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
    doubtful, recovered = (
        db.execute(
            f"SELECT count(*) FROM tasks t NOT INDEXED WHERE {sign} AND {where.sql}", where.values
        ).fetchone()[0]
        for sign in (DOUBTFUL, RECOVERED)
    )
    return Counted(buckets, sessions.agent_names(db), [task_of(row) for row in slowest], doubtful, recovered)
