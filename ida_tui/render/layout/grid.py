"""Tables as lines. Text wraps and figures never do; columns that do not fit wait out of view."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ida_tui.i18n import plural
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.layout.lines import Cutter, TextLine, TextRun, Window
from ida_tui.render.layout.wrapping import NUMBER, text_width, wrap
from ida_tui.render.markdown.blocks import TextSpans, plain
from ida_tui.render.markdown.tables import Align, Cells, TableBlock, TableSource, is_figure

_BORDER = ("border",)
_MORE = ("accent", "strong")
# Each column takes a bar and two spaces; one more bar closes the row.
_PER_COLUMN = 3
_NARROWEST_TEXT = 12
_TEXT_WHEN_SCROLLING = 28
_UNBROKEN = lazy_pattern(rf"{NUMBER}(?:[-/:]\d+)*|[A-Za-z]{{1,18}}")


class _Need(NamedTuple):
    least: int
    most: int


def _need(text: str) -> _Need:
    most = max(map(text_width, text.split("\n")))
    if most <= _NARROWEST_TEXT or is_figure(text):
        return _Need(most, most)
    return _Need(max([_NARROWEST_TEXT, *map(text_width, _UNBROKEN.findall(text))]), most)


def _needs(rows: Iterable[Cells], known: Iterable[_Need] = ()) -> list[_Need]:
    needs = []
    for so_far, cells in zip_longest(known, zip_longest(*rows, fillvalue=())):
        column = [so_far or _Need(1, 1), *map(_need, {plain(cell) for cell in cells or ()})]
        needs.append(_Need(max(need.least for need in column), max(need.most for need in column)))
    return needs


@lru_cache(maxsize=4)
def _source_needs(table: TableSource) -> list[_Need]:
    return _needs([table.header, *table.sample])


def _widths(needs: list[_Need], width: int) -> list[int]:
    def capped(cap: int) -> list[int]:
        return [max(need.least, min(need.most, cap)) for need in needs]

    room = width - 1 - _PER_COLUMN * len(needs)
    if sum(capped(0)) > room:
        return [max(2, min(cells, width - 1 - _PER_COLUMN)) for cells in capped(_TEXT_WHEN_SCROLLING)]
    return next(widths for cap in range(room, -1, -1) if sum(widths := capped(cap)) <= room)


def _window(widths: list[int], width: int, first: int) -> Window:
    """CodeOrTable columns only, so that no figure is ever seen in part. A narrow first column stays."""
    costs = [cells + _PER_COLUMN for cells in widths]
    room = width - 1
    pinned = int(len(costs) > 1 and costs[0] <= room // 3 and costs[0] + max(costs[1:]) <= room)
    room -= costs[0] * pinned
    first = max(pinned, min(first, len(costs) - 1))
    while first > pinned and sum(costs[first - 1 :]) <= room:
        first -= 1
    end = first + 1
    while end < len(costs) and sum(costs[first : end + 1]) <= room:
        end += 1
    return Window([*range(pinned), *range(first, end)], first, first - pinned, len(costs) - end)


def _cell_lines(
    cell: TextSpans, at: int, width: int, align: Align, roles: tuple[str, ...]
) -> list[list[TextRun]]:
    text = plain(cell)
    if len(cell) == 1 and text.isprintable() and (spare := width - text_width(text)) >= 0:  # most cells
        return [_padded([TextRun(text, roles + cell[0].roles, at, cell[0].link)], spare, align)]
    cutter = Cutter(cell, roles, at)
    return [
        _padded(cutter.runs(start, end), max(0, width - text_width(text[start:end])), align)
        for start, end in wrap(text, width)
    ]


def _padded(runs: Iterable[TextRun], spare: int, align: Align) -> list[TextRun]:
    left = 0 if align == "left" else spare if align == "right" else spare // 2
    return [_spaces(left + 1), *runs, _spaces(spare - left + 1)]


@lru_cache(maxsize=256)
def _spaces(count: int) -> TextRun:
    return TextRun(" " * count)


class Grid:
    def __init__(self, table: TableBlock, width: int) -> None:
        self._table, self._width = table, width
        # A row that the sample missed may still widen the columns around it.
        in_part = not (table.opens and table.closes)
        self._widths = _widths(_needs(table.rows, _source_needs(table.source) if in_part else ()), width)

    def window(self, first: int) -> Window:
        return _window(self._widths, self._width, first)

    def lines(self, window: Window) -> Iterator[TextLine]:
        table, at = self._table, 0
        rows = []
        for row in table.rows:
            rows.append((at, self._row(row, at, window, is_header=table.opens and not at)))
            at += sum(len(plain(cell)) + 1 for cell in row)
        ruled = any(len(lines) > 1 for _, lines in rows[table.opens :])
        for number, (at, lines) in enumerate(rows):
            if table.opens and number == 0:
                yield TextLine(at, self._top(window), table, window)
            elif ruled or (table.opens and number == 1):
                yield TextLine(at, [TextRun(self._rule("├┼┤", window), _BORDER)], table, window)
            yield from (TextLine(at, runs, table, window) for runs in lines)
        if table.closes:
            yield TextLine(len(table.text), [TextRun(self._rule("╰┴╯", window), _BORDER)], table, window)

    def _rule(self, joints: str, window: Window) -> str:
        bars = ("─" * (self._widths[column] + 2) for column in window.columns)
        return joints[0] + joints[1].join(bars) + joints[2]

    def _top(self, window: Window) -> list[TextRun]:
        rule = self._rule("╭┬╮", window)
        note = f" {plural('{n} more column', '{n} more columns', window.hidden_after)} › "
        kept = len(rule) - text_width(note) - 1
        if not window.hidden_after or kept < 2:
            return [TextRun(rule, _BORDER)]
        return [TextRun(rule[:kept], _BORDER), TextRun(note, ("accent",)), TextRun(rule[-1], _BORDER)]

    def _row(self, row: Cells, at: int, window: Window, *, is_header: bool) -> list[list[TextRun]]:
        starts = [at]
        for cell in row:
            starts.append(starts[-1] + len(plain(cell)) + 1)
        roles, align = ("header",) if is_header else (), self._table.source.align
        cells = [
            _cell_lines(row[column], starts[column], self._widths[column], align(column), roles)
            if column < len(row)
            else []
            for column in window.columns
        ]
        bar = TextRun("│", _BORDER)
        lines = []
        for parts in zip_longest(*cells):
            runs = []
            for column, part in zip(window.columns, parts, strict=True):
                runs.append(TextRun("‹", _MORE) if column == window.first and window.hidden_before else bar)
                runs += part or [TextRun(" " * (self._widths[column] + 2))]
            lines.append([*runs, TextRun("›", _MORE) if window.hidden_after else bar])
        return lines or [[bar]]
