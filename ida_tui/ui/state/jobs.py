"""Work that goes on behind the screen."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from contextvars import Context, copy_context
from typing import Any, NamedTuple, TypeVarTuple

Ts = TypeVarTuple("Ts")


class _Request(NamedTuple):
    key: Hashable
    work: Callable[[], Awaitable[None]]


class Jobs:
    """One owner's jobs. `failed` gets whatever a job raises."""

    def __init__(self, failed: Callable[[BaseException], object], parent: "Jobs | None" = None) -> None:
        self.running: set[asyncio.Task[Any]] = parent.running if parent else set()  # of all owners
        self._failed, self._root = failed, parent or self
        self._named: dict[str, asyncio.Task[Any]] = {}
        self._requests: dict[str, _Request] = {}
        self._context: Context | None = None

    def branch(self) -> "Jobs":
        """For another owner, whose names and whose `cancel` are its own."""
        return Jobs(self._failed, self._root)

    def start(self, work: Coroutine[Any, Any, object], name: str = "") -> None:
        """A named job replaces the last of that name, whose late result would no longer be wanted."""
        # All start from the first one's context, or a job begun by a prefetch would get its low priority.
        context = self._root._context = self._root._context or copy_context()
        task = asyncio.create_task(work, name=name, context=context.copy())
        self.running.add(task)
        task.add_done_callback(self._ended, context=context.copy())
        if name:
            self.cancel(name)
            self._named[name] = task

    def later(self, work: Callable[[*Ts], Coroutine[Any, Any, object]], *args: *Ts) -> Callable[[], None]:
        """A callback that starts the job, as for a confirmation."""
        return lambda: self.start(work(*args))

    def keep_up(self, name: str, key: Hashable, work: Callable[[], Awaitable[None]]) -> None:
        """For slow work that a live task asks for faster than it ends: the same key repeats it, not restarts."""

        async def repeat() -> None:
            done = None
            while (latest := self._requests[name]) is not done:
                await latest.work()
                done = latest
            del self._requests[name]

        if name not in self._requests or self._requests[name].key != key:
            self.start(repeat(), name)
        self._requests[name] = _Request(key, work)

    def cancel(self, *names: str) -> None:
        """With no names, all of this owner's named jobs."""
        for name in names or list(self._named):
            self._requests.pop(name, None)
            if task := self._named.pop(name, None):
                task.cancel()

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self.running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._failed(error)
