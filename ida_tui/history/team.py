"""The users whose history this is. Without --team, that is a team of one."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

from ida_tui.config.account import Account, same_user
from ida_tui.config.team_list import checked_names, split_names
from ida_tui.history.access import Access
from ida_tui.i18n import _
from ida_tui.model.errors import ConfigError, IdaError, NotFound, SignInError, StorageError, UsageError
from ida_tui.model.queries.query import Query
from ida_tui.store.index import sessions
from ida_tui.store.roster import Roster

T = TypeVar("T")

_AT_ONCE = 8  # users being read from the service; the gate limits their requests
_FILES_PER_USER = 9  # three databases, each with two side files
_OTHER_FILES = 256


class Missing(NamedTuple):
    """A user who could not be read."""

    user: str
    error: IdaError


class Team:
    def __init__(self, operator: Access) -> None:
        self.operator = operator  # who signed in, and owns the marks and notes
        self.names = _listed(operator.account) if operator.options.team and operator.account else ()
        self._roster = operator.account and Roster(operator.folders, operator.account)
        self._colleagues: dict[str, Access] = {}
        self.members = [self._colleague(name) for name in self.names] or [operator]
        self._owners: dict[str, Access] = {}  # by session id, which is unique in a deployment
        self.unread: set[str] = set()
        self._enrolled, self._enrolling = not self.names, asyncio.Lock()
        self._searching = asyncio.Lock()
        _allow_open_files(len(self.names))

    def _colleague(self, name: str) -> Access:
        operator = self.operator
        assert operator.account
        if name not in self._colleagues:
            account = replace(operator.account, proxy_user=name, find_secret=self._secret)
            # Nothing is requested in the name of somebody who is not on this run's list.
            options = operator.options if name in self.names else operator.options._replace(offline=True)
            self._colleagues[name] = Access(account, operator.folders, options, operator)
        return self._colleagues[name]

    def _secret(self) -> str:
        """The keyring is asked once."""
        return self.operator.account.secret if self.operator.account else ""

    @property
    def opened(self) -> list[Access]:
        return [self.operator, *self._colleagues.values()]

    @property
    def first(self) -> str:
        """Whose sessions to show until another user is chosen."""
        own = self.operator.user
        return next((name for name in self.names if same_user(name, own)), next(iter(self.names), ""))

    async def _enrol(self) -> None:
        """Before any colleague's archive is made, so that `logout` finds it."""

        def enrol(roster: Roster) -> set[str]:
            entries = {entry.user: entry for entry in roster.entries()}
            for name in self.names:
                if name not in entries and not self.operator.options.no_cache:
                    roster.put(name)
            return {name for name, entry in entries.items() if entry.unread}

        async with self._enrolling:
            if not self._enrolled and self._roster:
                await self.operator.store()
                self.unread, self._enrolled = await asyncio.to_thread(enrol, self._roster), True

    async def chosen(self, query: Query | None = None) -> list[Access]:
        """Those whom the query's `user:` names, or else all."""
        await self._enrol()
        if not (query and (wanted := split_names(query.value("user")))):
            return self.members
        if not self.names:
            await self.operator.store()
            if self.operator.online and not self.operator.user:
                await self.operator.remote()
        named = [member for name in wanted for member in self._named(name)]
        return [member for member in self.members if member in named]

    def members_called(self, name: str) -> list[Access]:
        users = {member: member.listed_as or member.user for member in self.members}
        found = [member for member, user in users.items() if user.casefold() == name.casefold()]
        return found or [member for member, user in users.items() if same_user(user, name)]

    def _named(self, name: str) -> list[Access]:
        if found := self.members_called(name):
            return found
        if self.names:
            raise UsageError(
                _("“{name}” is not on the team's list.", name=name),
                _("It has: {names}", names=", ".join(self.names)),
            )
        raise UsageError(
            _("This is not the history of “{name}”.", name=name), _("For colleagues' histories, add --team.")
        )

    async def each(
        self, work: Callable[[Access], Awaitable[T]], query: Query | None = None
    ) -> dict[Access, T]:
        """Ask the chosen members' files. A colleague whose files cannot be opened counts as missing."""
        answers = {}
        members = await self.chosen(query)
        outcomes = await asyncio.gather(*map(work, members), return_exceptions=True)
        for member, outcome in zip(members, outcomes, strict=True):
            if not isinstance(outcome, BaseException):
                answers[member] = outcome
            elif isinstance(outcome, StorageError) and member.listed_as:
                self.unread.add(member.listed_as)
            else:
                raise outcome
        return answers

    async def read_each(
        self, work: Callable[[Access], Awaitable[object]], query: Query | None = None
    ) -> list[Missing]:
        """Ask the service for each chosen member. One who cannot be read does not stop the rest."""
        members, failed = await self.chosen(query), dict[Access, IdaError]()
        if not self.names:
            await work(self.operator)
            return []
        if self.operator.online:  # a wrong secret then fails once, and not once for each user
            await self.operator.sign_in_as_operator()
        waiting = iter(members)

        async def worker() -> None:
            for member in waiting:
                try:
                    await work(member)
                except IdaError as error:
                    failed[member] = error

        async with asyncio.TaskGroup() as group:
            for _worker in range(_AT_ONCE):
                group.create_task(worker())
        others = [member for member in self.members if not same_user(member.listed_as, self.operator.user)]
        if others and all(isinstance(failed.get(member), SignInError) for member in others):
            raise _cannot_act_for_others(failed[others[0]])
        return [
            Missing(member.listed_as, _about_colleague(failed[member]))
            for member in members
            if member in failed
        ]

    async def note_read(self, member: Access, *, read: bool) -> None:
        if (name := member.listed_as) and read == (name in self.unread):
            self.unread ^= {name}
            if self._roster and not member.options.no_cache:
                await asyncio.to_thread(self._roster.put, name, unread=not read)

    def known_owner(self, session_id: str) -> Access | None:
        return self._owners.get(session_id) if self.names else self.operator

    def whose(self, session_id: str) -> str:
        """Empty without --team, and until the session has been read."""
        return owner.listed_as if (owner := self.known_owner(session_id)) else ""

    def note_owner(self, member: Access, session_ids: Iterable[str]) -> None:
        """Saves looking through every archive when one of these is opened."""
        if self.names:
            self._owners.update(dict.fromkeys(session_ids, member))

    async def owner(self, session_id: str) -> Access:
        async def holds(member: Access) -> bool:
            return await (await member.store()).use_index(sessions.get, session_id) is not None

        if known := self.known_owner(session_id):
            return known
        if owner := next((member for member, held in (await self.each(holds)).items() if held), None):
            return self._owners.setdefault(session_id, owner)
        async with self._searching:  # a screen's panes all ask at once
            owner = self.known_owner(session_id) or await self._lister_of(session_id)
            return self._owners.setdefault(session_id, owner)

    async def _lister_of(self, session_id: str) -> Access:
        """Only the list shows whose a session is: a deployment may let one user read another's by its id."""
        found: list[Access] = []

        async def look(member: Access) -> None:
            if not found:
                async with aclosing((await member.remote()).sessions.current_rows([session_id])) as pages:
                    async for rows in pages:
                        found.extend([member] if rows else [])
                        if found:
                            return

        missing = await self.read_each(look) if self.operator.online else []
        if found:
            return found[0]
        names = ", ".join(each.user for each in missing)
        raise NotFound(
            _("Session {id} was not found in the team's history.", id=session_id),
            names and _("Missing: {names}", names=names),
        )

    async def kept(self) -> Sequence[Access]:
        """Every colleague who may have files here, on the list or not."""
        entries = await asyncio.to_thread(self._roster.entries) if self._roster else []
        names = dict.fromkeys([*self.names, *(entry.user for entry in entries)])
        _allow_open_files(len(names))
        return [self._colleague(name) for name in names]

    async def forget(self, colleague: Access) -> None:
        """Once their files are gone."""
        if self._roster and colleague.listed_as:
            await asyncio.to_thread(self._roster.remove, colleague.listed_as)

    async def close(self) -> None:
        operator = self.operator
        try:
            if (
                operator.archived.store.hidden
            ):  # the list may spell the operator otherwise, in a second archive
                for colleague in await self.kept():
                    if colleague.listed_as != operator.user and same_user(colleague.listed_as, operator.user):
                        await colleague.hide_as_operator_has()
            await asyncio.gather(*(colleague.close() for colleague in self._colleagues.values()))
        finally:
            await operator.close()


def _listed(account: Account) -> tuple[str, ...]:
    if not account.client_id:
        raise ConfigError(
            _("A token is one user's, so it cannot act for a team."),
            _("--team needs a system client id and secret, which an administrator makes."),
        )
    if not (names := checked_names(account.team)):
        raise ConfigError(
            _("No team is listed."), _("Export IDA_TEAM=NAME,NAME or run: ida-tui login --team FILE")
        )
    return names


def _about_colleague(error: IdaError) -> IdaError:
    """The secret has just worked for the operator. The service refuses an unknown user in the same words."""
    if type(error) is not SignInError or not error.detail:
        return error
    words = _("The service would not sign in as this user. Check the name, or take it off the list.")
    return error.reworded(f"{words} ({error.detail})")


def _cannot_act_for_others(cause: IdaError) -> SignInError:
    return SignInError(
        _("This credential cannot act for the team's users. {cause}", cause=cause.message),
        _("--team needs a system client id and secret, which an administrator makes."),
        request_id=cause.request_id,
    )


def _allow_open_files(users: int) -> None:
    """macOS starts a program with room for 256."""
    if users and sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        needed = _OTHER_FILES + users * _FILES_PER_USER
        if 0 <= soft < needed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (needed if hard < 0 else min(needed, hard), hard))
