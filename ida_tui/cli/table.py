"""Rows as they arrive: aligned columns on a terminal, and tab-separated fields in a pipe."""

from collections.abc import Sequence
from typing import NamedTuple

from ida_tui.cli import output
from ida_tui.render.labels import state_look

_GAP = "  "
_NARROWEST = 8


class Column(NamedTuple):
    title: str
    tone: str = "normal"
    right: bool = False
    share: int = 0  # above 0, it gives way when room is short. Ids and figures never do
    from_width: int = 0  # the narrowest terminal that shows it


class Cell(NamedTuple):
    text: str
    tone: str = ""


Row = Sequence[Cell | str]


def state_cell(state: str | None) -> Cell:
    look = state_look(state)
    return Cell(f"{look.glyph} {look.word}", look.tone) if output.on_terminal() else Cell(state or "")


def cell_width(text: str) -> int:
    from rich.cells import cell_len  # a pipe has no use for Rich

    return cell_len(text)


def shortened(text: str, width: int) -> str:
    from rich.cells import set_cell_size

    return text if cell_width(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def padded(text: str, width: int, *, right: bool = False) -> str:
    space = " " * (width - cell_width(text))
    return space + text if right else text + space


class PrintedTable:
    """Columns widen when later rows need it, and never narrow unless room is short."""

    def __init__(self, *columns: Column) -> None:
        self._columns = columns
        self._needed = [0] * len(columns)
        self._widths: dict[int, int] = {}

    def write(self, rows: Sequence[Row]) -> None:
        cells = [[_one_line(cell) for cell in row] for row in rows]
        if not output.on_terminal():
            output.write_fields([cell.text for cell in row] for row in cells)
        elif cells:
            if not self._widths:
                cells.insert(0, [Cell(column.title, "strong") for column in self._columns])
            self._widths = self._measure(cells)
            output.write(*map(self._line, cells))

    def _measure(self, rows: list[list[Cell]]) -> dict[int, int]:
        columns, room = self._columns, output.width()
        self._needed = [
            max(needed, *(cell_width(row[at].text) for row in rows)) for at, needed in enumerate(self._needed)
        ]
        widths = {at: needed for at, needed in enumerate(self._needed) if room >= columns[at].from_width}
        yielding = [at for at in widths if columns[at].share]
        for _cell in range(sum(widths.values()) + len(_GAP) * (len(widths) - 1) - room):
            if able := [at for at in yielding if widths[at] > _NARROWEST]:
                widths[max(able, key=lambda at: widths[at] / columns[at].share)] -= 1
        return widths

    def _line(self, row: list[Cell]) -> str:
        pieces = []
        for at, width in self._widths.items():
            column, (text, tone) = self._columns[at], row[at]
            text = shortened(text, width) if column.share else text
            painted = output.paint(text, tone or column.tone)
            pieces.append(padded(text, width, right=column.right).replace(text, painted, 1))
        return _GAP.join(pieces).rstrip()


def _one_line(cell: Cell | str) -> Cell:
    text, tone = Cell(cell) if isinstance(cell, str) else cell
    return Cell(" ".join(text.split()), tone)
