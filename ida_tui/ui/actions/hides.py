"""The hides that are under way. Quitting waits for them, and their outcome is never lost."""

from typing import TYPE_CHECKING

from ida_tui.i18n import _
from ida_tui.model.task import TaskRef

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser


class Hides:
    def __init__(self, app: "Browser") -> None:
        self.under_way: set[TaskRef] = set()
        self.any_hidden = False
        self._app = app
        self._quitting = False
        self._unseen: list[tuple[str, bool]] = []

    def ended(self, ref: TaskRef, outcome: str, *, failed: bool) -> None:
        self.under_way.discard(ref)
        self.any_hidden = self.any_hidden or not failed
        self._app.cache_changed(news=not self.under_way)
        if self._quitting:
            self._unseen.append((outcome, failed))
            if not self.under_way:
                self._app.exit()

    def hold_up_quitting(self) -> bool:
        """Only the first time that the user asks."""
        waiting = bool(self.under_way) and not self._quitting
        self._quitting = True
        if waiting:
            self._app.notify(
                _("Waiting for the hide to finish before quitting…"), severity="warning", timeout=600
            )
        return waiting

    @property
    def parting_words(self) -> list[tuple[str, bool]]:
        """Each outcome that the screen did not get to show, and whether it is a failure."""
        unknown = (
            _("Whether task {task} was hidden is not known. Refresh before you try again.", task=ref)
            for ref in sorted(self.under_way)
        )
        return [*self._unseen, *((words, True) for words in unknown)]
