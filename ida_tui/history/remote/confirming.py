"""The second half of a sync: ask GetTask, and where need be sessionInfo, about the tasks that history gave."""

import asyncio
from collections import deque
from collections.abc import Callable

from ida_tui.history.remote.core import Remote
from ida_tui.model.errors import NotFound
from ida_tui.model.task import ENDED, TaskRef
from ida_tui.store import writing
from ida_tui.store.archive.marks import MOST_ASKS
from ida_tui.store.index.tasks import Unconfirmed

_BARREN_BEFORE_SAMPLING = 50
_ONE_SAMPLE_IN = 20
_MOST_ERRORS_IN_A_ROW = 50  # the rest wait for the next sync


class Confirming:
    def __init__(self, remote: Remote, tasks: list[Unconfirmed], *, again: bool) -> None:
        self.changed: set[TaskRef] = set()
        self.total = len(tasks)
        self.unanswered = 0
        self._remote, self._enricher, self._again = remote, remote.enricher(), again
        self._queue = deque(tasks)
        self._passed_over: list[Unconfirmed] = []
        self._barren = self._errors = self._since_sample = 0

    @property
    def done(self) -> int:
        return self.total - len(self._queue)

    async def run(self, workers: int, advanced: Callable[[], object]) -> None:
        async with asyncio.TaskGroup() as group:
            for _worker in range(workers):
                group.create_task(self._work(advanced))
        await self._mark({task.ref: MOST_ASKS for task in self._passed_over})

    async def _work(self, advanced: Callable[[], object]) -> None:
        while self._queue and self._errors < _MOST_ERRORS_IN_A_ROW:
            task = self._queue.popleft()
            if self._remote.get_task.resting and task.kind != "no_answer":
                continue
            if self._is_passed_over(task):
                self._passed_over.append(task)
            else:
                await self._ask(task)
                advanced()

    def _is_passed_over(self, task: Unconfirmed) -> bool:
        """Only a task that plainly answered ever is."""
        if self._barren < _BARREN_BEFORE_SAMPLING or task.kind or task.state not in ENDED:
            return False
        self._since_sample = (self._since_sample + 1) % _ONE_SAMPLE_IN
        return self._since_sample > 0

    async def _ask(self, task: Unconfirmed) -> None:
        for trace in await self._remote.archived.traces([task.ref]):
            enriched = await self._enricher.enrich(trace, again=self._again, at_hand=False)
            self._errors = self._errors + 1 if enriched.error else 0
            if enriched.added:
                self.changed.add(task.ref)
                self._barren = 0
                self._queue += self._passed_over
                self._passed_over = []
            elif not (enriched.error or enriched.call_missing):
                self._barren += 1
            if enriched.error:
                self.unanswered += not isinstance(enriched.error, NotFound)  # that is an answer
                await self._mark({task.ref: task.asks + 1})
            elif enriched.settled and (enriched.trace.lacks_answer or not enriched.trace.confirmed):
                await self._mark({task.ref: MOST_ASKS})

    async def _mark(self, asks: dict[TaskRef, int]) -> None:
        if asks:
            await self._remote.archived.store.use(writing.mark_asked, asks)
