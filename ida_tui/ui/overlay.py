"""A screen laid over another."""

from textual import on
from textual.events import ScreenResume

from ida_tui.model.task import Task
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.state.changes import Change, TaskHidden
from ida_tui.ui.state.loader import Loader


class Overlay(MainScreen):
    """It closes when one of the tasks that it is about is hidden."""

    HAS_TASK_LIST = False

    def __init__(self, loader: Loader, *about: Task) -> None:
        super().__init__(loader)
        self._about, self._obsolete = {task.ref for task in about}, False

    def hear(self, change: Change) -> None:
        super().hear(change)
        if isinstance(change, TaskHidden) and change.ref in self._about:
            self._obsolete = True
            self._close_if_obsolete()

    @on(ScreenResume)
    def _close_if_obsolete(self) -> None:
        if self._obsolete and self.is_active:
            self.app.pop_screen()
