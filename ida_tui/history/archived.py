"""The archive's records as traces and tasks, the latest of them at hand in memory.

Every task that a history gives out passes `visible` or `require_visible`, so hidden ones are left out here alone.
"""

import asyncio
from collections.abc import AsyncGenerator, Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

from ida_tui.history.reviewing import review
from ida_tui.i18n import _
from ida_tui.model.errors import NotInHistory
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.trace import Trace
from ida_tui.store import deleting, reading
from ida_tui.store.index import signals, tasks, texts
from ida_tui.store.reading import Stored
from ida_tui.store.store import Store

Shown = TypeVar("Shown", Task, Trace)

_MOST_WEIGHT = 4000  # in events, or the like in report text
_LEAST_WEIGHT = _MOST_WEIGHT // 64
_BATCH = 20


class IndexProgress(NamedTuple):
    done: int
    total: int


def _weight(trace: Trace) -> int:
    weight = len(trace.events) + sum(map(len, trace.answer.reports)) // 1000
    return max(_LEAST_WEIGHT, min(_MOST_WEIGHT, weight))


def _task(item: Task | Trace) -> Task:
    return item if isinstance(item, Task) else item.task


def _built(stored: Iterable[Stored], user: str = "") -> list[Trace]:
    from ida_tui.model.traces.building import build_trace  # loads the models, so it runs on a thread

    traces = [build_trace(each.record, gone=each.gone) for each in stored]
    for trace in traces if user else ():
        trace.task = trace.task._replace(user=user)
    return traces


def _derived(stored: Sequence[Stored]) -> list[texts.Derived]:
    return [texts.Derived.of(_built([each])[0], each.change) for each in stored]


class Archived:
    def __init__(self, store: Store, user: str = "") -> None:
        self.store, self._user = store, user
        self._recent: LRUCache[TaskRef, Trace] = LRUCache(_MOST_WEIGHT, _weight)
        self._loading: dict[TaskRef, asyncio.Task[Trace | None]] = {}
        self._indexing = asyncio.Lock()

    def is_hidden(self, ref: TaskRef) -> bool:
        return ref in self.store.hidden

    def visible(self, items: Iterable[Shown]) -> list[Shown]:
        """In turn order."""
        shown = (item for item in items if not self.is_hidden(_task(item).ref))
        return sorted(shown, key=lambda item: _task(item).turn_order)

    def require_visible(self, ref: TaskRef) -> None:
        if self.is_hidden(ref):
            raise NotInHistory(_("Task {task} was hidden.", task=ref))

    async def hide(self, ref: TaskRef) -> None:
        self.store.hidden.add(ref)
        self._recent.pop(ref, None)
        await self.store.use(deleting.hide, [ref])

    def at_hand(self, ref: TaskRef) -> Trace | None:
        return None if self.is_hidden(ref) else self._recent.get(ref)

    def forget_all(self) -> None:
        self._recent.clear()

    async def finish(self) -> None:
        await asyncio.gather(*self._loading.values(), return_exceptions=True)

    async def trace(self, ref: TaskRef) -> Trace | None:
        self.require_visible(ref)
        if trace := self.at_hand(ref):
            return trace
        if ref not in self._loading:  # a second reader joins the first, even if that one has given up
            self._loading[ref] = asyncio.create_task(self._load(ref))
        trace = await asyncio.shield(self._loading[ref])
        self.require_visible(ref)
        return trace

    async def _load(self, ref: TaskRef) -> Trace | None:
        try:
            return next((self._recent.setdefault(ref, trace) for trace in await self.traces([ref])), None)
        finally:
            del self._loading[ref]

    async def traces(self, refs: Sequence[TaskRef]) -> list[Trace]:
        """Those that the archive has."""
        stored = await self.store.use(reading.records, refs)
        return self.visible(await asyncio.to_thread(_built, stored, self._user)) if stored else []

    async def tasks(self, session_id: str) -> list[Task]:
        """Gone ones included."""
        if outdated := await self.store.use_index(tasks.outdated, session_id):
            for start in range(0, len(outdated), _BATCH):
                stored = await self.store.use(reading.records, outdated[start : start + _BATCH])
                await self._put_rows(stored, await asyncio.to_thread(_built, stored))
        return self.visible(await self.store.use_index(tasks.of_session, session_id))

    async def keep(self, records: Sequence[Record], *, served: bool = True, at_hand: bool = True) -> "Kept":
        """Join them with what the archive has. Their text is left for `indexing`."""
        from ida_tui.store import writing  # loads the models, as whatever made these records has

        kept = await self.store.use(
            writing.keep_records, [r for r in records if r.ref.identified], served=served
        )
        unchanged = {
            each.record.ref: known
            for each in kept
            if (known := self._recent.get(each.record.ref))
            and known.record == each.record
            and not known.task.gone
        }
        stored = [
            Stored(k.record, k.change, k.session_is_gone) for k in kept if k.record.ref not in unchanged
        ]
        nameless = [Stored(record, 0, False) for record in records if not record.ref.identified]
        traces = await asyncio.to_thread(_built, stored + nameless, self._user) if stored or nameless else []
        if stored:
            await self._put_rows(stored, traces)
        for trace in traces[: len(stored)]:
            if len(records) == 1 and served and at_hand:
                self._recent[trace.task.ref] = trace
            else:  # a sync would only push out what the user is reading
                self._recent.pop(trace.task.ref, None)
        return Kept(self.visible([*traces, *unchanged.values()]), [k.record.ref for k in kept if k.is_news])

    async def mark_gone(self, refs: Collection[TaskRef], *, gone: bool = True) -> bool:
        """Returns whether any mark changed."""
        from ida_tui.store import writing

        changed = bool(refs) and await self.store.use(writing.mark_gone, refs, gone=gone)
        for ref in refs if changed else ():
            if trace := self._recent.get(ref):
                self._recent[ref] = replace(trace, task=trace.task._replace(gone=gone))
        return changed

    async def _put_rows(self, stored: Sequence[Stored], traces: Sequence[Trace]) -> None:
        pairs = [(trace, each.change) for each, trace in zip(stored, traces, strict=False)]
        await self.store.use_index(texts.put_rows, pairs)

    async def indexing(self) -> AsyncGenerator[IndexProgress, None]:
        """Index the text of every record that lacks it. Several callers share the work."""
        origin = None
        while origin != self.store.openings:  # damage that was met on the way leaves a new index
            pending = await self.store.use_index(texts.pending)
            origin = self.store.openings
            for start in range(0, len(pending), _BATCH):
                yield IndexProgress(start, len(pending))
                async with self._indexing:
                    batch = await self.store.use_index(texts.pending, pending[start : start + _BATCH])
                    stored = await self.store.use(reading.records, batch)
                    await self.store.use_index(texts.put, await asyncio.to_thread(_derived, stored))
            unreviewed = await self.store.use_index(signals.to_review)
            for done, ref in enumerate(unreviewed):
                yield IndexProgress(done, len(unreviewed))
                await review(self, ref)


class Kept(NamedTuple):
    traces: list[Trace]
    news: list[TaskRef]  # of the records that changed
