"""Screens laid over another, each with a reader alone: a trace, a conversation, a comparison."""

from collections.abc import Sequence

from ida_tui.model.task import Task
from ida_tui.ui.reader.comparison import Compared
from ida_tui.ui.reader.conversation import Conversation
from ida_tui.ui.reader.viewer import Landing, Viewer
from ida_tui.ui.screens.reading import ReaderScreen, ViewerScreen


class TraceScreen(ViewerScreen):
    """One task, reached from a search hit, a failure or the stats."""

    def __init__(self, task: Task, landing: Landing | None = None) -> None:
        super().__init__()
        self.reader = Viewer()
        self.panes = [self.reader]
        self._opened, self._landing = task, landing

    def begin(self) -> None:
        self.reader.open(self._opened, self._landing, wait=False)

    def reload(self) -> None:
        self.reader.load(refresh=True)

    def shows(self) -> Sequence[Task]:
        return [self._opened]


class ConversationScreen(ReaderScreen):
    def __init__(self, session_id: str) -> None:
        super().__init__()
        self.reader = self._conversation = Conversation(session_id)
        self.panes = [self.reader]

    @property
    def session_id(self) -> str:
        return self._conversation.session_id

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("conversation", "undo") and super().check_action(action, parameters)

    def reload(self) -> None:
        self._conversation.load()

    def cache_changed(self) -> None:
        self.reader.show_tab(self.reader.tab)


class CompareScreen(ReaderScreen):
    def __init__(self, left: Task, right: Task) -> None:
        super().__init__()
        self.reader = self._compared = Compared(left, right)
        self.panes = [self.reader]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in ("copy", "copy_menu") or (
            action != "undo" and super().check_action(action, parameters)
        )

    def reload(self) -> None:
        self._compared.load()

    def shows(self) -> Sequence[Task]:
        return self._compared.pair
