"""What a reader shows: one task's trace, a whole conversation, or two tasks compared."""

import asyncio
from contextlib import aclosing

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, NotInHistory, ServiceError
from ida_tui.model.task import RUNNING, Task, TaskRef
from ida_tui.model.traces.comparison import Comparison, compare
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import Change, StoredChanged, TaskCancelled, TaskGrew, TaskHidden, TaskRead
from ida_tui.ui.state.checking import FigureCheck
from ida_tui.ui.state.loader import Loader


class TraceState(Loader):
    def __init__(self, state: AppState, task: Task | None = None) -> None:
        super().__init__(state)
        self.listed = task  # as the list that it was opened from describes it
        self.trace: Trace | None = None
        self.check = FigureCheck(state, self.jobs, self.updated)
        self.expecting_task = False  # none is open, but the task list is still loading
        self.is_asked = False  # it runs on a question of this run
        self._fresh = self._reading = False

    @property
    def ref(self) -> TaskRef | None:
        return self.listed.ref if self.listed else None

    @property
    def task(self) -> Task | None:
        return self.trace.task if self.trace else self.listed

    @property
    def status(self) -> str:
        if self.trace is None:
            return ""
        if self.trace.task.state in RUNNING and self._fresh and self._reading:
            return _("catching up…") if self.trace.catching_up else _("live")
        return self.freshness(fresh=self._fresh, checking=self._reading)

    @property
    def waiting_text(self) -> str:
        """What to show while there is no trace."""
        if self.listed is None:
            return "" if self.expecting_task else _("There is no task to show.")
        return "" if self.error else _("Loading the trace…")

    def open(self, task: Task | None, *, wait: bool = False) -> None:
        """With `wait`, the server is asked only once the cursor has rested."""
        self.jobs.cancel()
        self.listed, self.trace, self.error = task, None, None
        self.check.follow(None)
        in_memory = self.history.traces.at_hand(task.ref) if task else None
        self._apply(Version(in_memory, fresh=False, partial=self.state.online))
        self._start(wait=wait)

    def load(self) -> None:
        self.open(self.listed)

    def refresh(self) -> None:
        self._start(refresh=True)

    def hear(self, change: Change) -> None:
        if isinstance(change, TaskCancelled) and change.trace.task.ref == self.ref:
            self._apply(Version(change.trace, fresh=True))
            self._start()
        elif isinstance(change, TaskGrew) and (trace := change.turn.trace) and trace.task.ref == self.ref:
            self.jobs.cancel("trace")
            self.is_asked = True
            self._apply(Version(trace, fresh=True, partial=not change.turn.over))
            if change.turn.stage == "lost":
                self._start()
            elif change.turn.over:
                self.changed.send(TaskRead(trace.task, finished=True))
        elif isinstance(change, StoredChanged):  # the heading shows the task's notes
            self.updated()

    def _start(self, *, wait: bool = False, refresh: bool = False) -> None:
        live = self.state.asking.live.get(self.listed.ref) if self.listed else None
        self.is_asked = live is not None
        if live:  # its own stream brings the rest
            self._apply(Version(live, fresh=True, partial=True))
            self.changed.send(TaskRead(live.task, finished=True))
        elif self.listed:
            self.jobs.start(self._read(self.listed, wait, refresh), "trace")

    async def _read(self, task: Task, wait: bool, refresh: bool) -> None:
        self._reading = True
        try:
            async with aclosing(self.history.traces.read(task.ref, refresh=refresh)) as versions:
                async for version in versions:
                    self._apply(version)
                    if wait and version.partial and not version.fresh:
                        await asyncio.sleep(self.pace.settle)
            assert self.trace
            self.changed.send(TaskRead(self.trace.task, finished=True))
            if self.state.online and self.trace.task.state in RUNNING:
                async with aclosing(self.history.traces.follow(self.trace)) as live:
                    async for version in live:
                        self._apply(version)
        except IdaError as error:
            self._reading = False
            self.set_error(error)
            self.updated()
            known = (self.task or task)._replace(gone=isinstance(error, NotInHistory))
            self.changed.send(TaskRead(known, finished=True))

    def _apply(self, version: Version[Trace | None]) -> None:
        before, self._fresh, self._reading = self.trace, version.fresh, version.partial
        if version.fresh:
            self.error = None
        if version.fresh and version.partial:  # a fresh version with none to follow is from memory
            self.state.service_answered()
        self.trace = version.value or before
        if self.trace is not before:
            self.check.follow(self.trace)
        self.updated()
        if self.trace and self.trace is not before:
            self.changed.send(TaskRead(self.trace.task, finished=False))


class ConversationState(Loader):
    def __init__(self, state: AppState, session_id: str) -> None:
        super().__init__(state)
        self.session_id = self.name = session_id
        self.version: Version[list[Trace]] = Version([], fresh=False, partial=True)

    @property
    def loading(self) -> bool:
        return self.version.partial and not self.error

    def load(self) -> None:
        self.error = None
        self.updated()
        self.jobs.start(self._read(), "conversation")

    def hear(self, change: Change) -> None:
        if isinstance(change, TaskHidden) and change.ref.session_id == self.session_id:
            kept = [trace for trace in self.version.value if trace.task.ref != change.ref]
            self.version = self.version._replace(value=kept)
            self.load()
        elif (
            isinstance(change, TaskGrew)
            and change.turn.over
            and change.turn.question.session_id == self.session_id
        ):
            self.load()

    async def _read(self) -> None:
        try:
            if (session := await self.history.sessions.stored(self.session_id)) and session.name:
                self.name = session.name
            async with aclosing(self.history.traces.conversation(self.session_id)) as versions:
                async for self.version in versions:
                    self.updated()
        except IdaError as error:
            self.set_error(error)
            self.updated()


class ComparisonState(Loader):
    def __init__(self, state: AppState, left: Task, right: Task) -> None:
        super().__init__(state)
        self.left, self.right = left, right
        self.comparison: Comparison | None = None

    def load(self) -> None:
        self.error = None
        self.updated()
        self.jobs.start(self._read(), "comparison")

    async def _read(self) -> None:
        try:
            left, right = await asyncio.gather(self._trace(self.left), self._trace(self.right))
            self.comparison = await asyncio.to_thread(compare, left, right)
        except IdaError as error:
            self.set_error(error)
        self.updated()

    async def _trace(self, task: Task) -> Trace:
        try:
            return await self.history.traces.get(task.ref)
        except ServiceError as error:
            if (cached := await self.history.traces.stored(task.ref)) is None:
                raise
            self.set_error(error)
            return cached
