"""Marks and notes, as the browser makes, shows and undoes them."""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import TYPE_CHECKING

from ida_tui.history import annotating
from ida_tui.i18n import _, plural
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.triage.groups import Annotation
from ida_tui.render.labels import task_title
from ida_tui.ui.spans import Row, Span

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser


def _resolved(annotations: Sequence[Annotation]) -> bool:
    return [annotation.kind for annotation in annotations if annotation.kind != "note"][-1:] == ["resolved"]


def annotation_rows(annotations: Sequence[Annotation]) -> list[Row]:
    spans = [Span(f"✓ {_('resolved')}  ", "success")] if _resolved(annotations) else []
    spans += [
        Span(f"✎ {one_line(note.text)}  ", "tag") for note in reversed(annotations) if note.kind == "note"
    ]
    return [Row(spans)] if spans else []


class Notebook:
    def __init__(self, app: "Browser") -> None:
        self._app = app
        self._annotations: list[Annotation] = []
        self._made: list[Annotation] = []  # in this run
        self._in_turn = asyncio.Lock()

    async def load(self) -> None:
        before, self._annotations = self._annotations, await annotating.annotations(self._app.history)
        if before != self._annotations:
            self._app.cache_changed()

    def about(self, ref: TaskRef) -> list[Annotation]:
        return [annotation for annotation in self._annotations if ref in annotation.tasks]

    def is_resolved(self, ref: TaskRef) -> bool:
        return _resolved(self.about(ref))

    def mark(self, tasks: Sequence[Task], *, resolved: bool, on_group: bool = False) -> None:
        key = self._app.key_for("undo")
        if resolved:
            done = plural(
                "Marked {n} task resolved. {key} undoes it.",
                "Marked {n} tasks resolved. {key} undoes it.",
                len(tasks),
                key=key,
            )
        else:
            done = plural(
                "Reopened {n} task. {key} undoes it.",
                "Reopened {n} tasks. {key} undoes it.",
                len(tasks),
                key=key,
            )
        self._make(annotating.mark(self._app.history, tasks, resolved=resolved, on_group=on_group), done)

    async def ask_for_note(self, tasks: Sequence[Task], cause: str = "") -> None:
        from ida_tui.ui.dialogs.prompt import Prompt

        async def save(text: str) -> None:
            note = annotating.add_note(self._app.history, tasks, text, on_group=bool(cause))
            await self._keep(
                note, _("Note saved on this machine. {key} undoes it.", key=self._app.key_for("undo"))
            )

        about = cause or (
            task_title(tasks[0]) if len(tasks) == 1 else plural("{n} task", "{n} tasks", len(tasks))
        )
        await self._app.push_screen(Prompt(_("Add a note"), about, _("Save"), save))

    def _make(self, writing: Awaitable[Annotation], done: str) -> None:
        self._app.attempt(self._keep(writing, done))

    async def _keep(self, writing: Awaitable[Annotation], done: str) -> None:
        async with self._in_turn:
            self._made.append(await writing)
            await self.load()
        self._app.notify(done)

    def undo(self, tasks: Sequence[Task]) -> None:
        """The last one made in this run; after those, and once confirmed, the last one on these tasks."""
        self._app.attempt(self._undo({task.ref for task in tasks}))

    async def _undo(self, refs: set[TaskRef]) -> None:
        from ida_tui.ui.dialogs.confirm import Confirm

        async with self._in_turn:
            if self._made:
                await self._remove(self._made.pop())
                return
        earlier = [annotation for annotation in self._annotations if annotation.tasks & refs]
        if not earlier:
            self._app.notify(_("There is no mark or note to undo here."))
            return
        last = earlier[-1]
        words = last.text or (_("resolved") if last.kind == "resolved" else _("reopened"))
        self._app.push_screen(
            Confirm(
                _("Remove this earlier mark or note?"),
                [(words, "")],
                _("Remove"),
                lambda: self._app.attempt(self._remove(last)),
            )
        )

    async def _remove(self, annotation: Annotation) -> None:
        await annotating.undo(self._app.history, annotation)
        await self.load()
        self._app.notify(
            _("Removed the note: {text}", text=annotation.text)
            if annotation.kind == "note"
            else _("The mark is undone.")
        )
