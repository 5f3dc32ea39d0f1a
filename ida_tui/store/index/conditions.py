"""A query as an SQL condition on `tasks t`."""

import json
from collections.abc import Iterable
from functools import cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from ida_tui.model.clock import now_ms
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.store.index import sessions, shelves
from ida_tui.store.index.grams import match_expression

_FEW = 300  # candidates


class Where(NamedTuple):
    sql: str
    values: dict[str, Any]


def listed(refs: Iterable[TaskRef]) -> str:
    return json.dumps(list(refs))


def keys_of(name: str) -> str:
    """A subquery for the tasks that are `listed` in the parameter of this name."""
    return f"""SELECT k.key FROM json_each(:{name}) j CROSS JOIN tasks k
        ON k.session_id = json_extract(j.value, '$[0]') AND k.id = json_extract(j.value, '$[1]')"""


KIND = """CASE t.kind WHEN 'running'
    THEN CASE WHEN coalesce(t.started_ms, t.created_ms) BETWEEN 1 AND :stalled_before THEN 'stalled' ELSE '' END
    ELSE t.kind END"""
SESSION_NAME = "coalesce((SELECT name FROM sessions WHERE id = t.session_id), '')"
ANSWERED = "+t.state = 'completed' AND +t.kind = '' AND +t.traced"
DOUBTFUL = f"t.key IN (SELECT key FROM doubts WHERE key UNION {keys_of('rated_bad')}) AND {ANSWERED}"
RECOVERED = f"t.key IN (SELECT key FROM signals WHERE kind = 'recovered') AND {ANSWERED}"


def where(db: Connection, query: Query, stall_ms: int) -> Where:
    noted = query.noted
    values: dict[str, Any] = {"stalled_before": now_ms() - stall_ms - 1, "rated_bad": listed(noted.rated_bad)}
    conditions = ["t.traced = 1", "t.gone > 0" if query.wants_gone else "t.gone = 0"]
    if query.since_ms is not None or query.until_ms is not None:
        conditions.append("t.created_ms >= :since AND t.created_ms < :until")
        values |= {"since": query.since_ms or 1, "until": 2**62 if query.until_ms is None else query.until_ms}
    if query.statuses:
        db.create_function("has_status", -1, cache(lambda *names: query.accepts_status(*filter(None, names))))
        signs = {"doubtful": DOUBTFUL, "recovered": RECOVERED}
        asked = (f", CASE WHEN {sql} THEN '{name}' END" for name, sql in signs.items() if query.names(name))
        conditions.append(f"has_status(t.state, {KIND}{''.join(asked)})")
    if query.describes_sessions:
        conditions.append(
            f"+t.session_id IN (SELECT id FROM sessions WHERE {sessions.accept_traits(db, query)})"
        )
    if query.slower_ms is not None:
        conditions.append("+t.duration_ms > :slower")
        values["slower"] = query.slower_ms
    for n, table in enumerate(query.values("table")):
        conditions.append(f"instr(t.tables_read, :table{n})")
        values[f"table{n}"] = f".{fold(table).replace('`', '')}\n"
    for n, (refs, wanted) in enumerate(noted.filters):
        conditions.append(f"+t.key {'IN' if wanted else 'NOT IN'} ({keys_of(f'filter{n}')})")
        values[f"filter{n}"] = listed(refs)
    words = _holding_words(db, query)
    return Where(" AND ".join(filter(None, [*conditions, words.sql])), values | words.values)


def _holding_words(db: Connection, query: Query) -> Where:
    """Each word is in the task's text, or in a note on it. The index only narrows; a scan of the text decides."""
    words, in_notes = [fold(word) for word in query.words], query.noted.words
    if not words:
        return Where("", {})
    conditions, holds, values, used = [], [], dict[str, str](), shelves.in_use(db)
    for n, word in enumerate(words):
        values |= {f"word{n}": word, f"noted{n}": listed(in_notes.get(word, ()))}
        or_noted = f" OR +t.key IN ({keys_of(f'noted{n}')})" if word in in_notes else ""
        holds.append(f"(instr(folded, :word{n}){or_noted})")
    scans = [f"(SELECT {' AND '.join(holds)} FROM texts_{n} WHERE key = t.key)" for n in used]
    if expression := match_expression([word for word in words if word not in in_notes]):
        values["grams"] = expression
        candidates = [f"SELECT rowid FROM grams_{n} WHERE grams_{n} MATCH :grams" for n in used]
        keys = db.execute(f"{' UNION ALL '.join(candidates)} LIMIT {_FEW + 1}", values).fetchall()
        if len(keys) <= _FEW:  # their times let a search go straight to them
            values["few"], few = json.dumps([key for (key,) in keys]), "SELECT value FROM json_each(:few)"
            conditions += [
                f"t.created_ms IN (SELECT created_ms FROM tasks WHERE key IN ({few}))",
                f"+t.key IN ({few})",
            ]
        else:  # a shelf is asked once a task of it is reached, and a page of common hits reaches few
            scans = [
                f"CASE WHEN t.key IN ({some}) THEN {scan} END"
                for some, scan in zip(candidates, scans, strict=True)
            ]
    by_shelf = " ".join(f"WHEN {n} THEN {scan}" for n, scan in enumerate(scans))
    return Where(" AND ".join([*conditions, f"CASE {shelves.SHELF_OF_TASK} {by_shelf} END"]), values)
