"""What can be worked out from some rows, the likeliest first."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from math import fsum, isnan
from typing import Literal, NamedTuple

from ida_tui.model.results.sheets import Sheet

_SPELLED_OUT = 3  # a longer sum is written as sum(column)
WIDEST = 12
_COMPOUND = re.compile(r"^-|^(?!\(.*\)$).* [-+] ")


Operation = Literal["sum", "mean", "difference", "share", "contribution", "change"]

_CUES: dict[Operation, str] = {
    "sum": r"合计|总|共|累计|之和|加起来|季度|半年|(?<![a-z])q[1-4]|total|\bsum\b|combined|together|\bboth\b",
    "mean": r"均|average|\bmean\b|\bavg\b",
    "difference": r"[差多少增减降涨跌升]|[高低][出\d]|超出|变[化动]|百分点|回落|落后|领先|剩|缺口|[长短快慢]\d|differen|change|crease|\b(?:added|net new|more|less|higher|lower|gap|by|up|down)\b",
    "share": r"占|比[例重值]|份额|贡献|拉动|[倍率]|单价|[人店日]均|share|ratio|proportion|percent(?:age)? of|account|explain|contribut|ma[kd]es? up|\b(?:per|times|margin|rate|churn|ctr|cvr|of)\b",
    "contribution": r"贡献|拉动|增量|explain|contribut",
    "change": r"[环同]比|[增减降涨跌升多少高低]|下滑|回落|萎缩|流失|[↑↓▲▼]|变[化动]|change|crease|grow|grew|shr[ai]nk|differen|declin|\b(?:up|down|rose|fell|[ymwq]o[ymwq]|higher|lower)\b",
}
_CUE_PATTERNS = {operation: re.compile(cue) for operation, cue in _CUES.items()}


class Wanted(NamedTuple):
    operations: frozenset[Operation]
    percent: bool
    direction: int
    precise: bool  # enough to rule out chance among unlikely terms


class Term(NamedTuple):
    """A cell, a figure that is already accounted for, or a sum of cells."""

    value: float
    text: str
    sheet: Sheet | None = None
    row: int | None = None
    column: int | None = None
    cells: int = 1

    @property
    def place(self) -> tuple[Sheet | None, int | None, int | None]:
        return self.sheet, self.row, self.column


class Derivation(NamedTuple):
    value: float
    pattern: str  # the formula, with a place for each term
    terms: Sequence[Term]
    is_ratio: bool = False  # so it has no unit

    @property
    def formula(self) -> str:
        texts = [f"({term.text})" if _COMPOUND.search(term.text) else term.text for term in self.terms]
        return self.terms[0].text if self.pattern == "{0}" else self.pattern.format(*texts)


Line = dict[int, Term]  # by column: a row, or the sum of several


@lru_cache(maxsize=256)  # one figure's words are asked about many times
def cued(text: str) -> frozenset[Operation]:
    """The operations that some words suggest."""
    return frozenset(operation for operation, pattern in _CUE_PATTERNS.items() if pattern.search(text))


def cell_at(sheet: Sheet, row: int, column: int) -> Term:
    return Term(sheet.amounts[column][row], sheet.table.cells[column][row], sheet, row, column)


def line(sheet: Sheet, row: int) -> Line:
    return {
        column: cell_at(sheet, row, column)
        for column, values in sheet.amounts.items()
        if not isnan(values[row])
    }


def summed(sheet: Sheet, rows: Sequence[int], span: str = "") -> Line:
    """`span` tells in the formula which rows these are, where they are not all."""
    sums = {}
    for column, values in sheet.amounts.items():
        if filled := [row for row in rows if not isnan(values[row])]:
            text = f"sum({sheet.table.columns[column]}{span})"
            if len(filled) <= _SPELLED_OUT:
                text = " + ".join(sheet.table.cells[column][row] for row in filled)
            sums[column] = Term(fsum([values[row] for row in filled]), text, sheet, None, column, len(filled))
    return sums


def of_pair(a: Term, b: Term, wanted: Wanted) -> Iterator[Derivation]:
    x, y, terms = a.value, b.value, (a, b)
    if not (x and y):
        return
    # A sum or a difference is a percentage only if its terms can be.
    if not wanted.percent or (abs(x) <= 100 and abs(y) <= 100):
        if "difference" in wanted.operations:
            yield Derivation(abs(x - y), "{0} - {1}" if x >= y else "{1} - {0}", terms)
        if "mean" in wanted.operations:
            yield Derivation((x + y) / 2, "({0} + {1}) / 2", terms)
        if "sum" in wanted.operations:
            yield Derivation(x + y, "{0} + {1}", terms)
    if wanted.percent and "change" in wanted.operations:
        if wanted.direction * (abs(x) - abs(y)) >= 0 or x * y < 0:
            yield Derivation((x - y) / y, "({0} - {1}) / {1}", terms, True)
        if wanted.direction * (abs(y) - abs(x)) >= 0 or x * y < 0:
            yield Derivation((y - x) / x, "({1} - {0}) / {0}", terms, True)
    if "share" in wanted.operations:
        yield Derivation(x / y, "{0} / {1}", terms, True)
        yield Derivation(y / x, "{1} / {0}", terms, True)


def totals(terms: Line, wanted: Wanted) -> Iterator[Derivation]:
    """The sum and the mean of each column of several rows."""
    for term in list(terms.values())[:WIDEST]:
        if term.cells > 1 and (not wanted.percent or abs(term.value) <= 100 * term.cells):
            if "sum" in wanted.operations:
                yield Derivation(term.value, "{0}", [term])
            if "mean" in wanted.operations:
                yield Derivation(term.value / term.cells, f"{{0}} / {term.cells}", [term])


def along(terms: Line, wanted: Wanted) -> Iterator[Derivation]:
    """From the cells of one row, near ones first."""
    yield from totals(terms, wanted)
    cells = list(terms.values())[:WIDEST]
    for gap in range(1, len(cells)):
        for a, b in zip(cells, cells[gap:], strict=False):
            if _alike(a, b, wanted):
                yield from of_pair(a, b, wanted)
            elif not _unlike(a, b):
                yield from of_pair(a, b, wanted._replace(operations=wanted.operations & {"share"}))
    if wanted.operations & {"sum", "mean"}:
        runs = [cells[at : at + size] for size in range(3, len(cells) + 1) for at in {0, len(cells) - size}]
        for run in (*runs, cells[::2], cells[1::2]):
            if len(run) > 2 and all(_alike(run[0], term, wanted) for term in run):
                total, pattern = fsum(term.value for term in run), " + ".join(["{}"] * len(run))
                if "sum" in wanted.operations and not wanted.percent:
                    yield Derivation(total, pattern, run)
                if "mean" in wanted.operations:
                    yield Derivation(total / len(run), f"({pattern}) / {len(run)}", run)


def products(terms: Line) -> Iterator[Derivation]:
    """Such as a price times a quantity, or users times a rate."""
    cells = [term for term in list(terms.values())[:WIDEST] if term.cells == 1]
    for a, b in combinations(cells, 2):
        yield Derivation(a.value * b.value / 100 ** (a.text + b.text).count("%"), "{0} * {1}", (a, b))


def weighted(sheet: Sheet, sums: Line, wanted: Wanted) -> Iterator[Derivation]:
    """A price or a rate, over all the rows by their counts."""
    names, amounts = sheet.table.columns, sheet.amounts
    for at, by in permutations(list(sums)[:WIDEST], 2):
        if 0 < 5 * abs(sums[at].value) < sums[by].value:
            value = sum(amounts[at][row] * amounts[by][row] for row in sheet.body)
            term = sums[at]._replace(value=value, text=f"sum({names[at]} * {names[by]})", cells=1)
            yield Derivation(value / sums[by].value, "{0} / {1}", (term, sums[by]))
            yield from () if wanted.percent else [Derivation(value, "{0}", [term])]


def _alike(a: Term, b: Term, wanted: Wanted) -> bool:
    """Two cells of a row are likely to be the same measure only if they are of one size."""
    x, y = abs(a.value), abs(b.value)
    return not _unlike(a, b) and (wanted.precise or max(x, y) <= 12 * min(x, y))


def _unlike(a: Term, b: Term) -> bool:
    """A rate and an amount are not combined."""
    x, y = abs(a.value), abs(b.value)
    return ("%" in a.text) != ("%" in b.text) or (min(x, y) < 1 and max(x, y) > 1000)


def between(first: Line, second: Line, wanted: Wanted) -> Iterator[Derivation]:
    """From two rows, column by column."""
    for column, term in first.items():
        if column in second:
            yield from of_pair(term, second[column], wanted)


def against_whole(part: Line, whole: Line, wanted: Wanted) -> Iterator[Derivation]:
    """A row's share of the whole, and of the whole's change."""
    pairs = [(term, whole[column]) for column, term in part.items() if column in whole][:WIDEST]
    shares = [
        Derivation(a.value / total.value, "{0} / {1}", (a, total), True)
        for a, total in pairs
        if abs(total.value) > 2 and "%" not in a.text  # rates are no parts of a whole
    ]
    of_change = [
        Derivation(
            (a.value - b.value) / (total.value - before.value),
            "({0} - {1}) / ({2} - {3})",
            (a, b, total, before),
            True,
        )
        for (a, total), (b, before) in combinations(pairs, 2)
        if total.value != before.value and _alike(total, before, wanted)
    ]
    yield from of_change + shares if "contribution" in wanted.operations else shares + of_change[:1]
