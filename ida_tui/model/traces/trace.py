"""A task made readable: its question, its step tree and its answer."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.task import Task, Timing
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.traces.answer import Answer, agent_messages, find_answer, is_step
from ida_tui.model.traces.record import Record, entry_task_id
from ida_tui.model.traces.reducer import Artifact, Reducer, message_text
from ida_tui.model.traces.steps import Step, in_tree_order
from ida_tui.model.values import Json, as_dict, as_id, as_list, as_text, dig

_LONG_TEXT = 200_000


@dataclass(eq=False)
class Trace:
    record: Record
    task: Task
    question: str
    steps: list[Step]  # in tree order
    answer: Answer
    final_status: Json
    agent_messages: list[Json]
    ends_in_message: bool

    @classmethod
    def of(cls, record: Record, state: Reducer | None = None) -> "Trace":
        """A live task passes the `state` that it has kept, so that no event is folded twice."""
        state = state or Reducer(record.events)
        question = message_text(dig(record.history, "input", "message"))
        question = question or as_text(_settings(record).get("content"))
        task = replace(_task(record, state), question=one_line(question))

        steps, products = _sorted_artifacts(state)
        answer = find_answer(state, products, record, completed=task.state == "completed")
        if record.snapshot and not (steps and answer):
            merged = Reducer([{"task": record.snapshot}])
            other_steps, products = _sorted_artifacts(merged)
            steps = steps or other_steps
            answer = answer or find_answer(merged, products, record, completed=task.state == "completed")
        if record.snapshot:
            _borrow_timing(steps, record.snapshot)
        return cls(
            record,
            task,
            question,
            in_tree_order(steps),
            answer,
            state.status,
            agent_messages(state),
            len(state.messages) > state.messages_before_last_step,
        )

    @property
    def settings(self) -> Json:
        return _settings(self.record)

    @cached_property
    def events(self) -> list[Any]:
        return self.record.events or ([{"task": self.record.snapshot}] if self.record.snapshot else [])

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
        said = [
            dig(self.record.history, "task", "status", "message"),
            dig(self.final_status, "status", "message"),
        ]
        return list(dict.fromkeys(filter(None, map(message_text, said + self.agent_messages[-1:]))))

    @property
    def lacks_answer(self) -> bool:
        return self.task.state == "completed" and not self.answer


def _settings(record: Record) -> Json:
    return as_dict(dig(record.history, "input", "message", "metadata", "content", "content", "config"))


def _sorted_artifacts(state: Reducer) -> tuple[list[Step], list[Artifact]]:
    steps: list[Step] = []
    products = []
    for artifact in state.artifacts.values():
        if is_step(artifact):
            steps.append(Step.of(artifact, len(steps)))
        else:
            products.append(artifact)
    return steps, products


def _task(record: Record, state: Reducer) -> Task:
    """GetTask knows best, then the task object. A cancelled task's events can end in "completed"."""
    told = [Task.from_wire(wire, "") for wire in (record.snapshot, dig(record.history, "task"), state.status)]
    return Task(
        record.session_id,
        record.task_id,
        next((task.state for task in told if task.state != "unknown"), "unknown"),
        next(filter(None, (task.created_ms for task in told)), None),
        next(filter(None, (task.started_ms for task in told)), None),
        next((task.duration_ms for task in told if task.duration_ms is not None), None),
        next(filter(None, (task.agent_id for task in told)), ""),
        problem=_problem(record),
    )


def _problem(record: Record) -> str:
    entry = record.history
    if not isinstance(entry, dict):
        return _("Malformed: the entry is not an object")
    for name, kind in (("task", dict), ("input", dict), ("events", list)):
        if entry.get(name) is not None and not isinstance(entry[name], kind):
            return _("Malformed: “{field}” has the wrong type", field=name)
    return "" if entry_task_id(entry) or record.snapshot else _("Malformed: the entry has no task id")


def _borrow_timing(steps: list[Step], snapshot: Json) -> None:
    by_artifact, by_step = {}, {}
    for artifact in as_list(snapshot.get("artifacts")):
        if timing := dig(artifact, "metadata", "timing"):
            by_artifact[as_id(artifact.get("artifactId"))] = timing
            by_step[as_id(artifact["metadata"].get("stepId"))] = timing
    for step in steps if by_artifact else ():
        if not step.timing_wire or Timing.from_wire(step.timing_wire).duration is None:
            step.timing_wire = by_artifact.get(step.key) or by_step.get(step.id) or step.timing_wire
