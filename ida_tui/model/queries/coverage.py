"""How much of the history an answer from the archive rests on."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Coverage(NamedTuple):
    sessions: int  # that we know of
    synced_sessions: int
    unreadable_sessions: int  # expired, and refused by the service
    tasks: int  # whose traces are archived
    listed_ms: int | None  # when the session list was last read to its end
    missing: tuple[str, ...] = ()  # users of a team who were never synced, or could not be read last time
    only: tuple[str, ...] = ()  # the users that it is about, where a query leaves others out

    @property
    def complete(self) -> bool:
        read = self.synced_sessions + self.unreadable_sessions
        return self.listed_ms is not None and read == self.sessions and not self.missing

    @property
    def mostly_read(self) -> bool:
        return 4 * (self.synced_sessions + self.unreadable_sessions) >= 3 * self.sessions

    @classmethod
    def of_all(cls, users: Collection["Coverage"], missing: Sequence[str], only: Sequence[str]) -> "Coverage":
        """It is as fresh as the least fresh of them."""
        return cls(
            sum(each.sessions for each in users),
            sum(each.synced_sessions for each in users),
            sum(each.unreadable_sessions for each in users),
            sum(each.tasks for each in users),
            min(filter(None, (each.listed_ms for each in users)), default=None),
            tuple(missing),
            tuple(only),
        )
