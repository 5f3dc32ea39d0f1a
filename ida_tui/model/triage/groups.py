"""A task that went wrong, and a group of them with one cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ida_tui.model.clock import MINUTE_MS
from ida_tui.model.task import RUNNING, Task, TaskRef
from ida_tui.model.triage.annotations import Annotation
from ida_tui.model.triage.diagnosis import Diagnosis

if TYPE_CHECKING:
    from ida_tui.model.triage.causes.fault import Fault

DEFAULT_STALL_MS = 30 * MINUTE_MS
# Kinds of tasks that completed. They are shown when asked for, and stay out of the failure rate.
ANSWERED_KINDS = frozenset({"doubtful", "recovered"})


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
    """A row of an index. A task that completed has one for each signal and for each error that it got past."""

    task: Task
    kind: str
    diagnosis: Diagnosis
    fault: "Fault | None"  # of the kinds `failed` and `recovered`
    agent: str
    session_name: str
    user: str = ""


class GroupName(NamedTuple):
    id: str
    kind: str
    title: str = ""  # in the service's words, where it gave any
    step_type: str = ""
    former_ids: tuple[str, ...] = ()  # any that it may have had before older failures were synced


class Named(NamedTuple):
    """A column, table, dataset or function that a group's errors name."""

    value: str
    tasks: int
    first_ms: int | None  # in the whole history
    new: bool  # within a cause that is older


class Standing(NamedTuple):
    """What the whole history says of a group, whatever the filter."""

    first_ms: int | None
    new: bool
    rising: bool
    reopened_after: Annotation | None  # the mark that a later failure has overturned
    tasks_since: int | None  # that have run since it was last resolved
    annotations: list[Annotation]


@dataclass(frozen=True)
class Group:
    name: GroupName
    failures: list[Failure]  # that the filter keeps, newest first
    resolved_tasks: frozenset[TaskRef]
    standing: Standing
    named: Mapping[Named, frozenset[TaskRef]]  # the whole history's subjects, with their tasks

    @property
    def id(self) -> str:
        return self.name.id

    @property
    def kind(self) -> str:
        return self.name.kind

    @property
    def resolved(self) -> bool:
        return len(self.resolved_tasks) == len(self.failures) and not self.reopened

    @property
    def reopened(self) -> bool:
        return self.standing.reopened_after is not None

    @property
    def notes(self) -> list[Annotation]:
        return [annotation for annotation in self.standing.annotations if annotation.kind == "note"]

    @property
    def first_ms(self) -> int | None:
        return self.standing.first_ms

    @property
    def last_ms(self) -> int | None:
        return self.failures[0].task.created_ms

    @cached_property
    def agents(self) -> list[str]:
        return sorted({failure.agent for failure in self.failures if failure.agent})

    @cached_property
    def users(self) -> list[str]:
        return sorted({failure.user for failure in self.failures if failure.user})

    @cached_property
    def subjects(self) -> list[Named]:
        """New ones first, and then the commonest."""
        refs = {failure.task.ref for failure in self.failures}
        counted = (named._replace(tasks=len(tasks & refs)) for named, tasks in self.named.items())
        return sorted(
            (each for each in counted if each.tasks), key=lambda it: (not it.new, -it.tasks, it.value)
        )

    def trend(self, start_ms: int, end_ms: int, buckets: int) -> list[int]:
        counts = [0] * buckets
        for failure in self.failures:
            if (at := failure.task.created_ms) and at >= start_ms:
                counts[min(buckets - 1, (at - start_ms) * buckets // max(1, end_ms - start_ms))] += 1
        return counts
