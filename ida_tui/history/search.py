"""Search the text of every archived task."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from sqlite3 import Connection
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from ida_tui.history.access import Access
from ida_tui.history.archived import IndexProgress
from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.store.index import selection, sessions

P = ParamSpec("P")
T = TypeVar("T")

PAGE = 50


class HitPage(NamedTuple):
    hits: list[Hit]
    next: selection.Cursor | None  # pass it as `after` for the next page


class Search:
    def __init__(self, access: Access, with_notes: Callable[[Query], Awaitable[Query]]) -> None:
        self._access, self._with_notes = access, with_notes

    async def indexing(self) -> AsyncGenerator[IndexProgress, None]:
        """Every answer waits for this. Running it first shows its progress, which matters after a rebuild."""
        async with aclosing((await self._access.local()).indexing()) as steps:
            async for step in steps:
                yield step

    async def ask(
        self,
        work: Callable[Concatenate[Connection, Query, int, P], T],
        query: Query,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Put a question of `selection` to the index, once that covers every archived task."""
        query.require_local()
        query = await self._with_notes(query) if query else query
        store = await self._access.store()
        while True:
            async for _step in self.indexing():
                pass
            openings = store.openings
            answer = await store.use_index(work, query, self._access.options.stall_ms, *args, **kwargs)
            if openings == store.openings:  # otherwise it met damage, and the answer is a new index's
                return answer

    async def hits(self, query: Query, limit: int = PAGE, after: selection.Cursor | None = None) -> HitPage:
        return HitPage(*await self.ask(selection.search, query, limit, after))

    async def coverage(self) -> Coverage:
        return await (await self._access.store()).use_index(sessions.coverage)
