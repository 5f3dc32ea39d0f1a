"""A task made readable: its question, its step tree and its answer. `building.py` makes one from a record."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ida_tui.model.task import Task
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.assets import File
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.steps import Step

REPORT_SEAM = "\n\n"
_LONG_TEXT = 200_000

AnswerSource = Literal["", "report", "artifact", "message", "sessionInfo"]


@dataclass(frozen=True, slots=True)
class Answer:
    reports: list[str] = field(default_factory=list)
    source: AnswerSource = ""
    html_keys: list[str] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    on_web_only: bool = False  # sessionInfo refers to a report that no call returns

    def __bool__(self) -> bool:
        return bool(self.reports or self.html_keys or self.files or self.on_web_only)

    @property
    def markdown(self) -> str | None:
        return REPORT_SEAM.join(self.reports) or None


class StatedReason(NamedTuple):
    source: Literal["status", "event", "metadata"]
    text: str


class LastMessage(NamedTuple):
    """The last thing that the agent said."""

    text: str = ""
    is_report: bool = False
    after_last_step: bool = False


@dataclass(eq=False, repr=False)  # asyncio describes what a task returns, and this can be megabytes
class Trace:
    record: Record
    task: Task
    question: str
    settings: Json  # what it was asked with, as it was sent
    events: Sequence[Any]  # as they were sent
    steps: list[Step]  # in tree order
    answer: Answer
    stated_reasons: list[StatedReason]  # the most trusted first
    last_message: LastMessage
    confirmed: bool  # GetTask has said how it ended
    hollow: bool  # history gave it with no question or no events
    catching_up: bool = False  # a stream has sent text that may be a replay, and is held back

    @cached_property
    def step_index(self) -> dict[str, int]:
        return {step.key: index for index, step in enumerate(self.steps)}

    @cached_property
    def is_long(self) -> bool:
        return sum(map(len, [*self.answer.reports, *(step.raw_text for step in self.steps)])) > _LONG_TEXT

    @cached_property
    def undisplayed(self) -> int:
        return sum(not step.displayed for step in self.steps)

    @property
    def requests(self) -> list[str]:
        """What the agent last said, which is what it asks for while the task waits."""
        said = [reason.text for reason in self.stated_reasons if reason.source == "status"]
        return list(dict.fromkeys(filter(None, [*said, self.last_message.text])))

    @property
    def lacks_answer(self) -> bool:
        return self.task.state == "completed" and not self.answer
