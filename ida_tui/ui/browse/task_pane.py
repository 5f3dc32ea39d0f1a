"""The selected session's tasks."""

from collections.abc import Callable

from textual.app import ComposeResult

from ida_tui.i18n import _
from ida_tui.model.task import Task
from ida_tui.ui.spans import Row, Span, task_row
from ida_tui.ui.state.tasks import TasksState
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList


class TaskPane(ListPane):
    box: SearchBox

    def __init__(self, tasks: TasksState, chosen: Callable[[], object]) -> None:
        super().__init__(VirtualList(tasks.rows, self._draw, chosen, self._empty), loader=tasks, id="tasks")
        self._tasks = tasks
        self.box = SearchBox(_("Find in questions and ids"), tasks.find, tasks.rows)
        self.box.display = False

    def compose(self) -> ComposeResult:
        self.redraw()
        yield from (self.box, self.view, self.notice)

    def redraw(self) -> None:
        self.label(*self._tasks.labels())
        super().redraw()

    def next_match(self, direction: int) -> None:
        self._tasks.next_match(direction)

    def escape(self) -> bool:
        return super().escape() or self.rows.clear_marks()

    def _draw(self, task: Task, width: int) -> list[Row]:
        return [task_row(task, width, self._tasks.needle, owner=False)]

    def _empty(self) -> Span:
        words = _("Loading tasks…") if self._tasks.loading else _("This session has no tasks.")
        return Span(words if self._tasks.session_id and not self._tasks.error else "", "muted")
