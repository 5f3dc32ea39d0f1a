"""One sync: the session list, then the sessions that are due, then GetTask. The index is made meanwhile."""

import asyncio
from contextlib import aclosing
from typing import NamedTuple

from ida_tui.api.gate import in_background
from ida_tui.history.remote.confirming import Confirming
from ida_tui.history.remote.core import Remote
from ida_tui.history.remote.enriching import HOPELESS
from ida_tui.history.remote.pruning import prune
from ida_tui.history.remote.session_sync import SessionSync
from ida_tui.history.sync_progress import Stage, SyncProgress, Unreadable
from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import Forbidden, IdaError, NotFound, StorageError, Transient, Unsupported
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.task import ENDED, TaskRef
from ida_tui.store import deleting, writing
from ida_tui.store.archive.marks import SyncMark
from ida_tui.store.index import sessions, tasks

# More than the requests allowed in flight, so that the connection stays busy while some are writing.
_WORKERS = 12
_MOST_FAILURES_IN_A_ROW = 25


class _Due(NamedTuple):
    session: Session
    mark: SyncMark
    changed: bool  # otherwise it is only being checked


class SyncRun:
    def __init__(self, remote: Remote, *, full: bool, prune: bool, since_ms: int) -> None:
        self.progress = SyncProgress()
        self.changed = asyncio.Event()
        self._remote, self._store = remote, remote.archived.store
        self._full, self._prune, self._since_ms = full, prune, since_ms
        self._queue: asyncio.PriorityQueue[tuple[int, int, _Due | None]] = asyncio.PriorityQueue()
        self._read: set[str] = set()
        self._fetched: set[TaskRef] = set()
        self._failures_in_a_row = 0
        self._arrived = asyncio.Event()

    async def run(self) -> None:
        in_background.set(True)
        if self._full:
            await self._store.renew_index()
        marked_before = await self._store.use(deleting.gone_marks) if self._prune else set()
        indexer = asyncio.create_task(self._index_meanwhile())
        try:
            async with asyncio.TaskGroup() as group:
                for _worker in range(_WORKERS):
                    group.create_task(self._work())
                list_error = await self._list()
            if not isinstance(list_error, HOPELESS):
                await self._confirm()
        except* IdaError as errors:
            raise errors.exceptions[0] from None
        finally:
            indexer.cancel()
            await asyncio.gather(indexer, return_exceptions=True)  # what failed there fails again below
        if list_error:
            raise list_error
        if self._prune:
            self.progress.pruned, self.progress.spared = await prune(self._remote, marked_before)
        async with aclosing(self._remote.archived.indexing()) as steps:
            async for step in steps:
                self._advance("indexing", *step)
        self._require_disk()
        self.changed.set()

    async def _index_meanwhile(self) -> None:
        """In the time that would be spent waiting for the server, unless the user is at the keys."""
        while await self._arrived.wait():
            self._arrived.clear()
            async with aclosing(self._remote.archived.indexing()) as steps:
                async for _step in steps:
                    await self._remote.client.transport.gate.quiet()

    def _advance(self, stage: Stage, done: int, total: int) -> None:
        progress = self.progress
        progress.stage, progress.stage_done, progress.stage_total = stage, done, total
        progress.tasks, progress.slowed = len(self._fetched), self._remote.client.transport.gate.slowed
        self.changed.set()
        self._arrived.set()

    def _require_disk(self) -> None:
        if self._store.trouble:
            raise StorageError(self._store.trouble, _("Free some space or allow writing, then sync again."))

    async def _list(self) -> IdaError | None:
        """What was listed before a failure is still fetched."""
        progress, running = self.progress, None
        try:
            async for page in self._remote.sessions.pages(Query()):
                running = await self._store.use_index(tasks.running_sessions) if running is None else running
                marks = await self._store.use_index(sessions.sync_marks, [each.id for each in page.sessions])
                for session, mark in zip(page.sessions, marks, strict=True):
                    self._consider(session, mark, runs=session.id in running)
                progress.listed += len(page.sessions)
                progress.list_complete = page.complete
                self._advance("sessions", progress.done, progress.due)
        except IdaError as error:
            return error
        finally:
            progress.listing = False
            for worker in range(_WORKERS):
                self._queue.put_nowait((1, worker, None))
        return None

    def _consider(self, session: Session, mark: SyncMark, *, runs: bool) -> None:
        """Nothing is pruned on an earlier sync's word, and a purge does not show in the list, so pruning checks all."""
        recent = session.active_ms is None or session.active_ms >= self._since_ms
        changed = runs or (recent and (self._full or mark.is_due(session.stamp, now_ms())))
        if changed or self._prune:
            self.progress.due += 1
            due = _Due(session._replace(raw=""), mark, changed)
            self._queue.put_nowait((-(session.active_ms or 0), self.progress.due, due))

    async def _work(self) -> None:
        while due := (await self._queue.get())[2]:
            try:
                await self._sync_session(due)
                self._failures_in_a_row = 0
            except (*HOPELESS, StorageError):
                raise
            except IdaError as error:
                self._failures_in_a_row += isinstance(error, Transient | Unsupported)
                if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                    raise
                await self._note_unreadable(due, error)
            self._require_disk()
            self.progress.done += 1
            self._advance("sessions", self.progress.done, self.progress.due)

    async def _sync_session(self, due: _Due) -> None:
        session, reading = due.session, SessionSync(self._remote, due.session)
        try:
            await reading.run(whole=self._full, changed=due.changed)
        finally:
            self._fetched |= reading.fetched
        news = bool(reading.fetched) or reading.marks_changed
        mark = due.mark.again(session.stamp, now_ms(), readable=True, doubtful=reading.doubtful, news=news)
        if reading.answerless and not reading.doubtful:
            mark = due.mark.after_a_while(session.stamp, now_ms())
        await self._store.use(writing.mark_synced, session.id, mark, reading.served)
        self._read.add(session.id)

    async def _note_unreadable(self, due: _Due, error: IdaError) -> None:
        """A deployment may refuse every expired session for good, which must not fail every sync."""
        session, mark = due.session, due.mark
        refused = session.expired and isinstance(error, Forbidden | NotFound)
        self.progress.unreadable.append(Unreadable(session, error, as_before=refused and not mark.readable))
        if refused:
            mark = mark.again(session.stamp, now_ms(), readable=False, doubtful=True, news=mark.readable)
        await self._store.use(writing.mark_synced, session.id, mark if refused else SyncMark(""))

    async def _confirm(self) -> None:
        remote = self._remote
        remote.get_task.wake()
        remote.session_info.wake()
        found = await self._store.use_index(tasks.to_confirm, self._since_ms, every=self._full)
        due = [task for task in found if task.state in ENDED or task.ref.session_id in self._read]
        confirming = Confirming(remote, due, again=self._full)

        def advanced() -> None:
            self._require_disk()
            self._fetched |= confirming.changed
            confirming.changed.clear()
            self._advance("confirming", confirming.done, confirming.total)

        await confirming.run(_WORKERS, advanced)
        self.progress.unconfirmed = confirming.unanswered
