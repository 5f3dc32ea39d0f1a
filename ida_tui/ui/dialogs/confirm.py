"""Ask before something that cannot be undone."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Button

from ida_tui.i18n import _
from ida_tui.ui.dialogs.base import Choose, Dialog, paragraphs
from ida_tui.ui.keys import bind


class Confirm(Dialog):
    """The focus starts on Cancel, so Enter alone only closes it."""

    BINDINGS = [
        bind("y", "confirm", "Confirm"),
        bind("n", "decline", "Decline"),
        bind("left,right", "other_button", "Other button"),
    ]

    def __init__(
        self,
        title: str,
        lines: Sequence[tuple[str, str]],
        verb: str,
        then: Callable[[], object],
        refusal: str = "",
    ) -> None:
        super().__init__(title)
        self._lines, self._verb, self._then = lines, verb, then
        if refusal:
            self.cancel = Choose(refusal, self.action_close)
        self.frame.add_class("-grave")

    def content(self) -> ComposeResult:
        self.frame.border_subtitle = Content(
            _("{key} confirms · Esc goes back", key=self.browser.key_for("confirm"))
        )
        yield paragraphs(self._lines, most=2)

    def buttons(self) -> Sequence[Button]:
        return [self.cancel, Choose(self._verb, self.action_confirm, "error")]

    def action_confirm(self) -> None:
        self.close_and(self._then)

    def action_decline(self) -> None:
        self.action_close()

    def action_other_button(self) -> None:
        self.focus_next()
