"""Failures and stats: what the archive can tell about all tasks at once."""

import asyncio
from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ida_tui.history.access import Access
from ida_tui.history.notes import Notes
from ida_tui.history.search import Search
from ida_tui.model.clock import DAY_MS
from ida_tui.model.queries.noted import Noted, notes_holding
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.triage.alerts import is_news, news_in
from ida_tui.model.triage.annotations import rated
from ida_tui.model.triage.groups import ANSWERED_KINDS, Group
from ida_tui.model.triage.stats import Stats
from ida_tui.store.index import failures, selection

if TYPE_CHECKING:
    from ida_tui.model.triage.catalogue import Catalogue

RECENT_MS = 7 * DAY_MS


class Alert(NamedTuple):
    groups: list[Group]
    name: str  # its query, however the terms were ordered
    news: set[str]


def _catalogue(rows: failures.FailureRows) -> "Catalogue":
    from ida_tui.model.triage.catalogue import Catalogue  # slow to load, so it is done on a thread

    return Catalogue(*rows)


class Triage:
    def __init__(self, access: Access, search: Search, notes: Notes) -> None:
        self._access, self._search, self._notes = access, search, notes
        self._held: tuple[Hashable, Catalogue] | None = None
        self._cataloguing = asyncio.Lock()

    async def failure_rows(self) -> failures.FailureRows:
        rated_bad = rated(await self._notes.all(), "bad")
        return await self._search.ask(failures.every, Query(), self._access.user, rated_bad)

    async def version(self) -> Hashable:
        """It changes whenever `failure_rows` would."""
        of_index = await self._search.ask(failures.version, Query())
        return (await self._access.store()).openings, of_index, rated(await self._notes.all(), "bad")

    async def catalogue(self) -> "Catalogue":
        """It is kept until the history changes."""
        async with self._cataloguing:
            version = await self.version()
            if self._held is None or self._held[0] != version:
                self._held = version, await asyncio.to_thread(_catalogue, await self.failure_rows())
            return self._held[1]

    async def failures(self, query: Query, also: frozenset[str] = frozenset()) -> list[Group]:
        """Doubtful and recovered tasks are left out, unless the query or `also` names them."""
        among = set(await self._search.ask(selection.matching, query)) if query else None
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
        told, groups = await self._notes.told(name), await self.failures(query)
        groups = [group for group in groups if group.kind != "canceled" or query.names("canceled")]
        # An old cause is not new when it first falls within `since:`.
        known = groups if told else await self.failures(query.at_any_time())
        return Alert([group for group in groups if is_news(group, told)], name, news_in(known) | {"began"})

    async def told(self, alert: Alert) -> None:
        await self._notes.add_told(alert.name, alert.news)

    async def stats(self, query: Query) -> Stats:
        return await self._search.ask(selection.stats, await self.with_notes(query))
