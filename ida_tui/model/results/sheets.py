"""A result's table as the check reads it: which cells are amounts, and which name their rows."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice
from math import isfinite, nan

from ida_tui.model.results.claims import SCALES, Claim, folded
from ida_tui.model.results.columns import BLANKS, is_total, names_an_id
from ida_tui.model.results.measures import measures
from ida_tui.model.results.outputs import Output
from ida_tui.model.results.tables import Table

SMALL = 120  # rows; a longer table's rows are named in full or not at all
_FEW_ALIKE, _MOST_ALIKE = 8, 24

_AMOUNT = re.compile(
    r"(?:[A-Z]{0,3}[$¥￥€£])?\s*+(?P<open>[-−(]\s*+)?\+?[$¥￥€£]?\s*+(?P<digits>\d[\d,]{0,30}(?:\.\d{1,30})?(?:[eE][-+]?\d\d?)?)"
    r"\s*+\)?\s*+(?P<unit>万亿|亿|千万|百万|万|[kKM]|[mb]illion)?(?:[%元x×倍pm]|美元|bps| ?pts?|pp)?\s*+\)?"
)
_PERIOD_NAME = re.compile(
    r"(?:^|_)(?:year|month|date|dt|day|week|ym|ds)$|^年[份度月]?$|^月份?$|日期$", re.IGNORECASE
)
_PERIOD = re.compile(r"\d{1,2}|(?:19|20)\d\d(?:\d\d){0,2}|1\d{9}(?:\d{3})?")  # not gmv_last_month's cells
_MONTH = re.compile(r"0?[1-9]|1[012]")
_IN_SERIES = re.compile(r"\d{4}.*|[qwm]?\d+|.*(?:月|周|季度)")
_UNIT = re.compile(r"亿|千万|百万|万|千(?=[元人件)])|[mb]illion|thousand|(?<=_)(?:wan|yi|k|w)\b")
_IN_PERCENT = re.compile(r"%|百分|pct|percent|(?<![a-z])pp")
_DIVISOR = re.compile(r"/\s*(1e\+?\d\d?|10{3,12})(?:\.0*)?\b", re.IGNORECASE)
_WORD = re.compile(r"[a-z]{2,}|(?:19|20)\d\d|[一-鿿]+")
_COMMON = frozenset(
    ("the", "of", "in", "and", "for", "to", "from", "at", "on", "as", "is", "wa", "by", "what")
)


@lru_cache(maxsize=4096)
def words(low: str) -> frozenset[str]:
    """English words without a plural s, and each pair of Chinese characters."""
    found: set[str] = set()
    for word in _WORD.findall(low):
        if word.isascii():
            found.add(word.removesuffix("s"))
        else:
            found.update(word[at : at + 2] for at in range(max(1, len(word) - 1)))
    return frozenset(found - _COMMON)


def _amount(cell: str) -> float:
    if not (found := _AMOUNT.fullmatch(cell)):
        return nan
    value = float(found["digits"].replace(",", "")) * SCALES.get((found["unit"] or "").lower(), 1)
    return -value if found["open"] else value


class Sheet:
    def __init__(self, output: Output, index: int, table: Table) -> None:
        self.output, self.index, self.table = output, index, table
        self.amounts: dict[int, list[float]] = {}  # by column; NaN where a cell holds none
        self.labels: dict[int, list[str]] = {}  # by column, folded
        self._gapless = True
        self._groups: dict[tuple[int, ...], list[tuple[float, int, int]]] = {}
        for column, cells in enumerate(table.cells):
            self._read(column, cells)
        self._naming = [table.cells[column] for column in self.labels][:2]

    def _read(self, column: int, cells: list[str]) -> None:
        name = self.table.columns[column]
        if not (names_an_id(name) or (_PERIOD_NAME.search(name) and all(map(_PERIOD.fullmatch, cells)))):
            try:
                values = list(map(float, cells))
                if isfinite(sum(values)):
                    self.amounts[column] = values
                    return
            except ValueError:
                pass
            sample = [cell for cell in cells[:: 1 + len(cells) // SMALL] if cell not in BLANKS]
            texts = sum(not _AMOUNT.fullmatch(cell) for cell in sample)
            if texts < len(sample) or not sample:
                is_amounts = texts * 2 <= len(sample) or (column > 0 and bool(self.labels) and texts < 5)
                if is_amounts:
                    self.amounts[column], self._gapless = list(map(_amount, cells)), False
                    return
        if name.lower() in ("month", "月", "月份") and all(map(_MONTH.fullmatch, cells)):
            cells = [f"{cell.lstrip('0')}月" for cell in cells]
        labels = folded("\n".join(cells)).split("\n")
        self.labels[column] = labels if len(labels) == len(cells) else list(map(folded, cells))

    def label(self, row: int) -> str:
        return " ".join([cells[row] for cells in self._naming if cells[row]])

    @cached_property
    def totals(self) -> list[int]:
        """The rows that sum up the others, which stand first or last."""
        count = self.table.height
        return [
            row
            for row in sorted({0, count - 1})
            if count > 1
            and any(is_total(each[row]) or not each[row] for each in list(self.labels.values())[:1])
        ]

    @cached_property
    def body(self) -> range:
        count = self.table.height
        return range(0 in self.totals, count - (count - 1 in self.totals))

    @cached_property
    def is_series(self) -> bool:
        """Whether the rows are periods, so that one follows another."""
        return any(_IN_SERIES.fullmatch(labels[0]) for labels in self.labels.values())

    @cached_property
    def column_words(self) -> dict[int, frozenset[str]]:
        return {column: words(folded(self.table.columns[column])) for column in self.amounts}

    @cached_property
    def column_measures(self) -> dict[int, frozenset[str]]:
        names = {column: folded(self.table.columns[column]).partition("(")[0] for column in self.amounts}
        return {column: measures(name) for column, name in names.items()}

    @cached_property
    def periods(self) -> list[str]:
        """Each row's period, in a short table that has several rows for each."""
        columns = self.labels.values() if len(self.labels) > 1 and self.table.height <= SMALL else ()
        return next((each for each in columns if each[0][:4].isdigit() and len(set(each)) < len(each)), [])

    def holds_fractions(self, column: int) -> bool:
        """Whether 0.021 there can only be 2.1%."""
        is_scaled = "100" in self.code.replace("limit 100", "")
        if is_scaled or _IN_PERCENT.search(folded(self.table.columns[column])):
            return False
        cells = zip(self.amounts[column], self.table.cells[column][:SMALL], strict=False)
        return not any(abs(value) >= 1 or "%" in cell for value, cell in cells)

    @cached_property
    def row_words(self) -> list[frozenset[str]]:
        if self.table.height > SMALL:
            return []
        return [words(" ".join(labels)) for labels in zip(*self.labels.values(), strict=True)]

    @cached_property
    def code(self) -> str:
        return folded(self.output.code)

    @cached_property
    def units(self) -> list[float]:
        """What the query divided by, or the header says that the amounts are in."""
        heads = self.table.columns + (
            [] if self._gapless else [*self.table.row(0), *self.table.row(min(1, self.table.height - 1))]
        )
        named = [
            SCALES.get(unit) or (1e4 if unit == "wan" else 1e8)
            for unit in _UNIT.findall(" ".join(heads).lower())
        ]
        return sorted({*named, *map(float, _DIVISOR.findall(self.output.code))})

    def factors(self, claim: Claim) -> list[float]:
        """What a cell may have to be multiplied by to give the figure's number."""
        if claim.percent:
            return [100, 1]
        if claim.scale == 1:
            return [1, *self.units, *(1 / scale for scale in claim.implied_scales)]
        return [unit / claim.scale for unit in (1, *(self.units or [claim.scale]))]

    @cached_property
    def _by_size(self) -> tuple[Sequence[float], Sequence[int]]:
        """The size of every amount, in order, and its place among them all, column after column."""
        values = chain.from_iterable(self.amounts.values())
        sizes = list(
            map(abs, values if self._gapless else (value if value == value else 0.0 for value in values))
        )
        places = sorted(range(len(sizes)), key=sizes.__getitem__)
        return array("d", [sizes[at] for at in places]), array("I", places)

    def cells_among(self, rows: list[int], low: float, high: float) -> list[tuple[int, int]]:
        """As `cells_between`, in some rows. These are indexed, since a report comes back to them."""
        if (cells := self._groups.get(key := tuple(rows))) is None:
            sizes = (
                (abs(values[row]), row, column) for column, values in self.amounts.items() for row in rows
            )
            cells = self._groups[key] = sorted(cell for cell in sizes if cell[0] == cell[0])
        first = bisect_left(cells, (low,))
        return [(row, column) for size, row, column in cells[first : first + _MOST_ALIKE] if size <= high]

    def cells_between(self, low: float, high: float) -> Sequence[tuple[int, int]]:
        """The row and column of the first few amounts of such a size."""
        sizes, places = self._by_size
        first = bisect_left(sizes, low)
        if first == len(sizes) or sizes[first] > high:
            return ()
        columns = list(self.amounts)
        spots = (
            divmod(places[at], self.table.height) for at in range(first, bisect_right(sizes, high, first))
        )
        cells = ((row, columns[nth]) for nth, row in spots if isfinite(self.amounts[columns[nth]][row]))
        return list(islice(cells, _FEW_ALIKE))
