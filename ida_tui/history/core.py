"""A user's or a team's history: a small face over parts that each own their state."""

from typing import Self

from ida_tui.config.account import Account
from ida_tui.config.folders import Folders
from ida_tui.history.access import Access
from ida_tui.history.ask import Ask
from ida_tui.history.changes import Changes
from ida_tui.history.digests import Digests
from ida_tui.history.earlier_turns import EarlierTurns
from ida_tui.history.exports import Exports
from ida_tui.history.notes import Notes
from ida_tui.history.options import Options
from ida_tui.history.search import Search
from ida_tui.history.sessions import Sessions
from ida_tui.history.storage import Storage
from ida_tui.history.sync import Sync
from ida_tui.history.tasks import Tasks
from ida_tui.history.team import Team
from ida_tui.history.traces import Traces
from ida_tui.history.triage import Triage


class History:
    """With no account it holds opened files."""

    def __init__(self, account: Account | None, folders: Folders, options: Options | None = None) -> None:
        self.account = account
        self.options = options or Options()
        self.access = access = Access(account, folders, self.options)
        self.team = team = Team(access)
        self.sessions = Sessions(team)
        self.tasks = Tasks(team)
        self.traces = Traces(team, self.tasks)
        self.earlier_turns = EarlierTurns(team, self.tasks, self.traces)
        self.notes = Notes(access)
        self.search = Search(team, lambda query: self.triage.with_notes(query))
        self.triage: Triage = Triage(self.search, self.notes, team=self.options.team)
        self.digests = Digests(team, self.search, self.triage)
        self.sync = Sync(team)
        self.changes = Changes(access, self.traces)
        self.ask = Ask(access, self.tasks, self.traces, self.changes)
        self.exports = Exports(team, self.traces, self.search, self.notes)
        self.storage = Storage(team)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.changes.finish()
        await self.team.close()

    @property
    def user(self) -> str:
        """Who signed in. Empty until it is known."""
        return self.access.user

    @property
    def online(self) -> bool:
        return self.access.online
