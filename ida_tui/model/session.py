"""A conversation, as the session list or a history reply describes it."""

from typing import NamedTuple

from ida_tui.model.ids import rank
from ida_tui.model.task import state_name


class Session(NamedTuple):
    id: str
    name: str = ""
    tags: tuple[str, ...] = ()
    status: str | None = None  # the latest task's, in the service's word
    created_ms: int | None = None
    active_ms: int | None = None
    agent_id: str = ""
    agent_name: str = ""
    type: str = ""
    expired: bool = False
    mixed: bool | None = None
    knowledge_qa: bool | None = None
    new_agent: bool | None = None
    user: str = ""
    stamp: str = ""  # changes when the session does
    raw: str = "{}"  # the row as JSON; lists from the index leave it out

    @property
    def state(self) -> str | None:
        return state_name(self.status) if self.status else None

    @property
    def rank(self) -> int:
        return rank(self.id)
