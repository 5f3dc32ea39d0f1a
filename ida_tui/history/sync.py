"""Bring the archive to what the server has."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from ida_tui.history.access import Access
from ida_tui.history.sync_progress import SyncProgress, combined
from ida_tui.history.team import Missing, Team
from ida_tui.history.ticking import ticks
from ida_tui.model.errors import IdaError


class Sync:
    def __init__(self, team: Team) -> None:
        self._team = team

    async def run(
        self, *, full: bool = False, prune: bool = False, since_ms: int = 0
    ) -> AsyncGenerator[SyncProgress, None]:
        """The whole list is always read, since an old session can change. `since_ms` limits which are fetched."""
        team, changed = self._team, asyncio.Event()
        team.operator.require_online()
        each, missing = {member: SyncProgress() for member in team.members}, list[Missing]()

        async def sync_one(member: Access) -> None:
            try:
                remote = await member.remote(identify=False)
                from ida_tui.history.remote.sync_run import SyncRun

                run = SyncRun(remote, full=full, prune=prune, since_ms=since_ms)
                run.changed, each[member] = changed, run.progress
                await run.run()
            except IdaError:
                each[member].listing = False
                each[member].list_complete = True  # they are named as missing instead
                await team.note_read(member, read=False)
                raise
            await team.note_read(member, read=True)

        async def sync_all() -> None:
            missing.extend(await team.read_each(sync_one))
            changed.set()

        async with aclosing(ticks(changed, team.operator.options.pace.redraw, sync_all())) as versions:
            async for _tick in versions:
                yield combined(list(each.values()), missing)
