"""Read the session list, archive its rows, and notice the sessions that it no longer has."""

from collections.abc import AsyncGenerator, Awaitable, Collection, Sequence
from contextlib import aclosing
from typing import Protocol

from ida_tui.api.client import Client
from ida_tui.api.paging import SessionPage, server_filters, session_pages
from ida_tui.history.archived import Archived
from ida_tui.model.clock import now_ms
from ida_tui.model.ids import rank
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.wire.sessions import read_session
from ida_tui.store import reading, writing
from ida_tui.store.index import sessions


class OnListed(Protocol):
    def __call__(self, sessions: Sequence[Session], *, filtered: bool) -> Awaitable[None]: ...


class SessionListing:
    def __init__(self, client: Client, archived: Archived, on_listed: OnListed) -> None:
        """`on_listed` sees the first page of a listing before anything is stored, and so learns whose it is."""
        self._client, self._archived, self._store, self._on_listed = (
            client,
            archived,
            archived.store,
            on_listed,
        )

    async def sample(self, other_token: str = "") -> list[Session]:
        page = await self._client.session_list({"limit": "2"}, other_token)
        return [read_session(row, None) for row in page.entries]

    async def identify(self) -> None:
        await self._on_listed(await self.sample(), filtered=False)

    async def pages(self, query: Query) -> AsyncGenerator[SessionPage, None]:
        """What the server lists for its part of the query."""
        filters, began_ms, seen = server_filters(query), now_ms(), set[str]()
        began_at = await self._store.use(reading.latest_change)
        async for page in session_pages(self._client, filters):
            if not seen:
                openings = self._store.openings
                await self._on_listed(page.sessions, filtered=bool(filters))
                latest = await self._store.use(reading.latest_change)
                began_at = began_at if openings == self._store.openings else latest  # another user's files
            await self._store.use(writing.keep_sessions, page.sessions)
            seen.update(session.id for session in page.sessions)
            if page.last and not filters:
                page = page._replace(complete=await self._conclude(page, seen, began_at, began_ms))
            yield page

    async def _conclude(self, last: SessionPage, seen: set[str], began_at: int, began_ms: int) -> bool:
        """Whether an unfiltered listing was whole. Sessions are marked gone only if a second one lacks them too."""
        complete, missing = last.complete, set[str]()
        if complete and (missing := await self._store.use_index(sessions.lacking, seen, began_at)):
            async for page in session_pages(self._client, {}):
                complete = page.complete and not (page.vague or last.vague)
                if not missing.isdisjoint(session.id for session in page.sessions):
                    complete = False  # the first was cut short
                    break
            self._archived.forget_all()
        await self._store.use(writing.finish_listing, missing if complete else None, began_ms, len(seen))
        return complete

    async def current_rows(self, session_ids: Collection[str]) -> AsyncGenerator[list[Session], None]:
        """The list has no filter by id, so it is entered just above each, or else read from its top."""
        wanted = set(session_ids)
        while wanted:
            highest = max(wanted, key=rank)
            async with aclosing(session_pages(self._client, {}, below=str(rank(highest) + 1))) as pages:
                rows = (await anext(pages)).sessions
            if highest not in (row.id for row in rows):
                break
            await self._store.use(writing.keep_sessions, rows)
            yield [row for row in rows if row.id in wanted]
            wanted -= {row.id for row in rows}
        if wanted:
            async with aclosing(self.pages(Query())) as listing:
                async for page in listing:
                    yield [row for row in page.sessions if row.id in wanted]
                    if not (wanted := wanted - {row.id for row in page.sessions}):
                        return
