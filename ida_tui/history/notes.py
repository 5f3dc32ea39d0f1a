"""The user's marks, notes and ratings. They stay on this machine."""

from collections.abc import Collection

from ida_tui.history.access import Access
from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import StorageError
from ida_tui.model.task import Task
from ida_tui.model.text.cleaning import clean
from ida_tui.model.triage.annotations import Annotation, AnnotationKind, Rating
from ida_tui.store.notes import NotesFile


class Notes:
    def __init__(self, access: Access) -> None:
        self._access = access

    async def all(self) -> list[Annotation]:
        """Oldest first. For opened files, those that came with them."""
        return await (await self._access.notes()).annotations()

    async def mark(self, tasks: Collection[Task], *, resolved: bool, cause: str = "") -> Annotation:
        """`cause` is the id of the group, where the tasks stand for one."""
        return await self._add("resolved" if resolved else "reopened", tasks, "", cause)

    async def add(self, tasks: Collection[Task], text: str, *, cause: str = "") -> Annotation:
        return await self._add("note", tasks, clean(text), cause)

    async def rate(self, tasks: Collection[Task], rating: Rating) -> Annotation:
        return await self._add(rating, tasks, "", "")

    async def told(self, alert: str) -> set[str]:
        return await (await self._own_file()).told(alert)

    async def add_told(self, alert: str, news: Collection[str]) -> None:
        await (await self._own_file()).add_told(alert, news)

    async def remove(self, note: Annotation) -> None:
        await (await self._own_file()).remove(note)

    async def _add(self, kind: AnnotationKind, tasks: Collection[Task], text: str, cause: str) -> Annotation:
        refs, through_ms = frozenset(task.ref for task in tasks), max(task.created_ms or 0 for task in tasks)
        return await (await self._own_file()).add(
            Annotation(0, kind, bool(cause), refs, text, through_ms, now_ms(), cause)
        )

    async def _own_file(self) -> NotesFile:
        file = await self._access.notes()
        if self._access.options.team and self._access.online and not self._access.user:
            await self._access.sign_in_as_operator()
        if not self._access.user:
            raise StorageError(_("Notes are kept for each user, and no user is known here."))
        return file
