"""Picks the requests that a test wants to fail or to hold."""

import threading
from collections.abc import Callable

from ida_tui.demo.events import Json
from ida_tui.demo.routes import HANDLERS
from ida_tui.demo.transport import Request

Predicate = Callable[[Json], object]


class Rule:
    """Claims `times` matching requests (None: all of them), after letting `after` of them pass."""

    def __init__(self, call: str, when: Predicate | None, times: int | None, after: int = 0) -> None:
        if call not in (*HANDLERS, "jwtToken", "*"):
            raise ValueError(f"There is no call named {call!r}.")
        self._call, self._when, self._times, self._after = call, when, times, after

    def claims(self, request: Request) -> bool:
        if self._times == 0 or self._call not in (request.call, "*"):
            return False
        if self._when and not self._when(request.params):
            return False
        if self._after:
            self._after -= 1
            return False
        if self._times:
            self._times -= 1
        return True

    def clear(self) -> None:
        """Claim no more."""
        self._times = 0


class Gate(Rule):
    """Keeps replies back. `arrived` is set once a request is waiting."""

    def __init__(self, call: str, when: Predicate | None, times: int | None, stale: bool) -> None:
        super().__init__(call, when, times)
        self.stale = stale
        self.arrived = threading.Event()
        self._released = threading.Event()

    def release(self) -> None:
        """Let the waiting requests through, and all later ones."""
        self.clear()
        self._released.set()

    def wait(self) -> None:
        self.arrived.set()
        self._released.wait()
