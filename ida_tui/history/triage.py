"""Failures and stats: what the archive can tell about all tasks at once."""

import asyncio

from ida_tui.history.notes import Notes
from ida_tui.history.search import Search
from ida_tui.model.clock import DAY_MS
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.triage.groups import Group, group_failures, resolved_tasks
from ida_tui.model.triage.stats import Stats
from ida_tui.store.index import selection

RECENT_MS = 7 * DAY_MS


class Triage:
    def __init__(self, search: Search, notes: Notes) -> None:
        self._search, self._notes = search, notes

    async def failures(self, query: Query) -> list[Group]:
        found = await self._search.ask(selection.failures, query)
        return await asyncio.to_thread(group_failures, found, await self._notes.all(), await self.resolved())

    async def resolved(self) -> frozenset[TaskRef]:
        """Judged on the whole history, so that no filter and no screen gives another answer."""
        marks = [note for note in await self._notes.all() if note.kind != "note"]
        every = await self._search.ask(selection.failures, Query()) if any(m.on_group for m in marks) else []
        return await asyncio.to_thread(resolved_tasks, marks, every) if marks else frozenset()

    async def stats(self, query: Query) -> Stats:
        return await self._search.ask(selection.stats, query)
