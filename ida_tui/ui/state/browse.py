"""Keeps the task list on the selected session, and the viewer on the selected task."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from ida_tui.model.errors import IdaError
from ida_tui.model.task import RUNNING, Task
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import Change, CursorMoved, StoredChanged, TaskRead, TasksListed, Updated
from ida_tui.ui.state.loader import Loader
from ida_tui.ui.state.reading import TraceState
from ida_tui.ui.state.sessions import GAP, SessionsState
from ida_tui.ui.state.tasks import TasksState

# How long the panes may lag the cursor, so that they can change together and not blink empty first.
_LONGEST_LAG_SECONDS = 0.05


class BrowseState(Loader):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.sessions, self.tasks, self.reading = SessionsState(state), TasksState(state), TraceState(state)
        self.viewer_in_sight = True
        self.sessions.changed.on(Updated, self._cursor_moved)
        self.tasks.rows.changed.on(CursorMoved, self._cursor_moved)
        self.tasks.changed.on(TasksListed, self._tasks_listed)
        self.reading.changed.on(TaskRead, self._task_read)

    def load(self) -> None:
        self.sessions.load()

    def open(self, session_id: str, task_id: str) -> None:
        """Start from these ids, without waiting for the lists."""
        self.sessions.pin(session_id)
        self.tasks.show_session(session_id, task_id)
        self._show_task(wait=False)
        self.sessions.jobs.start(self.sessions.load_around_pinned(), "sessions")

    def refresh(self) -> None:
        self._refresh_lists()
        self.reading.refresh()

    def hear(self, change: Change) -> None:
        if isinstance(change, StoredChanged) and change.on_server:
            self._refresh_lists()

    def _refresh_lists(self) -> None:
        self.sessions.refresh()
        self.tasks.with_gone = self.sessions.query.wants_gone
        self.tasks.refresh()

    def catch_up(self, known: Sequence[Task] = ()) -> None:
        """Bring the task list and the viewer up to the cursor now."""
        session = self.sessions.rows.current
        if (session_id := session.id if session else "") != self.tasks.session_id:
            self.tasks.with_gone = self.sessions.query.wants_gone
            self.tasks.show_session(session_id, known=known)
        self._show_task(wait=True)

    def _cursor_moved(self, _change: Change) -> None:
        session, task = self.sessions.rows.current, self.tasks.rows.current
        if session and session.agent_name:
            self.state.agents[session.agent_id] = session.agent_name
        if (session.id if session else "") != self.tasks.session_id or (
            task and task.ref
        ) != self.reading.ref:
            self.jobs.cancel("neighbours")
            self.jobs.start(self._follow_cursor(), "cursor")
        self.updated()

    async def _follow_cursor(self) -> None:
        await self.state.painted()
        session, task, known = self.sessions.rows.current, self.tasks.rows.current, list[Task]()
        with suppress(TimeoutError, IdaError):
            async with asyncio.timeout(_LONGEST_LAG_SECONDS):
                if session and session.id != self.tasks.session_id:
                    known = await self.history.tasks.stored(session.id)
                    task = known[-1] if known else None
                if task and self.viewer_in_sight:
                    await self.history.traces.stored(task.ref)
        self.catch_up(known if session is self.sessions.rows.current else [])

    def _tasks_listed(self, listed: TasksListed) -> None:
        self._show_task(wait=not listed.fresh)
        self.reading.expecting_task = self.tasks.loading
        if self.reading.listed is None:
            self.reading.updated()
        if listed.fresh and not self.tasks.rows.items:
            self._prefetch()

    def _show_task(self, *, wait: bool) -> None:
        task = self.tasks.rows.current
        if (task and task.ref) != self.reading.ref:
            self.tasks.allow_prefetch(False)
            self.reading.expecting_task = True
            self.reading.open(task, wait=wait)

    def _task_read(self, read: TaskRead) -> None:
        task, listed = read.task, self.tasks.rows.current
        if listed and listed.ref == task.ref and listed.state in RUNNING and task.state not in RUNNING:
            self.sessions.load()  # a session's row shows its latest task's state
        self.tasks.learn(task)
        if read.finished:
            self.tasks.allow_prefetch(True)
            self._prefetch()
            self.jobs.start(self.sessions.name_pinned(), "name")
        self.updated()

    def _prefetch(self) -> None:
        items, at = self.sessions.rows.items, self.sessions.rows.cursor
        neighbours = [items[n].id for n in (at + 1, at - 1) if 0 <= n < len(items) and items[n] is not GAP]

        async def read() -> None:
            await asyncio.sleep(2 * self.pace.settle)
            await self.history.traces.prefetch(neighbours)

        if self.state.online:
            self.jobs.start(read(), "neighbours")
