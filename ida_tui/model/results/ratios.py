"""A ratio of two columns, as if it were a column too: in another row, and compared between rows."""

from collections.abc import Callable, Iterator

from ida_tui.model.results.cues import MARGIN
from ida_tui.model.results.derivations import WIDEST, Derivation, Line, Wanted, of_pair

_RATIOS: dict[str, Callable[[float, float], float]] = {
    "{0} / {1}": lambda a, b: a / b,
    "{1} / {0}": lambda a, b: b / a,
    "1 - {0} / {1}": lambda a, b: 1 - a / b,
    "({0} - {1}) / {1}": lambda a, b: a / b - 1,
    "({1} - {0}) / {0}": lambda a, b: b / a - 1,
}


def is_of_columns(known: Derivation) -> bool:
    a, b = known.terms[0], known.terms[-1]
    return known.pattern in _RATIOS and a.sheet is b.sheet and a.row == b.row and a.column != b.column


def same_ratio(known: Derivation, other: Line) -> Iterator[Derivation]:
    terms = [other[term.column] for term in known.terms if term.column in other]
    if len(terms) == 2 and terms[0].value and terms[1].value:
        yield Derivation(_RATIOS[known.pattern](terms[0].value, terms[1].value), known.pattern, terms, True)


def rates(terms: Line, lead: str, *, of_part: bool = True) -> Iterator[Derivation]:
    """One count of a row as a part of another, such as clicks of views, or else as a multiple of it."""
    counts = [term for term in list(terms.values())[:WIDEST] if term.value >= 1 and "%" not in term.text]
    for gap in range(1, len(counts)):
        for pair in zip(counts, counts[gap:], strict=False):
            a, b = sorted(pair, key=lambda term: term.value, reverse=not of_part)
            yield Derivation(a.value / b.value, "{0} / {1}", (a, b), True)
            if MARGIN.search(lead):
                yield Derivation(1 - a.value / b.value, "1 - {0} / {1}", (a, b), True)


def of_two_ratios(known: Derivation, other: Line, wanted: Wanted) -> Iterator[Derivation]:
    """Such as how much higher one row's conversion is than another's."""
    for ratio in same_ratio(known, other):
        a, b = (
            each.terms[0]._replace(value=each.value, text=f"({each.formula})", row=None)
            for each in (known, ratio)
        )
        yield from of_pair(a, b, wanted)
