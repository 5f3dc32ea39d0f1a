"""One run of the program: its global options, and the account and folders that they choose.

Its imports wait for their use, since `--help` and `--version` need none of them.
"""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ida_tui.i18n import _
from ida_tui.model.clock import MINUTE_MS
from ida_tui.model.errors import UsageError

if TYPE_CHECKING:
    from ida_tui.config.account import Account
    from ida_tui.config.address import Address
    from ida_tui.config.folders import Folders
    from ida_tui.config.settings import Settings
    from ida_tui.history.core import History


@dataclass
class Run:
    profile: str = ""
    offline: bool = False
    read_only: bool = False
    no_cache: bool = False
    team: bool = False
    label: str = ""  # what the history is, where it is not the user's own
    signed_in: "Account | None" = None  # by a login in this run, whose secret no keyring may hold
    _demo: bool = False
    _resources: ExitStack = field(default_factory=ExitStack)

    def use_demo(self) -> None:
        self._demo, self.offline, self.label = True, False, _("example data")

    def close(self) -> None:
        self._resources.close()

    @property
    def starts_empty(self) -> bool:
        """Whether nothing that an earlier run synced can be there."""
        return self._demo or self.no_cache

    def require_own_account(self) -> None:
        if self._demo:
            raise UsageError(_("The demo has no account to sign in to or out of."), _("Leave out --demo."))

    @cached_property
    def user_folders(self) -> "Folders":
        from ida_tui.config.folders import Folders

        return Folders.of_user()

    @cached_property
    def settings(self) -> "Settings":
        from ida_tui.config.settings import load_settings

        return load_settings(self.user_folders)

    def history(self, link: "Address | None" = None, *, stalled_minutes: int | None = None) -> "History":
        """The chosen account's. A pasted `link` has a say in which that is."""
        if self._demo:
            return self._history(*self._start_demo(), stalled_minutes)
        from ida_tui.config.account_choice import choose_account

        account = self.signed_in or choose_account(self.settings, os.environ, self.profile, link)
        return self._history(account, self.user_folders, stalled_minutes)

    def history_of_files(self) -> "History":
        self.label, self.team = "", False
        return self._history(None, self.user_folders, None)

    def _history(self, account: "Account | None", folders: "Folders", minutes: int | None) -> "History":
        from ida_tui.history.core import History
        from ida_tui.history.options import Options

        stall_ms = (minutes or self.settings.stalled_minutes) * MINUTE_MS
        return History(
            account,
            folders,
            Options(self.offline, self.read_only, self.no_cache, stall_ms, self.label, self.team),
        )

    def _start_demo(self) -> tuple["Account", "Folders"]:
        from tempfile import TemporaryDirectory

        from ida_tui.config.account import Account
        from ida_tui.config.folders import Folders
        from ida_tui.demo import TEAM, DemoServer, Switches

        scratch = self._resources.enter_context(TemporaryDirectory(prefix="ida-tui-demo-"))
        switches = Switches(timing_in_history=True, team=TEAM if self.team else ())
        server = self._resources.enter_context(DemoServer(switches=switches))
        account = Account(server.url, lambda: server.token)
        if self.team:
            account = Account(server.url, lambda: server.client_secret, server.client_id, team=TEAM)
        return account, Folders.under(Path(scratch))
