"""Cached sessions."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice
from sqlite3 import Connection
from typing import Any

from ida_tui.model.clock import now_ms
from ida_tui.model.queries.matching import Closeness, could_be_pinyin, match_name, spelling, spelling_pattern
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.text.folding import fold
from ida_tui.store.cache import check_seal, fact, seal, set_fact
from ida_tui.store.database import transaction
from ida_tui.store.tasks import Gone

_COLUMNS = "id, name, status, created_ms, active_ms, expired, stamp, traits, seal"


class Synced(IntEnum):
    NO = 0
    YES = 1
    UNSETTLED = 2  # read whole, but it can change with no sign in the list
    UNREADABLE = 3  # expired, and the service refuses its history


def _traits(session: Session) -> str:
    """What filters look at. Few sessions differ in it, so a filter runs once for each kind."""
    traits = session.tags, session.agent_id, session.agent_name, session.type
    return json.dumps([*traits, session.mixed, session.knowledge_qa, session.new_agent], ensure_ascii=False)


@lru_cache(maxsize=4096)
def with_traits(traits: str) -> Session:
    tags, agent_id, agent_name, kind, *flags = json.loads(traits)
    return Session("", "", tuple(tags), None, None, None, agent_id, agent_name, kind, False, *flags)


def _session(row: Sequence[Any]) -> Session:
    check_seal(row[:-1], row[-1])
    session_id, name, status, created, active, expired, stamp, traits, _seal = row
    kind = with_traits(traits)
    return Session(
        session_id,
        name,
        kind.tags,
        status,
        created,
        active,
        *kind[6:9],
        bool(expired),
        *kind[10:13],
        "",
        stamp,
    )


def save(db: Connection, sessions: Sequence[Session], *, listed: bool = True) -> list[Synced]:
    """Returns how far each is synced. A session known only from its history never replaces a list row."""
    now, states = now_ms(), []
    with transaction(db):
        for session in sessions:
            stamp = session.stamp if listed else ""
            shown = (session.id, session.name, session.status, session.created_ms, session.active_ms)
            row = (*shown, int(session.expired), stamp, _traits(session))
            old_raw, old_seal, old_stamp, old_synced, gone = db.execute(
                "SELECT raw, seal, stamp, synced, gone FROM sessions WHERE id = ?", (session.id,)
            ).fetchone() or ("", 0, "", 0, 0)
            unchanged = session.stamp and old_stamp == session.stamp and not gone
            states.append(synced := Synced(old_synced) if unchanged else Synced.NO)
            if old_raw and not listed:
                continue
            if unchanged and (old_raw, old_seal) == (session.raw, seal(row)):
                db.execute("UPDATE sessions SET seen_ms = ? WHERE id = ?", (now, session.id))
                continue
            names = fold(session.name), spelling(session.name)
            db.execute(
                f"""INSERT OR REPLACE INTO sessions ({_COLUMNS}, rank, synced, seen_ms, folded, spelling, raw)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                (*row, seal(row), session.rank, synced, now, *names, session.raw),
            )
            if gone:
                db.execute(
                    "UPDATE tasks SET gone = gone & ~? WHERE session_id = ?", (Gone.SESSION, session.id)
                )
    return states


def lacking(db: Connection, listed: set[str], began_ms: int) -> set[str]:
    older = db.execute("SELECT id FROM sessions WHERE NOT gone AND seen_ms <= ?", (began_ms,))
    return {session_id for (session_id,) in older} - listed


def finish_listing(db: Connection, listed: set[str] | None, began_ms: int) -> None:
    """After an unfiltered listing. None means that it was not whole, so we no longer know what there is."""
    if listed is None:
        set_fact(db, "listed_ms", None)
        return
    with transaction(db):
        missing = [(session_id,) for session_id in lacking(db, listed, began_ms)]
        db.executemany("UPDATE sessions SET gone = 1 WHERE id = ?", missing)
        db.executemany(f"UPDATE tasks SET gone = gone | {Gone.SESSION} WHERE session_id = ?", missing)
        # A cache that was rebuilt on the way lacks the first pages.
        if db.execute("SELECT count(*) FROM sessions WHERE gone = 0").fetchone()[0] >= len(listed):
            set_fact(db, "listed_ms", began_ms)


def mark_synced(db: Connection, session: Session, synced: Synced, task_count: int = 0) -> None:
    """Not if the session has changed since, or the cache has lost some of its tasks."""
    db.execute(
        "UPDATE sessions SET synced = :synced WHERE id = :id AND stamp = :stamp"
        " AND (SELECT count(*) FROM tasks WHERE session_id = :id AND +traced) >= :tasks",
        {"synced": synced, "id": session.id, "stamp": session.stamp, "tasks": task_count},
    )


def get(db: Connection, session_id: str) -> Session | None:
    row = db.execute(f"SELECT {_COLUMNS}, raw FROM sessions WHERE id = ?", (session_id,)).fetchone()
    return _session(row[:-1])._replace(raw=row[-1]) if row else None


def is_synced(db: Connection, session_id: str) -> bool:
    return db.execute("SELECT 1 FROM sessions WHERE id = ? AND synced", (session_id,)).fetchone() is not None


def tag_counts(db: Connection) -> Counter[str]:
    counts = Counter[str]()
    for traits, count in db.execute("SELECT traits, count(*) FROM sessions WHERE NOT gone GROUP BY traits"):
        counts.update(dict.fromkeys(with_traits(traits).tags, count))
    return counts


def agent_names(db: Connection) -> dict[str, str]:
    kinds = (with_traits(traits) for (traits,) in db.execute("SELECT DISTINCT traits FROM sessions"))
    return {kind.agent_id: kind.agent_name for kind in kinds if kind.agent_name}


def find(db: Connection, query: Query, limit: int, loosest: Closeness) -> list[tuple[Closeness, Session]]:
    """The closest matches first, and the newest first among those. Rows come without `raw`."""
    tiers = [tier for tier in Closeness if tier <= loosest] if query.words else [Closeness.EXACT]
    return list(islice((found for tier in tiers for found in _tier(db, query, tier)), limit))


def holds_whole_list(db: Connection, at_least: int) -> bool:
    sql = "SELECT 1 FROM sessions INDEXED BY sessions_by_name WHERE gone = 0 LIMIT 1 OFFSET ?"
    return bool(fact(db, "listed_ms") and db.execute(sql, (at_least,)).fetchone())


def oldest(db: Connection, query: Query, limit: int) -> list[tuple[Closeness, Session]]:
    """For a query without words."""
    return list(islice(_tier(db, query, Closeness.EXACT, order="ASC"), limit))


def _tier(
    db: Connection, query: Query, tier: Closeness, order: str = "DESC"
) -> Iterator[tuple[Closeness, Session]]:
    """SQL only narrows the candidates; `match_name` and the query decide."""
    words = [fold(word) for word in query.words[:8]]
    if tier == Closeness.PINYIN and not any(map(could_be_pinyin, words)):
        return
    patterns = [spelling_pattern(word) for word in words] if tier else []
    db.create_function("sounds_like", 2, lambda spelled, n: patterns[n].search(spelled) is not None)
    conditions, values = ["gone = ?"], list[object]([query.wants_gone])
    for n, word in enumerate(words):
        in_order = "%" + "%".join("_" if c == "%" else c for c in word[:30]) + "%"
        ways = [("folded LIKE ?", in_order) if tier == Closeness.SCATTERED else ("instr(folded, ?)", word)]
        if could_be_pinyin(word) and (tier == Closeness.PINYIN or (tier and len(words) > 1)):
            ways.append((f"(spelling LIKE ? AND sounds_like(spelling, {n}))", in_order))
        conditions.append("(" + " OR ".join(way for way, _value in ways) + ")")
        values += [value for _way, value in ways]
    if query.statuses:
        has_status = lru_cache(lambda status: query.accepts_status(Session("", status=status).state))
        db.create_function("has_session_status", 1, has_status)
        conditions.append("has_session_status(status)")
    if query.since_ms is not None or query.until_ms is not None:
        conditions.append("active_ms BETWEEN ? AND ?")
        values += [query.since_ms or 0, query.until_ms or 2**62]
    if query.describes_sessions:
        conditions.append(accept_traits(db, query))
    sql = f"SELECT {_COLUMNS} FROM sessions INDEXED BY sessions_by_name WHERE {' AND '.join(conditions)} ORDER BY rank {order}"
    rows = db.execute(sql, values)
    try:
        for session in map(_session, rows):
            match = match_name(session.name, query.words, tier) if words else None
            if (match.closeness == tier if match else not words) and query.accepts_session(session):
                yield tier, session
    finally:
        rows.close()


def accept_traits(db: Connection, query: Query) -> str:
    """An SQL condition on `traits`."""
    db.create_function(
        "accepts", 1, lru_cache(maxsize=None)(lambda traits: query.accepts_traits(with_traits(traits)))
    )
    return "accepts(traits)"
