"""How wide a table's columns are, and which of them fit the screen."""

from typing import NamedTuple

from rich.cells import cell_len

from ida_tui.model.results.columns import BLANKS
from ida_tui.model.results.tables import Table
from ida_tui.render.markdown.tables import is_figure
from ida_tui.ui.spans import Span, fit, padded

_SAMPLE = 100
_WIDEST_TEXT = 32
PADDING = 2


class Look(NamedTuple):
    width: int
    right: bool


def flat(cell: str) -> str:
    return cell[:500].replace("\n", " ").replace("\t", " ")


class Columns:
    """A column is measured when it first comes near the screen."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._looks: dict[int, Look] = {}
        self._first = 0

    def look(self, column: int) -> Look:
        if column not in self._looks:
            cells = self.table.cells[column]
            sample = list(map(flat, [max(cells, key=len, default=""), *cells[:_SAMPLE]]))
            values = [cell for cell in sample if cell not in BLANKS]
            right = bool(values) and sum(map(is_figure, values)) >= 0.75 * len(values)
            widest = max(map(cell_len, sample))
            name = (
                min(cell_len(flat(self.table.columns[column])), _WIDEST_TEXT) + 1
            )  # and the arrow of a sort
            self._looks[column] = Look(max(name, widest if right else min(widest, _WIDEST_TEXT)), right)
        return self._looks[column]

    def in_view(self, cursor: int, room: int) -> list[int]:
        """It scrolls no further than it must. The first column names the rows, so it stays if there is room."""
        if not self.table.columns:
            return []
        pinned = [0] if self._need(0) + self._need(cursor) <= room and self._need(0) <= room // 2 else []
        room -= sum(map(self._need, pinned))
        self._first = max(len(pinned), min(self._first, cursor))
        while self._first < cursor and sum(map(self._need, range(self._first, cursor + 1))) > room:
            self._first += 1
        shown = pinned
        for column in range(self._first, len(self.table.columns)):
            room -= self._need(column)
            if room < 0 and column != cursor:
                break
            shown.append(column)
        return shown

    def _need(self, column: int) -> int:
        return self.look(column).width + PADDING

    def cell(self, column: int, text: str) -> str:
        width, right = self.look(column)
        if cell_len(text := flat(text)) > width:
            text = "".join(span.text for span in fit([Span(text)], width))
        return f" {padded(text.rstrip(), width, right=right).text} "
