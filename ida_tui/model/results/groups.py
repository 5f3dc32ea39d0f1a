"""The sums of the sets of rows that a report may speak of as one."""

from collections.abc import Iterator, Sequence

from ida_tui.model.results.derivations import Derivation, Line, Term, line, summed
from ida_tui.model.results.sheets import SMALL, Sheet

_LONGEST_RUN = 12


class Groups:
    def __init__(self) -> None:
        self._sums: dict[tuple[Sheet, range | tuple[int, ...]], Line] = {}
        self._lines: dict[Term, Line] = {}

    def sum(self, sheet: Sheet, rows: range | tuple[int, ...], span: str = "") -> Line:
        if (sheet, rows) not in self._sums:
            sums = self._sums[sheet, rows] = summed(sheet, rows, span)
            self._lines |= dict.fromkeys(sums.values(), sums)
        return self._sums[sheet, rows]

    def line_of(self, term: Term) -> Line:
        """The row, or the sum of rows, that a term was taken from."""
        return (
            line(term.sheet, term.row) if term.sheet and term.row is not None else self._lines.get(term, {})
        )

    def total(self, sheet: Sheet) -> Line:
        return line(sheet, sheet.totals[-1]) if sheet.totals else self.sum(sheet, sheet.body)

    def mean(self, sheet: Sheet) -> Line:
        return {
            column: term._replace(value=term.value / term.cells, text=f"mean({sheet.table.columns[column]})")
            for column, term in self.sum(sheet, sheet.body).items()
        }

    def rest(self, sheet: Sheet, part: Line) -> Line:
        """The whole, less a part."""
        rest = {}
        for column, total in self.total(sheet).items():
            if column in part:
                less = Derivation(total.value - part[column].value, "{0} - {1}", (total, part[column]))
                cells = max(2, len(sheet.body) - part[column].cells)
                rest[column] = Term(less.value, less.formula, sheet, None, column, cells)
        self._lines |= dict.fromkeys(rest.values(), rest)
        return rest

    def of(self, sheet: Sheet, rows: Sequence[int]) -> Line:
        if len(rows) == 1:
            return line(sheet, rows[0])
        shared = [
            labels[rows[0]] for labels in sheet.labels.values() if len({labels[row] for row in rows}) == 1
        ]
        span = ", ".join(shared) or ", ".join(str(row + 1) for row in rows[:20]) + ", …" * (len(rows) > 20)
        return self.sum(sheet, tuple(rows), f"[{span}]")

    def run(self, sheet: Sheet, rows: range) -> Line:
        return self.sum(sheet, rows, f"[{rows.start + 1}..{rows.stop}]")

    def runs(self, sheet: Sheet, named: list[int]) -> Iterator[Line]:
        """Rows in a run: from one named row to another or to an end, or else at either end of the table."""
        start, stop = sheet.body.start, sheet.body.stop
        if named:
            first, last = min(named), max(named) + 1
            runs = [range(first, last), range(start, last), range(first, stop)]
            runs += [range(first, end) for end in range(last + 1, min(stop, first + _LONGEST_RUN))]
            runs += [range(begin, last) for begin in range(first - 1, max(start, last - _LONGEST_RUN), -1)]
        else:
            cuts = range(start + 1, stop) if stop <= _LONGEST_RUN else ()
            runs = [rows for cut in cuts for rows in (range(start, cut), range(cut, stop))]
        return (self.run(sheet, rows) for rows in runs if 1 < len(rows) < min(SMALL, stop - start))

    def period_of(self, sheet: Sheet, row: int) -> Line:
        """All the rows of a row's period, in a table that has several for each."""
        if not (periods := sheet.periods):
            return {}
        return self.of(sheet, [at for at in sheet.body if periods[at] == periods[row]] or [row])

    def before(self, sheet: Sheet, rows: list[int]) -> Line:
        """The same rows a period earlier, in such a table."""
        if not (periods := sheet.periods) or len({periods[row] for row in rows}) > 1:
            return {}
        previous = max((each for each in periods if each < periods[rows[0]]), default=None)
        others = [labels for labels in sheet.labels.values() if labels is not periods]
        names = {tuple(labels[row] for labels in others) for row in rows}
        earlier = [
            row
            for row in sheet.body
            if periods[row] == previous and tuple(labels[row] for labels in others) in names
        ]
        return self.of(sheet, earlier) if earlier else {}


def namesakes(sheet: Sheet, single: Sheet) -> Line:
    """A one-row result as the totals of the columns that have the same names, such as `gmv` and `total_gmv`."""
    totals = {single.column_measures[at] - {"total", "总"}: term for at, term in line(single, 0).items()}
    return {column: totals[name] for column, name in sheet.column_measures.items() if name in totals}
