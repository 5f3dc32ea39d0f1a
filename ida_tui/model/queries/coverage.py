"""How much of the history an answer from the archive rests on."""

from typing import NamedTuple


class Coverage(NamedTuple):
    sessions: int  # that we know of
    synced_sessions: int
    unreadable_sessions: int  # expired, and refused by the service
    tasks: int  # whose traces are archived
    listed_ms: int | None  # when the session list was last read to its end

    @property
    def complete(self) -> bool:
        return self.listed_ms is not None and self.synced_sessions + self.unreadable_sessions == self.sessions
