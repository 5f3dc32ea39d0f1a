"""The time, in the epoch milliseconds that the service uses."""

import time
from datetime import datetime

MINUTE_MS = 60_000
QUARTER_HOUR_MS = 15 * MINUTE_MS
HOUR_MS = 60 * MINUTE_MS
DAY_MS = 24 * HOUR_MS


def now_ms() -> int:
    return int(time.time() * 1000)


def local(ms: int) -> datetime:
    """In the user's zone."""
    return datetime.fromtimestamp(ms / 1000).astimezone()
