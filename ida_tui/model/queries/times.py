"""The times and durations that a query can name."""

import re
from datetime import datetime, timedelta

from ida_tui.i18n import _
from ida_tui.model import clock
from ida_tui.model.errors import UsageError
from ida_tui.model.text.folding import fold
from ida_tui.model.text.patterns import lazy_pattern

_MONTH = lazy_pattern(r"(\d{4})[-/.年](\d\d?)月?")
_AGE = lazy_pattern(r"(\d{1,6})([smhdw])")
_DATE = lazy_pattern(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[t ](\d\d?):(\d\d)(?::(\d\d))?)?")
_DURATION = lazy_pattern(r"(?:\d{1,9}(?:\.\d{1,3})?[smhd])+")
_UNIT_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def time_span(key: str, value: str) -> tuple[int, int]:
    """Where the named time starts and ends, in the user's zone."""
    text = fold(value)
    if age := _AGE.fullmatch(text):
        instant = max(clock.DAY_MS, clock.now_ms() - int(age[1]) * _UNIT_SECONDS[age[2]] * 1000)
        return instant, instant
    try:
        if whole_month := _MONTH.fullmatch(text):
            start = datetime(int(whole_month[1]), int(whole_month[2]), 1)
            end = (start + timedelta(days=31)).replace(day=1)
        elif date := _DATE.fullmatch(text):
            year, month, day, hour, minute, second = (int(part or 0) for part in date.groups())
            start = datetime(year, month, day, hour, minute, second)
            end = start + timedelta(seconds=1 if date[6] else 60 if date[4] else 86_400)
        else:
            start = datetime.fromisoformat(text.upper())
            end = start + timedelta(seconds=1 if "t" in text else 86_400)
        return max(0, clock.to_ms(start)), max(0, clock.to_ms(end))
    except (ValueError, OverflowError, OSError):
        raise UsageError(
            _("“{term}” is not a time.", term=f"{key}:{value}"),
            _("Use an age such as 2h or 7d, or a date such as 2026-08-31."),
        ) from None


def duration_ms(key: str, value: str) -> int:
    if not _DURATION.fullmatch(text := fold(value)):
        raise UsageError(_("“{term}” must be a duration, such as 90s or 2m.", term=f"{key}:{value}"))
    seconds = sum(float(count) * _UNIT_SECONDS[unit] for count, unit in re.findall(r"([\d.]+)(\w)", text))
    return min(2**62, round(seconds * 1000))
