"""Hide and cancel. Quitting waits for a hide, and its outcome is never lost."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from ida_tui.history.changes import SessionTasks as SessionTasks
from ida_tui.i18n import _
from ida_tui.model.errors import NotAllowed
from ida_tui.model.task import TaskRef
from ida_tui.render.labels import state_look
from ida_tui.render.outcomes import hide_words
from ida_tui.ui.state.changes import ReadyToQuit, StoredChanged, TaskCancelled, TaskHidden
from ida_tui.ui.state.context import Context

Result = Literal["hidden", "failed", "untried"]


class HideResult(NamedTuple):
    words: str
    result: Result


Progress = Callable[[list[HideResult]], object]


class Hides:
    def __init__(self, context: Context) -> None:
        self.under_way: set[TaskRef] = set()
        self.any_hidden = False
        self._context = context
        self._quitting = False
        self._unseen: list[HideResult] = []

    def allowed(self) -> bool:
        """If not, the user is told why."""
        try:
            self._context.history.changes.require_allowed()
        except NotAllowed as error:
            self._context.report(error)
            return False
        return True

    async def tasks_of(
        self, session_ids: Sequence[str], progress: Callable[[int], object]
    ) -> list[SessionTasks]:
        """`progress` gets how many sessions have been read."""
        found: list[SessionTasks] = []
        async for each in self._context.history.changes.tasks_of(session_ids):
            found.append(each._replace(tasks=[task for task in each.tasks if task.ref not in self.under_way]))
            progress(len(found))
        return found

    def hide(self, refs: Sequence[TaskRef], progress: Progress | None) -> None:
        """`progress` gets the outcomes so far. Without it, each outcome is a notice."""
        self.under_way.update(refs)
        self._context.jobs.start(self._hide(refs, progress))

    async def _hide(self, refs: Sequence[TaskRef], progress: Progress | None) -> None:
        context, outcomes = self._context, list[HideResult]()
        async for hiding in context.history.changes.hide(refs):
            if hiding.error:
                (context.service_failed if progress else context.report)(hiding.error)
            result: Result = "hidden" if hiding.hidden else "failed" if hiding.error else "untried"
            outcomes.append(HideResult(hide_words(hiding), result))
            self._ended(hiding.ref, outcomes[-1])
            if progress:
                progress(outcomes)
            elif hiding.hidden:
                context.say(outcomes[-1].words, "warning" if hiding.text_remains else "information")

    def _ended(self, ref: TaskRef, outcome: HideResult) -> None:
        self.under_way.discard(ref)
        if outcome.result == "hidden":
            self.any_hidden = True
            self._context.changed.send(TaskHidden(ref))
        self._context.changed.send(StoredChanged(on_server=not self.under_way))
        if self._quitting:
            self._unseen.append(outcome)
            if not self.under_way:
                self._context.changed.send(ReadyToQuit())

    async def cancel(self, ref: TaskRef) -> None:
        trace = await self._context.history.changes.cancel(ref)
        words = _("The server accepted the cancellation of {task}. Its state is now: {state}.")
        self._context.say(words.format(task=ref, state=state_look(trace.task.state).word))
        self._context.changed.send(TaskCancelled(trace))
        self._context.changed.send(StoredChanged())

    def quit_when_done(self) -> None:
        """Asked a second time, it does not wait."""
        if self.under_way and not self._quitting:
            self._context.say(_("Waiting for the hide to finish before quitting…"), "warning", 600)
        else:
            self._context.changed.send(ReadyToQuit())
        self._quitting = True

    @property
    def parting_words(self) -> list[HideResult]:
        """Each outcome that the screen did not get to show."""
        unknown = _("Whether task {task} was hidden is not known. Refresh before you try again.")
        return self._unseen + [
            HideResult(unknown.format(task=ref), "failed") for ref in sorted(self.under_way)
        ]
