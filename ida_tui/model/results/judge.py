"""Weigh one figure against one task's data.

Among thousands of cells and their combinations almost any number matches by chance. So a figure is looked for first
where its words point, and the fewer digits it has, the fewer other places are tried.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice

from ida_tui.model.results.agreement import (
    agreement,
    can_be,
    cell_fit,
    cells_matching,
    conflict,
    differing,
    in_another_row,
    in_its_unit,
    is_filtered_to,
    mistake_against,
    opposes,
    quoting,
    rounds_to,
    seen_in,
    slip_among,
)
from ida_tui.model.results.candidates import Calculator, Focus
from ida_tui.model.results.chances import Chances
from ida_tui.model.results.claims import Claim, folded, numbers_in
from ida_tui.model.results.cues import FROM
from ida_tui.model.results.derivations import Derivation, Term, cell_at, cued, line
from ida_tui.model.results.measures import measures
from ida_tui.model.results.misreadings import Misreadings
from ida_tui.model.results.outputs import Output
from ida_tui.model.results.periods import in_time_order
from ida_tui.model.results.sheets import SMALL, Sheet, words
from ida_tui.model.results.subjects import ClaimSubject, Names, Rows, resembling
from ida_tui.model.results.verdicts import Finding, Numbers, bounds

_MOST_MATCHES = 40
_PRECISE = 1000  # steps; four digits


class Judge:
    def __init__(
        self, outputs: list[Output], low: str, question: str, claims: list[Claim], pause: Callable[[], object]
    ) -> None:
        self._outputs, self._low, self._question, self._pause = outputs, low, question, pause
        self._sheets: list[Sheet] = []
        for output in outputs:
            pause()
            sheets = (
                Sheet(output, index, table) for index, table in enumerate(output.tables) if table.height
            )
            self._sheets += (sheet for sheet in sheets if sheet.amounts)
        self._names, self._calculator = Names(self._sheets, low, question), Calculator(self._sheets)
        self._misreadings = Misreadings(self._names, low)
        self.claims = [claim for claim in claims if not self._names.covers(claim)]
        self._subjects: dict[int, ClaimSubject] = {}
        for claim, subject in zip(self.claims, self._names.subjects(self.claims), strict=True):
            pause()
            self._subjects[claim.start] = subject
        self._matched: dict[int, Derivation] = {}  # by the figure's start
        self._used: set[Sheet | None] = set()

    def knows(self, claim: Claim) -> bool:
        return claim.start in self._subjects

    def quoted(self, claim: Claim) -> Finding | None:
        """The verdict on a figure that is a cell of the row that its words name."""
        self._pause()
        subject = self._subjects[claim.start]
        rows = self._own_rows(subject) if subject.labels else self._names.rows(subject.setting)
        cells = [cell for sheet, named in rows.items() for cell in cells_matching(claim, sheet, named)]
        if not cells:
            return None
        if len(cells) > 1:
            cells.sort(key=lambda cell: (opposes(claim, cell), -cell_fit(subject.lead, cell)))
        doubts = []
        for cell in cells:
            if not (doubt := self._misreadings.of(claim, subject, cell, rows)):
                return self._accept(claim, quoting(cell))
            doubts.append(doubt)
        return doubts[0]

    def _accept(self, claim: Claim, match: Derivation) -> Finding:
        self._matched[claim.start] = match
        self._used.add(match.terms[0].sheet)
        return agreement(claim, match)

    def _as_terms(self, claims: list[Claim]) -> list[list[Term]]:
        """Figures as the data has them, and as they are written: a report may calculate with either."""
        exact, written = [], []
        for claim in claims:
            match = self._matched.get(claim.start)
            text = f"{claim.number}%" if claim.percent else claim.text
            term = (match.terms[0] if match else Term(0, ""))._replace(
                value=claim.number * claim.scale, text=text, cells=1
            )
            written.append(term)
            if match:
                term = term._replace(value=abs(in_its_unit(claim, match)) * claim.scale)
                term = term._replace(text=f"{term.value:.12g}{'%' * claim.percent}")
            exact.append(term)
        return [exact] if exact == written else [exact, written]

    def down_a_column(self, claims: list[Claim]) -> Iterator[Finding]:
        """A column of a report's table that mostly copies one column of a result has to do so in every row."""
        cells = [self._matched[claim.start] for claim in claims if claim.start in self._matched]
        votes = Counter((each.terms[0].sheet, each.terms[0].column) for each in cells if not each.pattern)
        for (sheet, column), count in votes.most_common(1):
            if sheet is None or column is None or count < 3 or 3 * count < 2 * len(claims):
                return
            for claim in claims:
                subject = self._subjects[claim.start]
                rows = self._own_rows(subject).get(sheet, []) if subject.firm else []
                known = self._matched.get(claim.start)
                if len(rows) != 1 or (known and known.terms[0].place == (sheet, rows[0], column)):
                    continue
                if right := line(sheet, rows[0]).get(column):
                    copied = [cell for cell in cells_matching(claim, sheet, rows) if cell.column == column]
                    if not copied:
                        yield conflict(claim, mistake_against(claim, right), quoting(right))
                    elif not opposes(claim, right):
                        yield self._accept(claim, quoting(right))

    def _own_rows(self, subject: ClaimSubject) -> Rows:
        return self._names.rows(subject.labels, subject.sentence if subject.firm else ())

    def weigh(self, claim: Claim, neighbours: list[Claim]) -> Finding:
        """The verdict on any other figure."""
        self._pause()
        subject = self._subjects[claim.start]
        own = self._own_rows(subject)
        cells = list(islice(self._anywhere(claim, subject, own), _MOST_MATCHES))
        fitting = [cell for cell in cells if self._may_be_meant(claim, subject, own, cell)]
        fitting.sort(key=lambda cell: -cell_fit(subject.lead, cell))
        printed = [] if fitting else self._printed.matching(claim)
        if claim.steps >= _PRECISE and (seen := seen_in(claim, fitting, printed)):
            return seen
        misplaced = in_another_row(claim, subject, own, cells)
        is_plain = subject.firm and not (claim.percent or cued(subject.lead))
        if misplaced and is_plain and not (fitting or printed or len(cells) > 3):
            return misplaced
        focus = self._focus(claim, subject, own, neighbours)
        chances, against = Chances(claim, subject.lead), None
        for candidate in chances.among(self._calculator.candidates(focus, self._question)):
            change = in_time_order(candidate) if claim.direction else None
            if change and change.value * claim.direction < 0:  # the words say that it went the other way
                if not against and any(rounds_to(claim, each) for each in (change, candidate)):
                    against = change
            elif rounds_to(claim, candidate) and (change or not against):
                return self._accept(claim, candidate)
        named = own or self._names.rows(subject.setting)
        quotable = [
            quoting(cell)
            for sheet, rows in named.items()
            for row in (rows[:8] if len(rows) == 1 or not subject.is_span else ())
            for cell in line(sheet, row).values()
        ]
        quotable.sort(key=lambda each: -cell_fit(subject.lead, each.terms[0]))
        # A slip from the cell whose row and column are both named is likelier than a match far from them.
        is_named = [each for each in quotable if subject.firm and cell_fit(subject.lead, each.terms[0])]
        if not slip_among(claim, is_named) and (seen := seen_in(claim, fitting, printed)):
            return seen
        if against:
            return conflict(claim, "wrong_sign", against)
        if misplaced:
            return misplaced
        likely = chances.meant()
        if claim.steps < _PRECISE and cued(subject.lead):  # a calculation, unless a column has its name
            quotable = [each for each in quotable if cell_fit(subject.lead, each.terms[0])]
        for choices in (
            quotable + likely if "sum" in cued(subject.lead) else quotable,
            likely,
            [] if own else self._all_cells(claim.steps),
        ):
            if (meant := slip_among(claim, choices)) and chances.leaves_no_doubt(meant):
                return conflict(claim, "slip", meant)
        # A label may be a mere word, such as a metric's name, if no other figure is from its table.
        if cells and claim.steps >= _PRECISE and self._used.isdisjoint(own):
            return self._accept(claim, quoting(cells[0]))
        asked = likely[:1] if cued(subject.lead) and "rate" not in measures(subject.lead) else []
        if (
            subject.firm
            and (meant := differing(claim, is_named[:1] + asked))
            and chances.leaves_no_doubt(meant)
        ):
            return conflict(claim, "differs", meant)
        cut = any(output.truncated for output in self._outputs)
        return Finding(claim.text, claim.start, claim.end, "unsupported", may_be_in_rest=cut)

    def _anywhere(self, claim: Claim, subject: ClaimSubject, own: Rows) -> Iterator[Term]:
        for sheet in [*own, *(each for each in self._sheets if each not in own)]:
            is_long = sheet.table.height > max(SMALL, claim.steps / 100)
            if subject.firm and is_long and sheet not in own and not is_filtered_to(sheet, subject):
                continue
            # That a bare 35 means 35万 is too long a shot for a short figure in a row that is not named.
            is_bare = claim.scale != 1 and not sheet.units and claim.steps < 100
            for factor in sheet.factors(claim)[: 1 if is_bare else None]:
                for row, column in sheet.cells_between(*bounds(claim, factor)):
                    cell = cell_at(sheet, row, column)
                    if can_be(claim, cell, factor):
                        yield cell

    def _may_be_meant(self, claim: Claim, subject: ClaimSubject, own: Rows, cell: Term) -> bool:
        """Whether a cell outside the named rows can be what the figure is about."""
        sheet, row = cell.sheet, cell.row
        if sheet is None or row is None or not (subject.firm or (subject.holds and sheet in own)):
            return True
        if sheet.is_series and FROM.search(subject.lead):  # in "11月由5%降至4%" the 5% is October's
            return True
        wording = self._low[slice(*claim.clause)]
        for label in subject.labels + subject.sentence:
            wording = wording.replace(label, " ")
        label_words = words(folded(sheet.label(row)))
        if 2 * len(label_words & words(wording)) >= max(1, len(label_words)):
            return True
        if sheet in own:
            return False
        is_whole = sheet.table.height == 1 or row in sheet.totals or not sheet.labels
        return is_whole or is_filtered_to(sheet, subject)

    def _focus(self, claim: Claim, subject: ClaimSubject, own: Rows, neighbours: list[Claim]) -> Focus:
        sentence = f"{self._low[slice(*claim.header)]} {self._low[slice(*claim.sentence)]}"
        partners = self._names.rows(subject.sentence + subject.setting)
        said = words(sentence)
        scores = dict.fromkeys(self._sheets, 0.0)
        alike = resembling(self._sheets, sentence)
        for score, sheet, _row in alike:
            scores[sheet] = max(scores[sheet], score)
        for sheet in self._sheets:
            scores[sheet] += (sheet in own) + (sheet in partners) / 2
            scores[sheet] += len(said & frozenset().union(*sheet.column_words.values())) / 4
        rows = sorted((own or partners).items(), key=lambda each: -scores[each[0]])
        unnamed = said.difference(*map(words, subject.labels + subject.sentence))
        rows += [
            (sheet, [row])
            for score, sheet, row in alike[:8]
            if score >= 0.3
            and row not in own.get(sheet, ())
            and (not subject.firm or sheet.row_words[row] & unnamed)
        ]
        sheets = sorted(scores, key=lambda sheet: -scores[sheet])
        if subject.firm:
            is_period = all(sheet.is_series for sheet in own)  # which a result with no dates may be of
            sheets = [
                sheet
                for sheet in sheets
                if sheet not in own
                and (
                    sheet.table.height == 1
                    or (is_period and not sheet.is_series)
                    or is_filtered_to(sheet, subject)
                    or any(label & unnamed for label in sheet.row_words)
                )
            ]
        terms = self._as_terms(neighbours)
        matches = [self._matched[each.start] for each in neighbours if each.start in self._matched]
        return Focus(claim, subject.lead, sentence, rows[:12], partners, sheets[:12], terms, matches)

    def _all_cells(self, steps: float) -> list[Derivation]:
        """As many as a figure is unlikely to be a slip from by chance."""
        if sum(sheet.table.height * len(sheet.amounts) for sheet in self._sheets) > min(
            steps / 10, 4 * SMALL
        ):
            return []
        lines = (line(sheet, row) for sheet in self._sheets for row in range(sheet.table.height))
        return [quoting(cell) for each in lines for cell in each.values()]

    @cached_property
    def _printed(self) -> Numbers[Output]:
        """The numbers that tools and sources give outside tables."""
        numbers = []
        for output in self._outputs:
            starts = [0, *(table.end for table in output.tables)]
            ends = [*(table.start for table in output.tables), len(output.text)]
            for start, end in zip(starts, ends, strict=True) if not output.failed else ():
                text = output.text[start:end]
                for number in numbers_in(text, folded(text)):
                    number.start += start
                    numbers.append((number, output))
        return Numbers(numbers)
