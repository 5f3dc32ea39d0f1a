"""The browser's endless session list: the archive at once, the server behind it, both on demand."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple

from ida_tui.history.core import History
from ida_tui.history.sessions import ALL
from ida_tui.history.ticking import ticks
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.matching import Closeness
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.version import Version

FIRST_ROWS = 100
_ROWS_AHEAD = 50


class SessionList(NamedTuple):
    sessions: list[Session]
    loading: bool  # a request is under way
    doubtful: bool  # the server's list ended, but its order shows that some may be missing
    error: IdaError | None


class SessionFeed:
    def __init__(self, history: History, query: Query, *, delay: float = 0) -> None:
        self._online = history.sessions.asks_server(query)
        self._history, self._query, self._delay = history, query, delay
        self._rows: dict[str, tuple[Closeness, int, Session]] = {}
        self._served: set[str] = set()
        self._matched = 0
        self._wanted = FIRST_ROWS
        self._demands = asyncio.Event(), asyncio.Event(), asyncio.Event()  # one for each reader
        self._changed = asyncio.Event()
        self._store_read = asyncio.Event()
        self._store_ended = self._server_ended = self._complete = self._fresh = False
        self._loading = self._online
        self._error: IdaError | None = None
        self._to_the_end = False
        self._from_end = self._wanted_from_end = 0  # rows read from the far end, with a gap before them
        self._reached = float("inf")  # no row is missing above this rank

    def reaches(self, session: Session) -> bool:
        """Whether every row that comes before it has been read."""
        return self._reached <= session.rank or not self._has_more

    @property
    def _has_more(self) -> bool:
        return not self._store_ended or (self._online and not self._server_ended)

    def _reach(self, found: list[tuple[Closeness, Session]]) -> None:
        self._reached = min([self._reached, *(session.rank for _closeness, session in found)])

    def is_checked(self, session_id: str) -> bool:
        return session_id in self._served

    def want_around(self, shown: range, *, to_the_end: bool = False) -> None:
        """These rows are on screen."""
        self._to_the_end = to_the_end
        if self._from_end and shown.stop > len(self._rows) - self._from_end:
            self._wanted_from_end = len(self._rows) - shown.start + _ROWS_AHEAD
        elif not to_the_end:
            self.want(shown.stop + _ROWS_AHEAD)
        self._demands[2].set()

    def want(self, rows: int) -> None:
        if rows > self._wanted:
            self._wanted = rows
            for demand in self._demands:
                demand.set()

    async def versions(self) -> AsyncGenerator[Version[SessionList], None]:
        pace = self._history.options.pace
        async with aclosing(
            ticks(self._changed, pace.redraw / 20, self._read_store(), self._read_server(), self._read_end())
        ) as each:
            async for _tick in each:
                ordered = [row[2] for row in sorted(self._rows.values())]
                listing = SessionList(
                    ordered, self._loading, self._server_ended and not self._complete, self._error
                )
                yield Version(listing, self._fresh, partial=self._has_more)
                self._demands[2].set()
                self._store_read.set()

    async def _read_store(self) -> None:
        limit = 0
        while not self._store_ended:
            while limit >= self._wanted:
                await self._next_demand(0)
            limit = max(self._wanted, 2 * limit)
            found = await self._history.sessions.stored_matches(self._query, limit, Closeness.SCATTERED)
            if not self._online or await self._history.sessions.list_was_read(self._query):
                self._reach(found)
            self._store_ended = len(found) < limit
            self._take_stored(found)

    async def _read_end(self) -> None:
        """The end of a long list that is stored whole is read from that side, without the rows between."""
        while not self._to_the_end:
            if self._store_ended and (self._server_ended or self._error or not self._online):
                return
            await self._next_demand(2)
        if (
            self._query.words
            or self._query.server_only_keys
            or not await self._history.sessions.is_long_and_whole(self._query)
        ):
            self.want(ALL)
            return
        limit = 0
        while self._from_end == limit and not self._store_ended:
            while limit and limit >= self._wanted_from_end:
                await self._next_demand(2)
            limit = max(FIRST_ROWS, self._wanted_from_end, 2 * limit)
            found = await self._history.sessions.stored_oldest(self._query, limit)
            self._from_end = len(found)
            self._take_stored(found)

    async def _next_demand(self, reader: int) -> None:
        self._demands[reader].clear()
        await self._demands[reader].wait()

    def _take_stored(self, found: list[tuple[Closeness, Session]]) -> None:
        for closeness, session in found:
            if session.id not in self._served and not self._outdated(session):
                self._put(closeness, session)
        self._changed.set()

    async def _read_server(self) -> None:
        if not self._online:
            return
        await self._store_read.wait()  # connecting would slow the first frame
        await asyncio.sleep(self._delay)
        user = self._history.user
        try:
            async with aclosing(self._history.sessions.served(self._query, Closeness.SCATTERED)) as pages:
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
                        await self._next_demand(1)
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
        self._reach(found)
        self._served.update(refused, (session.id for _closeness, session in found))
        for session_id in refused:
            self._rows.pop(session_id, None)
        for closeness, session in found:
            self._put(closeness, session)

    def _end(self, complete: bool) -> None:
        self._server_ended, self._complete = True, complete
        self._rows = {key: row for key, row in self._rows.items() if not self._outdated(row[2])}

    def _outdated(self, session: Session) -> bool:
        """A stored row that the server has not confirmed by the end no longer matches."""
        return self._complete and session.id not in self._served
