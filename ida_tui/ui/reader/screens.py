"""Screens laid over another, each with a reader alone: a trace, a conversation, a comparison."""

from textual import on
from textual.events import ScreenResume

from ida_tui.model.task import Task
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.reader.conversation import Conversation
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import Change, TaskHidden
from ida_tui.ui.state.loader import Loader
from ida_tui.ui.state.reading import ComparisonState, ConversationState, TraceState
from ida_tui.ui.state.subject import Landing, Subject

READING_HINTS = ("next_tab", "cancel", "fold", "next_error", "outline", "figures", "evidence", "hide")


class _Overlay(MainScreen):
    """It closes when one of the tasks that it is about is hidden."""

    FIRST_HINTS = ("enter", "back", "find", *READING_HINTS)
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


class TraceScreen(_Overlay):
    """One task, reached from a search hit, a failure or the stats."""

    loader: TraceState

    def __init__(self, state: AppState, task: Task, landing: Landing | None = None) -> None:
        super().__init__(TraceState(state, task), task)
        self.panes = [Viewer(self.loader, self.redraw, landing)]

    @property
    def subject(self) -> Subject:
        return Subject.of(self.loader.task)


class ConversationScreen(_Overlay):
    HAS_TASK = False

    loader: ConversationState

    def __init__(self, state: AppState, session_id: str) -> None:
        super().__init__(ConversationState(state, session_id))
        self.panes = [Conversation(self.loader, self.redraw)]

    @property
    def subject(self) -> Subject:
        return Subject(session_id=self.loader.session_id)


class CompareScreen(_Overlay):
    HAS_SESSION = HAS_TASK = False

    loader: ComparisonState

    def __init__(self, state: AppState, left: Task, right: Task) -> None:
        from ida_tui.ui.reader.comparison import Compared

        super().__init__(ComparisonState(state, left, right), left, right)
        self.panes = [Compared(self.loader, self.redraw)]
