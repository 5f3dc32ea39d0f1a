"""How the service is doing, as the last calls have shown, and what to do about it."""

from typing import TYPE_CHECKING

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, SignInError, TimedOut, TokenRejected, Unreachable
from ida_tui.ui.spans import Span

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser


class Service:
    def __init__(self, app: "Browser") -> None:
        self.may_ask_for_token = True  # once, until the user refreshes
        self.user: str | None = None  # whose notes are loaded
        self._app = app
        self._trouble: IdaError | None = None

    def report(self, error: IdaError) -> None:
        if not self.failed(error):
            self._app.notify(str(error), severity="error", timeout=12)

    def failed(self, error: IdaError) -> bool:
        """True if a dialog now tells of it."""
        app, account = self._app, self._app.history.account
        if isinstance(error, Unreachable | TimedOut | SignInError):
            self._trouble = error
            app.redraw_bars()
        if not (
            isinstance(error, TokenRejected) and account and not account.client_id and self.may_ask_for_token
        ):
            return False
        from ida_tui.ui.actions.upkeep import ask_for_token

        self.may_ask_for_token = False
        app.call_later(ask_for_token, app, error)
        return True

    def answered(self) -> None:
        app = self._app
        if self.user not in (None, app.history.user):  # the server has just named the user
            self.user = app.history.user
            app.attempt(app.load_local_data())
        self._trouble = None
        app.redraw_bars()

    @property
    def status(self) -> Span:
        if self._app.syncing.running:
            return self._app.syncing.status
        if self._trouble:
            return Span(
                _("not signed in") if isinstance(self._trouble, SignInError) else _("service unreachable"),
                "error",
            )
        return Span(_("cache not on disk") if self._app.history.cache.problem else "", "warning")
