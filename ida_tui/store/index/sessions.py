"""A row for each session, and finding them by name and by their traits."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice
from sqlite3 import Connection
from typing import Any

from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.queries.matching import Closeness, could_be_pinyin, match_name, spelling, spelling_pattern
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.text.folding import fold
from ida_tui.store.archive.entries import Kind
from ida_tui.store.archive.marks import SyncMark
from ida_tui.store.index.schema import check_seal, seal

_COLUMNS = "id, name, status, created_ms, active_ms, expired, stamp, traits, seal"


class _Synced(IntEnum):
    NO = 0
    YES = 1
    UNREADABLE = 2


def _traits(session: Session) -> str:
    """What filters look at. Few sessions differ in it, so a filter runs once for each kind."""
    traits = session.tags, session.agent_id, session.agent_name, session.type
    return json.dumps([*traits, session.mixed, session.knowledge_qa, session.new_agent], ensure_ascii=False)


@lru_cache(maxsize=4096)
def with_traits(traits: str) -> Session:
    tags, agent_id, agent_name, kind, mixed, knowledge_qa, new_agent = json.loads(traits)
    flags = {"mixed": mixed, "knowledge_qa": knowledge_qa, "new_agent": new_agent}
    return Session("", tags=tuple(tags), agent_id=agent_id, agent_name=agent_name, type=kind, **flags)


def _session(row: Sequence[Any]) -> Session:
    check_seal(row[:-1], row[-1])
    session_id, name, status, created, active, expired, stamp, traits, _seal = row
    return with_traits(traits)._replace(
        id=session_id,
        name=name,
        status=status,
        created_ms=created,
        active_ms=active,
        expired=bool(expired),
        stamp=stamp,
    )


def put(db: Connection, session: Session, change: int) -> None:
    shown = (session.id, session.name, session.status, session.created_ms, session.active_ms)
    row = (*shown, int(session.expired), session.stamp, _traits(session))
    db.execute(
        f"""INSERT OR REPLACE INTO sessions ({_COLUMNS}, rank, change, folded, spelling, digest)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            *row,
            seal(row),
            session.rank,
            change,
            fold(session.name),
            spelling(session.name),
            digest_of(session),
        ),
    )
    update_marks(db, session.id)


def digest_of(session: Session) -> int:
    """Tells whether the archive already has this very row."""
    return seal([session.raw, session.stamp, session.created_ms, session.active_ms])


def digest(db: Connection, session_id: str) -> int | None:
    return db.execute("SELECT max(digest) FROM sessions WHERE id = ?", (session_id,)).fetchone()[0]  # type: ignore[no-any-return]


def _mark(db: Connection, session_id: str, kind: Kind) -> Any:
    sql = "SELECT value FROM marks WHERE session_id = ? AND task_id = '' AND kind = ?"
    return (row := db.execute(sql, (session_id, kind)).fetchone()) and json.loads(row[0])


def sync_marks(db: Connection, session_ids: Sequence[str]) -> list[SyncMark]:
    """A session that was never synced has one with no stamp."""
    return [SyncMark(**(_mark(db, each, Kind.SYNCED) or {"stamp": ""})) for each in session_ids]


def update_marks(db: Connection, session_id: str) -> None:
    saved, gone = _mark(db, session_id, Kind.SYNCED), bool(_mark(db, session_id, Kind.GONE))
    mark = SyncMark(**saved) if saved else None
    synced = _Synced.NO if mark is None else _Synced.YES if mark.readable else _Synced.UNREADABLE
    db.execute(
        """UPDATE sessions SET gone = :gone, synced = :synced * (stamp = :stamp)
        WHERE id = :id AND (+gone, +synced) != (:gone, :synced * (stamp = :stamp))""",
        {"id": session_id, "gone": gone, "synced": synced, "stamp": mark.stamp if mark else ""},
    )


def lacking(db: Connection, listed: set[str], began_at_change: int) -> set[str]:
    """Sessions that we knew of before a listing began, and that it lacks."""
    older = db.execute("SELECT id FROM sessions WHERE NOT gone AND change <= ?", (began_at_change,))
    return {session_id for (session_id,) in older} - listed


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM sessions WHERE gone = 0").fetchone()[0])


def get(db: Connection, session_id: str) -> Session | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM sessions WHERE id = ?", (session_id,)).fetchone()
    return _session(row) if row else None


def is_synced(db: Connection, session_id: str) -> bool:
    return db.execute("SELECT 1 FROM sessions WHERE id = ? AND synced", (session_id,)).fetchone() is not None


def list_read_ms(db: Connection) -> int | None:
    """When the session list was last read to its end."""
    return _mark(db, "", Kind.LIST_READ) or None


def coverage(db: Connection) -> Coverage:
    counts = dict(db.execute("SELECT synced, count(*) FROM sessions WHERE gone = 0 GROUP BY synced"))
    tasks = db.execute("SELECT count(*) FROM tasks WHERE traced = 1 AND gone = 0").fetchone()[0]
    synced, unreadable = counts.get(_Synced.YES, 0), counts.get(_Synced.UNREADABLE, 0)
    return Coverage(sum(counts.values()), synced, unreadable, tasks, list_read_ms(db))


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
    return bool(list_read_ms(db) and db.execute(sql, (at_least,)).fetchone())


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
