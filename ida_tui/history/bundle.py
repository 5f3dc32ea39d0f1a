"""Some tasks of one session, with all that an export says about them."""

from dataclasses import dataclass, field
from typing import Literal

from ida_tui.config.account import Account
from ida_tui.model.session import Session
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.groups import Annotation

# Why a bundle may not be the whole session.
Caveat = Literal["", "files", "archive", "never_synced", "part"]


@dataclass(frozen=True)
class Bundle:
    session: Session
    traces: list[Trace]  # in turn order
    task_id: str = ""  # where only this task was asked for
    notes: list[Annotation] = field(default_factory=list)
    account: Account | None = None  # for links
    label: str = ""
    caveat: Caveat = ""
    gone_left_out: int = 0
    earlier: list[Trace] = field(default_factory=list)  # other turns, which the check of figures draws on


def notes_on(traces: list[Trace], notes: list[Annotation]) -> list[Annotation]:
    """A note on a group also names tasks of other sessions, which stay out."""
    refs = {trace.task.ref for trace in traces}
    return [note._replace(tasks=note.tasks & refs) for note in notes if note.tasks & refs]
