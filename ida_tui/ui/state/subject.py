"""What the user is pointing at, for the commands that act on a task."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ida_tui.model.session import Session
from ida_tui.model.task import Task
from ida_tui.model.triage.groups import Group
from ida_tui.ui.state.item_list import ItemList


class Clip(NamedTuple):
    """Something that can be copied."""

    label: str
    text: Callable[[], str]


class Landing(NamedTuple):
    """Where to open a task."""

    step_key: str = ""
    needle: str = ""


class Subject(NamedTuple):
    task: Task | None = None
    session_id: str = ""
    agent_id: str = ""
    rows: ItemList[Task] | None = None  # the list of tasks that has the focus
    group: Group | None = None  # the failure group that the task is shown in
    on_group: bool = False  # the group itself has the focus
    outdated: bool = False  # it is the result of a query that has since been changed
    sessions: Sequence[Session] = ()  # the marked ones, while their list has the focus

    @classmethod
    def of(cls, task: Task | None, rows: ItemList[Task] | None = None) -> "Subject":
        found = task and task != Task(*task.ref)  # more is known of it than the ids that were typed
        return cls(task, task.session_id, task.agent_id, rows) if task and found else cls(rows=rows)

    @property
    def chosen(self) -> list[Task]:
        """The marked tasks, or else the one under the cursor."""
        marked = list(self.rows.marked.values()) if self.rows else []
        return marked or ([self.task] if self.task else [])

    @property
    def covered(self) -> list[Task]:
        """The chosen tasks, or all of the group."""
        return [each.task for each in self.group.failures] if self.group and self.on_group else self.chosen

    @property
    def cause(self) -> str:
        """The id of the group that has the focus."""
        return self.group.id if self.group and self.on_group else ""

    @property
    def has_task(self) -> bool:
        return self.task is not None and self.task.ref.identified

    @property
    def is_current(self) -> bool:
        return self.has_task and not self.outdated

    @property
    def is_one_task(self) -> bool:
        return self.is_current and not self.on_group
