"""The tables in a step's result: Markdown tables, JSON records and printed DataFrames.

A cell is the text that the tool wrote. It is never read as Markdown, and a number is never reformatted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

from ida_tui.model.results.json_records import Records
from ida_tui.model.text.patterns import lazy_pattern

_RULE = lazy_pattern(r"\n(?=[^\n]*\|)[ \t]*+\|?+ *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|?[ \t]*+(?=\n|\Z)")
_PIPE = lazy_pattern(r"(?<!\\)\|")
_RECORDS = lazy_pattern(r'\[\s*+(?=\{\s*+")|^(?=\{"[^\n]*\}\n\{")', re.MULTILINE)
_LIST_END = lazy_pattern(r"\s*\]")
_NO_ROW = lazy_pattern(r"\n(?!\|)")
_FRAME_HEADER = lazy_pattern(r"^ {2,}+\S[^\n]*+(?=\n\S)", re.MULTILINE)
_FRAME_SIZE = lazy_pattern(r"\s*\[(\d{1,12}) rows x \d+ columns\]")
_EMPTY_FRAME = lazy_pattern(r"Empty DataFrame\nColumns: \[([^\n]*)\]\nIndex: \[\]")
_GAP = lazy_pattern(r" {2,}")
_ROW_COUNT = lazy_pattern(
    r"(?P<part>前|first|top)? ?(?<![\w.,-])(?P<count>\d[\d,]{0,14}) ?(?:rows?\b|records?\b|行(?!业)|条)",
    re.IGNORECASE | re.ASCII,
)
_ELLIPSES = frozenset({"...", "..", "…", "……"})
_NUMERIC = lazy_pattern(r"[-+\d.,%e]*")
_LONGEST_CELL_LINES = 20
_NOT_PLAIN = ("\\", "\t", "\xa0", "\u3000")
_STRETCHES = range(4000, 32_000)  # characters that are split at once


@dataclass(frozen=True)
class Table:
    columns: list[str]
    cells: list[list[str]]  # by column, which is how they are summed, sorted and measured
    start: int  # text[start:end] is the table as it was written
    end: int
    truncated: bool = False  # these are only some of the rows
    total: int | None = None  # how many rows the text says there are
    written: "Table | None" = field(default=None, compare=False)  # with its row numbers and rows of dots

    @cached_property
    def height(self) -> int:
        return len(self.cells[0]) if self.cells else 0

    @property
    def rows(self) -> list[list[str]]:
        """Made anew each time."""
        return list(map(list, zip(*self.cells, strict=True)))

    def row(self, at: int) -> list[str]:
        return [cells[at] for cells in self.cells]

    @property
    def empty(self) -> bool:
        return not self.height and not self.truncated


def tables_in(text: str, *, truncated: bool = False) -> list[Table]:
    """In order, and never overlapping. `truncated` says that the service cut the text short."""
    if text.strip() == "[]":
        return [Table([], [], 0, len(text))]
    found = [*_markdown_tables(text)]
    for find, sign in ((_json_tables, '"'), (_printed_frames, "\n")):
        for start, end in _gaps(text, found) if sign in text else ():
            found += (replace(t, start=t.start + start, end=t.end + start) for t in find(text[start:end]))
        found.sort(key=lambda table: table.start)
    tables = [
        _with_total(table, text[start:end])
        for table, (start, end) in zip(found, _gaps(text, found), strict=False)
    ]
    if truncated and tables and "\n" not in text[tables[-1].end :].strip():
        last = tables[-1]
        tables[-1] = replace(last, truncated=last.truncated or last.total != last.height)
    return tables


def pieces(text: str, tables: list[Table]) -> list[str | Table]:
    """The tables of a text, with whatever stands before, between and after them."""
    around = [text[start:end].strip("\n") for start, end in _gaps(text, tables)]
    ordered: list[str | Table] = [around[0]]
    for table, after in zip(tables, around[1:], strict=True):
        ordered += table, after
    return [piece for piece in ordered if isinstance(piece, Table) or piece.strip()]


def _gaps(text: str, tables: list[Table]) -> list[tuple[int, int]]:
    starts = [0, *(table.end for table in tables)]
    return list(zip(starts, [*(table.start for table in tables), len(text)], strict=True))


def _with_total(table: Table, before: str) -> Table:
    """The line above a table may say "61 rows in total", or "the first 5 rows"."""
    counts = list(_ROW_COUNT.finditer(before.rstrip().rpartition("\n")[2][-300:]))
    if not counts and table.total is None:
        return table
    stated = [int(count["count"].replace(",", "")) for count in counts if not count["part"]]
    total = table.total if table.total is not None else max(stated, default=None)
    if total is None or total < table.height:
        is_head = any(count["part"] and count["count"] == str(table.height) for count in counts)
        return replace(table, total=None, truncated=table.truncated or is_head)
    return replace(table, total=total, truncated=table.truncated or total > table.height)


def _table(columns: list[str], cells: list[list[str]], start: int, end: int, cut: bool = False) -> Table:
    """Without the rows of dots that stand for more, and without pandas' row numbers."""
    written = Table(columns, cells, start, end)
    if not _ELLIPSES.isdisjoint(cells[0]):
        kept = [
            row[0] not in _ELLIPSES or not _ELLIPSES.issuperset(filter(None, row)) for row in written.rows
        ]
        cells, cut = [list(compress(each, kept)) for each in cells], cut or not all(kept)
    if len(columns) > 1 and not columns[0] and _are_row_numbers(cells[0]):
        columns, cells = columns[1:], cells[1:]
    return Table(columns, cells, start, end, cut, written=written)


def _are_row_numbers(cells: list[str]) -> bool:
    """An index of years or of ids is data."""
    return all(map(str.isdecimal, cells)) and min(map(len, cells), default=0) < 4


def _lines(text: str, start: int) -> Iterator[str]:
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        yield text[start:end]
        start = end + 1


def _markdown_tables(text: str) -> Iterator[Table]:
    reached = 0
    while "|" in text and (rule := _RULE.search(text, reached)):
        start = text.rfind("\n", 0, rule.start()) + 1
        header = text[start : rule.start()].strip()
        columns, is_new, reached = _cells(header), start >= reached, rule.end()
        if is_new and "|" in header and len(columns) == len(_cells(rule[0].strip())):
            table = _markdown_body(text, columns, start, rule.end(), closed=header.endswith("|"))
            reached = table.end
            yield table


def _cells(line: str) -> list[str]:
    if "\\|" in line:
        cells = [cell.replace("\\|", "|").strip() for cell in _PIPE.split(line)]
    else:
        cells = line.split("|")
        if " " in line:
            cells = list(map(str.strip, cells))
    return cells[line.startswith("|") : None if cells[-1] else -1]


def _plain_rows(text: str, start: int, width: int) -> tuple[list[list[str]], int]:
    """The leading rows that are just so many cells between pipes, by column, and where they end."""
    cells, end, stride = [list[str]() for _ in range(width)], start, width + 1
    while True:
        lines = text[end : end + min(_STRETCHES.start + end - start, _STRETCHES.stop)]
        lines = lines[: after.start() if (after := _NO_ROW.search(lines)) else max(0, lines.rfind("\n"))]
        count, found = lines.count("\n"), lines.split("|")
        is_even = len(found) == count * stride + 1 and found[::stride] == ["\n"] * count + [""]
        if not (count and is_even) or any(odd in lines for odd in _NOT_PLAIN):
            return cells, end
        is_padded = " " in lines
        for at, column in enumerate(cells, 1):
            column += map(str.strip, found[at::stride]) if is_padded else found[at::stride]
        end += len(lines)


def _markdown_body(text: str, columns: list[str], start: int, end: int, *, closed: bool) -> Table:
    width, cut, unfinished = len(columns), False, ""
    by_column, end = _plain_rows(text, end, width)
    first = [cells[0] for cells in by_column if cells]
    rows: list[list[str]] = []
    for line in _lines(text, end + 1):
        line = unfinished + line
        row = line.strip()
        if not (row.startswith("|") if closed else "|" in row):
            cut = row in _ELLIPSES
            break
        cells = _cells(row)
        if closed and not row.endswith("|"):
            if len(cells) > width:  # other text follows on the same line
                rows.append(cells[:width])
                cut = cells[width].startswith(tuple(_ELLIPSES))
                end += 1 + list(_PIPE.finditer(line))[width].end()
                break
            unfinished = line + "\n"  # a cell with a line break, or the place where the text was cut
            if unfinished.count("\n") > _LONGEST_CELL_LINES:
                break
            continue
        if len(cells) < width and end + 1 + len(line) >= len(text):
            cut = True
            break
        rows.append(cells if len(cells) == width else _fitted(cells, width, first or cells))
        first = first or rows[0]
        end, unfinished = end + 1 + len(line), ""
    for column, more in zip(by_column, zip(*rows, strict=True), strict=False):
        column += more
    return _table(columns, by_column, start, end, cut or bool(unfinished))


def _fitted(cells: list[str], width: int, model: list[str]) -> list[str]:
    """Too many cells mean that a text holds a pipe. It is taken to be in the last column of text."""
    surplus = len(cells) - width
    if surplus < 0:
        return cells + [""] * -surplus
    texts = [at for at in range(width) if not _NUMERIC.fullmatch(cells[at + surplus])]
    at = max((at for at in texts if not _NUMERIC.fullmatch(model[at])), default=width - 1)
    return [*cells[:at], "|".join(cells[at : at + surplus + 1]), *cells[at + surplus + 1 :]]


def _json_tables(text: str) -> Iterator[Table]:
    """A list of objects, also one that breaks off, or an object on each line."""
    end = 0
    while opening := _RECORDS.search(text, end):
        records = Records(text, opening.end())
        if not records.height:
            return
        closing = _LIST_END.match(text, records.end) if opening[0] else None
        end, names = closing.end() if closing else records.end, records.names
        if len(names) * records.height <= end - opening.start():  # or else they have few fields in common
            cut = bool(opening[0]) and not closing
            yield Table(names, records.column_cells(), opening.start(), end, truncated=cut)


def _printed_frames(text: str) -> Iterator[Table]:
    if empty := _EMPTY_FRAME.search(text):
        columns = empty[1].split(", ") if empty[1] else []
        yield Table(columns, [[] for _ in columns], *empty.span())
    reached = 0
    while header := _FRAME_HEADER.search(text, reached):
        reached = header.end()
        if table := _printed_frame(text, header):
            reached = table.end
            yield table


def _printed_frame(text: str, header: re.Match[str]) -> Table | None:
    """pandas pads every line to one length. The cells are plain only if each line splits into as many."""
    lines = []
    for line in _lines(text, header.end() + 1):
        if len(line) != len(header[0]) or line.startswith(" "):
            break
        lines.append(line)
    if not lines or header[0].endswith("\\"):  # a wide frame, printed in several parts
        return None
    end = header.end() + sum(len(line) + 1 for line in lines)
    index_name = lines.pop(0).strip() if lines[0].endswith("  ") else ""
    for split in (_GAP.split, str.split):
        columns = [index_name, *split(header[0].strip())]
        rows = [split(line.strip()) for line in lines]
        if rows and all(len(row) == len(columns) for row in rows):
            table = _table(columns, list(map(list, zip(*rows, strict=True))), header.start(), end)
            size = _FRAME_SIZE.match(text, end)
            return replace(table, total=int(size[1])) if size else table
    return None
