"""The archive and its index as files: their size, their troubles, and removing them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ida_tui.history.access import Access
from ida_tui.history.team import Team
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, IdaError, NotFound, ServiceError, StorageError
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.store import deleting, owners, reading
from ida_tui.store.archive.repair import damaged_copies
from ida_tui.store.database import with_side_files
from ida_tui.store.owners import UserFiles

_WORKERS = 8


class KeptFor(NamedTuple):
    """A colleague's archive."""

    user: str
    archive: Path
    size: int


@dataclass(frozen=True)
class StorageInfo:
    archive: Path | None = None  # None until the user is known
    index: Path | None = None
    size: int = 0
    colleagues: Sequence[KeptFor] = ()


class AtStake(NamedTuple):
    """What removing the archive would destroy for good."""

    only_copies: int  # tasks that the server no longer has
    checked: bool  # otherwise the server could not be asked, and there may be more
    failed: bool = False  # it was asked, in vain


class Storage:
    def __init__(self, team: Team) -> None:
        self._team = team

    @property
    def trouble(self) -> str:
        """Why the disk is not being used, if it should be."""
        return next(filter(None, (each.archived.store.trouble for each in self._team.opened)), "")

    def when_noticed(self, listener: Callable[[], object]) -> None:
        for each in self._team.opened:
            each.archived.store.when_noticed = listener

    def take_notices(self) -> list[str]:
        """Of damage and the like, each to be shown once."""
        notices = []
        for each in self._team.opened:
            taken, each.archived.store.notices = each.archived.store.notices, []
            notices += [f"{each.listed_as}: {notice}" if each.listed_as else notice for notice in taken]
        return list(dict.fromkeys(notices))

    async def open(self, *, identify: bool = False) -> None:
        """Find out whose files they are and open them. Any read does so too.

        With `identify`, the server is asked where only it can name the user.
        """
        await self._team.each(lambda member: _open(member, identify=identify))

    async def info(self) -> StorageInfo:
        """For a team, the paths are the folders."""
        team = self._team
        colleagues = [
            KeptFor(each.listed_as, each.files.archive, size)
            for each in await team.kept()
            if (size := await _size_of(each)) and each.files
        ]
        if team.names:
            folders = team.operator.folders
            return StorageInfo(folders.data, folders.cache, sum(each.size for each in colleagues), colleagues)
        size = await _size_of(team.operator)
        if (files := team.operator.files) is None:
            return StorageInfo(colleagues=colleagues)
        return StorageInfo(
            files.archive, files.index, size, [k for k in colleagues if k.archive != files.archive]
        )

    async def _to_clear(self, logging_out: bool) -> list[Access]:
        """A team's archives go together, with those of users who have left its list."""
        team = self._team
        colleagues = await team.kept() if logging_out or team.names else []
        return [*colleagues, *([team.operator] if logging_out or not team.names else [])]

    async def at_stake(self, *, ask_server: bool = True, logging_out: bool = False) -> AtStake:
        users = await self._to_clear(logging_out)
        by_archive = {}  # the operator may be on the list too
        for user in sorted(users, key=lambda user: user.online):
            await user.store()
            by_archive[user.files and user.files.archive] = user
        each = [await _at_stake(user, ask_server=ask_server) for user in by_archive.values()]
        return AtStake(
            sum(one.only_copies for one in each),
            all(one.checked for one in each),
            any(one.failed for one in each),
        )

    async def clear(self, *, logging_out: bool = False) -> None:
        """Notes stay. Logging out also forgets whom the credential belongs to."""
        try:
            for user in await self._to_clear(logging_out):
                await _erase(user, self._team.operator)
                if logging_out or user.listed_as not in self._team.names:
                    await self._team.forget(user)
            if logging_out and (operator := self._team.operator).account:
                owners.forget_user(operator.folders, operator.account, operator.user)
        except OSError as error:
            raise StorageError(
                _("Could not remove {path}: {cause}", path=error.filename, cause=error.strerror)
            ) from None


async def _open(access: Access, *, identify: bool = False) -> None:
    store = await access.store()
    if identify and access.online and not access.user:
        await access.remote()
    await store.use(reading.latest_change)


async def _at_stake(access: Access, *, ask_server: bool) -> AtStake:
    """A purge does not show in the session list, so the server is asked about every session."""
    store = await access.store()
    held = await store.use(reading.every_record)
    checked, failed = not held, False
    if held and ask_server:
        try:
            await _check_with_server(access, held)
            checked = True
        except IdaError as error:
            failed = isinstance(error, ServiceError | BadData) and bool(
                access.account and access.account.secret
            )
    return AtStake(await store.use(deleting.only_copies), checked, failed)


async def _check_with_server(access: Access, held: list[TaskRef]) -> None:
    remote = await access.remote()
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


async def _erase(access: Access, operator: Access) -> None:
    store = await access.store()
    if access.files:
        with suppress(StorageError):  # the ids of hidden tasks must outlive the archive
            await _open(access)
            inherited = set() if access is operator else operator.archived.store.hidden
            if hidden := store.hidden - inherited:
                await (await access.notes()).hide(hidden)
        await store.erase(access.files)
    access.archived.forget_all()


async def _size_of(access: Access) -> int:
    await access.store()
    return await asyncio.to_thread(_size, access.files) if access.files else 0


def _size(files: UserFiles) -> int:
    size = 0
    for database in (files.archive, files.index, *files.old_caches):
        for file in with_side_files(database):
            with suppress(FileNotFoundError):
                size += file.stat().st_size
    return size + sum(copy.stat().st_size for copy in damaged_copies(files.archive))
