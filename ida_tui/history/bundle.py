"""Some tasks of one session, with all that an export says about them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ida_tui.config.account import Account
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.annotations import Annotation
from ida_tui.model.triage.diagnosis import RATED_BAD, Diagnosis

# Why a bundle may not be the whole session.
Caveat = Literal["", "files", "archive", "never_synced", "part"]


@dataclass(
    frozen=True, repr=False
)  # asyncio describes what a task returns, and this may refer to a whole archive
class Bundle:
    session: Session
    traces: list[Trace]  # in turn order
    task_id: str = ""  # where only this task was asked for
    notes: list[Annotation] = field(default_factory=list)
    account: Account | None = None  # for links
    label: str = ""
    caveat: Caveat = ""
    gone_left_out: int = 0
    hidden: Collection[TaskRef] = ()  # which an earlier backup must not bring back
    ratings: Mapping[TaskRef, str] = field(default_factory=dict)
    indexed_signals: Mapping[TaskRef, list[Diagnosis]] | None = None  # without them, they are worked out
    neighbours: list[Trace] = field(
        default_factory=list
    )  # other turns, for the check of figures and the signals

    @property
    def turns(self) -> list[Trace]:
        """Its tasks among their neighbours, in turn order."""
        turns = {trace.task.ref: trace for trace in (*self.neighbours, *self.traces)}
        return sorted(turns.values(), key=lambda trace: trace.task.turn_order)

    @cached_property
    def _signals(self) -> Mapping[TaskRef, list[Diagnosis]]:
        if self.indexed_signals is not None:
            return self.indexed_signals
        from ida_tui.model.triage.signals import signals_among  # slow to load

        return signals_among(self.turns, {trace.task.ref for trace in self.traces})

    def signals(self, ref: TaskRef) -> list[Diagnosis]:
        """Why its answer is doubtful."""
        return [*self._signals.get(ref, ()), *[RATED_BAD] * (self.ratings.get(ref) == "bad")]


def notes_on(traces: list[Trace], notes: list[Annotation]) -> list[Annotation]:
    """A note on a group also names tasks of other sessions, which stay out."""
    refs = {trace.task.ref for trace in traces}
    return [note._replace(tasks=note.tasks & refs) for note in notes if note.tasks & refs]
