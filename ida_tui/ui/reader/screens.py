"""Screens laid over another, each with a reader alone: a trace, a conversation, a comparison."""

from ida_tui.model.task import Task
from ida_tui.ui.overlay import Overlay
from ida_tui.ui.reader.conversation import Conversation
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.reading import ComparisonState, ConversationState, TraceState
from ida_tui.ui.state.subject import Landing, Subject

READING_HINTS = (
    *("next_tab", "cancel", "retry", "fold", "next_error", "figures", "grid"),
    *("follow_up", "outline", "evidence", "hide"),
)


class _Overlay(Overlay):
    FIRST_HINTS = ("enter", "back", "find", *READING_HINTS)


class TraceScreen(_Overlay):
    """One task, reached from a search hit, a failure or the stats."""

    loader: TraceState

    def __init__(self, state: AppState, task: Task, landing: Landing | None = None) -> None:
        super().__init__(TraceState(state, task), task)
        self.panes = [Viewer(self.loader, self.redraw, landing)]

    @property
    def subject(self) -> Subject:
        return Subject.of(self.loader.task)


class SourceScreen(TraceScreen):
    """The step that holds a figure. One Esc leads back to the report."""

    def back(self) -> None:
        self.app.pop_screen()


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
