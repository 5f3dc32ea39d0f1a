"""The way to one user's files and to the service, which every part of a history shares."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ida_tui.config.account import Account, same_user, tidy_token, user_in
from ida_tui.config.folders import Folders
from ida_tui.history.archived import Archived
from ida_tui.history.identity import Colleague, Identity
from ida_tui.history.options import Options
from ida_tui.i18n import _
from ida_tui.model.errors import NotAllowed, Refused, SignInError, StorageError, TimedOut, Unreachable
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.store import deleting, owed_hides, owners
from ida_tui.store.database import DatabaseThread
from ida_tui.store.notes import NotesFile
from ida_tui.store.owners import UserFiles
from ida_tui.store.store import Store

if TYPE_CHECKING:
    from ida_tui.history.remote.core import Remote


class Access:
    def __init__(
        self, account: Account | None, folders: Folders, options: Options, operator: "Access | None" = None
    ) -> None:
        """With an `operator`, it is to a colleague's, and shares the operator's thread and connections."""
        self.account, self.folders, self.options = account, folders, options
        self.files: UserFiles | None = None  # where they are or would be, even if this run does not use them
        self._operator = operator
        self.listed_as = account.proxy_user if operator and account else ""  # on a team's list
        self._team_thread: DatabaseThread = operator._team_thread if operator else DatabaseThread()
        shared = self._team_thread if operator else None
        self.archived = Archived(Store(shared), self.listed_as)
        self._store = self.archived.store
        self._notes = NotesFile(shared)
        self._identity = Colleague(account) if operator and account else Identity(account)
        self._remote: Remote | None = None
        self._attached_to = self._remembered = self._earlier_claim = ""
        self._started = self._closed = False
        self._starting, self._attaching, self._connecting = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()

    @property
    def user(self) -> str:
        return self._attached_to

    @property
    def online(self) -> bool:
        return self.account is not None and not self.options.offline

    def require_online(self) -> Account:
        if self.account is None:
            raise NotAllowed(_("This needs the service, and these are opened files."))
        if self.options.offline:
            raise NotAllowed(
                _("This needs the service, and --offline is on."), _("Start again without --offline.")
            )
        return self.account

    def make_way(self) -> None:
        """The user is at the keys, which should not have to compete with a sync for the processor."""
        if self._remote:
            self._remote.client.transport.gate.make_way()

    async def store(self) -> Store:
        """The user's, as far as we know who that is."""
        if not self._started:
            async with self._starting:
                if self.account and not self._started:
                    await self._start(self.account)
                self._started = True
        async with self._attaching:
            return self._store

    async def local(self) -> Archived:
        await self.store()
        return self.archived

    async def notes(self) -> NotesFile:
        """With no user, they are in memory."""
        await self.store()
        return self._notes

    async def _start(self, account: Account) -> None:
        """It makes a request only where there are files that a new credential may or may not own."""
        if self._operator:
            await self._attach()
            return
        has_files = await asyncio.to_thread(self._recall, account)
        identity = self._identity
        if not identity.confirmed and has_files and self.online:
            with suppress(Unreachable, TimedOut, SignInError):  # then it is as it would be offline
                await self._sign_in(identify=True)
                return
        if not identity.confirmed and (has_files or not self.online):
            identity.user = identity.guess or self._earlier_claim
        await self._attach()

    def _recall(self, account: Account) -> bool:
        """Returns whether the user whom the credential claims has files."""
        identity = self._identity
        identity.claim = "" if account.client_id else user_in(account.secret)
        identity.user = self._remembered = owners.confirmed_user(self.folders, account)
        identity.confirmed = bool(identity.user)
        self._earlier_claim = owners.earlier_claim(self.folders, account)
        return owners.has_files(self.folders, account, identity.guess or self._earlier_claim)

    async def _attach(self) -> None:
        user, account, store = self._identity.user, self.account, self._store
        if account is None or not user:
            return
        async with self._attaching:
            if user != self._attached_to:
                claims = (
                    () if self._operator else (self._identity.claim, self._earlier_claim, account.client_id)
                )
                self.files = files = await asyncio.to_thread(
                    owners.user_files, self.folders, account, user, claims
                )
                self.archived.forget_all()
                await self._notes.move_to(files.notes)
                await store.move_to(
                    None if self.options.no_cache else files, await self._hidden_so_far(files)
                )
                self._attached_to = user
            if self._identity.confirmed and user != self._remembered and not self.options.no_cache:
                self._remembered = user
                await asyncio.to_thread(owners.remember_user, self.folders, account, user)

    async def _hidden_so_far(self, files: UserFiles) -> set[TaskRef]:
        hidden = await asyncio.to_thread(owed_hides.owed, files)
        if self._operator:
            hidden |= (await self._operator.store()).hidden
        try:
            return hidden | await self._notes.hidden()
        except StorageError as error:  # the archive has its own list, and browsing must go on
            self._store.notices.append(error.message)
            return hidden

    async def connection(self) -> "Remote":
        """Not yet signed in."""
        account = self.require_online()
        if self._remote:
            return self._remote
        beside = await self._operator.connection() if self._operator else None
        async with self._connecting:
            self._remote = self._remote or await asyncio.to_thread(self._connect, account, beside)
        return self._remote

    def _connect(self, account: Account, beside: "Remote | None") -> "Remote":
        from ida_tui.history.remote.core import Remote  # httpx and pydantic are slow to load

        return Remote(account, self.options.pace, self.archived, self._listed, beside)

    async def remote(self, *, identify: bool = True) -> "Remote":
        """Signed in. Unless the caller is about to list sessions, the server has also named its user."""
        self.require_online()
        await self.store()
        return await self._sign_in(identify=identify)

    async def sign_in_as_operator(self) -> None:
        """A system credential may have no sessions to be known by, and still needs a lasting place for notes."""
        await self.remote(identify=False)
        with suppress(SignInError):
            await self.remote()
        if not self._identity.confirmed:
            self._identity.user = self.user or self.require_online().client_id
            self._identity.confirmed = True
            await self._attach()

    async def hide_as_operator_has(self) -> None:
        store = await self.store()
        if self._operator and self.files and self.files.archive.exists():
            store.hidden |= await store.use(deleting.hide, set(self._operator._store.hidden))

    async def _sign_in(self, *, identify: bool) -> "Remote":
        remote, identity = await self.connection(), self._identity
        await remote.client.tokens.current()
        identity.signed_in(remote.client.tokens.user)
        if identify and not (identity.confirmed or identity.asked):
            async with self._connecting:
                if not identity.asked:
                    await self._listed(await self._some_sessions(remote), filtered=False)
        await self._attach()
        return remote

    async def _some_sessions(self, remote: "Remote", other_token: str = "") -> list[Session]:
        try:
            return await remote.sessions.sample(other_token)
        except Refused:
            if self.account and self.account.proxy_user:
                raise
            return []

    async def _listed(self, sessions: Sequence[Session], *, filtered: bool) -> None:
        """Before the first page of a listing is shown or stored."""
        if not filtered or (sessions and not self._identity.confirmed):
            self._identity.listed(_owner(sessions), any_rows=bool(sessions))
            await self._attach()

    async def use_token(self, pasted: str) -> None:
        """Go on with a new token in place of an expired one. It must be the same user's."""
        token, remote = tidy_token(pasted), await self.connection()
        owner = _owner(await self._some_sessions(remote, token)) or user_in(token)
        user = self.user or self._identity.guess
        if owner and user and not same_user(owner, user):
            raise SignInError(
                _("That token is {other}'s, and this is {user}'s history.", other=owner, user=user),
                _("Paste a token of the same user, or start again with the other one."),
            )
        remote.client.tokens.use(token)

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            if self._remote:
                await self._remote.client.close()
            await self.archived.finish()
            if self.files:
                await self._scrub(self.files)
        finally:
            await self._store.close()
            await self._notes.close()
            if not self._operator:
                self._team_thread.stop()

    async def _scrub(self, files: UserFiles) -> None:
        """Also where this run kept to memory, since an earlier one may have left the hidden text on disk."""
        store = self._store
        if not any(path.exists() for path in (files.archive, *files.old_caches)):
            return
        if not store.on_disk and not store.hidden:
            return
        if not store.on_disk:
            trouble = store.trouble
            await store.move_to(files, store.hidden)
            store.notices += filter(None, [trouble])
        with suppress(StorageError):  # an archive of a later version, which the user has been told of
            await store.use(lambda opened: deleting.scrub(opened, files.archive) if store.on_disk else None)
            if not await store.use(deleting.is_scrubbed):
                store.notices.append(
                    _("The text of hidden tasks is still on disk. The next run will remove it.")
                )
            elif store.on_disk and not self._operator:
                if unnoted := store.hidden - await self._notes.hidden():
                    await self._notes.hide(unnoted)
                owed_hides.settle(files)


def _owner(sessions: Sequence[Session]) -> str:
    names = {session.user for session in sessions}
    return names.pop() if len(names) == 1 else ""
