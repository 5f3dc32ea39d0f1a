"""The archive and its index as files: their size, their troubles, and removing them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ida_tui.history.access import Access
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, NotFound, StorageError
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.store import deleting, owners, reading
from ida_tui.store.archive.repair import damaged_copies
from ida_tui.store.database import with_side_files
from ida_tui.store.owners import UserFiles

_WORKERS = 8


@dataclass(frozen=True)
class StorageInfo:
    archive: Path | None = None  # None until the user is known
    index: Path | None = None
    size: int = 0


class AtStake(NamedTuple):
    """What removing the archive would destroy for good."""

    only_copies: int  # tasks that the server no longer has
    checked: bool  # otherwise the server could not be asked, and there may be more


class Storage:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._store = access.archived.store

    @property
    def trouble(self) -> str:
        """Why the disk is not being used, if it should be."""
        return self._store.trouble

    def when_noticed(self, listener: Callable[[], object]) -> None:
        self._store.when_noticed = listener

    def take_notices(self) -> list[str]:
        """Of damage and the like, each to be shown once."""
        notices, self._store.notices = self._store.notices, []
        return list(dict.fromkeys(notices))

    async def open(self, *, identify: bool = False) -> None:
        """Find out whose files they are and open them. Any read does so too.

        With `identify`, the server is asked where only it can name the user.
        """
        store = await self._access.store()
        if identify and self._access.online and not self._access.user:
            await self._access.remote()
        await store.use(reading.latest_change)

    async def info(self) -> StorageInfo:
        await self._access.store()
        if (files := self._access.files) is None:
            return StorageInfo()
        return StorageInfo(files.archive, files.index, await asyncio.to_thread(_size, files))

    async def at_stake(self, *, ask_server: bool = True) -> AtStake:
        """A purge does not show in the session list, so the server is asked about every session."""
        store = await self._access.store()
        held = await store.use(reading.every_record)
        checked = not held
        if held and ask_server:
            with suppress(IdaError):
                await self._check_with_server(held)
                checked = True
        return AtStake(await store.use(deleting.only_copies), checked)

    async def _check_with_server(self, held: list[TaskRef]) -> None:
        remote = await self._access.remote()
        listed = {session.id async for page in remote.sessions.pages(Query()) for session in page.sessions}
        by_session: dict[str, list[TaskRef]] = {}
        for ref in held:
            by_session.setdefault(ref.session_id, []).append(ref)
        waiting = [session_id for session_id in by_session if session_id in listed]

        async def work() -> None:
            while waiting:
                refs, served = by_session[session_id := waiting.pop()], {}
                with suppress(NotFound):
                    served = (await remote.history.contents(session_id)).tasks
                if missing := [ref for ref in refs if ref not in served]:
                    await remote.history.look_again(session_id, missing)

        for outcome in await asyncio.gather(*(work() for _worker in range(_WORKERS)), return_exceptions=True):
            if outcome:
                raise outcome

    async def clear(self, *, forget_user: bool = False) -> None:
        """Notes stay. Logging out also forgets whom the credential belongs to."""
        access = self._access
        await access.store()
        try:
            if access.files:
                with suppress(StorageError):  # the ids of hidden tasks must outlive the archive
                    await self.open()
                    if self._store.hidden:
                        await (await access.notes()).hide(self._store.hidden)
                await self._store.erase(access.files)
            access.archived.forget_all()
            if forget_user and access.account:
                owners.forget_user(access.folders, access.account, access.user)
        except OSError as error:
            raise StorageError(
                _("Could not remove {path}: {cause}", path=error.filename, cause=error.strerror)
            ) from None


def _size(files: UserFiles) -> int:
    size = 0
    for database in (files.archive, files.index, *files.old_caches):
        for file in with_side_files(database):
            with suppress(FileNotFoundError):
                size += file.stat().st_size
    return size + sum(copy.stat().st_size for copy in damaged_copies(files.archive))
