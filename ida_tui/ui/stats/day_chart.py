"""Tasks and failure rate by day."""

from collections.abc import Sequence
from datetime import date

from ida_tui.i18n import _, plural
from ida_tui.model.triage.stats import Tally
from ida_tui.render.labels import rate
from ida_tui.ui.spans import Row, Span, dotted, padded
from ida_tui.ui.widgets.lines import Lines

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_AXIS = 7
_WIDEST_DAY = 6
_DATE_WIDTH = 5


def tally_line(tally: Tally) -> str:
    failed = _("{n} failed ({rate})", n=f"{tally.failures:,}", rate=rate(tally.failure_rate))
    cancelled = _("{n} cancelled", n=f"{tally.canceled:,}")
    return dotted(plural("{n} task", "{n} tasks", tally.tasks), failed, cancelled)


class DayChart(Lines):
    def __init__(self) -> None:
        super().__init__(self._draw_chart, id="chart")
        self._days: Sequence[tuple[date, Tally]] = ()
        self._from_end = 0  # the chosen day

    def show(self, days: Sequence[tuple[date, Tally]]) -> None:
        self._days = days
        self.move(0)

    @property
    def day(self) -> date | None:
        return self._days[-1 - self._from_end][0] if self._days else None

    def move(self, days: int) -> None:
        self._from_end = max(0, min(self._from_end - days, len(self._days) - 1))
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def _draw_chart(self, width: int) -> list[Row]:
        if not self._days:
            return [Row([Span(_("No tasks to count."), "muted")])]
        room = max(1, width - _AXIS)
        chosen = len(self._days) - 1 - self._from_end
        # A day is two cells or more, a bar and a gap. The window moves with the chosen day.
        fitting = max(1, room // 2)
        first = max(0, min(chosen, len(self._days) - fitting))
        days = self._days[first : first + fitting]
        step = max(2, min(_WIDEST_DAY, room // len(days)))
        height = max(2, self.size.height - 3)
        counts = [tally.tasks for _day, tally in days]
        rates = [tally.failure_rate or 0 for _day, tally in days]
        day, tally = self._days[chosen]
        of_the_day = [Span(f"◂ {day} ▸ ", "bold"), Span(tally_line(tally), "muted")]
        return [
            Row([Span(_("tasks"), "accent")], of_the_day),
            *_bars(counts, f"{max(counts):,}", height - height // 3, step, chosen - first, "accent"),
            Row([Span(_("failure rate"), "error")]),
            *_bars(rates, f"{max(rates):.0%}", height // 3, step, chosen - first, "error"),
            _dates([day for day, _tally in days], step),
        ]


def _bars(values: Sequence[float], top: str, height: int, step: int, chosen: int, style: str) -> list[Row]:
    peak = max(values) or 1
    eighths = [max(1, round(value / peak * height * 8)) if value else 0 for value in values]
    rows = []
    for level in reversed(range(height)):
        spans = [padded(f"{top} ┤" if level == height - 1 else "│", _AXIS, "muted", right=True)]
        for n, filled in enumerate(eighths):
            bar = _EIGHTHS[max(0, min(8, filled - 8 * level))] * (step - 1)
            spans += [Span(bar, "resting_cursor key" if n == chosen else style), Span(" ")]
        rows.append(Row(spans))
    return rows


def _dates(days: Sequence[date], step: int) -> Row:
    every = -(-(_DATE_WIDTH + 4) // step)
    labelled = (n for n in range(0, len(days), every) if n == 0 or (len(days) - n) * step > _DATE_WIDTH)
    dates = "".join(f"{days[n]:%m-%d}".ljust(every * step) for n in labelled)
    return Row([Span(" " * _AXIS + dates.rstrip(), "muted")])
