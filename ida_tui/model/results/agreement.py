"""Compare a figure with a cell or a calculation, and say how they agree or differ."""

from collections.abc import Iterator, Sequence

from ida_tui.model.results.claims import Claim
from ida_tui.model.results.derivations import Derivation, Term, cell_at, line
from ida_tui.model.results.measures import measures, shared
from ida_tui.model.results.outputs import Output
from ida_tui.model.results.sheets import Sheet, words
from ida_tui.model.results.subjects import ClaimSubject, Rows
from ida_tui.model.results.verdicts import Finding, Mistake, Source, bounds, reach, rewritten, slip


def cells_matching(claim: Claim, sheet: Sheet, rows: list[int]) -> Iterator[Term]:
    for factor in sheet.factors(claim):
        for row, column in sheet.cells_among(rows, *bounds(claim, factor)):
            if can_be(claim, cell := cell_at(sheet, row, column), factor):
                yield cell


def in_another_row(claim: Claim, subject: ClaimSubject, own: Rows, cells: list[Term]) -> Finding | None:
    """The conflict, if the figure is in the named row's table but in another row."""
    for cell in sorted(cells, key=lambda cell: -cell_fit(subject.lead, cell)) if subject.holds else ():
        if cell.sheet in own and (right := line(cell.sheet, own[cell.sheet][0]).get(cell.column or 0)):
            return conflict(claim, "wrong_row", quoting(right))
    return None


def mistake_against(claim: Claim, right: Term) -> Mistake:
    sheet = right.sheet
    rows = list(range(sheet.table.height)) if sheet else []
    if sheet and any(cell.column == right.column for cell in cells_matching(claim, sheet, rows)):
        return "wrong_row"
    return "slip" if slip_among(claim, [quoting(right)]) else "differs"


def quoting(cell: Term) -> Derivation:
    return Derivation(cell.value, "", [cell])


def is_filtered_to(sheet: Sheet, subject: ClaimSubject) -> bool:
    return any(label in sheet.code for label in subject.labels)


def can_be(claim: Claim, cell: Term, factor: float) -> bool:
    """A cell of 5% is not 500%, nor 5 million."""
    return "%" not in cell.text or (factor == 1 and claim.scale == 1)


def opposes(claim: Claim, cell: Term) -> bool:
    """A positive cell can be the size of a fall, unless its column is of growth or writes falls as negative."""
    if not claim.percent or claim.direction * cell.value >= 0 or cell.sheet is None or cell.column is None:
        return False
    is_growth = (
        "growth" in cell.sheet.column_measures[cell.column]
        and "降" not in cell.sheet.table.columns[cell.column]
    )
    return is_growth or any(value < 0 for value in cell.sheet.amounts[cell.column])


def column_fit(lead: str, sheet: Sheet | None, column: int | None) -> int:
    if sheet is None or column is None:
        return 0
    literally = len(sheet.column_words[column] & words(lead))
    return literally or shared(sheet.column_measures[column], measures(lead))


def cell_fit(lead: str, cell: Term) -> int:
    return column_fit(lead, cell.sheet, cell.column)


def _factors(claim: Claim, candidate: Derivation) -> Sequence[float]:
    if candidate.is_ratio:
        return (100,) if claim.percent else (1 / claim.scale,)
    first = candidate.terms[0]
    if claim.percent:
        return (1,) if "%" in first.text else (100, 1)
    return first.sheet.factors(claim) if first.sheet else (1 / claim.scale,)


def is_within(distance: float, claim: Claim, candidate: Derivation) -> bool:
    size = abs(candidate.value)
    for factor in _factors(claim, candidate):  # noqa: SIM110, as `any` doubles the time of the hottest loop
        if abs(size * factor - claim.number) <= distance:
            return True
    return False


def rounds_to(claim: Claim, candidate: Derivation) -> bool:
    return is_within(reach(claim), claim, candidate)


def in_its_unit(claim: Claim, candidate: Derivation) -> float:
    values = [candidate.value * factor for factor in _factors(claim, candidate)]
    return next((value for value in values if claim.number / 9 <= abs(value) <= claim.number * 9), values[0])


def slip_among(claim: Claim, choices: list[Derivation]) -> Derivation | None:
    slips = [slip(claim, in_its_unit(claim, each)) for each in choices]
    return choices[slips.index(max(slips))] if any(slips) else None


def differing(claim: Claim, choices: list[Derivation]) -> Derivation | None:
    """The first that is of the figure's size."""
    near = (each for each in choices if abs(abs(in_its_unit(claim, each)) - claim.number) <= claim.number / 4)
    return next(near, None)


def seen_in(claim: Claim, cells: list[Term], printed: list[tuple[Claim, Output]]) -> Finding | None:
    if cells:
        return agreement(claim, quoting(cells[0]))
    if printed:
        number, output = printed[0]
        return Finding(claim.text, claim.start, claim.end, "found", Source(output, offset=number.start))
    return None


def agreement(claim: Claim, match: Derivation) -> Finding:
    """A derivation with no formula is a plain cell."""
    _value, _text, sheet, row, column, _cells = match.terms[0]
    source = None
    if sheet:
        names = "" if row is None else sheet.label(row), "" if column is None else sheet.table.columns[column]
        source = Source(sheet.output, sheet.index, row, column, *names)
    return Finding(
        claim.text,
        claim.start,
        claim.end,
        "derived" if match.pattern else "found",
        source,
        match.formula if match.pattern else "",
    )


def conflict(claim: Claim, mistake: Mistake, right: Derivation) -> Finding:
    value = in_its_unit(claim, right)
    if mistake == "wrong_sign":
        correction = "+" * (value > 0) + rewritten(claim, value)
    else:
        correction = rewritten(claim, abs(value) if right.pattern else value)
    expected = correction if right.pattern else right.terms[0].text
    return agreement(claim, right)._replace(
        verdict="conflict", mistake=mistake, expected=expected, correction=correction
    )
