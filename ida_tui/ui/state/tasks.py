"""The selected session's tasks."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing

from ida_tui.i18n import _, plural
from ida_tui.model.errors import IdaError
from ida_tui.model.task import ENDED, Task, TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.version import Version
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import (
    Change,
    CursorMoved,
    Scrolled,
    StoredChanged,
    TaskGrew,
    TaskHidden,
    TasksListed,
)
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.loader import Loader


class TasksState(Loader):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.rows = ItemList[Task](lambda task: task.ref)
        self.session_id = self.needle = ""
        self.with_gone = False  # also list the tasks that the server no longer has
        self._version: Version[list[Task]] | None = None
        self._from_traces: dict[str, Task] = {}  # a trace says more of its task than the listing does
        self._pinned: Task | None = None  # opened by its id, so shown whether or not it is listed
        self._cursor_placed = False  # until it is, the cursor follows the latest task
        self._may_prefetch = False
        self.rows.changed.on(CursorMoved, lambda _change: self.keep_cursor())
        self.rows.changed.on(Scrolled, lambda _change: self._prefetch())

    @property
    def loading(self) -> bool:
        return bool(self.session_id) and not self.error and (self._version is None or self._version.partial)

    def labels(self) -> tuple[str, str]:
        tasks, version = self.rows.items, self._version
        status = self.freshness(fresh=version.fresh, checking=self.loading) if version and tasks else ""
        if version and version.doubtful:
            status = _("may be incomplete")
        if self.needle:
            status = plural("{n} match", "{n} matches", len(self._matches()))
            if unread := sum(task.question is None for task in tasks):
                status += " · " + _("{n} not read yet", n=unread)
        more = "+" if version and version.partial and version.fresh else ""
        return _("Tasks {count}", count=f"{len(tasks):,}{more}") if tasks else _("Tasks"), status

    def show_session(self, session_id: str, task_id: str = "", known: Sequence[Task] = ()) -> None:
        self.jobs.cancel()
        self.session_id, self._version, self._from_traces, self.error = session_id, None, {}, None
        self._pinned = Task(session_id, task_id) if task_id else None
        self._cursor_placed, self._may_prefetch, self.rows.marked = bool(task_id), False, {}
        self.rows.set_items([self._pinned] if self._pinned else known, cursor=len(known))
        self.updated()
        self.load(wait=not task_id)

    def load(self, *, wait: bool = False) -> None:
        """With `wait`, the server is asked only once the cursor has rested."""
        if self.session_id:
            self.jobs.start(self._read(wait), "tasks")

    def refresh(self) -> None:
        known = self._from_traces.items()
        self._from_traces = {key: task for key, task in known if task.state in ENDED and not task.gone}
        self.load()

    def hear(self, change: Change) -> None:
        if isinstance(change, TaskHidden):
            self._pinned = None if self._pinned and self._pinned.ref == change.ref else self._pinned
            self.rows.drop(change.ref)
            self._listed(fresh=True)
        elif (
            isinstance(change, TaskGrew)
            and (trace := change.turn.trace)
            and trace.task.session_id == self.session_id
        ):
            if self.rows.index_of(trace.task.ref) is None:
                self.rows.set_items([*self.rows.items, trace.task])
            self.learn(trace.task)
        elif isinstance(change, StoredChanged):
            self.jobs.start(self._read_cached_questions(), "synced")

    async def _read(self, wait: bool) -> None:
        try:
            async with aclosing(self.history.tasks.read(self.session_id, gone=self.with_gone)) as versions:
                async for version in versions:
                    self._apply(version)
                    if wait and version.partial and not version.fresh:
                        await asyncio.sleep(self.pace.settle)
        except IdaError as error:
            self.set_error(error)
            self._listed(fresh=False)

    def _apply(self, version: Version[list[Task]]) -> None:
        self._version, self.error, tasks = version, None, version.value
        if live := self.state.asking.live:  # the server may not list them yet
            listed = {task.ref for task in tasks}
            tasks = [
                *tasks,
                *(
                    t.task
                    for ref, t in live.items()
                    if ref.session_id == self.session_id and ref not in listed
                ),
            ]
        if self._pinned and not any(task.id == self._pinned.id for task in tasks):
            tasks = [*tasks, self._pinned]
        cursor = None if self._cursor_placed and self.rows.items else len(tasks)
        self.rows.set_items([self._merged(task) for task in tasks], cursor=cursor)
        self._listed(fresh=version.fresh)
        self._prefetch()

    def _listed(self, *, fresh: bool) -> None:
        self.updated()
        self.changed.send(TasksListed(fresh))

    def _merged(self, listed: Task) -> Task:
        if (read := self._from_traces.get(listed.id)) is None:
            return listed
        if listed.state in ENDED and read.state not in ENDED:  # the trace is older than the listing
            return listed._replace(question=read.question)
        return read._replace(created_ms=read.created_ms or listed.created_ms)

    def learn(self, task: Task) -> None:
        """Take what a trace says of its task."""
        if task.session_id == self.session_id and self._from_traces.get(task.id) != task:
            self._from_traces[task.id] = task
            self.rows.set_items([self._merged(row) if row.id == task.id else row for row in self.rows.items])
            self.updated()

    async def _read_cached_questions(self) -> None:
        """Those that a sync has brought since the list was read."""
        if any(task.question is None for task in self.rows.items):
            cached = await self.history.tasks.stored(self.session_id)
            self._from_traces = {t.id: t for t in cached if t.question is not None} | self._from_traces
            self.rows.set_items([self._merged(t) if t.question is None else t for t in self.rows.items])

    def select(self, ref: TaskRef) -> None:
        self.rows.move_to(self.rows.index_of(ref) or 0)

    def keep_cursor(self) -> None:
        self._cursor_placed = self._cursor_placed or bool(self.rows.items)

    def allow_prefetch(self, allowed: bool) -> None:
        """The questions of the other tasks on screen wait until the selected one has been read."""
        self._may_prefetch = allowed
        self._prefetch()

    def _prefetch(self) -> None:
        self.jobs.cancel("questions")
        if self._may_prefetch and self.state.online:
            self.jobs.start(self._read_questions(), "questions")

    async def _read_questions(self) -> None:
        await asyncio.sleep(self.pace.settle / 2)
        nearest_first = sorted(self.rows.on_screen, key=lambda n: abs(n - self.rows.cursor))
        shown = [self.rows.items[n] for n in nearest_first]
        unread = [task for task in shown if task.question is None and not (task.gone or task.problem)]
        async with aclosing(self.history.traces.questions(unread)) as tasks:
            async for task in tasks:
                self.learn(task)

    def _matches(self) -> list[int]:
        needle = fold(self.needle)
        return [n for n, t in enumerate(self.rows.items) if needle in fold(f"{t.question or ''}\n{t.id}")]

    def find(self, needle: str) -> None:
        self.needle = needle
        self.rows.set_items(self.rows.items)
        self.updated()
        if needle and self.rows.cursor not in self._matches():
            self.next_match(1)

    def next_match(self, direction: int) -> None:
        if self.needle and (matches := self._matches()[::direction]):
            ahead = (n for n in matches if (n - self.rows.cursor) * direction > 0)
            self.rows.move_to(next(ahead, matches[0]), centre=True)
