"""The browser's endless session list: the cache at once, the server behind it, both on demand."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from ida_tui.history.changing import changes
from ida_tui.history.core import History
from ida_tui.history.sessions import asks_server, cached_matches, served_matches, server_would_list
from ida_tui.model.errors import IdaError
from ida_tui.model.matching import Closeness
from ida_tui.model.query import Query
from ida_tui.model.session import Session
from ida_tui.model.version import Version

FIRST_ROWS = 100


class SessionList(NamedTuple):
    sessions: list[Session]
    loading: bool  # a request is under way
    doubtful: bool  # the server's list ended, but its order shows that some may be missing
    error: IdaError | None


class SessionFeed:
    def __init__(self, history: History, query: Query, *, delay: float = 0) -> None:
        self._online = asks_server(history, query)
        self._history, self._query, self._delay = history, query, delay
        self._rows: dict[str, tuple[Closeness, int, Session]] = {}
        self._served: set[str] = set()
        self._matched = 0
        self._wanted = FIRST_ROWS
        self._demands = asyncio.Event(), asyncio.Event()
        self._changed = asyncio.Event()
        self._cache_read = asyncio.Event()
        self._cache_ended = self._server_ended = self._complete = self._fresh = False
        self._loading = self._online
        self._error: IdaError | None = None

    def want(self, rows: int) -> None:
        if rows > self._wanted:
            self._wanted = rows
            for demand in self._demands:
                demand.set()

    async def versions(self) -> AsyncGenerator[Version[SessionList], None]:
        pace = self._history.options.pace
        async with aclosing(
            changes(self._changed, pace.redraw / 4, self._read_cache(), self._read_server())
        ) as ticks:
            async for _tick in ticks:
                ordered = [row[2] for row in sorted(self._rows.values())]
                more = not self._cache_ended or (self._online and not self._server_ended)
                listing = SessionList(
                    ordered, self._loading, self._server_ended and not self._complete, self._error
                )
                yield Version(listing, self._fresh, partial=more)
                self._cache_read.set()

    async def _read_cache(self) -> None:
        limit = 0
        while not self._cache_ended:
            while limit >= self._wanted:
                self._demands[0].clear()
                await self._demands[0].wait()
            limit = max(self._wanted, 2 * limit)
            found = await cached_matches(self._history, self._query, limit, Closeness.SCATTERED)
            self._cache_ended = len(found) < limit
            for closeness, session in found:
                if session.id not in self._served and not self._outdated(session):
                    self._put(closeness, session)
            self._changed.set()

    async def _read_server(self) -> None:
        if not self._online:
            return
        await self._cache_read.wait()  # connecting would slow the first frame
        await asyncio.sleep(self._delay)
        user = self._history.user
        try:
            async with aclosing(served_matches(self._history, self._query, Closeness.SCATTERED)) as pages:
                async for page in pages:
                    if user and user != self._history.user:
                        user = self._history.user
                        self._rows.clear()
                    self._take(page.found, page.refused)
                    if page.last:
                        self._end(page.complete)
                    # A short page may be the last, and one more request settles that.
                    self._loading = not page.last and self._matched < self._wanted
                    self._changed.set()
                    while not page.last and self._matched >= self._wanted:
                        self._demands[1].clear()
                        await self._demands[1].wait()
                        self._loading = self._matched < self._wanted
                        self._changed.set()
        except IdaError as error:
            self._error, self._loading = error, False
            self._changed.set()

    def _put(self, closeness: Closeness, session: Session) -> None:
        self._rows[session.id] = closeness, -session.rank, session._replace(raw="{}")

    def _take(self, found: list[tuple[Closeness, Session]], refused: list[str]) -> None:
        self._fresh = True
        self._matched += len(found)
        self._served.update(refused, (session.id for _closeness, session in found))
        for session_id in refused:
            self._rows.pop(session_id, None)
        for closeness, session in found:
            self._put(closeness, session)

    def _end(self, complete: bool) -> None:
        self._server_ended, self._complete = True, complete
        self._rows = {key: row for key, row in self._rows.items() if not self._outdated(row[2])}

    def _outdated(self, session: Session) -> bool:
        """A cached row that the server should have listed, and did not, no longer matches."""
        return self._complete and session.id not in self._served and server_would_list(self._query, session)
