"""What the check says of a figure, and when two numbers agree."""

from bisect import bisect_left, bisect_right
from math import log10
from typing import Generic, Literal, NamedTuple, TypeVar

from ida_tui.model.results.claims import Claim
from ida_tui.model.results.outputs import Output

Verdict = Literal["found", "derived", "given", "conflict", "unsupported", "unchecked"]
Mistake = Literal["", "wrong_row", "wrong_sign", "slip", "differs"]
Holder = TypeVar("Holder")

MOST_FIGURES = 10_000  # of one report; the next is `unchecked`, and stands for all the rest


class Source(NamedTuple):
    """Where in the data. A formula's source is its first term; a sum of a column has no row."""

    output: Output
    table: int | None = None  # an index into the output's tables
    row: int | None = None
    column: int | None = None
    row_name: str = ""
    column_name: str = ""
    offset: int | None = None  # in the output's text, of a number outside any table


class Finding(NamedTuple):
    text: str  # as written
    start: int  # in the report's source
    end: int
    verdict: Verdict
    source: Source | None = None  # of a conflict, where `expected` is
    formula: str = ""
    mistake: Mistake = ""
    expected: str = ""  # the cell as the data has it, or else `correction`
    correction: str = ""  # the expected value, written as the figure is
    origin: Literal["", "question", "query", "earlier_turn"] = ""  # of a figure that is given
    may_be_in_rest: bool = False  # of a result that was cut short

    @property
    def in_doubt(self) -> bool:
        return self.verdict in ("conflict", "unsupported")

    @property
    def flagged(self) -> bool:
        """Where the check stopped must be seen too."""
        return self.verdict in ("conflict", "unsupported", "unchecked")


def reach(claim: Claim) -> float:
    """How far a value may be from the figure's number and still round to it."""
    return claim.tolerance + claim.number * 1e-14 + 1e-12


def bounds(claim: Claim, factor: float) -> tuple[float, float]:
    """The sizes that, multiplied by `factor`, round to the figure."""
    allowed = reach(claim)
    return (claim.number - allowed) / factor, (claim.number + allowed) / factor


def slip(claim: Claim, value: float) -> int:
    """2 if the figure is `value` with two digits swapped or the point moved, 1 with one digit changed, else 0."""
    if not abs(value) < 1e30:
        return 0
    written, right = (f"{abs(each):.{claim.places}f}".replace(".", "") for each in (claim.number, value))
    if abs(len(written) - len(right)) <= 1 and len(written.lstrip("0")) > 1:
        width = max(len(written), len(right))
        wrong = [
            pair for pair in zip(written.zfill(width), right.zfill(width), strict=True) if pair[0] != pair[1]
        ]
        if len(wrong) == 2 and wrong[0] == wrong[1][::-1]:
            return 2
        if len(wrong) == 1 and len(written.lstrip("0")) == len(right.lstrip("0")):
            return 1
    moved = (abs(abs(value) * 10.0**power - claim.number) for power in (-4, -2, -1, 1, 2, 4))
    return 2 if len(written.strip("0")) > 2 and min(moved) <= claim.tolerance else 0


def rewritten(claim: Claim, value: float) -> str:
    """`value` in the figure's unit and precision."""
    unit = claim.text.lstrip("0123456789,.").replace("*", "")
    if 0 < abs(value) < 10**-claim.places:
        return f"{value:.3g}{unit}"
    places = claim.places
    moved = round(log10(claim.number) - log10(abs(value))) if claim.number and 0 < abs(value) < 1e30 else 0
    if abs(abs(value) * 10.0**moved - claim.number) <= reach(claim):  # only the point has moved
        places = max(0, places + moved)
    return f"{value:z{',' if ',' in claim.text else ''}.{places}f}{unit}"


class Numbers(Generic[Holder]):
    """The numbers of some running text, each with what holds it."""

    def __init__(self, numbers: list[tuple[Claim, Holder]]) -> None:
        self._numbers = sorted(numbers, key=lambda each: each[0].number * each[0].scale)
        self._values = [number.number * number.scale for number, _holder in self._numbers]

    def matching(self, claim: Claim, *, exactly: bool = False) -> list[tuple[Claim, Holder]]:
        """`exactly` allows for units, and not for rounding."""
        found = []
        for factor in (100, 1) if claim.percent else dict.fromkeys((1 / claim.scale, 1)):
            low, high = bounds(claim, factor)
            first = bisect_left(self._values, low)
            for number, holder in self._numbers[first : min(first + 50, bisect_right(self._values, high))]:
                if number.percent and not (claim.percent and factor == 1):
                    continue
                if (
                    exactly
                    and abs(number.number * number.scale * factor - claim.number) > 1e-9 * claim.number
                ):
                    continue
                # A bare whole number is a count or a limit, and not a rate or so many millions.
                if factor != 1 or number.percent or number.places or (claim.scale == 1 and not claim.percent):
                    found.append((number, holder))
        return found
