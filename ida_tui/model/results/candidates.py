"""The calculations that a figure may be the result of, in the order that its words make likely."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, islice

from ida_tui.model.results.claims import Claim
from ida_tui.model.results.derivations import (
    Derivation,
    Line,
    Operation,
    Term,
    Wanted,
    against_whole,
    along,
    between,
    cued,
    line,
    of_pair,
    of_the_rest,
    of_two_ratios,
    per_thousand,
    products,
    rates,
    same_ratio,
    totals,
)
from ida_tui.model.results.groups import Groups, namesakes
from ida_tui.model.results.sheets import SMALL, Sheet
from ida_tui.model.results.subjects import Rows

_FEW = 6
_LEADERS = re.compile(
    r"(前|top[- ]?|first |[后近]|last |bottom )\s?(\d\d?|[两二三四五六七八九十]|two|three|four|five|ten)"
)
_COUNTS = {
    **{word: count for count, word in enumerate("二三四五六七八九十", 2)},
    "两": 2,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "ten": 10,
}
_REST = re.compile(r"其[余他它]|剩|除|\b(?:rest|others?|remaining|excluding|non)\b")
_RATE = re.compile(r"率|\b(?:rate|churn|ctr|cvr)\b")
_PER_UNIT = re.compile(
    r"单[价件个条位台]|每|[人单店户件]均|[坪人]效|成本|销比|(?<![a-z])(?:roi|roas|cp[acm]|arp+[au]|aov|per|each)(?![a-z])"
)
_PER_THOUSAND = re.compile(r"千[次人]|cpm")
_MARGIN = re.compile(r"利率|流失率|margin")
_RUN = re.compile(
    r"以[上下内]|(?:\d ?[~至到]|[日月] ?[-~至到]) ?\d|周末|工作日|\b(?:and (?:above|below)|through|week(?:end|day)s?)\b"
)
_FROM = re.compile(r"[从由]|上[期月季]|去年|\bfrom\b")
_OWN = re.compile(rf"利率|占比|{_PER_UNIT.pattern}")
_COMPARING = re.compile(r"倍|times")
_WHOLE = re.compile(r"整体|总体|大盘|全[国站]|overall")
_POINTS = re.compile(r"百分点|pp|pts?|point")
_UNCUED: frozenset[Operation] = frozenset({"sum", "difference", "share", "change"})
_PRECISE = 2000  # steps of the last digit


@dataclass(slots=True)
class Focus:
    """Where to look for a figure's terms."""

    claim: Claim
    lead: str
    sentence: str
    rows: list[tuple[Sheet, list[int]]]  # that the figure is about, the surest first
    partners: Rows  # others that the text names
    sheets: list[Sheet]  # that it may be about as a whole
    neighbours: list[list[Term]]  # the figures beside it that match the data
    matches: list[Derivation]  # how those before it do, the nearest first


class Calculator:
    def __init__(self, sheets: list[Sheet]) -> None:
        self._groups = Groups()
        self._line = cache(line)  # a report comes back to its rows
        self._single = [sheet for sheet in sheets if sheet.table.height == 1][-_FEW:]

    def candidates(self, focus: Focus, question: str) -> Iterator[Derivation]:
        claim = focus.claim
        asked = cued(focus.lead) or cued(focus.sentence) or cued(question)
        if claim.percent and asked <= {"sum"}:
            asked |= {"share", "change"}
        elif not claim.percent and not cued(focus.lead):
            asked |= {"sum"}
        if _PER_UNIT.search(focus.lead) or (claim.percent and _RATE.search(focus.lead)):
            asked |= {"share"}
        others = (cued(focus.sentence) | _UNCUED) - asked
        if _POINTS.search(claim.text):
            asked, others = frozenset({"difference"}), frozenset()
        direction = claim.direction if claim.percent else 0
        wanted = Wanted(asked or others, claim.percent, direction, claim.steps >= _PRECISE)
        yield from self._likely(focus, wanted)
        if asked and others:
            yield from self._likely(focus, wanted._replace(operations=others))
        yield from self._far(focus, wanted)

    def _likely(self, focus: Focus, wanted: Wanted) -> Iterator[Derivation]:
        named = [self._of_rows(focus, sheet, rows, wanted) for sheet, rows in focus.rows]
        wholes = [self._of_sheet(focus, sheet, wanted) for sheet in focus.sheets]
        of_rates = wanted._replace(operations=wanted.operations & (cued(focus.lead) | {"difference"}))
        beside = (
            derivation
            for pairs in zip(*(combinations(terms, 2) for terms in focus.neighbours), strict=True)
            for a, b in pairs
            if ("%" in a.text) == ("%" in b.text) and ("%" not in a.text or focus.claim.scale == 1)
            for derivation in of_pair(a, b, of_rates if "%" in a.text else wanted)
        )
        rest = _in_turn([*wholes, self._across(focus, wanted)])
        going_on = self._going_on(focus, wanted)
        return _in_turn([*named[:1], beside, going_on, *named, rest])  # the surest rows get two turns

    def _going_on(self, focus: Focus, wanted: Wanted) -> Iterator[Derivation]:
        """From the rows that the figures beside it were worked out from."""
        for match in focus.matches[:2]:
            first, last = match.terms[0], match.terms[-1]
            own = self._groups.line_of(first)
            if not (sheet := first.sheet) or not own:
                continue
            if match.pattern == "{0} + {1}" and first.sheet is last.sheet and first.column == last.column:
                rows = sorted({term.row for term in match.terms if term.row is not None})
                yield from self._of_line(focus, sheet, self._groups.of(sheet, rows), wanted) if rows else ()
            elif match.is_ratio and len(match.terms) == 2 and last in own.values():
                for _sheet, rows in (each for each in focus.rows[:2] if each[0] is sheet):
                    yield from same_ratio(match, self._groups.of(sheet, rows))
                if _WHOLE.search(focus.lead):
                    yield from of_two_ratios(match, self._groups.total(sheet), wanted)
                rows = focus.partners.get(sheet, [])[:_FEW]
                rows = [*rows, first.row - 1] if sheet.is_series and first.row else rows
                for row in rows:
                    yield from (
                        of_two_ratios(match, self._line(sheet, row), wanted) if row != first.row else ()
                    )
            elif first.row is None and not match.is_ratio:
                yield from self._of_line(focus, sheet, {first.column or 0: first}, wanted)
                yield from self._of_line(focus, sheet, own, wanted)

    def _of_rows(self, focus: Focus, sheet: Sheet, rows: list[int], wanted: Wanted) -> Iterator[Derivation]:
        lines = [self._line(sheet, row) for row in rows[:_FEW]]
        others = [row for row in focus.partners.get(sheet, [])[:_FEW] if row not in rows]
        partners = [self._line(sheet, row) for row in others]
        pairs = [*combinations(lines, 2), *((a, b) for a in lines for b in partners)]
        if sheet.is_series:
            pairs += [
                (own, self._line(sheet, beside))
                for row, own in zip(rows, lines, strict=False)
                for beside in (row - 1, row + 1)
                if beside in sheet.body and beside not in rows
            ]
        if sheet.periods:
            before = self._groups.before(sheet, rows)
            pairs.insert(0, (self._groups.of(sheet, rows), before))
            lines = [before, *lines] if before and _FROM.search(focus.lead) else lines
        everyone = rows + others if others and "sum" in cued(focus.lead) else []
        groups = (self._groups.of(sheet, each) for each in (rows, everyone) if len(each) > 1)
        # A rate, a share or an amount per unit is not one row divided by another, unless the words compare.
        is_own = _OWN.search(focus.lead) and not _COMPARING.search(focus.lead)
        across = wanted._replace(operations=wanted.operations - {"share"}) if is_own else wanted
        return _in_turn(
            [
                (each for first, second in pairs for each in between(first, second, across)),
                _in_turn(self._of_line(focus, sheet, own, wanted) for own in lines),
                (each for own in groups for each in self._of_line(focus, sheet, own, wanted)),
                self._of_runs(focus, sheet, rows, wanted),
            ]
        )

    def _of_runs(self, focus: Focus, sheet: Sheet, rows: list[int], wanted: Wanted) -> Iterator[Derivation]:
        for own in self._groups.runs(sheet, rows) if _RUN.search(focus.lead) else ():
            if wanted.percent:
                yield from against_whole(own, self._groups.total(sheet), wanted)
            else:
                yield from totals(own, wanted._replace(operations=wanted.operations | {"sum"}))

    def _of_line(self, focus: Focus, sheet: Sheet, own: Line, wanted: Wanted) -> Iterator[Derivation]:
        if _REST.search(focus.lead):
            yield from of_the_rest(own, self._groups.total(sheet), wanted)
        has_share = "share" in wanted.operations and sheet.table.height > 1
        shares = (
            against_whole(own, self._groups.total(sheet), wanted)
            if has_share and wanted.percent
            else iter(())
        )
        if has_share and wanted.percent and sheet.table.truncated:
            for other in self._single:
                yield from against_whole(own, namesakes(sheet, other), wanted)
        if has_share and wanted.percent and own and (row := next(iter(own.values())).row) is not None:
            yield from against_whole(own, self._groups.period_of(sheet, row), wanted)
        if _RATE.search(focus.lead):
            yield from _in_turn([rates(own, wanted, of_rest=bool(_MARGIN.search(focus.lead))), shares])
        elif not wanted.percent and _PER_UNIT.search(focus.lead):
            quotients = along(own, wanted._replace(operations=frozenset({"share"})))
            yield from map(per_thousand, quotients) if _PER_THOUSAND.search(focus.lead) else quotients
        yield from shares
        if "difference" in wanted.operations and sheet.totals and _WHOLE.search(focus.lead):
            yield from between(own, self._groups.total(sheet), wanted)
        has_product = not wanted.percent and focus.claim.steps >= 50
        yield from _in_turn([along(own, wanted), products(own)]) if has_product else along(own, wanted)
        if "difference" in wanted.operations and "mean" in cued(focus.lead) and sheet.body:
            means = {
                column: term._replace(
                    value=term.value / term.cells, text=f"mean({sheet.table.columns[column]})"
                )
                for column, term in self._groups.sum(sheet, sheet.body).items()
            }
            yield from between(own, means, wanted)
        for other in self._single if has_share and wanted.percent else ():  # a total from a query of its own
            for total in self._line(other, 0).values():
                parts = {column: total for column, term in own.items() if 1 < term.value < total.value}
                yield from against_whole(own, parts, wanted)

    def _of_sheet(self, focus: Focus, sheet: Sheet, wanted: Wanted) -> Iterator[Derivation]:
        """From the leading or last rows of a table, or from all of them."""
        body, claim = sheet.body, focus.claim
        for side, written in _LEADERS.findall(focus.sentence)[:2]:
            if 1 < (count := _COUNTS.get(written) or int(written)) < len(body):
                ends = [body[:count], body[-count:]]
                if not sheet.is_series:
                    ends = ends[:1] if side[0] in "前tf" else ends[1:]
                lines = [self._groups.run(sheet, rows) for rows in ends]
                for own in lines:
                    yield from self._of_line(
                        focus, sheet, own, wanted._replace(operations=wanted.operations | {"sum"})
                    )
                for first, last in combinations(lines, 2):
                    yield from between(last, first, wanted)
        if claim.text.replace(",", "").isdigit() and not claim.percent and not sheet.table.truncated:
            yield Derivation(len(body), "{0}", [Term(len(body), "count(*)", sheet)], True)
        if _RATE.search(focus.lead) or (wanted.percent and len(body) == 1):
            yield from rates(self._groups.total(sheet), wanted, of_rest=bool(_MARGIN.search(focus.lead)))
        yield from along(self._groups.total(sheet), wanted)
        yield from self._of_runs(focus, sheet, [], wanted)
        if sheet.totals:
            yield from along(self._groups.sum(sheet, body), wanted)
        if sheet.is_series and len(body) > 1:
            for earlier in dict.fromkeys((body[0], body[-2])):
                yield from between(self._line(sheet, body[-1]), self._line(sheet, earlier), wanted)

    def _across(self, focus: Focus, wanted: Wanted) -> Iterator[Derivation]:
        """From two results with the same columns, such as this month's and last month's."""
        for (first, rows), (second, others) in combinations(focus.rows[:_FEW], 2):
            if first is not second and first.label(rows[0]) == second.label(others[0]):
                yield from between(self._line(first, rows[0]), self._line(second, others[0]), wanted)
        for first, second in combinations(focus.sheets[:_FEW], 2):
            if first.table.columns == second.table.columns:
                yield from between(self._groups.total(first), self._groups.total(second), wanted)

    def _far(self, focus: Focus, wanted: Wanted) -> Iterator[Derivation]:
        """With rows that the text does not name."""
        for sheet, rows in focus.rows[:3] if not wanted.direction else ():
            for other in range(min(SMALL, sheet.table.height)):
                if other not in rows:
                    yield from between(self._line(sheet, rows[0]), self._line(sheet, other), wanted)
        for sheet in focus.sheets:
            lines = [self._line(sheet, row) for row in range(min(SMALL, sheet.table.height))]
            for own in lines:
                yield from self._of_line(focus, sheet, own, wanted)
            for first, second in combinations(lines[:12], 2):
                yield from between(first, second, wanted)


def _in_turn(sources: Iterable[Iterator[Derivation]]) -> Iterator[Derivation]:
    """A few from each, so that one wide table does not use up every try."""
    waiting = list(sources)
    while len(waiting) > 1:
        for source in waiting.copy():
            few = list(islice(source, 3))
            yield from few
            if len(few) < 3:
                waiting.remove(source)
    for source in waiting:
        yield from source
