"""Mirror the history into the cache."""

import asyncio
from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing
from dataclasses import dataclass, field, replace

from ida_tui.history.changing import changes
from ida_tui.history.core import History
from ida_tui.history.enriching import Enricher, carried_over, trace_of
from ida_tui.history.locating import entry_key, fetch_record, history_pages, read_index
from ida_tui.history.sessions import listed_pages
from ida_tui.history.tasks import mark_missing
from ida_tui.history.traces import HISTORY_PAGE
from ida_tui.i18n import _, plural
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import (
    BadData,
    IdaError,
    RateLimited,
    Refused,
    SignInError,
    StorageError,
    Transient,
    Unreachable,
    Untrusted,
)
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.task import ENDED, Task, TaskRef
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.trace import Trace
from ida_tui.store import sessions, tasks, traces
from ida_tui.store.sessions import Synced

# More than the requests allowed in flight, so that the connection stays busy while some are writing.
_WORKERS = 12
_MOST_FAILURES_IN_A_ROW = 25


@dataclass
class SyncProgress:
    listed: int = 0
    listing: bool = True
    list_complete: bool = False
    due: int = 0  # sessions that changed or still run
    done: int = 0
    tasks: int = 0
    slowed: bool = False  # by a rate limit
    pruned: int = 0
    unreadable: list[tuple[Session, IdaError]] = field(default_factory=list)


async def sync(
    history: History, *, full: bool = False, prune: bool = False, since_ms: int = 0
) -> AsyncGenerator[SyncProgress, None]:
    """The whole list is always read, since an old session can change. `since_ms` limits which are fetched."""
    run = _Run(history, full, since_ms)
    async with aclosing(changes(run.changed, history.options.pace.redraw, run.run(prune))) as ticks:
        async for _tick in ticks:
            yield replace(run.progress)


class _Run:
    def __init__(self, history: History, full: bool, since_ms: int) -> None:
        self.progress = SyncProgress()
        self.changed = asyncio.Event()
        self._history, self._full, self._since_ms = history, full, since_ms
        self._queue: asyncio.PriorityQueue[tuple[int, int, Session | None]] = asyncio.PriorityQueue()
        self._failures_in_a_row = 0

    async def run(self, prune: bool) -> None:
        history = self._history
        await history.client(identify=False)
        from ida_tui.api.gate import in_background

        in_background.set(True)
        await history.keeper.flush()
        list_error = None
        try:
            async with asyncio.TaskGroup() as group:
                for _worker in range(_WORKERS):
                    group.create_task(self._work())
                list_error = await self._list()
        except* IdaError as errors:
            raise errors.exceptions[0] from None
        if list_error:
            raise list_error
        if prune:
            self.progress.pruned = await history.cached(traces.prune)
        self.changed.set()

    async def _list(self) -> IdaError | None:
        """What was listed before a failure is still fetched."""
        progress = self.progress
        try:
            async for page in listed_pages(self._history, Query()):
                for session, synced in zip(page.sessions, page.synced, strict=True):
                    recent = session.active_ms is None or session.active_ms >= self._since_ms
                    if synced == Synced.UNSETTLED or (recent and (self._full or synced == Synced.NO)):
                        progress.due += 1
                        self._queue.put_nowait(
                            (-(session.active_ms or 0), progress.due, session._replace(raw=""))
                        )
                progress.listed += len(page.sessions)
                progress.list_complete = page.complete
                self.changed.set()
        except IdaError as error:
            return error
        finally:
            progress.listing = False
            for worker in range(_WORKERS):
                self._queue.put_nowait((1, worker, None))
        return None

    async def _work(self) -> None:
        history = self._history
        while session := (await self._queue.get())[2]:
            try:
                await self._sync_session(session)
                self._failures_in_a_row = 0
            except (SignInError, Unreachable, Untrusted, RateLimited):
                raise
            except IdaError as error:
                self._failures_in_a_row += isinstance(error, Transient)
                if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                    raise
                self.progress.unreadable.append((session, error))
                if session.expired and isinstance(error, Refused):
                    await history.cached(sessions.mark_synced, session, Synced.UNREADABLE)
            if history.user and history.cache.path is None and not history.options.no_cache:
                raise StorageError(history.cache.problem, _("Free some space, then sync again."))
            self.progress.done += 1
            self.progress.slowed = (await history.client()).transport.gate.slowed
            self.changed.set()

    async def _sync_session(self, session: Session) -> None:
        history, began = self._history, now_ms()
        known = await history.cached(tasks.traced, session.id)
        enricher = Enricher(history)
        if len(known) > HISTORY_PAGE and not self._full:
            listed, complete = await self._fetch_changed(session.id, known, enricher)
        else:
            listed, complete = await self._fetch_all(session.id, known, enricher)
        if not complete:
            raise BadData(
                _("The server's history of this session did not end properly, so it may be incomplete.")
            )
        if nameless := sum(key.startswith("?") for key in listed):
            raise BadData(
                plural(
                    "{n} task is malformed and has no id.",
                    "{n} tasks are malformed and have no id.",
                    nameless,
                )
            )

        async def list_again() -> Collection[str]:
            return (await read_index(history, session.id)).entries

        await mark_missing(history, session.id, listed, tasks.Gone.HISTORY, began, list_again)
        count = sum(TaskRef(session.id, key) not in history.hidden for key in listed)
        await history.cached(
            sessions.mark_synced, session, Synced.YES if enricher.settled else Synced.UNSETTLED, count
        )

    async def _fetch_all(
        self, session_id: str, known: dict[str, Task], enricher: Enricher
    ) -> tuple[set[str], bool]:
        listed: set[str] = set()
        pages = await history_pages(self._history, session_id, size=HISTORY_PAGE, events=True)
        async for page in pages:
            records = []
            for entry in page.entries:
                listed.add(key := entry_key(entry, len(listed)))
                records.append(Record(session_id, key, entry, session=page.session))
            await self._store(records, known, enricher)
        return listed, pages.complete and not (pages.vague and known)

    async def _fetch_changed(
        self, session_id: str, known: dict[str, Task], enricher: Enricher
    ) -> tuple[set[str], bool]:
        """A long session gains a turn far more often than an old turn changes."""
        history = self._history
        index = await read_index(history, session_id)
        refs = [TaskRef(session_id, key) for key in index.entries]
        await history.cached(tasks.mark_present, refs)
        unanswered = await history.cached(tasks.unanswered, session_id)
        changed = [
            ref
            for ref in refs
            if ref not in history.hidden
            and (
                ref.task_id not in known or known[ref.task_id].state not in ENDED or ref.task_id in unanswered
            )
        ]
        if len(changed) > max(2, len(refs) // HISTORY_PAGE):
            return await self._fetch_all(session_id, known, enricher)
        for ref in changed:
            await self._store([await fetch_record(history, ref)], known, enricher)
        return set(index.entries), index.complete

    async def _store(self, records: list[Record], known: dict[str, Task], enricher: Enricher) -> None:
        history = self._history
        fresh: list[Trace] = []
        for record in records:
            ref = TaskRef(record.session_id, record.task_id)
            if record.task_id.startswith("?") or ref in history.hidden:
                continue
            earlier = (
                await history.cached(traces.load, ref) if record.task_id in known and not self._full else None
            )
            trace = await enricher.enrich(await trace_of(carried_over(record, earlier)), thorough=False)
            if trace.record == earlier:
                await history.cached(tasks.mark_present, [ref])
            else:
                fresh.append(trace)
                history.keeper.forget(ref)
        if fresh:
            packed = await asyncio.to_thread(lambda: [traces.Packed.of(trace) for trace in fresh])
            await history.cached(traces.save, packed)
            self.progress.tasks += len(fresh)
