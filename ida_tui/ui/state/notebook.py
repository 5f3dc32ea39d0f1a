"""Marks, notes and ratings, as the browser makes and undoes them."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence

from ida_tui.i18n import _, plural
from ida_tui.model.asking import Retry
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.triage.annotations import Annotation, Rating, ratings
from ida_tui.render.labels import annotation_words
from ida_tui.ui.state.changes import StoredChanged
from ida_tui.ui.state.context import Context


class Notebook:
    def __init__(self, context: Context) -> None:
        self._context, self._history = context, context.history
        self._annotations: list[Annotation] = []
        self._resolved = frozenset[TaskRef]()
        self._retries: list[Retry] = []
        self.ratings: dict[TaskRef, str] = {}
        self._made: list[Annotation] = []  # in this run
        self._in_turn = asyncio.Lock()

    async def load(self) -> None:
        now = (
            await self._history.notes.all(),
            await self._history.triage.resolved(),
            await self._history.ask.retries.all(),
        )
        if now != (self._annotations, self._resolved, self._retries):
            self._annotations, self._resolved, self._retries = now
            self.ratings = ratings(self._annotations)
            self._context.changed.send(StoredChanged())

    def about(self, *refs: TaskRef) -> list[Annotation]:
        return [annotation for annotation in self._annotations if not annotation.tasks.isdisjoint(refs)]

    def retries_of(self, tasks: Iterable[Task]) -> list[Retry]:
        refs = {task.ref for task in tasks} if self._retries else set()
        return [retry for retry in self._retries if retry.original in refs]

    def link_of(self, ref: TaskRef) -> Retry | None:
        """The task's latest retry, or else the retry that it is."""
        return next((retry for retry in reversed(self._retries) if ref in (retry.original, retry.task)), None)

    def worth_retrying(self, tasks: Sequence[Task]) -> list[Task]:
        """Without those that a retry has answered, and without the failed retries of the others."""
        retries = self.retries_of(tasks)
        done = {retry.task for retry in retries} | {retry.original for retry in retries if retry.succeeded}
        return [task for task in tasks if task.ref not in done]

    def is_resolved(self, ref: TaskRef) -> bool:
        return ref in self._resolved

    async def mark(self, tasks: Sequence[Task], *, resolved: bool, cause: str) -> None:
        await self._keep(self._history.notes.mark(tasks, resolved=resolved, cause=cause))
        n, key = len(tasks), self._context.keys["undo"]
        marked = plural(
            "Marked {n} task resolved. {key} undoes it.",
            "Marked {n} tasks resolved. {key} undoes it.",
            n,
            key=key,
        )
        reopened = plural(
            "Reopened {n} task. {key} undoes it.", "Reopened {n} tasks. {key} undoes it.", n, key=key
        )
        self._context.say(marked if resolved else reopened)

    async def add_note(self, tasks: Sequence[Task], text: str, *, cause: str) -> None:
        await self._keep(self._history.notes.add(tasks, text, cause=cause))
        self._context.say(_("Note saved on this machine. {key} undoes it.", key=self._context.keys["undo"]))

    async def rate(self, tasks: Sequence[Task], rating: Rating) -> None:
        await self._keep(self._history.notes.rate(tasks, rating))
        self._context.say(annotation_words(self._made[-1]))

    async def _keep(self, writing: Awaitable[Annotation]) -> None:
        async with self._in_turn:
            self._made.append(await writing)
            await self.load()

    async def undo(self) -> bool:
        """Remove the last one made in this run. False if there is none."""
        async with self._in_turn:
            if any_made := bool(self._made):
                await self.remove(self._made.pop())
        return any_made

    async def remove(self, annotation: Annotation) -> None:
        await self._history.notes.remove(annotation)
        await self.load()
        note = _("Removed the note: {text}", text=annotation.text)
        self._context.say(note if annotation.kind == "note" else _("The mark is undone."))
