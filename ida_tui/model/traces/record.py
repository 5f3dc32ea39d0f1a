"""All that the service has said about one task. This is what is archived and exported."""

from dataclasses import dataclass, field
from typing import Any

from ida_tui.model.task import TaskRef
from ida_tui.model.text.jsontext import Json


@dataclass(frozen=True, slots=True)
class Record:
    session_id: str
    task_id: str
    history: Any  # the task's entry in sessionHistory; anything at all if it is malformed
    snapshot: Json | None = None  # GetTask's task, less what history repeats
    answer: Json | None = None  # sessionInfo's answer; None where it has not been checked
    session: Json = field(default_factory=dict, compare=False)  # sessionHistory's session object

    @property
    def ref(self) -> TaskRef:
        return TaskRef(self.session_id, self.task_id)

    def to_json(self) -> Json:
        """`Record(**…)` reads it back."""
        return {name: getattr(self, name) for name in self.__slots__}
