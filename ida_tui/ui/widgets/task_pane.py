"""The selected session's tasks."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import replace

from textual.app import ComposeResult
from textual.widget import Widget

from ida_tui.history.prefetch import read_questions
from ida_tui.history.tasks import cached_tasks, read_tasks
from ida_tui.i18n import _, plural
from ida_tui.model.errors import IdaError
from ida_tui.model.task import ENDED, Task
from ida_tui.model.text.folding import fold
from ida_tui.model.version import Version
from ida_tui.ui.spans import Row, wrapped
from ida_tui.ui.widgets.pane import Pane, freshness
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.task_list import TaskList, task_row


class TaskPane(Pane):
    box: SearchBox

    def __init__(self, moved: Callable[[], object], listed: Callable[[bool], object]) -> None:
        """`listed` is told of each version of the list, and whether it is the server's."""
        super().__init__(id="tasks")
        self.rows = TaskList(lambda task, width: [task_row(task, width, self.box.value)])
        self.box = SearchBox(_("Find in questions and ids"), self._find, self.rows)
        self.box.display = False
        self.session_id = ""
        self._when_moved, self._when_listed = moved, listed
        self._version: Version[list[Task]] | None = None
        self._learnt: dict[str, Task] = {}  # from traces, which know more than the listing
        self._pinned: Task | None = None
        self._cursor_placed = self._may_prefetch = False
        self.rows.when_moved = self._moved
        self.rows.when_scrolled = self._prefetch
        self.rows.placeholder = self._draw_placeholder

    def compose(self) -> ComposeResult:
        self.label(_("Tasks"))
        yield from (self.box, self.rows, self.notice)

    @property
    def target(self) -> Widget:
        return self.rows

    @property
    def loading_tasks(self) -> bool:
        return bool(self.session_id) and not self.error and (self._version is None or self._version.partial)

    def show_session(
        self, session_id: str, task_id: str = "", known: Sequence[Task] = (), *, gone: bool = False
    ) -> None:
        self.workers.cancel_node(self)
        self.session_id, self._version, self._learnt = session_id, None, {}
        self._pinned = Task(session_id, task_id) if task_id else None
        self._cursor_placed, self._may_prefetch = bool(task_id), False
        self.rows.clear_marks()
        self.rows.set_items([self._pinned] if self._pinned else known, cursor=len(known))
        self.set_error(None)
        self._label()
        self.load(gone=gone, wait=not task_id)

    def load(self, *, gone: bool, wait: bool = False) -> None:
        if self.session_id:
            self.work("tasks", self._read, gone, wait)

    async def _read(self, gone: bool, wait: bool) -> None:
        try:
            async with aclosing(read_tasks(self.history, self.session_id, gone=gone)) as versions:
                async for version in versions:
                    self._apply(version)
                    if wait and version.partial and not version.fresh:
                        await asyncio.sleep(self.history.options.pace.settle)
        except IdaError as error:
            self.set_error(error)
            self.rows.redraw()
            self._label()
            self._when_listed(False)

    def _apply(self, version: Version[list[Task]]) -> None:
        self._version = version
        self.set_error(None)
        tasks = version.value
        if self._pinned and not any(task.id == self._pinned.id for task in tasks):
            tasks = [*tasks, self._pinned]
        tasks = [self._merged(task) for task in tasks if task.ref not in self.history.hidden]
        # The latest turn is followed until the user takes over.
        self.rows.set_items(tasks, cursor=None if self._cursor_placed and self.rows.items else len(tasks))
        self._label()
        self._when_listed(version.fresh)
        self._prefetch()

    def _merged(self, listed: Task) -> Task:
        if (learnt := self._learnt.get(listed.id)) is None:
            return listed
        if listed.state in ENDED and learnt.state not in ENDED:  # the trace is older than the listing
            return replace(listed, question=learnt.question)
        return replace(learnt, created_ms=learnt.created_ms or listed.created_ms)

    def learn(self, task: Task) -> None:
        if task.session_id == self.session_id and self._learnt.get(task.id) != task:
            self._learnt[task.id] = task
            self.rows.set_items([self._merged(row) if row.id == task.id else row for row in self.rows.items])
            self._label()

    async def read_cached_questions(self) -> None:
        """Those that a sync has brought since the list was read."""
        if any(task.question is None for task in self.rows.items):
            cached = await cached_tasks(self.history, self.session_id)
            self._learnt = {task.id: task for task in cached if task.question is not None} | self._learnt
            self.rows.set_items(
                [self._merged(row) if row.question is None else row for row in self.rows.items]
            )

    def forget_learnt(self) -> None:
        self._learnt = {
            key: task for key, task in self._learnt.items() if task.state in ENDED and not task.absent
        }

    def drop_hidden(self) -> None:
        self.rows.drop(lambda task: task.ref in self.history.hidden)
        self._label()

    def keep_cursor(self) -> None:
        self._cursor_placed = self._cursor_placed or bool(self.rows.items)

    def _moved(self) -> None:
        self._cursor_placed = True
        self._when_moved()

    def allow_prefetch(self, allowed: bool) -> None:
        """The selected task goes first."""
        self._may_prefetch = allowed
        self._prefetch()

    def _prefetch(self) -> None:
        self.workers.cancel_group(self, "questions")
        if self._may_prefetch and self.history.online:
            self.work("questions", self._read_questions)

    async def _read_questions(self) -> None:
        await asyncio.sleep(self.history.options.pace.settle / 2)
        nearest_first = sorted(self.rows.on_screen, key=lambda n: abs(n - self.rows.cursor))
        shown = [self.rows.items[n] for n in nearest_first]
        unread = [task for task in shown if task.question is None and not (task.absent or task.problem)]
        async with aclosing(read_questions(self.history, unread)) as tasks:
            async for task in tasks:
                self.learn(task)

    def _matches(self) -> list[int]:
        needle = fold(self.box.value)
        return [
            n for n, task in enumerate(self.rows.items) if needle in fold(f"{task.question or ''}\n{task.id}")
        ]

    def _find(self, needle: str) -> None:
        self.rows.redraw()
        self._label()
        if needle and self.rows.cursor not in self._matches():
            self.next_match(1)

    def next_match(self, direction: int) -> None:
        if self.box.value and (matches := self._matches()[::direction]):
            ahead = (n for n in matches if (n - self.rows.cursor) * direction > 0)
            self.rows.move_to(next(ahead, matches[0]), centre=True)

    def escape(self) -> bool:
        return super().escape() or self.rows.clear_marks()

    def _label(self) -> None:
        tasks, version = self.rows.items, self._version
        status = (
            freshness(self.history, fresh=version.fresh, checking=self.loading_tasks)
            if version and tasks
            else ""
        )
        if version and version.doubtful:
            status = _("may be incomplete")
        if self.box.value:
            status = plural("{n} match", "{n} matches", len(self._matches()))
            if unread := sum(task.question is None for task in tasks):
                status += " · " + _("{n} not read yet", n=unread)
        more = "+" if version and version.partial and version.fresh else ""
        self.label(_("Tasks {count}", count=f"{len(tasks):,}{more}") if tasks else _("Tasks"), status)

    def _draw_placeholder(self, width: int) -> list[Row]:
        if self.error or not self.session_id:
            return []
        return wrapped(
            _("Loading tasks…") if self.loading_tasks else _("This session has no tasks."), width, "muted"
        )
