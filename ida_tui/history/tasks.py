"""List a session's tasks."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from ida_tui.history.team import Team
from ida_tui.i18n import _
from ida_tui.model.errors import NotAllowed
from ida_tui.model.task import Task
from ida_tui.model.version import Version
from ida_tui.store.index import sessions


class Tasks:
    """Always in turn order."""

    def __init__(self, team: Team) -> None:
        self._team = team

    async def stored(self, session_id: str, *, gone: bool = False) -> list[Task]:
        archived = await (await self._team.owner(session_id)).local()
        return [task for task in await archived.tasks(session_id) if gone or not task.gone]

    async def read(self, session_id: str, *, gone: bool = False) -> AsyncGenerator[Version[list[Task]], None]:
        """The first version is the archive's, and the server is asked only if the caller goes on."""
        access = await self._team.owner(session_id)
        held = await self.stored(session_id, gone=True)
        shown = [task for task in held if gone or not task.gone]
        if gone or not access.online:
            if (
                not held
                and access.account
                and not await (await access.store()).use_index(sessions.is_synced, session_id)
            ):
                raise NotAllowed(
                    _("This session's tasks are not in the archive."),
                    _("Open it or run a sync while online."),
                )
            yield Version(shown, fresh=False)
            return
        yield Version(shown, fresh=False, partial=True)
        remote = await access.remote()
        async with aclosing(
            remote.tasks.versions(session_id, await self.stored(session_id, gone=True))
        ) as versions:
            async for version in versions:
                yield version

    async def get(self, session_id: str) -> list[Task]:
        return [version.value async for version in self.read(session_id)][-1]
