"""Failures and stats: what the archive can tell about all tasks at once."""

import asyncio

from ida_tui.history.notes import Notes
from ida_tui.history.search import Search, owned
from ida_tui.model.clock import DAY_MS
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.model.triage.groups import Failure, Group, group_failures, resolved_tasks
from ida_tui.model.triage.stats import SLOWEST, Stats, summarise
from ida_tui.store.index import selection

RECENT_MS = 7 * DAY_MS


class Triage:
    def __init__(self, search: Search, notes: Notes) -> None:
        self._search, self._notes = search, notes

    async def failures(self, query: Query) -> list[Group]:
        found = await self._failures(query)
        return await asyncio.to_thread(group_failures, found, await self._notes.all(), await self.resolved())

    async def resolved(self) -> frozenset[TaskRef]:
        """Judged on the whole history, so that no filter and no screen gives another answer."""
        marks = [note for note in await self._notes.all() if note.kind != "note"]
        every = await self._failures(Query()) if any(m.on_group for m in marks) else []
        return await asyncio.to_thread(resolved_tasks, marks, every) if marks else frozenset()

    async def stats(self, query: Query) -> Stats:
        each = await self._search.ask(selection.stats, query)
        slowest = [owned(task, member) for member in each for task in each[member][2]]
        slowest.sort(key=lambda task: -(task.duration_ms or 0))
        agents = {key: name for part in each.values() for key, name in part[1].items()}
        return summarise([bucket for part in each.values() for bucket in part[0]], agents, slowest[:SLOWEST])

    async def _failures(self, query: Query) -> list[Failure]:
        each = await self._search.ask(selection.failures, query)
        return [found._replace(task=owned(found.task, member)) for member in each for found in each[member]]
