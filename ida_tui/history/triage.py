"""Failures and stats: what the archive can tell about all tasks at once."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ida_tui.history.access import Access
from ida_tui.history.notes import Notes
from ida_tui.history.search import Search, owned
from ida_tui.model.clock import DAY_MS
from ida_tui.model.queries.noted import Noted, notes_holding
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.triage.alerts import is_news, news_in
from ida_tui.model.triage.annotations import rated
from ida_tui.model.triage.groups import ANSWERED_KINDS, Group
from ida_tui.model.triage.stats import Stats, summarise
from ida_tui.store.index import failures, task_queries

if TYPE_CHECKING:
    from ida_tui.model.triage.catalogue import Catalogue

RECENT_MS = 7 * DAY_MS


class Alert(NamedTuple):
    groups: list[Group]
    name: str  # its query, however the terms were ordered
    news: set[str]


def _catalogue(each: Mapping[Access, failures.FailureRows], partial: bool) -> "Catalogue":
    from ida_tui.model.triage.catalogue import Catalogue  # slow to load, so it is done on a thread

    rows = [
        row._replace(task=owned(row.task, member), user=member.listed_as or member.user)
        for member, part in each.items()
        for row in part.failures
    ]
    return Catalogue(rows, (ms for part in each.values() for ms in part.task_times), partial=partial)


class Triage:
    def __init__(self, search: Search, notes: Notes, *, team: bool) -> None:
        self._search, self._notes, self._team = search, notes, team
        self._held: tuple[object, Catalogue] | None = None
        self._cataloguing = asyncio.Lock()

    async def catalogue(self) -> "Catalogue":
        """It is kept until the history changes."""
        async with self._cataloguing:
            rated_bad = rated(await self._notes.all(), "bad")
            indexes = await self._search.ask(failures.version, Query())
            partial = not (await self._search.coverage()).mostly_read
            version = (
                rated_bad,
                partial,
                *((it, it.archived.store.openings, held) for it, held in indexes.items()),
            )
            if self._held is None or self._held[0] != version:
                rows = await self._search.ask(failures.every, Query(), rated_bad)
                self._held = version, await asyncio.to_thread(_catalogue, rows, partial)
            return self._held[1]

    async def failures(self, query: Query, also: frozenset[str] = frozenset()) -> list[Group]:
        """Doubtful and recovered tasks are left out, unless the query or `also` names them."""
        among = set(await self._search.matching(query)) if query else None
        also |= set(filter(query.names, ANSWERED_KINDS)) | ({"doubtful"} if query.value("rating") else set())
        return await asyncio.to_thread((await self.catalogue()).groups, await self._notes.all(), among, also)

    async def resolved(self) -> frozenset[TaskRef]:
        """Judged on the whole history, so that no filter and no screen gives another answer."""
        marks = [note for note in await self._notes.all() if note.is_mark]
        return await asyncio.to_thread((await self.catalogue()).resolved, marks) if marks else frozenset()

    async def with_notes(self, query: Query) -> Query:
        annotations, filters = await self._notes.all(), []
        if rating := query.value("rating"):
            filters.append((rated(annotations, fold(rating)), True))
        if (wanted := query.flag("resolved")) is not None:
            filters.append((await self.resolved(), wanted))
        noted = Noted(rated(annotations, "bad"), filters, notes_holding(query.words, annotations))
        return replace(query, noted=noted)

    async def alert(self, query: Query) -> Alert:
        """The groups that are new or reopened since `told` was last called for this query."""
        name = str(Query(tuple(sorted(query.words)), tuple(sorted(query.terms))))
        name = f"\nteam {name}" if self._team else name  # no query begins so
        told, groups = await self._notes.told(name), await self.failures(query)
        groups = [group for group in groups if group.kind != "canceled" or query.names("canceled")]
        # An old cause is not new when it first falls within `since:`.
        known = groups if told else await self.failures(query.at_any_time())
        return Alert([group for group in groups if is_news(group, told)], name, news_in(known) | {"began"})

    async def told(self, alert: Alert) -> None:
        await self._notes.add_told(alert.name, alert.news)

    async def stats(self, query: Query) -> Stats:
        each = await self._search.ask(task_queries.stats, query)
        return summarise(
            [part._replace(slowest=[owned(t, member) for t in part.slowest]) for member, part in each.items()]
        )
