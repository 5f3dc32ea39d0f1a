"""A list of tasks."""

from collections.abc import Callable, Sequence

from ida_tui.model.task import Task
from ida_tui.render.labels import duration, short_moment, task_title
from ida_tui.ui.spans import Row, Span, glyph, padded, with_matches
from ida_tui.ui.widgets.virtual_list import VirtualList

_ROOM_FOR_DATES = 56


def task_row(task: Task, width: int, needle: str = "", state: str = "") -> Row:
    tone = "warning" if task.absent or task.problem else "" if task.question else "muted"
    began = short_moment(task.began_ms)
    if width < _ROOM_FOR_DATES and " " in began:  # the time of day tells turns apart
        began = began.partition(" ")[2]
    right = [Span(began, "muted"), padded(duration(task.duration_ms), 7, "muted", right=True)]
    return Row([glyph(state or task.state), *with_matches(task_title(task)[:300], [needle], tone)], right)


class TaskList(VirtualList[Task]):
    def __init__(self, draw: Callable[[Task, int], Sequence[Row]] | None = None) -> None:
        super().__init__(draw or (lambda task, width: [task_row(task, width)]), lambda task: task.ref)

    @property
    def chosen(self) -> list[Task]:
        """The marked tasks, or else the one under the cursor."""
        return list(self.marked.values()) or ([self.current] if self.current else [])

    def drop(self, unwanted: Callable[[Task], bool]) -> None:
        self.marked = {key: task for key, task in self.marked.items() if not unwanted(task)}
        self.set_items([task for task in self.items if not unwanted(task)])
