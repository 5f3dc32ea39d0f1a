"""Tables, of a report or of data. Rows are split here, since the parser drops cells that have no header."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.blocks import Block, TextSpans, plain
from ida_tui.render.markdown.events import read_events
from ida_tui.render.markdown.hidden_marks import LETTER, mend
from ida_tui.render.markdown.inline import INLINE_EVENTS, InlineReader, spans_of
from ida_tui.render.markdown.links import Definitions

Cells = tuple[TextSpans, ...]
Align = Literal["left", "center", "right"]

_SAMPLE = 40
# Keeps a cell such as `- 1` or `# a` from being read as a block.
_LEAD = LETTER + " "
_PIPE = lazy_pattern(r"(?<!\\)\|")
_ENCLOSED = r"`[^`]*+`|\$[^\s$][^$]*+(?<!\s)\$|\([^()]{1,80}+\)|\\\|"
_CELL = lazy_pattern(rf"((?:{_ENCLOSED}|[^|])*+)(?:\||\Z)")
# Among pipes that have spaces around them, two that hug their text are an absolute value.
_SPACED_CELL = lazy_pattern(rf"((?:{_ENCLOSED}|\|[^\s|][^|]*+(?<!\s)\||[^|])*+)(?:\||\Z)")
_MARKUP = lazy_pattern(r"[*`\[<&\\]|~~|(?<![^\W_])_")
# Cleaned text holds no control characters, so these can part the cells and stand for a line break in one.
_CELL_END, _LINE_BREAK = "\x1f", "\x1e"
_DELIMITER_ROW = lazy_pattern(r"\s*+\|?+\s*+:?-++:?\s*+(?:\|\s*+:?-++:?\s*+)*+\|?\s*+")
_FIGURE = lazy_pattern(
    r"[(（约≈~<>≤≥↑↓▲▼ ]*[-+−±]?[$¥￥€£]?[-+−]?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
    r" ?(?:[%‰％xX×kKMB]|pp|pt|ms|s|[千万亿]*(?:美?元|[人次件单个天倍笔家])?)[)）↑↓ ]*"
)
_NO_VALUE = {"", "-", "--", "–", "—", "/", "n/a", "na", "nan", "null", "none", "...", "…"}


def split_row(line: str) -> list[str]:
    line = line.strip().removeprefix("|")
    cells = [cell.replace("\\|", "|") for cell in _PIPE.split(line)] if "\\" in line else line.split("|")
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip() for cell in cells]


def split_row_of_width(line: str, width: int) -> list[str]:
    """Where a row has too many cells, a pipe in code, a formula or brackets is text: `a || b`, |x|, P(A|B)."""
    cells = split_row(line)
    for pattern in (_CELL, _SPACED_CELL):
        if len(cells) > width and (pattern is _CELL or " |" in line):
            whole = pattern.findall(line.strip().removeprefix("|").removesuffix("|"))[:-1]
            cells = [cell.strip().replace("\\|", "|") for cell in whole] if len(whole) >= width else cells
    return cells


def cell_count(line: str) -> int:
    line = line.strip()
    return len(split_row(line)) if "\\" in line else line[1:-1].count("|") + 1


def is_delimiter_row(line: str) -> bool:
    return "|" in line and _DELIMITER_ROW.fullmatch(line) is not None


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None


def data_lines(rows: list[list[str]]) -> str:
    """The text of a `TableSource`: the header, an empty line where a pipe table has its rule, and the rows."""
    header, *body = (_CELL_END.join(row).replace("\n", _LINE_BREAK) or " " for row in rows)
    return "\n".join([header, "", *body])


class TableSource:
    """A whole table of data, whose cells are shown as they are. Only the rows asked for are read."""

    def __init__(self, source: str) -> None:
        self._head, self._delimiter, *self._body = source.split("\n")

    def parse(self, lines: Iterable[str]) -> list[Cells]:
        return [tuple(map(spans_of, line.replace(_LINE_BREAK, "\n").split(_CELL_END))) for line in lines]

    @property
    def row_count(self) -> int:
        return len(self._body)

    @cached_property
    def header(self) -> Cells:
        return self.parse([self._head])[0]

    def body(self) -> list[Cells]:
        return self.parse(self._body)

    @cached_property
    def sample(self) -> list[Cells]:
        """Enough rows to settle the look of the columns: the first, a spread, and the largest."""
        lines = self._body
        if len(lines) > 3 * _SAMPLE:
            fullest = max(lines, key=lambda line: line.count("|"))
            largest = heapq.nlargest(_SAMPLE, lines, key=len)
            lines = [*lines[:_SAMPLE], *lines[:: -(len(lines) // _SAMPLE)], *largest, fullest]
        return self.parse(lines)

    @cached_property
    def aligns(self) -> list[Align]:
        """Figures go to the right, so that their digits line up, whatever the author asked for."""
        marks = split_row(self._delimiter)
        aligns: list[Align] = []
        for column in range(max(map(len, [self.header, *self.sample]))):
            texts = [plain(row[column]) for row in self.sample if column < len(row)]
            values = [text for text in texts if text.lower() not in _NO_VALUE]
            mark = marks[column] if column < len(marks) else ""
            if values and sum(map(is_figure, values)) >= 0.75 * len(values):
                aligns.append("right")
            elif mark.endswith(":"):
                aligns.append("center" if mark.startswith(":") else "right")
            else:
                aligns.append("left")
        return aligns

    def align(self, column: int) -> Align:
        return self.aligns[column] if column < len(self.aligns) else "left"


class PipeTableSource(TableSource):
    """A report's table, whose cells are Markdown."""

    def __init__(self, source: str, definitions: Definitions) -> None:
        super().__init__(source.rstrip("\n"))
        self._definitions = definitions
        self._width = len(split_row(self._delimiter))

    def parse(self, lines: Iterable[str]) -> list[Cells]:
        return [tuple([self._cell(cell) for cell in split_row_of_width(line, self._width)]) for line in lines]

    def _cell(self, source: str) -> TextSpans:
        if not _MARKUP.search(source):
            return spans_of(source)
        reader = InlineReader(source, self._definitions)
        for name, data, _ in read_events(_LEAD + mend(source)):
            if name in INLINE_EVENTS:
                reader.feed(name, data.removeprefix(_LEAD) if name == "Text" else data)
        return reader.take()


@dataclass(eq=False, slots=True)
class TableBlock(Block):
    """Some or all rows of a table. In its text, tabs part the cells."""

    source: TableSource
    rows: list[Cells]
    opens: bool = True
    """Whether the first row is the header."""
    closes: bool = True

    def __post_init__(self) -> None:
        self.text = "\n".join(["\t".join(map(plain, row)) for row in self.rows])

    def column_at(self, offset: int) -> int:
        ends = list(accumulate(len(plain(cell)) + 1 for row in self.rows for cell in row))
        columns = [column for row in self.rows for column in range(len(row))]
        return columns[min(bisect_right(ends, offset), len(columns) - 1)]
