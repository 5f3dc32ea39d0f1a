"""List sessions."""

import sys
from collections import Counter
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ida_tui.history.core import History
from ida_tui.model.clock import now_ms
from ida_tui.model.queries.matching import Closeness, could_be_pinyin, match_name
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.store import coverage, sessions

if TYPE_CHECKING:
    from ida_tui.api.paging import SessionPage

ALL = sys.maxsize
_LONG_LIST = 1000


class Listed(NamedTuple):
    sessions: list[Session]
    synced: list[sessions.Synced]
    last: bool
    complete: bool


class Matches(NamedTuple):
    """A step of a filtered listing."""

    found: list[tuple[Closeness, Session]]
    refused: list[str]  # ids that were listed and do not match
    last: bool = False
    complete: bool = False  # on the last step: nothing can have been left out


async def listed_pages(history: History, query: Query) -> AsyncGenerator[Listed, None]:
    """What the server lists for its part of the query, cached as it comes."""
    client = await history.client(identify=False)
    from ida_tui.api.paging import server_filters, session_pages

    filters, began, seen = server_filters(query), now_ms(), set[str]()
    async for page in session_pages(client, filters):
        await history.check_owner(page.sessions, filtered=bool(filters))
        synced = await history.cached(sessions.save, page.sessions)
        seen.update(session.id for session in page.sessions)
        complete = page.complete
        if page.last and not filters:
            complete = await _conclude(history, page, seen, began)
        yield Listed(page.sessions, synced, page.last, complete)


async def _conclude(history: History, last: "SessionPage", seen: set[str], began_ms: int) -> bool:
    """Whether an unfiltered listing was whole. Sessions are marked gone only if a second one lacks them too."""
    from ida_tui.api.paging import session_pages

    complete = last.complete
    if complete and (missing := await history.cached(sessions.lacking, seen, began_ms)):
        async for page in session_pages(await history.client(), {}):
            complete = page.complete and not (page.vague or last.vague)
            if not missing.isdisjoint(session.id for session in page.sessions):
                complete = False  # the first was cut short
                break
    await history.cached(sessions.finish_listing, seen if complete else None, began_ms)
    return complete


async def served_matches(history: History, query: Query, loosest: Closeness) -> AsyncGenerator[Matches, None]:
    """The server's part of the query goes to the server, and the rest is applied while paging goes on."""
    given: set[str] = set()

    def sort_out(page: Listed) -> Matches:
        matches = Matches([], [], page.last, page.complete)
        for session in page.sessions:
            match = match_name(session.name, query.words, loosest)
            if not (match and query.accepts_session(session, served=True)):
                matches.refused.append(session.id)
            elif session.id not in given:
                given.add(session.id)
                matches.found.append((match.closeness, session))
        return matches

    async for page in listed_pages(history, query):
        matches = sort_out(page)
        if page.last and not given and await _pinyin_needs_names(history, query):
            async for wider in listed_pages(history, replace(query, words=())):
                yield sort_out(wider)
        else:
            yield matches


async def _pinyin_needs_names(history: History, query: Query) -> bool:
    """The server knows no pinyin, so such a word can match only names that we have read."""
    if not any(map(could_be_pinyin, query.words)):
        return False
    return bool(query.server_only_keys) or (await history.cached(coverage.coverage)).listed_ms is None


def server_would_list(query: Query, session: Session) -> bool:
    """The server knows no pinyin, and may not ignore case and width as we do."""
    return all(word in session.name for word in query.words) and set(query.values("tag")) <= set(session.tags)


async def cached_matches(
    history: History, query: Query, limit: int, loosest: Closeness
) -> list[tuple[Closeness, Session]]:
    return [] if query.server_only_keys else await history.cached(sessions.find, query, limit, loosest)


def asks_server(history: History, query: Query) -> bool:
    """Raises if the query cannot be answered for sessions from here."""
    query.require_session_level()
    if history.online and not query.wants_gone:
        return True
    query.require_local()
    return False


async def stream_sessions(history: History, query: Query) -> AsyncGenerator[Matches, None]:
    """For a command: the server's matches as they arrive, then cached ones that it cannot find."""
    if not asks_server(history, query):
        found = await cached_matches(history, query, ALL, Closeness.PINYIN)
        listed = (await history.cached(coverage.coverage)).listed_ms is not None
        yield Matches(found, [], last=True, complete=listed)
        return
    given: set[str] = set()
    async for matches in served_matches(history, query, Closeness.PINYIN):
        given.update(session.id for _closeness, session in matches.found)
        if matches.last and (query.words or query.value("tag")):
            known = await cached_matches(history, query, ALL, Closeness.PINYIN)
            matches.found.extend(
                pair for pair in known if pair[1].id not in given and not server_would_list(query, pair[1])
            )
        yield matches


async def cached_session(history: History, session_id: str) -> Session | None:
    return await history.cached(sessions.get, session_id)


async def known_tags(history: History) -> Counter[str]:
    """The service has no list of tags; these are the ones on sessions read so far."""
    return await history.cached(sessions.tag_counts)


async def agent_names(history: History) -> dict[str, str]:
    return await history.cached(sessions.agent_names)


def with_default_agent(history: History, query: Query) -> Query:
    agent_id = history.account.agent_id if history.account else ""
    return query.with_values("agent", [agent_id]) if agent_id and not query.value("agent") else query


async def is_long_and_whole(history: History) -> bool:
    return await history.cached(sessions.holds_whole_list, at_least=_LONG_LIST)


async def cached_oldest(history: History, query: Query, limit: int) -> list[tuple[Closeness, Session]]:
    return await history.cached(sessions.oldest, query, limit)
