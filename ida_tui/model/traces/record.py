"""All that the service has said about one task. This is what is cached and exported."""

from dataclasses import dataclass, field
from typing import Any

from ida_tui.model.values import Json, as_dict, as_id, as_list, as_text, dig


@dataclass(frozen=True, slots=True)
class Record:
    session_id: str
    task_id: str
    history: Any  # the task's entry in sessionHistory; anything at all if it is malformed
    snapshot: Json | None = None  # GetTask's task
    answer: Json | None = None  # sessionInfo's deepResearchContent; None where it could not be checked
    session: Json = field(default_factory=dict, compare=False)  # sessionHistory's session object

    def to_json(self) -> Json:
        return {
            "session_id": self.session_id,
            "task_id": self.task_id,
            "history": self.history,
            "snapshot": self.snapshot,
            "answer": self.answer,
            "session": self.session,
        }

    @classmethod
    def from_json(cls, stored: Json) -> "Record":
        snapshot, answer = stored.get("snapshot"), stored.get("answer")
        return cls(
            as_id(stored.get("session_id")),
            as_id(stored.get("task_id")),
            stored.get("history"),
            snapshot if isinstance(snapshot, dict) else None,
            answer if isinstance(answer, dict) else None,
            as_dict(stored.get("session")),
        )

    @property
    def events(self) -> list[Any]:
        return as_list(dig(self.history, "events"))

    @property
    def stored_answers(self) -> list[str]:
        answer = dig(self.answer, "finalAnswer")
        return [text for text in map(as_text, as_list(answer) or [answer]) if text.strip()]


def entry_task_id(entry: object) -> str:
    """A history entry's id. Its events still name it when its task object is damaged."""
    named = as_id(dig(entry, "task", "id")) or as_id(dig(entry, "task", "metadata", "deepResearchTaskId"))
    bodies = (body for event in as_list(dig(entry, "events")) for body in as_dict(event).values())
    return named or next(filter(None, (as_id(dig(body, "taskId")) for body in bodies)), "")
