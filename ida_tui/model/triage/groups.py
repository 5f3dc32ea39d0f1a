"""Group failed tasks by cause, and apply the user's marks and notes to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ida_tui.i18n import _
from ida_tui.model.clock import MINUTE_MS
from ida_tui.model.task import RUNNING, Task, TaskRef
from ida_tui.model.traces.steps import SHORT_TYPES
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

    @property
    def signature(self) -> str:
        kind, step_type, detail = self.cause
        if kind == "failed":
            reason = detail or _("The service gave no reason")
            return f"{SHORT_TYPES.get(step_type, step_type)} · {reason}" if step_type else reason
        if kind == "no_answer" and detail:
            return _("No answer in history; sessionInfo could not be checked")
        words = {
            "no_answer": _("Completed with no answer"),
            "stalled": _("Still working, long after it began"),
        }
        return words.get(kind) or _("Cancelled")

    def trend(self, start_ms: int, end_ms: int, buckets: int) -> list[int]:
        counts = [0] * buckets
        for failure in self.failures:
            if (at := failure.task.created_ms) and at >= start_ms:
                counts[min(buckets - 1, (at - start_ms) * buckets // max(1, end_ms - start_ms))] += 1
        return counts


def group_failures(failures: Iterable[Failure], annotations: Sequence[Annotation]) -> list[Group]:
    """Open groups first, the largest on top; cancelled tasks last."""
    by_cause: dict[tuple[str, str, str], list[Failure]] = {}
    for failure in sorted(failures, key=lambda failure: failure.task.turn_order, reverse=True):
        by_cause.setdefault(failure.cause, []).append(failure)
    groups = [_group(cause, members, annotations) for cause, members in by_cause.items()]
    return sorted(groups, key=lambda group: (group.kind == "canceled", group.resolved, -len(group.failures)))


def _group(cause: tuple[str, str, str], failures: list[Failure], every: Sequence[Annotation]) -> Group:
    began = {failure.task.ref: failure.task.created_ms or 0 for failure in failures} if every else {}
    annotations = [annotation for annotation in every if not began.keys().isdisjoint(annotation.tasks)]
    resolved: set[TaskRef] = set()
    closed_through = None
    for mark in annotations:
        covered = began.keys() & mark.tasks
        if mark.on_group:  # also older failures that were synced after the mark
            covered |= {ref for ref, at in began.items() if 0 < at < mark.through_ms}
        if mark.kind == "resolved":
            resolved |= covered
            closed_through = mark.through_ms if mark.on_group else closed_through
        elif mark.kind == "reopened":
            resolved -= covered
            closed_through = None
    reopened = closed_through is not None and len(resolved) < len(failures)
    return Group(cause, failures, frozenset(resolved), reopened, annotations)
