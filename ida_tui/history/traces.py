"""Read whole traces."""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING
from weakref import WeakSet

from ida_tui.history.tasks import Tasks
from ida_tui.history.team import Team
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, IdaError, NotAllowed, NotFound, NotInHistory, Refused, Transient
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version

if TYPE_CHECKING:
    from ida_tui.history.remote.core import Remote
    from ida_tui.history.remote.enriching import Enricher

FIRST_TURNS = 20  # enough of a conversation to start reading
# GetTask costs a request for each task, so in a longer session the plainly answered ones are left to a sync.
_GROWTH = 1.25  # from one version of a conversation to the next, since each is sorted whole
_MOST_ASKED_SINGLY = 100


def _is_plain(trace: Trace) -> bool:
    return trace.task.state == "completed" and bool(trace.answer)


class Traces:
    def __init__(self, team: Team, tasks: Tasks) -> None:
        self._team, self._tasks = team, tasks
        self._checked: WeakSet[Trace] = WeakSet()  # against the server, in this run, and ended

    def at_hand(self, ref: TaskRef) -> Trace | None:
        """Without waiting even for the disk."""
        owner = self._team.known_owner(ref.session_id)
        return owner.archived.at_hand(ref) if owner else None

    async def stored(self, ref: TaskRef) -> Trace | None:
        return await (await (await self._team.owner(ref.session_id)).local()).trace(ref)

    async def read(
        self, ref: TaskRef, *, refresh: bool = False, thorough: bool = True
    ) -> AsyncGenerator[Version[Trace | None], None]:
        """The first version is the archive's, or None; the server is asked only if the caller goes on.

        Unless `thorough`, GetTask is not asked about a task that plainly answered.
        """
        access, known = await self._team.owner(ref.session_id), await self.stored(ref)
        if not access.online:
            if known is None:
                raise NotAllowed(
                    _("This task is not in the archive."), _("Open it or run a sync while online.")
                )
            yield Version(known, fresh=False)
            return
        if known in self._checked and not refresh:
            yield Version(known, fresh=True)
            return
        yield Version(known, fresh=False, partial=True)
        remote = await access.remote()
        (trace,) = (await remote.history.read_one(ref)).traces
        yield Version(trace, fresh=True, partial=True)
        if thorough or not _is_plain(trace):
            trace = await self._enriched(remote.enricher(), trace, again=refresh)
        remote.archived.require_visible(ref)
        yield Version(trace, fresh=True)

    async def _enriched(self, enricher: "Enricher", trace: Trace, *, again: bool = False) -> Trace:
        enriched = await enricher.enrich(trace, again=again)
        if isinstance(enriched.error, Transient) and enriched.trace.lacks_answer:
            raise enriched.error  # it would pass for a task with no answer
        if enriched.settled:
            self._checked.add(enriched.trace)
        return enriched.trace

    async def get(self, ref: TaskRef, *, refresh: bool = False, thorough: bool = True) -> Trace:
        *_earlier, trace = [
            version.value async for version in self.read(ref, refresh=refresh, thorough=thorough)
        ]
        assert trace
        return trace

    async def follow(self, trace: Trace) -> AsyncGenerator[Version[Trace], None]:
        """Versions until the task stops running."""
        ref = trace.task.ref
        remote = await (await self._team.owner(ref.session_id)).remote()
        from ida_tui.history.remote.following import follow

        async with aclosing(follow(remote, trace, lambda: self.get(ref, refresh=True))) as versions:
            async for version in versions:
                remote.archived.require_visible(ref)
                yield version

    async def conversation(
        self, session_id: str, *, thorough: bool = False
    ) -> AsyncGenerator[Version[list[Trace]], None]:
        """Every task of a session that is not gone, in turn order."""
        access = await self._team.owner(session_id)
        archived, online = await access.local(), access.online
        listed = await (self._tasks.stored if online else self._tasks.get)(session_id)
        refs, found = [task.ref for task in listed], dict[TaskRef, Trace]()
        for some in (refs[:FIRST_TURNS], refs[FIRST_TURNS:]):
            found |= {trace.task.ref: trace for trace in await archived.traces(some)}
            if some or not refs:
                yield Version(
                    archived.visible(found.values()), False, partial=online or len(found) < len(refs)
                )
        if online:
            shown = 0
            async with aclosing(self._served(await access.remote(), session_id, found, thorough)) as pages:
                async for _page in pages:
                    if len(found) >= _GROWTH * shown:
                        shown = len(found)
                        yield Version(archived.visible(found.values()), fresh=True, partial=True)
            yield Version(archived.visible(found.values()), fresh=True)

    async def _served(
        self, remote: "Remote", session_id: str, found: dict[TaskRef, Trace], thorough: bool
    ) -> AsyncGenerator[None, None]:
        """Brings `found` to what the server has, and yields after each page."""
        from ida_tui.history.remote.history_pages import incomplete_history

        served, held = dict[TaskRef, Trace](), [task.ref for task in await self._tasks.stored(session_id)]

        def take(traces: list[Trace]) -> None:
            for trace in traces:
                served[trace.task.ref] = found[trace.task.ref] = trace

        try:
            async for kept, contents in remote.history.read_all(session_id):  # noqa: B007
                take(kept.traces)
                yield
            if not contents.complete:
                raise incomplete_history()
        except NotFound:
            if not await self._tasks.stored(session_id, gone=True):
                raise
        if missing := [ref for ref in held if ref not in served and not remote.archived.is_hidden(ref)]:
            absence = await remote.history.look_again(session_id, missing)
            for ref in absence.gone:
                found.pop(ref, None)
            for ref in absence.present:
                take((await remote.history.read_one(ref)).traces)
        enricher, everyone = remote.enricher(), thorough and len(served) <= _MOST_ASKED_SINGLY
        asking = [
            self._enriched(enricher, each) for each in served.values() if everyone or not _is_plain(each)
        ]
        for outcome in await asyncio.gather(*asking, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
            found[outcome.task.ref] = outcome

    async def questions(self, tasks: Iterable[Task]) -> AsyncGenerator[Task, None]:
        """Reads ahead of the cursor, since a question comes only with its trace. Yields each task once it is known.

        Failures are left for the moment when the user really asks.
        """
        with suppress(IdaError):
            await self._step_back()
            for task in tasks:
                try:
                    yield (await self.stored(task.ref) or await self.get(task.ref, thorough=False)).task
                except NotInHistory:
                    yield task._replace(gone=True)
                except (Refused, BadData):
                    yield task._replace(problem="unreadable")

    async def prefetch(self, session_ids: Iterable[str]) -> None:
        """What each would show first: its tasks, and the latest one's trace."""
        with suppress(IdaError):
            await self._step_back()
            for session_id in session_ids:
                tasks = await self._tasks.stored(session_id) or await self._tasks.get(session_id)
                if tasks and tasks[-1].question is None:
                    await self.get(tasks[-1].ref, thorough=False)

    async def _step_back(self) -> None:
        """The calling asyncio task's requests queue behind the user's from here on."""
        await self._team.operator.remote(identify=not self._team.names)
        from ida_tui.api.gate import in_background

        in_background.set(True)
