"""Search the text of every archived task."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from sqlite3 import Connection
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from ida_tui.history.access import Access
from ida_tui.history.archived import IndexProgress
from ida_tui.history.team import Team
from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task, TaskRef
from ida_tui.store import reading
from ida_tui.store.index import sessions, signals, task_queries, texts

P = ParamSpec("P")
T = TypeVar("T")

PAGE = 50
_PAST_EVERY_KEY = 2**62


class HitPlace(NamedTuple):
    """Hits are in the descending order of these."""

    created_ms: int
    user: str
    key: int

    def in_index_of(self, user: str) -> task_queries.Cursor:
        key = self.key if user == self.user else _PAST_EVERY_KEY if user < self.user else 0
        return task_queries.Cursor(self.created_ms, key)


class HitPage(NamedTuple):
    hits: list[Hit]
    next: HitPlace | None  # pass it as `after` for the next page


def owned(task: Task, member: Access) -> Task:
    return task._replace(user=member.listed_as) if member.listed_as else task


class Search:
    def __init__(self, team: Team, with_notes: Callable[[Query], Awaitable[Query]]) -> None:
        self._team, self._with_notes = team, with_notes

    async def indexing(self) -> AsyncGenerator[IndexProgress, None]:
        """Every answer waits for this. Running it first shows its progress, which matters after a rebuild."""

        async def count(member: Access) -> int:
            return len(await (await member.store()).use_index(texts.pending))

        pending, done = await self._team.each(count), 0
        total = sum(pending.values())
        for member in filter(pending.get, pending):
            async with aclosing(member.archived.indexing()) as steps:
                async for step in steps:
                    yield IndexProgress(done + step.done, max(total, done + step.total))
            done += pending[member]

    async def ask(
        self,
        work: Callable[Concatenate[Connection, Query, int, P], T],
        query: Query,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> dict[Access, T]:
        """Put a question of `selection` to the index of each user whom the query is about."""
        query = await self._prepared(query)
        return await self._team.each(lambda member: _ask(member, work, query, *args, **kwargs), query)

    async def _prepared(self, query: Query) -> Query:
        query.require_local()
        return await self._with_notes(query)

    async def matching(self, query: Query | None) -> list[TaskRef]:
        """With no query, every task that is archived, which needs no index."""

        async def every(member: Access) -> list[TaskRef]:
            return await (await member.store()).use(reading.every_record)

        found = await (self._team.each(every) if query is None else self.ask(task_queries.matching, query))
        for member, refs in found.items():
            self._team.note_owner(member, (ref.session_id for ref in refs))
        return [ref for refs in found.values() for ref in refs]

    async def hits(self, query: Query, limit: int = PAGE, after: HitPlace | None = None) -> HitPage:
        """Snippets are slow to make, so the page is chosen first."""
        query = await self._prepared(query)
        times = dict[Access, list[int]]()

        async def find(member: Access) -> list[task_queries.Cursor]:
            def search(db: Connection, query: Query, stall_ms: int) -> list[task_queries.Cursor]:
                """A team's indexes are asked in turn, on one thread, so each can skip what is too old by now."""
                others = sorted((ms for it in times if it is not member for ms in times[it]), reverse=True)
                floor_ms = next(iter(others[limit:]), 0)
                cursor = after.in_index_of(member.listed_as) if after else None
                found = task_queries.search(db, query, stall_ms, limit, cursor, floor_ms)
                times[member] = [at.created_ms for at in found]
                return found

            return await _ask(member, search, query)

        found = await self._team.each(find, query)
        places = sorted(
            ((at.created_ms, member.listed_as, at.key) for member in found for at in found[member]),
            reverse=True,
        )
        page = list(map(HitPlace._make, places[:limit]))

        async def make(member: Access) -> dict[HitPlace, Hit]:
            user = member.listed_as
            own = [place.in_index_of(user) for place in page if place.user == user]
            made = await member.archived.store.use_index(task_queries.hits, query, own) if own else {}
            self._team.note_owner(member, (hit.task.session_id for hit in made.values()))
            return {
                HitPlace(at.created_ms, user, at.key): hit._replace(task=owned(hit.task, member))
                for at, hit in made.items()
            }

        hits = {place: hit for made in await asyncio.gather(*map(make, found)) for place, hit in made.items()}
        return HitPage([hits[place] for place in page if place in hits], page[-1] if places[limit:] else None)

    async def coverage(self, query: Query | None = None) -> Coverage:
        async def of(member: Access) -> Coverage:
            return await (await member.store()).use_index(sessions.coverage)

        team = self._team
        each, chosen = await team.each(of, query), await team.chosen(query)
        missing = [
            member.listed_as
            for member in chosen
            if member.listed_as and (member.listed_as in team.unread or not each[member].listed_ms)
        ]
        only = [member.listed_as for member in chosen] if len(chosen) < len(team.members) else []
        return Coverage.of_all(each.values(), missing, only)


async def _ask(
    member: Access,
    work: Callable[Concatenate[Connection, Query, int, P], T],
    query: Query,
    *args: P.args,
    **kwargs: P.kwargs,
) -> T:
    """Once the index covers every archived task."""

    def answer(db: Connection) -> list[T]:
        # What a running sync has added since the indexing is not waited for; a new index, after damage, is.
        if indexed_at != store.openings and (texts.pending(db) or signals.to_review(db)):
            return []
        return [work(db, query, member.options.stall_ms, *args, **kwargs)]

    store, indexed_at = await member.store(), None
    while not (answers := await store.use_index(answer)):
        async for _step in member.archived.indexing():
            pass
        indexed_at = store.openings
    return answers[0]
