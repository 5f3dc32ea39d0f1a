"""The calculations that a figure may be the result of, in the order that its words make likely."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, islice

from ida_tui.model.results import cues
from ida_tui.model.results.claims import SCALES, Claim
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
    products,
    totals,
    weighted,
)
from ida_tui.model.results.groups import Groups, namesakes
from ida_tui.model.results.ratios import is_of_columns, of_two_ratios, rates, same_ratio
from ida_tui.model.results.sheets import SMALL, Sheet
from ida_tui.model.results.subjects import Rows

_FEW = 6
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
        if cues.PER_UNIT.search(focus.lead) or (claim.percent and cues.RATE.search(focus.lead)):
            asked |= {"share"}
        others = (cued(focus.sentence) | _UNCUED) - asked
        if cues.POINTS.search(claim.text):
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
        # The surest rows get two turns.
        return _in_turn([*named[:1], beside, going_on, self._of_unstated(focus, wanted), *named, rest])

    def _going_on(self, focus: Focus, wanted: Wanted) -> Iterator[Derivation]:
        """From the rows that the figures beside it were worked out from."""
        for match in focus.matches[:2]:
            first, last = match.terms[0], match.terms[-1]
            own = self._groups.line_of(first)
            if not (sheet := first.sheet):
                continue
            named = next((rows for each, rows in focus.rows[:2] if each is sheet), [])
            if match.pattern == "{0} + {1}" and first.sheet is last.sheet and first.column == last.column:
                rows = sorted({term.row for term in match.terms if term.row is not None})
                yield from self._of_line(focus, sheet, self._groups.of(sheet, rows), wanted) if rows else ()
            elif is_of_columns(match):
                for rows in [named, *([row] for row in named[:3])] if named else ():
                    yield from same_ratio(match, self._groups.of(sheet, rows))
                for other in self._rivals(focus, sheet, first.row, named):
                    yield from of_two_ratios(match, other, wanted)
            elif own and first.row is None and match.pattern == "{0} / {1}" and wanted.percent:
                yield from against_whole(own, self._groups.total(sheet), wanted)
            elif own and first.row is None and not match.is_ratio:
                yield from self._of_line(focus, sheet, {first.column or 0: first}, wanted)
                if len(named) > 1:
                    yield from between(own, self._groups.of(sheet, named), wanted)
                yield from self._of_line(focus, sheet, own, wanted)

    def _rivals(self, focus: Focus, sheet: Sheet, own: int | None, named: list[int]) -> Iterator[Line]:
        """What the words compare a row with: the whole, other named rows, or the period before."""
        said = focus.sentence if focus.lead.isascii() else focus.lead  # English compares after the figure
        if not (cued(focus.lead) & {"difference", "change"} or cues.COMPARING.search(said)):
            return
        if cues.WHOLE.search(said):
            yield from (namesakes(sheet, other) for other in self._single if sheet.table.truncated)
            yield self._groups.total(sheet)
        before = [own - 1] if own and sheet.is_series else []
        rows = [*named[:_FEW], *before, *focus.partners.get(sheet, [])[:_FEW]]
        yield from (self._line(sheet, row) for row in dict.fromkeys(rows) if row != own)

    def _of_unstated(self, focus: Focus, wanted: Wanted) -> Iterator[Derivation]:
        """Such as "A's defect rate is 4 times B's", where the report gives neither rate."""
        is_rate = bool(cues.RATE.search(focus.lead))
        for sheet, rows in focus.rows[:1] if is_rate or cues.PER_UNIT.search(focus.lead) else ():
            for other in self._rivals(focus, sheet, rows[0], rows):
                for ratio in rates(self._line(sheet, rows[0]), focus.lead, of_part=is_rate):
                    yield from of_two_ratios(ratio, other, wanted)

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
            lines = [before, *lines] if before and cues.FROM.search(focus.lead) else lines
        everyone = rows + others if others and "sum" in cued(focus.lead) else []
        groups = (self._groups.of(sheet, each) for each in (rows, everyone) if len(each) > 1)
        # A rate, a share or an amount per unit is not one row divided by another, unless the words compare.
        is_own = cues.OWN.search(focus.lead) and not cues.COMPARING.search(focus.lead)
        across = wanted._replace(operations=wanted.operations - {"share"}) if is_own else wanted
        if len(rows) > 1 and cues.JOINT.search(focus.lead):
            yield from islice(self._of_line(focus, sheet, self._groups.of(sheet, rows), wanted), _FEW)
        yield from _in_turn(
            [
                (each for first, second in pairs for each in between(first, second, across)),
                _in_turn(self._of_line(focus, sheet, own, wanted) for own in lines),
                (each for own in groups for each in self._of_line(focus, sheet, own, wanted)),
                self._of_runs(focus, sheet, rows, wanted),
            ]
        )

    def _of_runs(self, focus: Focus, sheet: Sheet, rows: list[int], wanted: Wanted) -> Iterator[Derivation]:
        for own in self._groups.runs(sheet, rows) if cues.RUN.search(focus.lead) else ():
            if wanted.percent:
                yield from against_whole(own, self._groups.total(sheet), wanted)
            else:
                yield from totals(own, wanted._replace(operations=wanted.operations | {"sum"}))

    def _of_line(self, focus: Focus, sheet: Sheet, own: Line, wanted: Wanted) -> Iterator[Derivation]:
        if cues.REST.search(focus.lead):
            rest = self._groups.rest(sheet, own)
            yield from against_whole(rest, self._groups.total(sheet), wanted) if wanted.percent else ()
            yield from totals(rest, wanted._replace(operations=wanted.operations | {"sum"}))
        is_share = wanted.percent and "share" in wanted.operations
        has_share = is_share and sheet.table.height > 1
        shares = against_whole(own, self._groups.total(sheet), wanted) if has_share else iter(())
        for other in self._single if has_share and sheet.table.truncated else ():
            yield from against_whole(own, namesakes(sheet, other), wanted)
        if has_share and own and (row := next(iter(own.values())).row) is not None:
            yield from against_whole(own, self._groups.period_of(sheet, row), wanted)
        if is_share and cues.RATE.search(focus.lead):
            yield from _in_turn([rates(own, focus.lead), shares])
        elif not wanted.percent and cues.PER_UNIT.search(focus.lead):
            many = SCALES.get(per[0], 1000) if (per := cues.PER_MANY.search(focus.lead)) else 0
            for each in rates(own, focus.lead) if many else ():
                yield each._replace(value=each.value * many, pattern=f"{each.pattern} * {many:.0f}")
            yield from along(own, wanted._replace(operations=frozenset({"share"})))
        yield from shares
        if "difference" in wanted.operations and cues.WHOLE.search(focus.lead):
            yield from between(own, self._groups.total(sheet), wanted) if sheet.totals else ()
            yield from between(own, self._groups.mean(sheet), wanted) if "mean" in cued(focus.lead) else ()
        has_product = not wanted.percent and focus.claim.steps >= 50
        yield from _in_turn([along(own, wanted), products(own)]) if has_product else along(own, wanted)
        for other in self._single if has_share else ():  # a total from a query of its own
            for total in self._line(other, 0).values():
                parts = {column: total for column, term in own.items() if 1 < term.value < total.value}
                yield from against_whole(own, parts, wanted)

    def _of_sheet(self, focus: Focus, sheet: Sheet, wanted: Wanted) -> Iterator[Derivation]:
        """From the leading or last rows of a table, or from all of them."""
        body, claim = sheet.body, focus.claim
        for side, written in cues.LEADERS.findall(focus.sentence)[:2]:
            count = cues.COUNTS.get(written) or int(written)
            if 1 < count < len(body) and (side or claim.steps >= 100):
                ends = [body[:count], body[-count:]]
                if side and not sheet.is_series:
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
        is_share = wanted.percent and "share" in wanted.operations
        if is_share and (cues.RATE.search(focus.lead) or len(body) == 1):
            yield from rates(self._groups.total(sheet), focus.lead)
        yield from along(self._groups.total(sheet), wanted)
        if claim.steps >= 50 and len(body) <= SMALL and not sheet.table.truncated:
            yield from weighted(sheet, self._groups.sum(sheet, body), wanted)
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
