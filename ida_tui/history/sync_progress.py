"""How far a sync has come, and how it went."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from ida_tui.history.team import Missing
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
    spared: int = 0  # see `Pruned`
    unconfirmed: int = 0  # tasks about which GetTask or sessionInfo failed
    unreadable: list[Unreadable] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)

    @property
    def failed(self) -> list[Unreadable]:
        return [each for each in self.unreadable if not each.as_before]


def combined(users: Sequence[SyncProgress], missing: Sequence[Missing]) -> SyncProgress:
    """A team is at the earliest stage that any of its users is still at."""
    busy = [each for each in users if each.listing or each.stage_done < each.stage_total] or users
    stage = min((each.stage for each in busy), key=get_args(Stage).index)
    done, due = sum(each.done for each in users), sum(each.due for each in users)
    at_stage = [each for each in users if each.stage == stage]
    return SyncProgress(
        stage=stage,
        stage_done=done if stage == "sessions" else sum(each.stage_done for each in at_stage),
        stage_total=due if stage == "sessions" else sum(each.stage_total for each in at_stage),
        listed=sum(each.listed for each in users),
        listing=any(each.listing for each in users),
        list_complete=all(each.list_complete for each in users),
        due=due,
        done=done,
        tasks=sum(each.tasks for each in users),
        slowed=any(each.slowed for each in busy),
        pruned=sum(each.pruned for each in users),
        spared=sum(each.spared for each in users),
        unconfirmed=sum(each.unconfirmed for each in users),
        unreadable=[session for each in users for session in each.unreadable],
        missing=list(missing),
    )
