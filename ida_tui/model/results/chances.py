"""Which calculations a figure is compared with, so that it seldom matches one by chance."""

from collections.abc import Iterable, Iterator
from itertools import islice

from ida_tui.model.results.agreement import cell_fit, column_fit, in_its_unit, is_within
from ida_tui.model.results.claims import Claim
from ida_tui.model.results.derivations import Derivation
from ida_tui.model.results.sheets import Sheet
from ida_tui.model.results.verdicts import reach, slip

_FEWEST_TRIES, _MOST_TRIES = 150, 600
_FEWEST_CHANCES = 8
_CHANCES_PER_STEP = 0.03  # for each step of its last digit that a figure is large
_LIKELY = 24  # the first calculations, which a long figure may be called a slip from


class Chances:
    def __init__(self, claim: Claim, lead: str) -> None:
        self._claim, self._lead = claim, lead
        self._named: dict[Sheet | None, set[int]] = {None: set()}
        self._first: list[Derivation] = []
        self._near: list[Derivation] = []

    def among(self, candidates: Iterator[Derivation]) -> Iterator[Derivation]:
        """Those of the columns that the words name come first, and the others get half as many chances."""
        count, later = int(max(_FEWEST_CHANCES, self._claim.steps * _CHANCES_PER_STEP)), list[Derivation]()
        yield from self._at_most(count, self._of_its_size(candidates, later))
        yield from self._at_most(count // 2, later)

    def _at_most(self, count: int, candidates: Iterable[Derivation]) -> Iterator[Derivation]:
        values = set()  # several ways to one value are one chance
        for candidate in candidates:
            self._near.append(candidate)
            yield candidate
            values.add(f"{abs(candidate.value):.9g}")
            if len(values) >= count:
                return

    def _of_its_size(self, candidates: Iterator[Derivation], later: list[Derivation]) -> Iterator[Derivation]:
        """No other calculation can match a figure by chance, so only these are counted."""
        claim = self._claim
        farthest = claim.number / 2 + reach(claim)
        for candidate in islice(candidates, int(min(_MOST_TRIES, _FEWEST_TRIES + claim.steps / 10))):
            if len(self._first) < _LIKELY:
                self._first.append(candidate)
            if is_within(farthest, claim, candidate):
                if self._is_elsewhere(candidate):
                    later.append(candidate)
                else:
                    yield candidate

    def _is_elsewhere(self, candidate: Derivation) -> bool:
        if (sheet := candidate.terms[0].sheet) and sheet not in self._named:
            self._named[sheet] = {column for column in sheet.amounts if column_fit(self._lead, sheet, column)}
        named = self._named[sheet]
        return bool(named) and not any(term.column in named for term in candidate.terms)

    def meant(self) -> list[Derivation]:
        """What the figure may be a slip from. The shorter it is, the more it is a slip away from by chance."""
        if self._claim.steps >= 1000:
            return self._first
        swapped = [each for each in self._near if self._claim.steps >= 100 and self._slip(each) == 2]
        return [each for each in self._first[:2] + swapped if not self._is_elsewhere(each)]

    def leaves_no_doubt(self, meant: Derivation) -> bool:
        """A wrong "should be" is worse than none, so no other calculation may be as near a slip."""
        if not meant.pattern and cell_fit(self._lead, meant.terms[0]):
            return True
        if not meant.pattern and self._claim.steps < 100:
            return False
        least, value = max(1, self._slip(meant)), in_its_unit(self._claim, meant)
        rivals = (in_its_unit(self._claim, each) for each in self._near if self._slip(each) >= least)
        return all(abs(abs(rival) - abs(value)) <= 2 * self._claim.tolerance for rival in rivals)

    def _slip(self, candidate: Derivation) -> int:
        return slip(self._claim, in_its_unit(self._claim, candidate))
