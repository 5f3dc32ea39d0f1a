"""Group failed tasks by cause, and apply the user's marks and notes to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ida_tui.model.clock import MINUTE_MS
from ida_tui.model.task import RUNNING, Task, TaskRef
from ida_tui.model.triage.diagnosis import Diagnosis

DEFAULT_STALL_MS = 30 * MINUTE_MS


def failure_kind(state: str, *, lacks_answer: bool) -> str:
    """`failed`, `canceled`, `no_answer`, `running` (stalled, once old enough), or empty when all is well."""
    if state in ("failed", "rejected"):
        return "failed"
    if state == "canceled":
        return "canceled"
    if state in RUNNING:
        return "running"
    return "no_answer" if lacks_answer else ""


class Failure(NamedTuple):
    task: Task
    kind: str
    diagnosis: Diagnosis
    masked_reason: str
    agent: str
    session_name: str

    @property
    def cause(self) -> tuple[str, str, str]:
        if self.kind == "failed":
            return self.kind, self.diagnosis.step_type, self.masked_reason
        return self.kind, "", "" if self.diagnosis.answer_checked else "unchecked"


class Annotation(NamedTuple):
    """A mark or a note. It is tied to tasks, never to a signature, so it outlives a grouping rule."""

    id: int
    kind: Literal["resolved", "reopened", "note"]
    on_group: bool
    tasks: frozenset[TaskRef]
    text: str
    through_ms: int  # when the newest of its tasks began
    made_ms: int


@dataclass(frozen=True, slots=True)
class Group:
    cause: tuple[str, str, str]
    failures: list[Failure]  # newest first
    resolved_tasks: frozenset[TaskRef]
    reopened: bool
    annotations: list[Annotation]

    @property
    def kind(self) -> str:
        return self.cause[0]

    @property
    def resolved(self) -> bool:
        return len(self.resolved_tasks) == len(self.failures)

    @property
    def notes(self) -> list[Annotation]:
        return [annotation for annotation in self.annotations if annotation.kind == "note"]

    @property
    def first_ms(self) -> int | None:
        return min(filter(None, (failure.task.created_ms for failure in self.failures)), default=None)

    @property
    def last_ms(self) -> int | None:
        return self.failures[0].task.created_ms

    @property
    def agents(self) -> list[str]:
        return sorted({failure.agent for failure in self.failures if failure.agent})

    def trend(self, start_ms: int, end_ms: int, buckets: int) -> list[int]:
        counts = [0] * buckets
        for failure in self.failures:
            if (at := failure.task.created_ms) and at >= start_ms:
                counts[min(buckets - 1, (at - start_ms) * buckets // max(1, end_ms - start_ms))] += 1
        return counts


def _by_cause(failures: Iterable[Failure]) -> dict[tuple[str, str, str], list[Failure]]:
    by_cause: dict[tuple[str, str, str], list[Failure]] = {}
    for failure in sorted(failures, key=lambda failure: failure.task.turn_order, reverse=True):
        by_cause.setdefault(failure.cause, []).append(failure)
    return by_cause


def resolved_tasks(annotations: Sequence[Annotation], every_failure: Iterable[Failure]) -> frozenset[TaskRef]:
    """The one rule. A mark on a group also covers its older failures that were synced after the mark."""
    groups = [
        {f.task.ref: f.task.created_ms or 0 for f in members} for members in _by_cause(every_failure).values()
    ]
    resolved: set[TaskRef] = set()
    for mark in annotations:
        covered = set(mark.tasks)
        for began in groups if mark.on_group and mark.kind != "note" else ():
            if not began.keys().isdisjoint(mark.tasks):
                covered.update(ref for ref, at in began.items() if 0 < at < mark.through_ms)
        if mark.kind == "resolved":
            resolved |= covered
        elif mark.kind == "reopened":
            resolved -= covered
    return frozenset(resolved)


def group_failures(
    failures: Iterable[Failure], annotations: Sequence[Annotation], resolved: frozenset[TaskRef]
) -> list[Group]:
    """Open groups first, the largest on top; cancelled tasks last."""
    groups = [_group(cause, members, annotations, resolved) for cause, members in _by_cause(failures).items()]
    return sorted(groups, key=lambda group: (group.kind == "canceled", group.resolved, -len(group.failures)))


def _group(
    cause: tuple[str, str, str],
    failures: list[Failure],
    every: Sequence[Annotation],
    resolved: frozenset[TaskRef],
) -> Group:
    refs = {failure.task.ref for failure in failures} if every else set()
    annotations = [annotation for annotation in every if not refs.isdisjoint(annotation.tasks)]
    marks = [
        mark.kind
        for mark in annotations
        if mark.kind == "reopened" or (mark.kind == "resolved" and mark.on_group)
    ]
    reopened = marks[-1:] == ["resolved"] and not refs <= resolved
    return Group(cause, failures, resolved & refs, reopened, annotations)
