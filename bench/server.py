"""The stand-in server in a process of its own, and the handle that steers it."""

import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any

from bench.sampling import Failed
from ida_tui.demo import DemoServer, History, Request, Switches, chunk

LATENCY = 0.05


class _Controls:
    """What can be asked of the server, in its process."""

    def __init__(self, server: DemoServer) -> None:
        self._server = server
        self._pushed: list[float] = []

    def hold(self) -> None:
        self._gate = self._server.hold("*")

    def release(self) -> None:
        self._gate.release()

    def traffic(self) -> tuple[list[Request], int]:
        """The calls since this was last asked, and the most that were in flight."""
        server = self._server
        seen = server.requests, server.most_in_flight
        server.requests, server.most_in_flight = [], 0
        return seen

    def stream(self, task_id: int, step_id: int, interval: float) -> None:
        """Push chunks, numbered from C0000, for as long as the server lives."""

        def push() -> None:
            while True:
                self._pushed.append(time.monotonic())
                task.push(chunk(step_id, f"C{len(self._pushed) - 1:04} "))
                time.sleep(interval)

        task = self._server.history.task(task_id)
        threading.Thread(target=push, daemon=True).start()

    def pushed(self) -> list[float]:
        return self._pushed.copy()


def _serve(pipe: Connection, make: Callable[[], History], port: int, switches: Switches) -> None:
    with DemoServer(make(), switches, port) as server, suppress(EOFError, KeyboardInterrupt):
        pipe.send((server.url, server.token, server.client_id, server.client_secret))
        controls = _Controls(server)
        while True:
            name, arguments = pipe.recv()
            pipe.send(getattr(controls, name)(*arguments))


class Server:
    def __init__(
        self, make: Callable[[], History], port: int, latency: float, team: Sequence[str] = ()
    ) -> None:
        self.team, switches = team, Switches(latency=latency, team=team)
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, make, port, switches), daemon=True)
        self._process.start()
        far_end.close()
        try:
            self.url, self.token, self.client_id, self.client_secret = self._pipe.recv()
        except EOFError:
            raise Failed(f"the stand-in server did not start on port {port}") from None

    def close(self) -> None:
        self._process.kill()
        self._process.join()

    def ask(self, name: str, *arguments: object) -> Any:
        self._pipe.send((name, arguments))
        return self._pipe.recv()

    @contextmanager
    def silent(self) -> Iterator[None]:
        """No reply leaves meanwhile, so whatever shows came from the cache."""
        self.ask("hold")
        try:
            yield
        finally:
            self.ask("release")
