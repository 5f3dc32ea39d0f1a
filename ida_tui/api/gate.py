"""How many requests may be in flight, who goes first, and how a rate limit slows everyone down."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

MOST_IN_FLIGHT = 8
_MAKE_WAY_SECONDS = 0.75  # for which background requests go one at a time
_RECOVERY = 0.88  # of the spacing remains after each success

# Set by work that nobody is waiting for. It queues behind the user, and leaves one place free for a user at the keys.
in_background: ContextVar[bool] = ContextVar("in_background", default=False)


class Gate:
    def __init__(self) -> None:
        self._in_flight = 0
        self._background_limit: float = MOST_IN_FLIGHT
        self._users: deque[asyncio.Future[None]] = deque()
        self._background: deque[asyncio.Future[None]] = deque()
        self._closed_until = 0.0
        self._spacing = 0.0  # between background requests
        self._next_background = 0.0
        self._making_way_until = 0.0  # until a key is first pressed
        self._timer: asyncio.TimerHandle | None = None

    @property
    def slowed(self) -> bool:
        return self._background_limit < MOST_IN_FLIGHT

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        turn = asyncio.get_running_loop().create_future()
        (self._background if in_background.get() else self._users).append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._in_flight -= 1
                self._admit()

    def make_way(self) -> None:
        self._making_way_until = asyncio.get_running_loop().time() + _MAKE_WAY_SECONDS

    async def quiet(self) -> None:
        """Wait until no way has to be made."""
        while (left := self._making_way_until - asyncio.get_running_loop().time()) > 0:
            await asyncio.sleep(left)

    def succeeded(self) -> None:
        self._spacing *= _RECOVERY
        self._background_limit = min(MOST_IN_FLIGHT, self._background_limit + 0.1)

    def rate_limited(self, pause: float) -> None:
        now = asyncio.get_running_loop().time()
        if now >= self._closed_until:  # requests that were in flight together count once
            self._spacing = min(1.0, max(self._spacing * 2, min(pause, 0.25) / 4))
        self._background_limit = 1
        self._closed_until = max(self._closed_until, now + pause)

    def _admit(self) -> None:
        loop = asyncio.get_running_loop()
        most = 1 if loop.time() < self._making_way_until else MOST_IN_FLIGHT - bool(self._making_way_until)
        background_limit = min(most, int(self._background_limit))
        for queue, limit in ((self._users, MOST_IN_FLIGHT), (self._background, background_limit)):
            while queue and self._in_flight < limit:
                if queue[0].cancelled():
                    queue.popleft()
                    continue
                opens = max(self._closed_until, self._next_background if queue is self._background else 0)
                if opens > loop.time() + 0.001:
                    if self._timer:
                        self._timer.cancel()
                    self._timer = loop.call_at(opens, self._admit)
                    return
                self._next_background = loop.time() + self._spacing
                self._in_flight += 1
                queue.popleft().set_result(None)
