"""One turn of a conversation, as listings give it."""

from dataclasses import dataclass
from typing import NamedTuple

from ida_tui.i18n import _
from ida_tui.model.values import as_dict, as_id, as_ms, as_text, dig, rank

ENDED = frozenset({"completed", "failed", "canceled", "rejected"})
RUNNING = frozenset({"submitted", "working"})
WAITING = frozenset({"input_required", "auth_required"})
KNOWN_STATES = ENDED | RUNNING | WAITING
_UNDATED = 0  # sorts first, so that it is never taken for the latest turn
_SYNONYMS = {"cancelled": "canceled", "running": "working", "success": "completed", "unspecified": "unknown"}


def state_name(wire: object) -> str:
    """`TASK_STATE_INPUT_REQUIRED` and `input-required` are both `input_required`."""
    name = (as_text(wire) or as_id(wire)).lower().removeprefix("task_state_").replace("-", "_")
    return _SYNONYMS.get(name, "_".join(name.split())) or "unknown"


class TaskRef(NamedTuple):
    session_id: str
    task_id: str

    def __str__(self) -> str:
        return f"{self.session_id}/{self.task_id}"


class Timing(NamedTuple):
    start: int | None = None
    end: int | None = None
    duration: int | None = None
    tool: str = ""

    @classmethod
    def from_wire(cls, wire: object) -> "Timing":
        timing = as_dict(wire)
        start, end = as_ms(timing.get("startTime")) or None, as_ms(timing.get("endTime")) or None
        duration = as_ms(timing.get("durationMs"))
        if duration is None and start and end and end >= start:
            duration = end - start
        return cls(start, end, duration, as_text(timing.get("toolName")))


@dataclass(frozen=True, slots=True)
class Task:
    session_id: str
    id: str
    state: str = "unknown"
    created_ms: int | None = None
    started_ms: int | None = None
    duration_ms: int | None = None
    agent_id: str = ""
    question: str | None = None  # None until the whole trace has been read
    problem: str = ""  # what is wrong with a malformed entry
    absent: bool = False  # the session's history lacks it

    @classmethod
    def from_wire(cls, wire: object, session_id: str, position: int = 0) -> "Task":
        task = as_dict(wire)
        metadata = as_dict(task.get("metadata"))
        timing = Timing.from_wire(metadata.get("timing"))
        task_id = as_id(task.get("id")) or as_id(metadata.get("deepResearchTaskId"))
        status = task.get("status")
        created = as_ms(metadata.get("createTime")) or as_ms(dig(metadata, "timing", "createTime"))
        return cls(
            session_id,
            task_id or f"?{position + 1}",
            state_name(status.get("state") if isinstance(status, dict) else status),
            created or timing.start,
            timing.start,
            timing.duration,
            as_id(metadata.get("agentId")),
            problem="" if task_id else _("Malformed: the entry has no task id"),
        )

    @property
    def ref(self) -> TaskRef:
        return TaskRef(self.session_id, self.id)

    @property
    def identified(self) -> bool:
        return not self.id.startswith("?")

    @property
    def began_ms(self) -> int | None:
        return self.started_ms or self.created_ms

    @property
    def turn_order(self) -> tuple[int, int]:
        return self.created_ms or _UNDATED, rank(self.id)
