"""The grid, laid over the screen that it was opened from."""

from ida_tui.ui.grid.pane import GridPane
from ida_tui.ui.overlay import Overlay
from ida_tui.ui.spans import Span
from ida_tui.ui.state.grid import GridState
from ida_tui.ui.state.subject import Subject


class GridScreen(Overlay):
    FIRST_HINTS = ("back", "find", "next_result", "sort_down", "values", "chart")
    HAS_TASK = False

    loader: GridState

    def __init__(self, grid: GridState, note: Span | None = None) -> None:
        super().__init__(grid, grid.trace.task)
        grid.read()
        self.panes = [GridPane(grid, note)]

    @property
    def subject(self) -> Subject:
        return Subject.of(self.loader.trace.task)
