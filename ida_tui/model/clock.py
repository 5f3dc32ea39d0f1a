"""The time, in the epoch milliseconds that the service uses."""

import time
from datetime import UTC, datetime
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
    return datetime.fromtimestamp(ms / 1000, UTC).astimezone()


def to_ms(moment: datetime) -> int:
    """One without a zone is in the user's, which Windows can look up only from 1970 to 3000."""
    if not moment.tzinfo and not 1970 < moment.year < 3000:
        moment = moment.replace(tzinfo=local(0).tzinfo)
    return int(moment.timestamp() * 1000)


def as_ms(value: Any) -> int | None:
    """A time or a duration in milliseconds, given as a number or its digits."""
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return int(number) if 0 <= number < LATEST_MS and not isinstance(value, bool) else None
