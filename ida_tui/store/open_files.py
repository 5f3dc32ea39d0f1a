"""One user's archive and its index, open and in step."""

from dataclasses import dataclass, field
from sqlite3 import Connection

from ida_tui.model.session import Session
from ida_tui.store.archive.entries import Archive
from ida_tui.store.index.schema import fact


class Inconsistent(Exception):
    """The index and the archive disagree, so one of them is damaged."""


@dataclass
class OpenFiles:
    archive: Archive
    index: Connection
    at_hand: dict[int, Session] = field(default_factory=dict)  # see `catching_up.py`

    def catch_up(self) -> None:
        through = fact(self.index, "through") or 0  # first: another copy of the program may be writing
        if through > (latest := self.archive.latest_change):
            raise Inconsistent
        if through < latest:
            from ida_tui.store.index.catching_up import catch_up  # loads the models

            catch_up(self.index, self.archive, self.at_hand)
        self.at_hand.clear()
