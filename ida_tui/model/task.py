"""One turn of a conversation, as listings give it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ida_tui.model.ids import rank

ENDED = frozenset({"completed", "failed", "canceled", "rejected"})
RUNNING = frozenset({"submitted", "working"})
WAITING = frozenset({"input_required", "auth_required"})
KNOWN_STATES = ENDED | RUNNING | WAITING
_UNDATED = 0  # sorts first, so that it is never taken for the latest turn
_SYNONYMS = {"cancelled": "canceled", "running": "working", "success": "completed", "unspecified": "unknown"}
_STAND_IN = "?"
TURNS_BACK = 10  # that a report is taken to draw on

# What is wrong with a task's entry. `task`, `input` and `events` name a field that has the wrong type.
Problem = Literal["", "no_id", "not_an_object", "task", "input", "events", "unreadable"]


def state_name(word: str) -> str:
    """`TASK_STATE_INPUT_REQUIRED` and `input-required` are both `input_required`."""
    name = word.lower().removeprefix("task_state_").replace("-", "_")
    return _SYNONYMS.get(name, "_".join(name.split())) or "unknown"


class TaskRef(NamedTuple):
    session_id: str
    task_id: str

    @classmethod
    def at(cls, session_id: str, task_id: str, position: int) -> "TaskRef":
        """An entry that has no id is known by its position, so that it can still be shown."""
        return cls(session_id, task_id or f"{_STAND_IN}{position + 1}")

    @property
    def identified(self) -> bool:
        return not self.task_id.startswith(_STAND_IN)

    def __str__(self) -> str:
        return f"{self.session_id}/{self.task_id}"


class Timing(NamedTuple):
    start: int | None = None
    end: int | None = None
    duration: int | None = None
    tool: str = ""


UNTIMED = Timing()


class Task(NamedTuple):
    session_id: str
    id: str
    state: str = "unknown"
    created_ms: int | None = None
    started_ms: int | None = None
    duration_ms: int | None = None
    agent_id: str = ""
    question: str | None = None  # None until the whole trace has been read
    problem: Problem = ""
    gone: bool = False  # the server's history no longer has it: it was purged, or hidden elsewhere
    user: str = ""  # whose it is, in a team's history

    @property
    def ref(self) -> TaskRef:
        return TaskRef(self.session_id, self.id)

    @property
    def began_ms(self) -> int | None:
        return self.started_ms or self.created_ms

    @property
    def turn_order(self) -> tuple[int, int]:
        return self.created_ms or _UNDATED, rank(self.id)


def turns_before(task: Task, turns: Iterable[Task]) -> list[Task]:
    """The last few of its session's turns before it, oldest first."""
    before = (turn for turn in turns if turn.turn_order < task.turn_order and turn.ref != task.ref)
    return sorted(before, key=lambda turn: turn.turn_order)[-TURNS_BACK:]
