"""List sessions."""

import sys
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import NamedTuple

from ida_tui.history.access import Access
from ida_tui.history.team import Missing, Team
from ida_tui.i18n import _
from ida_tui.model.errors import UsageError
from ida_tui.model.queries.matching import Closeness, could_be_pinyin, match_name
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.store.index import sessions
from ida_tui.store.store import Store

ALL = sys.maxsize
_LONG_LIST = 1000


class Matches(NamedTuple):
    """A step of a filtered listing."""

    found: list[tuple[Closeness, Session]]
    refused: list[str]  # ids that were listed and do not match
    last: bool = False
    complete: bool = False  # on the last step: nothing can have been left out
    missing: Sequence[Missing] = ()


class Sessions:
    def __init__(self, team: Team) -> None:
        self._team = team

    async def _user(self, query: Query) -> Access:
        """A list is one user's."""
        one, *others = await self._team.chosen(query)
        if others:
            raise UsageError(_("Sessions are shown for one user at a time."))
        return one

    def asks_server(self, query: Query) -> bool:
        """Raises if the query cannot be answered for sessions from here."""
        query.require_session_level()
        if self._team.operator.online and not query.wants_gone:
            return True
        query.require_local()
        return False

    def with_default_agent(self, query: Query) -> Query:
        account = self._team.operator.account
        agent_id = account.agent_id if account else ""
        return query.with_values("agent", [agent_id]) if agent_id and not query.value("agent") else query

    async def matching(self, query: Query, limit: int | None = None) -> AsyncGenerator[Matches, None]:
        """For a command. Several users' come at once, each read to just past the `limit`."""
        if len(await self._team.chosen(query)) == 1:
            async with aclosing(self._matching(query)) as pages:
                async for page in pages:
                    yield page
            return
        found: list[tuple[Closeness, Session]] = []
        doubtful: list[Access] = []

        async def read(member: Access) -> None:
            count = 0
            async with aclosing(self._matching(query.with_values("user", [member.listed_as]))) as pages:
                async for page in pages:
                    found.extend(page.found)
                    doubtful.extend([member] if page.last and not page.complete else [])
                    if (count := count + len(page.found)) > (limit or ALL):
                        return

        self.asks_server(query)
        missing = await self._team.read_each(read, query)
        found.sort(key=lambda match: (match[0], -match[1].rank))
        yield Matches(found, [], last=True, complete=not doubtful, missing=missing)

    async def _matching(self, query: Query) -> AsyncGenerator[Matches, None]:
        """The server's matches as they arrive or, where it is not asked, the archive's."""
        if self.asks_server(query):
            async for matches in self.served(query, Closeness.PINYIN):
                yield matches
        else:
            found = await self.stored_matches(query, ALL, Closeness.PINYIN)
            yield Matches(found, [], last=True, complete=await self.list_was_read(query))

    async def served(self, query: Query, loosest: Closeness) -> AsyncGenerator[Matches, None]:
        """The server's part of the query goes to the server, and the rest is applied while paging goes on."""
        access = await self._user(query)
        listing = (await access.remote(identify=bool(access.listed_as))).sessions
        seen: set[str] = set()

        def sort_out(rows: Sequence[Session]) -> Matches:
            matches = Matches([], [])
            self._team.note_owner(access, (session.id for session in rows))
            for session in rows:
                match = match_name(session.name, query.words, loosest)
                if not (match and query.accepts_session(session, served=True)):
                    matches.refused.append(session.id)
                elif session.id not in seen:
                    matches.found.append((match.closeness, session))
            seen.update(session.id for _closeness, session in matches.found)
            return matches

        complete = False
        async for page in listing.pages(query):
            complete = page.complete
            if not page.last:
                yield sort_out(page.sessions)
        if not seen and await self._pinyin_needs_names(query):
            async for page in listing.pages(replace(query, words=())):
                complete = page.complete
                yield sort_out(page.sessions)
        elif query.words or query.value("tag"):
            # The server knows no pinyin, and may not ignore case and width as we do. It still has the last word
            # on the rows that only we can match, which may since have been renamed.
            await access.remote()
            stored = [session for _closeness, session in await self.stored_matches(query, ALL, loosest)]
            only_ours = [
                each.id for each in stored if each.id not in seen and not _server_would_list(query, each)
            ]
            async for rows in listing.current_rows(only_ours):
                yield sort_out(rows)
        yield Matches([], [], last=True, complete=complete)

    async def _pinyin_needs_names(self, query: Query) -> bool:
        """Such a word can match only names that we have read."""
        if not any(map(could_be_pinyin, query.words)):
            return False
        return bool(query.server_only_keys) or not await self.list_was_read(query)

    async def list_was_read(self, query: Query) -> bool:
        return await (await self._store(query)).use_index(sessions.list_read_ms) is not None

    async def stored(self, session_id: str) -> Session | None:
        return await (await (await self._team.owner(session_id)).store()).use_index(sessions.get, session_id)

    async def stored_matches(
        self, query: Query, limit: int, loosest: Closeness
    ) -> list[tuple[Closeness, Session]]:
        if query.server_only_keys:
            return []
        return await self._noted(
            query, await (await self._store(query)).use_index(sessions.find, query, limit, loosest)
        )

    async def stored_oldest(self, query: Query, limit: int) -> list[tuple[Closeness, Session]]:
        return await self._noted(
            query, await (await self._store(query)).use_index(sessions.oldest, query, limit)
        )

    async def _store(self, query: Query) -> Store:
        return await (await self._user(query)).store()

    async def _noted(
        self, query: Query, found: list[tuple[Closeness, Session]]
    ) -> list[tuple[Closeness, Session]]:
        self._team.note_owner(await self._user(query), (session.id for _closeness, session in found))
        return found

    async def is_long_and_whole(self, query: Query) -> bool:
        return await (await self._store(query)).use_index(sessions.holds_whole_list, at_least=_LONG_LIST)

    async def tags(self, query: Query) -> Counter[str]:
        """The service has no list of tags; these are the ones on sessions read so far."""
        return await (await self._store(query)).use_index(sessions.tag_counts)

    async def agent_names(self) -> dict[str, str]:
        async def of(member: Access) -> dict[str, str]:
            return await (await member.store()).use_index(sessions.agent_names)

        return {key: name for names in (await self._team.each(of)).values() for key, name in names.items()}


def _server_would_list(query: Query, session: Session) -> bool:
    return all(word in session.name for word in query.words) and set(query.values("tag")) <= set(session.tags)
