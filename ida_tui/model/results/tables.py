"""The tables in a step's result: Markdown tables, JSON records and printed DataFrames.

A cell is the text that the tool wrote. It is never read as Markdown, and a number is never reformatted.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ida_tui.model.text.cleaning import clean
from ida_tui.model.text.patterns import lazy_pattern

_RULE = lazy_pattern(r"\n(?=[^\n]*\|)[ \t]*+\|?+ *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|?[ \t]*+(?=\n|\Z)")
_PIPE = lazy_pattern(r"(?<!\\)\|")
_RECORDS = lazy_pattern(r'\[\s*+(?=\{\s*+")|^(?=\{"[^\n]*\}\n\{")', re.MULTILINE)
_BETWEEN_RECORDS = lazy_pattern(r"\s*+,?\s*+(?=\{)")
_LIST_END = lazy_pattern(r"\s*\]")
_PLAIN_VALUE = r'"?+((?<=")[^"\\]*+|[-+.0-9a-zA-Z]++)"?+'  # a string with no escape, a number or a word
_WORTH_A_PATTERN, _WIDEST_PATTERN = 100, 200  # rows, columns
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


@dataclass(frozen=True, slots=True)
class Table:
    columns: list[str]
    rows: list[list[str]]  # each as long as `columns`
    start: int  # text[start:end] is the table as it was written
    end: int
    truncated: bool = False  # these are only some of the rows
    total: int | None = None  # how many rows the text says there are
    # The header and rows with their row numbers and rows of dots, for showing.
    written: list[list[str]] | None = field(default=None, compare=False)

    @property
    def empty(self) -> bool:
        return not self.rows and not self.truncated


def tables_in(text: str, *, truncated: bool = False) -> list[Table]:
    """In order, and never overlapping. `truncated` says that the service cut the text short."""
    if text.strip() == "[]":
        return [Table([], [], 0, len(text))]
    found = [*_markdown_tables(text)]
    for find in (_json_tables, _printed_frames):
        for start, end in _gaps(text, found):
            found += (replace(t, start=t.start + start, end=t.end + start) for t in find(text[start:end]))
        found.sort(key=lambda table: table.start)
    tables = [
        _with_total(table, text[start:end])
        for table, (start, end) in zip(found, _gaps(text, found), strict=False)
    ]
    if truncated and tables and "\n" not in text[tables[-1].end :].strip():
        last = tables[-1]
        tables[-1] = replace(last, truncated=last.truncated or last.total != len(last.rows))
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
    stated = [int(count["count"].replace(",", "")) for count in counts if not count["part"]]
    total = table.total if table.total is not None else max(stated, default=None)
    if total is None or total < len(table.rows):
        is_head = any(count["part"] and count["count"] == str(len(table.rows)) for count in counts)
        return replace(table, total=None, truncated=table.truncated or is_head)
    return replace(table, total=total, truncated=table.truncated or total > len(table.rows))


def _table(columns: list[str], rows: list[list[str]], start: int, end: int, cut: bool = False) -> Table:
    """Without the rows of dots that stand for more, and without pandas' row numbers."""
    kept = [row for row in rows if row[0] not in _ELLIPSES or not _ELLIPSES.issuperset(filter(None, row))]
    written = [columns, *rows]
    if len(columns) > 1 and not columns[0] and _are_row_numbers([row[0] for row in kept]):
        columns, kept = columns[1:], [row[1:] for row in kept]
    return Table(columns, kept, start, end, cut or len(kept) < len(rows), written=written)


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


def _markdown_body(text: str, columns: list[str], start: int, end: int, *, closed: bool) -> Table:
    rows: list[list[str]] = []
    width, cut, unfinished = len(columns), False, ""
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
        rows.append(cells if len(cells) == width else _fitted(cells, width, rows[0] if rows else cells))
        end, unfinished = end + 1 + len(line), ""
    return _table(columns, rows, start, end, cut or bool(unfinished))


def _fitted(cells: list[str], width: int, model: list[str]) -> list[str]:
    """Too many cells mean that a text holds a pipe. It is taken to be in the last column of text."""
    surplus = len(cells) - width
    if surplus < 0:
        return cells + [""] * -surplus
    texts = [at for at in range(width) if not _NUMERIC.fullmatch(cells[at + surplus])]
    at = max((at for at in texts if not _NUMERIC.fullmatch(model[at])), default=width - 1)
    return [*cells[:at], "|".join(cells[at : at + surplus + 1]), *cells[at + surplus + 1 :]]


class _Number(str):
    """A JSON number as it was written."""


_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)


def _json_tables(text: str) -> Iterator[Table]:
    """A list of objects, also one that breaks off, or an object on each line."""
    end = 0
    while '"' in text and (opening := _RECORDS.search(text, end)):
        columns, rows, end = _records(text, opening.end())
        if not rows:
            return
        closing = _LIST_END.match(text, end) if opening[0] else None
        end = closing.end() if closing else end
        if len(columns) * len(rows) <= end - opening.start():  # or else they have few fields in common
            whole = [
                row if type(row) is list and len(row) == len(columns) else _spread(row, columns)
                for row in rows
            ]
            names = [clean(_whole(name)) for name in columns]
            yield Table(names, whole, opening.start(), end, truncated=bool(opening[0]) and not closing)


def _spread(row: list[str] | dict[str, str], columns: list[str]) -> list[str]:
    if isinstance(row, list):
        return row + [""] * (len(columns) - len(row))
    return [row.get(name, "") for name in columns]


def _records(text: str, end: int) -> tuple[list[str], list[list[str] | dict[str, str]], int]:
    """In a long list, a pattern of the columns so far reads each plain record, several times as fast as the decoder."""
    columns: dict[str, None] = {}
    rows: list[list[str] | dict[str, str]] = []
    plain = None
    with suppress(ValueError, RecursionError):
        while True:
            while plain and (found := plain.match(text, end)):
                rows.append(list(found.groups()))
                end = found.end()
            if not (following := _BETWEEN_RECORDS.match(text, end)):
                break
            record, after = _DECODER.raw_decode(text, following.end())
            cells = {name: _json_cell(value) for name, value in record.items()}
            if text.find("\\", end, after) >= 0:  # an escape can hide a control character
                cells = {name: clean(_whole(cell)) for name, cell in cells.items()}
            rows.append(cells)
            columns |= dict.fromkeys(cells)
            if len(rows) == _WORTH_A_PATTERN and 0 < len(columns) <= _WIDEST_PATTERN:
                keys = (re.escape(json.dumps(name, ensure_ascii=False)) for name in columns)
                fields = r",\s*+".join(f"{key}: ?+{_PLAIN_VALUE}" for key in keys)
                plain = re.compile(rf"\s*+,?\s*+\{{\s*+{fields}\s*+\}}")
            end = after
    return list(columns), rows, end


def _whole(text: str) -> str:
    """Without halves of surrogate pairs."""
    return text.encode(errors="replace").decode()


def _json_cell(value: object) -> str:
    return str(value) if isinstance(value, str) else _as_json(value)


def _as_json(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_json(key)}: {_as_json(item)}" for key, item in value.items()) + "}"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


def _printed_frames(text: str) -> Iterator[Table]:
    if empty := _EMPTY_FRAME.search(text):
        yield Table(empty[1].split(", ") if empty[1] else [], [], *empty.span())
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
            table = _table(columns, rows, header.start(), end)
            size = _FRAME_SIZE.match(text, end)
            return replace(table, total=int(size[1])) if size else table
    return None
