"""The time, in the epoch milliseconds that the service uses."""

import time
from datetime import datetime
from typing import Any

MINUTE_MS = 60_000
QUARTER_HOUR_MS = 15 * MINUTE_MS
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS
LATEST_MS = 32_503_680_000_000  # the year 3000


def now_ms() -> int:
    return int(time.time() * 1000)


def local(ms: int) -> datetime:
    """In the user's zone."""
    return datetime.fromtimestamp(ms / 1000).astimezone()


def as_ms(value: Any) -> int | None:
    """A time or a duration in milliseconds, given as a number or its digits."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return int(number) if 0 <= number < LATEST_MS and not isinstance(value, bool) else None
