"""Sort, filter and sum up a table's columns, exactly."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

from ida_tui.model.results.tables import Table
from ida_tui.model.text.folding import fold
from ida_tui.model.text.patterns import lazy_pattern

BLANKS = frozenset({"", "-", "—", "null", "NULL", "None", "nan", "NaN", "NaT", "<NA>", "\\N", "N/A"})
SPREADSHEET_DIGITS = 15

_NUMBER = lazy_pattern(
    r"[-+]?(?:(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d\d?)?%?", re.ASCII
)
_LONGEST_NUMBER = 80
_EXACT = Context(prec=400)  # holds any sum of such numbers
_ID_NAME = lazy_pattern(
    r"(?:^|[\W_])(?i:id|uid|code|no|sku|zip|phone)$|[a-z]I[dD]$|[一-鿿](?i:id)$|编号|编码|代码|[单账机工学]号$"
)
_COMPARISON = lazy_pattern(r"(>=|<=|!=|>|<|=)\s*(.+)")
_TOTAL = lazy_pattern(r"合计|总计|总体|整体|汇总|全部|全国|小计|(?:grand )?totals?|all|overall")
_DIGITS = lazy_pattern(r"\d+")


class Summary(NamedTuple):
    """Of the cells that are not blank. A total of a truncated table is partial."""

    filled: int
    blanks: int
    distinct: list[tuple[str, int]]  # the commonest first
    total: Decimal | None = None  # these four only for a column of numbers
    mean: Decimal | None = None
    least: Decimal | None = None
    greatest: Decimal | None = None


def number(cell: str) -> Decimal | None:
    """None for text and for an id: leading zeros, or more whole digits than a spreadsheet keeps. 5% is 0.05."""
    if len(cell) > _LONGEST_NUMBER or not _NUMBER.fullmatch(cell):
        return None
    plain = cell.replace(",", "")
    if len(plain) > SPREADSHEET_DIGITS and len(digits := plain.lstrip("+-")) > SPREADSHEET_DIGITS:
        return None if digits.isdigit() else _decimal(plain)
    return _decimal(plain)


def _decimal(plain: str) -> Decimal:
    return Decimal(plain[:-1]).scaleb(-2, _EXACT) if plain.endswith("%") else Decimal(plain)


def names_an_id(column: str) -> bool:
    return _ID_NAME.search(column) is not None


def holds_ids(table: Table, column: int) -> bool:
    """By its name, or by a cell of digits that is no `number`."""
    cells = table.cells[column]
    return names_an_id(table.columns[column]) or any(c.isdecimal() and number(c) is None for c in cells)


def is_total(label: str) -> bool:
    return _TOTAL.fullmatch(label) is not None


def total_rows(table: Table) -> dict[int, str]:
    """The rows that sum up others, with their labels. A label that most rows have is a mere value, such as "all"."""
    totals: dict[int, str] = {}
    for cells in table.cells[:2]:
        labels = {cell for cell in set(cells) if is_total(cell.lower())}
        found = {at: cell for at, cell in enumerate(cells) if cell in labels}
        totals |= found if 2 * len(found) < table.height else {}
    return totals


def numbers(table: Table, column: int) -> list[Decimal | None] | None:
    """One for each row, None where it is blank. None for a column of ids, or with any text: it stays text."""
    if names_an_id(table.columns[column]):
        return None
    values = []
    for cell in table.cells[column]:
        value = number(cell)
        if value is None and cell not in BLANKS:
            return None
        values.append(value)
    return values if any(value is not None for value in values) else None


def sorted_rows(table: Table, column: int, rows: Iterable[int], *, descending: bool = False) -> list[int]:
    """Numbers by value, then text with its digits by value, and blanks last either way. Ties keep their order."""
    cells, rows = table.cells[column], list(rows)
    filled = [row for row in rows if cells[row] not in BLANKS]
    blank = [row for row in rows if cells[row] in BLANKS]
    if (floats := _distinct_floats(cells)) is not None:
        return sorted(filled, key=floats.__getitem__, reverse=descending) + blank
    values = {cell: number(cell) for cell in set(cells)}
    amounts = {cell: value for cell, value in values.items() if value is not None}
    texts = {cell: _DIGITS.sub(_padded, fold(cell)) for cell in values.keys() - amounts.keys()}
    return [
        *sorted(
            (r for r in filled if cells[r] in amounts), key=lambda r: amounts[cells[r]], reverse=descending
        ),
        *sorted((r for r in filled if cells[r] in texts), key=lambda r: texts[cells[r]], reverse=descending),
        *blank,
    ]


def _distinct_floats(cells: list[str]) -> list[float] | None:
    """Floats sort much faster than decimals, and in the same order unless two cells become one float."""
    try:
        floats = [0.5e-300 if cell in BLANKS else float(cell) for cell in cells]
    except ValueError:
        return None
    total = sum(floats)
    return floats if total == total and len(set(floats)) == len(set(cells)) else None


def _padded(digits: re.Match[str]) -> str:
    return digits[0].zfill(40)


def filtered_rows(table: Table, wanted: str, column: int | None = None) -> list[int]:
    """The rows that hold every word. In a `column`, `>100`, `<=5%`, `=华东` and `!=0` compare instead."""
    wanted = fold(wanted).strip()
    if column is not None and (comparison := _COMPARISON.fullmatch(wanted)):
        sign, bound = comparison.groups()
        return [at for at, cell in enumerate(table.cells[column]) if _compares(cell, sign, bound)]
    words = wanted.split()
    lines = (fold("\n".join(row)) for row in zip(*table.cells, strict=True))
    return [at for at, line in enumerate(lines) if all(word in line for word in words)]


def _compares(cell: str, sign: str, bound: str) -> bool:
    value, limit = number(cell), number(bound)
    if value is not None and limit is not None:
        less, equal = value < limit, value == limit
    elif "=" not in sign or sign in (">=", "<="):
        if cell in BLANKS or limit is not None:
            return False
        less, equal = fold(cell) < bound, fold(cell) == bound  # dates compare as text
    else:
        less, equal = False, fold(cell) == bound
    return not equal if sign == "!=" else "=" in sign if equal else ("<" if less else ">") in sign


def summary(table: Table, column: int, rows: Sequence[int]) -> Summary:
    cells = [cell for row in rows if (cell := table.cells[column][row]) not in BLANKS]
    counts = Summary(len(cells), len(rows) - len(cells), Counter(cells).most_common())
    whole = numbers(table, column)
    values = [value for row in rows if (value := whole[row]) is not None] if whole else []
    if not values:
        return counts
    with localcontext(_EXACT):
        total = sum(values, Decimal(0))
    mean = Context(prec=max(28, len(total.as_tuple().digits))).divide(total, len(values))
    return counts._replace(total=total, mean=mean, least=min(values), greatest=max(values))
