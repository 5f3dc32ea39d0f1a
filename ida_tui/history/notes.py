"""The user's marks and notes. They stay on this machine."""

from collections.abc import Collection
from typing import Literal

from ida_tui.history.access import Access
from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import StorageError
from ida_tui.model.task import Task
from ida_tui.model.text.cleaning import clean
from ida_tui.model.triage.groups import Annotation
from ida_tui.store.notes import NotesFile


class Notes:
    def __init__(self, access: Access) -> None:
        self._access = access

    async def all(self) -> list[Annotation]:
        """Oldest first. For opened files, those that came with them."""
        return await (await self._access.notes()).annotations()

    async def mark(self, tasks: Collection[Task], *, resolved: bool, on_group: bool) -> Annotation:
        return await self._add("resolved" if resolved else "reopened", tasks, "", on_group)

    async def add(self, tasks: Collection[Task], text: str, *, on_group: bool) -> Annotation:
        return await self._add("note", tasks, clean(text), on_group)

    async def remove(self, note: Annotation) -> None:
        await (await self._own_file()).remove(note)

    async def _add(
        self,
        kind: Literal["resolved", "reopened", "note"],
        tasks: Collection[Task],
        text: str,
        on_group: bool,
    ) -> Annotation:
        refs, through_ms = frozenset(task.ref for task in tasks), max(task.created_ms or 0 for task in tasks)
        return await (await self._own_file()).add(
            Annotation(0, kind, on_group, refs, text, through_ms, now_ms())
        )

    async def _own_file(self) -> NotesFile:
        file = await self._access.notes()
        if not self._access.user:
            raise StorageError(_("Notes are kept for each user, and no user is known here."))
        return file
