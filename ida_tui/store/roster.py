"""Whose archives were made for a team. Their files' names do not say, and a user may since have left the list."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ida_tui.config.account import Account
from ida_tui.config.folders import Folders, make_private_folder, write_atomically
from ida_tui.store.owners import digest


class RosterEntry(NamedTuple):
    user: str
    client_id: str
    profile: str
    unread: bool = False  # the latest sync could not read them


class Roster:
    """A file for each user, so that two copies of the program do not undo each other's entries."""

    def __init__(self, folders: Folders, account: Account) -> None:
        self._account, self._folder = account, folders.data / "teams" / digest(account)

    def entries(self) -> list[RosterEntry]:
        """This account's. A profile keeps them when its client id is replaced."""
        account, found = self._account, []
        for path in self._folder.glob("*.json"):
            with suppress(OSError, ValueError, TypeError):
                found.append(RosterEntry(**json.loads(path.read_bytes())))
        return sorted(
            entry
            for entry in found
            if entry.client_id == account.client_id or (entry.profile and entry.profile == account.profile)
        )

    def put(self, user: str, *, unread: bool = False) -> None:
        entry = RosterEntry(user, self._account.client_id, self._account.profile, unread)
        with suppress(OSError):  # then the archive cannot be written either, and that is reported
            make_private_folder(self._folder)
            write_atomically(self._path(entry), json.dumps(entry._asdict()).encode())

    def remove(self, user: str) -> None:
        for entry in self.entries():
            if entry.user == user:
                self._path(entry).unlink(missing_ok=True)

    def _path(self, entry: RosterEntry) -> Path:
        return self._folder / f"{digest(self._account, entry.client_id, entry.user)}.json"
