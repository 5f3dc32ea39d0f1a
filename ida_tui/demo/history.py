"""The sessions of an account, as the server keeps them."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ida_tui.demo.events import Json
from ida_tui.demo.tasks import RECENTLY_MS, Task, changes, now_ms

# Any other agent id is an agent that is gone.
AGENTS = {430: "经营分析师", 431: "增长顾问", 432: "供应链助手", 433: "财务助手", 434: "Insights Copilot"}
OLD_AGENTS = (433,)
GONE_AGENT = 279
AGENTS_MADE_MS = 1_750_000_000_000
FIRST_ASKED_TASK = 900_001  # above those of the example history


@dataclass(eq=False)
class Session:
    id: int
    name: str
    plan: Callable[[], list[Task]]
    created_ms: int
    tags: Sequence[str] = ()
    agent_id: int = 430
    app_id: int = 1
    type: str = "deep_research"
    source: str = "web"
    mixed: bool = False
    knowledge_qa: bool = False
    expired: bool = False
    owner: str | None = None
    extra: Json = field(default_factory=dict)
    touched_ms: int = 0

    @cached_property
    def tasks(self) -> list[Task]:
        """Oldest first, hidden ones included."""
        tasks = self.plan()
        for each in tasks:
            each.session_id = self.id
        return tasks

    @property
    def new_agent(self) -> bool:
        return self.agent_id in AGENTS and self.agent_id not in OLD_AGENTS

    @property
    def last_active_ms(self) -> int:
        return max(self.created_ms, self.touched_ms, *(each.active_ms for each in self.tasks))

    def touch(self) -> None:
        """Move the last activity, by at least the second that its date string can show."""
        self.touched_ms = max(now_ms(), self.last_active_ms + 1000)


def session(
    id: int,
    name: str = "销售分析",
    tasks: Iterable[Task] = (),
    *,
    created_ms: int | None = None,
    **fields: Any,
) -> Session:
    """A session made by hand, with its tasks oldest first.

    Other fields: `tags`, `agent_id` (430 to 434 exist), `app_id`, `type`, `source`, `mixed`, `knowledge_qa`,
    `expired`, `owner` (the only user who sees it; by default every user does), and `extra`, JSON that is
    laid over the session wherever it is served.
    """
    turns = list(tasks)
    if created_ms is None:
        created_ms = min((each.created_ms for each in turns), default=RECENTLY_MS)
    return Session(id, name, lambda: turns, created_ms, **fields)


class History:
    """Sessions by id. Its methods change it behind the client's back, and are safe while serving."""

    def __init__(self, sessions: Iterable[Session] = ()) -> None:
        self._ids: list[int] = []
        self._sessions: dict[int, Session] = {}
        self._session_of_task: dict[int, int] = {}
        self.agent_changed_ms = dict.fromkeys(AGENTS, AGENTS_MADE_MS)
        for each in sessions:
            self.add_session(each)

    def __len__(self) -> int:
        return len(self._ids)

    @property
    def sessions(self) -> list[Session]:
        """Every session, highest id first."""
        return list(self.descending())

    @property
    def tasks(self) -> list[Task]:
        """Every task that is not hidden."""
        return [each for held in self.descending() for each in held.tasks if not each.hidden]

    def descending(self, below: int | None = None) -> Iterator[Session]:
        end = len(self._ids) if below is None else bisect_left(self._ids, below)
        return (self.session(self._ids[index]) for index in reversed(range(end)))

    def session(self, id: int | str) -> Session:
        """Raises KeyError if there is none."""
        return self._sessions[int(id)]

    def task(self, id: int | str) -> Task:
        """Raises KeyError if there is none."""
        return {each.id: each for each in self.session(self._locate(int(id))).tasks}[int(id)]

    def next_session_id(self) -> int:
        return max(self._ids, default=0) + 1

    def next_task_id(self) -> int:
        return max(FIRST_ASKED_TASK - 1, *self._session_of_task, 0) + 1

    def add_session(self, new: Session) -> Session:
        with changes:
            insort(self._ids, new.id)
            self._sessions[new.id] = new
            self._session_of_task |= {each.id: new.id for each in new.tasks}
        return new

    def add_task(self, session_id: int | str, new: Task) -> Task:
        """Add a turn, which moves the session's last activity."""
        with changes:
            held = self.session(session_id)
            held.touch()
            held.tasks.append(new)
            new.session_id = self._session_of_task[new.id] = held.id
        return new

    def remove_session(self, id: int | str) -> None:
        with changes:
            self._ids.remove(int(id))
            self._sessions.pop(int(id), None)

    def remove_task(self, id: int | str) -> None:
        """Drop a task without moving the session's last activity."""
        with changes:
            gone = self.task(id)
            held = self.session(gone.session_id)
            held.touched_ms = held.last_active_ms
            held.tasks.remove(gone)

    def _locate(self, task_id: int) -> int:
        return self._session_of_task[task_id]
