"""The lines of a document that fit a screen, counted from the reader's place and never from the top."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from cachetools import LRUCache

from ida_tui.render.layout.document import NARROWEST, Document, Ref, TextPlace
from ida_tui.render.layout.grid import Grid
from ida_tui.render.layout.lines import TextLine
from ida_tui.render.layout.typesetting import typeset
from ida_tui.render.markdown.tables import TableBlock

_LAYOUTS_KEPT = 128
_OFFSET = attrgetter("offset")


class ScreenRow(NamedTuple):
    """A line, and where it stands in the document."""

    ref: Ref
    number: int
    base: int
    """The offset of its block in the piece's text."""
    offset: int
    line: TextLine


class Screenful(NamedTuple):
    rows: list[ScreenRow]
    at_top: bool
    at_end: bool


@dataclass
class Bookmark:
    place: TextPlace = field(default_factory=TextPlace)
    pans: dict[tuple[int, int], dict[int, int]] = field(default_factory=dict)
    """The first column of each table scrolled sideways: by section and source, then by block offset."""


class Viewport:
    def __init__(self, document: Document, bookmark: Bookmark, width: int = 80, height: int = 24) -> None:
        self.document = document
        self.bookmark = bookmark
        self.width, self.height = width, height
        self._layouts: LRUCache[Hashable, list[ScreenRow]] = LRUCache(_LAYOUTS_KEPT)

    def _pan_key(self, ref: Ref) -> tuple[int, int]:
        piece = self.document.piece(ref)
        return ref.section, (piece.whole or piece).start

    def _rows(self, ref: Ref) -> list[ScreenRow]:
        width, gap = max(self.width, NARROWEST), self.document.has_gap(ref)
        pans = self.bookmark.pans.get(self._pan_key(ref), {})
        key = (self.document.piece(ref), ref, width, gap, *pans.items())
        if key not in self._layouts:
            starts = self.document.content(ref).starts

            def set_table(table: TableBlock, grid: Grid) -> Iterator[TextLine]:
                return grid.lines(grid.window(pans.get(starts[table], 0)))

            lines = enumerate(typeset(list(starts), width, set_table, gap=gap))
            self._layouts[key] = [
                ScreenRow(ref, n, starts[line.block], starts[line.block] + line.at, line) for n, line in lines
            ]
        return self._layouts[key]

    def _beyond(self, row: ScreenRow, direction: int) -> Iterator[ScreenRow]:
        """The rows after this one, or those before it, nearest first."""
        rows = self._rows(row.ref)
        yield from rows[row.number + 1 :] if direction > 0 else reversed(rows[: row.number])
        for ref in self.document.walk(Ref(row.ref.section, row.ref.piece + direction), direction):
            yield from self._rows(ref)[::direction]

    def _step(self, row: ScreenRow, lines: int) -> ScreenRow:
        return [row, *islice(self._beyond(row, 1 if lines > 0 else -1), abs(lines))][-1]

    def _row_at(self, place: TextPlace) -> ScreenRow | None:
        for ref in self.document.walk(self.document.locate(place)):
            if rows := self._rows(ref):
                if ref.section != place.section or self.document.piece(ref).start > place.start:
                    return rows[0]
                last = max(0, bisect_right(rows, place.offset, key=_OFFSET) - 1)
                return rows[min(last, bisect_left(rows, rows[last].offset, key=_OFFSET) + place.below)]
        if parts := self.document.parts:
            for ref in self.document.walk(Ref(len(parts) - 1, len(parts[-1].pieces) - 1), -1):
                if rows := self._rows(ref):
                    return rows[-1]
        return None

    def place_of(self, row: ScreenRow) -> TextPlace:
        below = row.number - bisect_left(self._rows(row.ref), row.offset, key=_OFFSET)
        return self.document.place(row.ref, row.offset, below)

    def frame(self) -> Screenful:
        """Near the end it starts above the place, so that the screen stays full."""
        top = self._row_at(self.bookmark.place)
        if top is None:
            return Screenful([], True, True)
        rows = [top, *islice(self._beyond(top, 1), self.height)]
        at_end = len(rows) <= self.height
        if at_end:
            rows[:0] = reversed(list(islice(self._beyond(top, -1), self.height - len(rows))))
        at_top = not rows[0].number and next(self._beyond(rows[0], -1), None) is None
        return Screenful(rows[: self.height], at_top, at_end)

    def settle(self) -> None:
        """Take the line that shows first as the place, so that added text moves nothing."""
        frame = self.frame()
        self.bookmark.place = TextPlace() if frame.at_top else self.place_of(frame.rows[0])

    def scroll(self, lines: int) -> None:
        for top in self.frame().rows[:1]:
            self.bookmark.place = self.place_of(self._step(top, lines))

    def _pan_to(self, row: ScreenRow, column: int) -> None:
        self.bookmark.pans.setdefault(self._pan_key(row.ref), {})[row.base] = column

    def pan(self, columns: int) -> None:
        """Scroll every wide table on screen sideways."""
        for row in self.frame().rows:
            if (window := row.line.window) and (window.hidden_after if columns > 0 else window.hidden_before):
                self._pan_to(row, window.first + columns)

    def reveal(self, place: TextPlace, length: int) -> None:
        """Bring a stretch of text into view, moving only if it is not there yet."""
        row = self._row_at(place)
        if row and isinstance(row.line.block, TableBlock) and row.line.window:
            column = row.line.block.column_at(place.offset - row.base)
            if column not in row.line.window.columns:
                self._pan_to(row, column)
                row = self._row_at(place)
        if row is None:
            return
        holding = [
            other
            for other in self._rows(row.ref)[row.number :]
            if other.offset < place.offset + length and _shows(other, place.offset, place.offset + length)
        ] or [row]
        shown = {(other.ref, other.number) for other in self.frame().rows}
        if any((end.ref, end.number) not in shown for end in (holding[0], holding[-1])):
            self.bookmark.place = self.place_of(self._step(holding[0], -(self.height // 3)))


def stretches(row: ScreenRow) -> Iterator[tuple[int, int]]:
    """The parts of its piece's text that a row shows."""
    for run in row.line.runs:
        if run.at is not None:
            yield row.base + run.at, row.base + run.at + len(run.text)


def _shows(row: ScreenRow, start: int, end: int) -> bool:
    return any(first < end and start < last for first, last in stretches(row))
