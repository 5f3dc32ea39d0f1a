"""The user's marks and notes. They stay on this machine."""

from collections.abc import Collection

from ida_tui.history.core import History
from ida_tui.model.task import Task
from ida_tui.model.text.cleaning import clean
from ida_tui.model.triage.groups import Annotation


async def annotations(history: History) -> list[Annotation]:
    await history.ready()
    return await (await history.notes()).annotations() if history.user else history.opened_notes


async def mark(history: History, tasks: Collection[Task], *, resolved: bool, on_group: bool) -> Annotation:
    return await (await history.notes()).annotate(
        "resolved" if resolved else "reopened", tasks, on_group=on_group
    )


async def add_note(history: History, tasks: Collection[Task], text: str, *, on_group: bool) -> Annotation:
    return await (await history.notes()).annotate("note", tasks, on_group=on_group, text=clean(text))


async def undo(history: History, annotation: Annotation) -> None:
    await (await history.notes()).remove(annotation)
