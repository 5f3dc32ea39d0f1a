"""How far a sync has come, and how it went."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ida_tui.model.errors import IdaError
from ida_tui.model.session import Session

Stage = Literal["sessions", "confirming", "indexing"]


class Unreadable(NamedTuple):
    session: Session
    error: IdaError
    as_before: bool  # it has expired, and the service has refused it before


@dataclass
class SyncProgress:
    stage: Stage = "sessions"
    stage_done: int = 0
    stage_total: int = 0
    listed: int = 0
    listing: bool = True
    list_complete: bool = False
    due: int = 0  # sessions that changed, still run or are in doubt
    done: int = 0
    tasks: int = 0  # that are new or changed
    slowed: bool = False  # by a rate limit
    pruned: int = 0
    unreadable: list[Unreadable] = field(default_factory=list)

    @property
    def failed(self) -> list[Unreadable]:
        return [each for each in self.unreadable if not each.as_before]
