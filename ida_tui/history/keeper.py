"""Traces just read: at hand in memory, and written to the cache behind the user's back."""

import asyncio
from collections import OrderedDict
from contextlib import suppress

from ida_tui.config.pace import Pace
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.store import traces
from ida_tui.store.cache import Cache

_MOST_TRACES = 64
_MOST_WEIGHT = 4000  # in events, or the like in report text


def _weight(trace: Trace) -> int:
    return len(trace.events) + sum(map(len, trace.answer.reports)) // 1000


class Keeper:
    def __init__(self, cache: Cache, pace: Pace, *, keep_all: bool) -> None:
        self.checked: set[TaskRef] = set()  # read from the server in this run
        self._cache = cache
        self._pace = pace
        self._keep_all = keep_all
        self._recent: OrderedDict[TaskRef, Trace] = OrderedDict()
        self._unsaved: dict[TaskRef, Trace] = {}
        self._writer: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()

    def get(self, ref: TaskRef) -> Trace | None:
        if ref in self._recent:
            self._recent.move_to_end(ref)
        return self._recent.get(ref) or self._unsaved.get(ref)

    def hold(self, trace: Trace) -> None:
        self._recent[trace.task.ref] = trace
        self._recent.move_to_end(trace.task.ref)
        while not self._keep_all and len(self._recent) > 1 and self._too_much():
            self._recent.popitem(last=False)

    def _too_much(self) -> bool:
        return len(self._recent) > _MOST_TRACES or sum(map(_weight, self._recent.values())) > _MOST_WEIGHT

    def keep(self, trace: Trace) -> None:
        self.hold(trace)
        self._unsaved[trace.task.ref] = trace
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write())

    def forget(self, ref: TaskRef) -> None:
        self._recent.pop(ref, None)
        self._unsaved.pop(ref, None)

    def clear(self) -> None:
        self._recent.clear()
        self._unsaved.clear()
        self.checked.clear()

    async def flush(self) -> None:
        if self._writer and not self._writer.done():
            self._hurry.set()
            await asyncio.shield(self._writer)

    async def _write(self) -> None:
        # Indexing competes with drawing, so the trace reaches the screen first.
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hurry.wait(), 2 * self._pace.settle)
        while self._unsaved:
            ref, trace = next(iter(self._unsaved.items()))
            packed = await asyncio.to_thread(traces.Packed.of, trace)
            if self._unsaved.get(ref) is trace:
                await self._cache.run(traces.save, [packed])
            if self._unsaved.get(ref) is trace:
                del self._unsaved[ref]
        self._hurry.clear()
