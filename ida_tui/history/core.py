"""One user's history: the service, the cache and the notes, opened together."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from ida_tui.config.account import Account
from ida_tui.config.folders import Folders
from ida_tui.config.pace import Pace
from ida_tui.history.identity import Identity
from ida_tui.history.keeper import Keeper
from ida_tui.i18n import _
from ida_tui.model.errors import NotAllowed, Refused, StorageError
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.groups import DEFAULT_STALL_MS, Annotation
from ida_tui.model.values import as_dict
from ida_tui.store import owners, traces
from ida_tui.store.cache import Cache, fact, set_fact
from ida_tui.store.notes import Notes

if TYPE_CHECKING:
    from ida_tui.api.client import Client

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    offline: bool = False
    read_only: bool = False
    no_cache: bool = False
    stall_ms: int = DEFAULT_STALL_MS
    label: str = ""  # shown beside the account, such as "example data"
    pace: Pace = field(default_factory=Pace)


class History:
    """With no account it holds opened files. The other modules of this package act on one of these."""

    def __init__(self, account: Account | None, folders: Folders, options: Options | None = None) -> None:
        self.account = account
        self.folders = folders
        self.options = options or Options()
        self.identity = Identity(account)
        self.hidden: set[TaskRef] = set()
        self.cache = Cache(None, self.hidden)  # in memory until we know whose history this is
        self.keeper = Keeper(self.cache, self.options.pace, keep_all=account is None)
        self.offsets: dict[str, dict[str, int]] = {}  # where each task last stood in its session's history
        self.loading: dict[TaskRef, asyncio.Task[Trace | None]] = {}  # from the cache
        self.missing_calls: set[str] = set()
        self.opened_notes: list[Annotation] = []  # those that came in an export
        self._notes = Notes(None)
        self._client: Client | None = None
        self._attached_to: str | None = None
        self._closed = False
        self._attaching = asyncio.Lock()
        self._connecting = asyncio.Lock()
        self._unfinished: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        await asyncio.gather(*self._unfinished, *self.loading.values(), return_exceptions=True)
        if self._client:
            await self._client.close()
        await self.keeper.flush()
        await self._scrub()
        await self.cache.close()
        await self._notes.close()

    async def _scrub(self) -> None:
        path = self.cache_file
        if not (self._attached_to and path and path.exists() and (self.cache.path or self.hidden)):
            return
        if self.cache.path is None:  # this run kept to memory, but an earlier one left a cache
            await self.cache.move_to(path)
            await self.cache.run(traces.hide, set(self.hidden))
        await self.cache.run(traces.scrub)

    @property
    def user(self) -> str:
        return self.identity.user

    @property
    def online(self) -> bool:
        return self.account is not None and not self.options.offline

    @property
    def cache_file(self) -> Path | None:
        """Where this user's cache is or would be, even if this run does not use it."""
        return (
            owners.cache_path(self.folders, self.account, self.user) if self.account and self.user else None
        )

    def make_way(self) -> None:
        """The user is at the keys, which should not have to compete with a sync for the processor."""
        if self._client:
            self._client.transport.gate.make_way()

    def require_online(self) -> Account:
        if self.account is None:
            raise NotAllowed(_("This needs the service, and these are opened files."))
        if self.options.offline:
            raise NotAllowed(
                _("This needs the service, and --offline is on."), _("Start again without --offline.")
            )
        return self.account

    def require_writable(self) -> None:
        self.require_online()
        if self.options.read_only:
            raise NotAllowed(_("This would change the server, and --read-only is on."))

    async def finish(self, work: Coroutine[Any, Any, T]) -> T:
        """Run to the end even if the caller stops waiting, or the program is closing."""
        task = asyncio.create_task(work)
        self._unfinished.add(task)
        task.add_done_callback(self._unfinished.discard)
        task.add_done_callback(lambda done: done.cancelled() or done.exception())  # nobody may be waiting
        return await asyncio.shield(task)

    async def cached(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        await self.ready()
        return await self.cache.run(work, *args, **kwargs)

    async def notes(self) -> Notes:
        await self.ready()
        if not self.user:
            raise StorageError(_("Notes are kept for each user, and no user is known here."))
        return self._notes

    async def ready(self) -> None:
        """Open the files of the user, as far as we know who that is. It makes no request."""
        if self._attached_to == self.user:
            return
        async with self._attaching:
            if self._attached_to is None and self.account:
                self.identity.recall(await asyncio.to_thread(owners.known_user, self.folders, self.account))
            if self._attached_to != self.user:
                await self._attach(self.user)

    async def _attach(self, user: str) -> None:
        if self.account and user:
            if self._attached_to:
                self.keeper.clear()
                self.hidden.clear()
            await self.cache.move_to(None if self.options.no_cache else self.cache_file)
            await self._notes.move_to(owners.notes_path(self.folders, self.account, user))
            await self._load_hidden()
        self._attached_to = user

    async def _load_hidden(self) -> None:
        try:
            self.hidden |= await self._notes.hidden()
        except StorageError as error:  # the cache has its own list, and browsing must go on
            self.cache.problem = error.message
        self.hidden |= await self.cache.run(traces.hide, set(self.hidden))

    async def connection(self) -> "Client":
        account = self.require_online()
        await self.ready()
        if self._client is None:
            async with self._connecting:
                self._client = self._client or await asyncio.to_thread(_connect, account, self.options.pace)
        return self._client

    async def client(self, *, identify: bool = True) -> "Client":
        """Signed in. Unless the caller is about to list sessions, the server has also named its user."""
        client = await self.connection()
        await client.tokens.current()
        if self.identity.signed_in(client.tokens.user):
            await self._user_changed()
        if identify and self.identity.needs_listing:
            async with self._connecting:
                await self._ask_for_user(client)
        return client

    async def _ask_for_user(self, client: "Client") -> None:
        if self.identity.needs_listing:
            try:
                rows = await client.session_list({"limit": "2"})
            except Refused:
                if self.account and self.account.proxy_user:
                    raise
                rows = []
            await self.check_owner([Session.from_wire(as_dict(row), None) for row in rows])

    async def check_owner(self, listed: Sequence[Session], *, filtered: bool = False) -> None:
        """Before listed sessions are shown or stored."""
        names = {session.user for session in listed}
        owner = names.pop() if len(names) == 1 else ""
        if (listed or not filtered) and self.identity.listed(owner):
            await self._user_changed()
        if owner and (before := await self.cached(fact, "owner")) != owner:
            if before and self.cache.path:  # two users whose tokens bear one name
                await self.erase_cache()
            await self.cached(set_fact, "owner", owner)

    async def erase_cache(self) -> None:
        self.keeper.clear()
        if path := self.cache_file:
            await self.cache.erase(path)

    async def _user_changed(self) -> None:
        await self.ready()
        if self.account and not self.options.no_cache:
            await asyncio.to_thread(owners.remember_user, self.folders, self.account, self.user)


def _connect(account: Account, pace: Pace) -> "Client":
    from ida_tui.api.client import Client  # httpx is slow to load, and the first frame does not need it

    return Client(account, pace)
