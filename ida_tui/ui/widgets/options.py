"""A few options side by side. Unlike the stock ones, their state shows without colour."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from ida_tui.ui.spans import Row, Span, width_of
from ida_tui.ui.widgets.lines import Lines


class OptionRows(Lines, can_focus=True):
    def __init__(
        self,
        labels: Sequence[str],
        ticked: Collection[int] = (0,),
        *,
        several: bool = False,
        changed: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(self._draw_options)
        self.ticked = set(ticked)
        self._labels, self._several, self._at = labels, several, 0 if several else min(ticked, default=0)
        self._changed = changed

    def _draw_options(self, width: int) -> list[Row]:
        rows: list[list[Span]] = [[]]
        for n, label in enumerate(self._labels):
            mark = (("( )", "(●)"), ("[ ]", "[✓]"))[self._several][n in self.ticked]
            style = "tab" if self.has_focus and n == self._at else "" if n in self.ticked else "muted"
            option = Span(f"{mark} {label}", style, partial(self._tick, n))
            if rows[-1] and width_of([*rows[-1], Span("  "), option]) > width:
                rows.append([])
            rows[-1] += [Span("  " if rows[-1] else ""), option]
        return [Row(spans) for spans in rows]

    def _tick(self, index: int) -> None:
        self._at, self.ticked = index, self.ticked ^ {index} if self._several else {index}
        self.redraw()
        self._changed()

    def show(self, ticked: set[int]) -> None:
        self.ticked, self._at = ticked, self._at if self._several else min(ticked)
        self.redraw()

    def on_focus(self) -> None:
        self.call_next(self.redraw)

    def on_blur(self) -> None:
        self.call_next(self.redraw)

    def move(self, step: int) -> None:
        self._at = (self._at + step) % len(self._labels)
        if self._several:
            self.redraw()
        else:
            self._tick(self._at)

    def tick(self) -> None:
        self._tick(self._at)
