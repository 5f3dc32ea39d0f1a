"""The service, for one account."""

from ida_tui.api.client import Client
from ida_tui.config.account import Account
from ida_tui.config.pace import Pace
from ida_tui.history.archived import Archived
from ida_tui.history.remote.enriching import Enricher, OptionalCall
from ida_tui.history.remote.history_pages import HistoryPages
from ida_tui.history.remote.session_list import OnListed, SessionListing
from ida_tui.history.remote.task_list import TaskListing


class Remote:
    def __init__(
        self, account: Account, pace: Pace, archived: Archived, on_listed: OnListed, beside: "Remote | None"
    ) -> None:
        client = Client(account, pace, beside.client if beside else None)
        self.client: Client = client
        self.pace, self.archived = pace, archived
        self.sessions = SessionListing(client, archived, on_listed)
        self.history = HistoryPages(client, archived)
        self.tasks = TaskListing(client, archived, self.history)
        self.get_task, self.session_info, self.subscribe = (OptionalCall(pace.rest) for _call in range(3))

    def enricher(self) -> Enricher:
        return Enricher(self.client, self.archived, self.get_task, self.session_info)
