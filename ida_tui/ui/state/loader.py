"""The base of the state behind a pane or a screen."""

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import Change, Signal, Updated


class Loader:
    """It reads from the history in jobs of its own, and sends `Updated` when there is more to draw."""

    def __init__(self, state: AppState) -> None:
        self.state, self.history, self.pace = state, state.history, state.options.pace
        self.changed = Signal()
        self.jobs = state.jobs.branch()
        self.error: IdaError | None = None
        state.changed.on(Change, self.hear)

    def load(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """Load again at the user's wish, keeping their place."""
        self.load()

    def hear(self, change: Change) -> None:
        """A change to the app's state."""

    def close(self) -> None:
        self.jobs.cancel()
        self.state.changed.off(self.hear)
        self.changed = Signal()

    def updated(self) -> None:
        self.changed.send(Updated())

    def set_error(self, error: IdaError | None) -> None:
        if error and error is not self.error:
            self.state.service_failed(error)
        self.error = error

    def freshness(self, *, fresh: bool, checking: bool) -> str:
        if fresh or self.state.account is None:
            return ""
        return _("cached, checking…") if checking else _("cached")
