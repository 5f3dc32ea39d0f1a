"""Which of two cells is of the later period, where their headers or labels tell."""

import re

from ida_tui.model.results.claims import folded
from ida_tui.model.results.derivations import Derivation, Term

_CHANGES = ("({0} - {1}) / {1}", "({1} - {0}) / {0}")
_DIFFERENCES = ("{0} - {1}", "{1} - {0}")
_DIGITS = re.compile(r"\d+")
_MONTH = re.compile(r"\D*(\d\d?) ?月\D*")
_EARLIER = re.compile(
    r"上个?[期月周季年]|去年|昨[日天]|[同基]期|(?<![a-z])(?:last|prev|previous|prior)(?![a-z])"
)
_PRESENT = re.compile(r"[本当今][期月周季年日天]|(?<![a-z])(?:this|cur|current)(?![a-z])")
_ANY_PERIOD = re.compile(r"[\d期月周季年日天前]|day|week|month|quarter|year|before|ago")


def in_time_order(candidate: Derivation) -> Derivation | None:
    """A change or a difference, from the earlier period to the later. None for the rest, or in an unknown order."""
    if candidate.pattern not in _CHANGES + _DIFFERENCES or min(term.value for term in candidate.terms) <= 0:
        return None
    first, second = _names(*candidate.terms)
    if _is_before(first, second) == _is_before(second, first):
        return None
    earlier, later = candidate.terms if _is_before(first, second) else reversed(candidate.terms)
    if candidate.pattern in _DIFFERENCES:
        return Derivation(later.value - earlier.value, "{0} - {1}", (later, earlier))
    return Derivation(
        (later.value - earlier.value) / earlier.value, "({0} - {1}) / {1}", (later, earlier), True
    )


def _names(a: Term, b: Term) -> tuple[str, str]:
    """What tells two cells of one table apart."""
    if (sheet := a.sheet) and sheet is b.sheet and a.column is not None and b.column is not None:
        if a.row == b.row:
            return folded(sheet.table.columns[a.column]), folded(sheet.table.columns[b.column])
        if a.column == b.column and a.row is not None and b.row is not None:
            return folded(sheet.label(a.row)), folded(sheet.label(b.row))
    return "", ""


def _is_before(one: str, other: str) -> bool:
    if _EARLIER.search(one):
        return not _EARLIER.search(other) and bool(_PRESENT.search(other) or not _ANY_PERIOD.search(other))
    if _DIGITS.sub("", one) != _DIGITS.sub("", other):
        return False
    if (month := _MONTH.fullmatch(one)) and (other_month := _MONTH.fullmatch(other)):
        return 0 < (int(other_month[1]) - int(month[1])) % 12 < 6  # the year is not given
    dates = [_DIGITS.findall(name) for name in (one, other)]
    if not all(date and len(date[0]) in (4, 6, 8) and date[0][:2] in ("19", "20") for date in dates):
        return False
    return [part.zfill(8) for part in dates[0]] < [part.zfill(8) for part in dates[1]]
