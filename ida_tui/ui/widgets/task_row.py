"""How a task is drawn in a list."""

from ida_tui.model.task import Task
from ida_tui.render.labels import duration, short_moment, task_title
from ida_tui.ui.spans import Row, Span, glyph, padded, with_matches

_ROOM_FOR_DATES = 56


def task_row(task: Task, width: int, needle: str = "", state: str = "") -> Row:
    tone = "warning" if task.gone or task.problem else "" if task.question else "muted"
    began = short_moment(task.began_ms)
    if width < _ROOM_FOR_DATES and " " in began:  # the time of day tells turns apart
        began = began.partition(" ")[2]
    right = [Span(began, "muted"), padded(duration(task.duration_ms), 7, "muted", right=True)]
    return Row([glyph(state or task.state), *with_matches(task_title(task)[:300], [needle], tone)], right)
