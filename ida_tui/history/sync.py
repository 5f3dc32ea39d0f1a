"""Bring the archive to what the server has."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from ida_tui.history.access import Access
from ida_tui.history.sync_progress import SyncProgress
from ida_tui.history.ticking import ticks


class Sync:
    def __init__(self, access: Access) -> None:
        self._access = access

    async def run(
        self, *, full: bool = False, prune: bool = False, since_ms: int = 0
    ) -> AsyncGenerator[SyncProgress, None]:
        """The whole list is always read, since an old session can change. `since_ms` limits which are fetched."""
        remote = await self._access.remote(identify=False)
        from ida_tui.history.remote.sync_run import SyncRun

        run = SyncRun(remote, full=full, prune=prune, since_ms=since_ms)
        async with aclosing(ticks(run.changed, remote.pace.redraw, run.run())) as each:
            async for _tick in each:
                yield replace(run.progress)
