"""Ask before something that cannot be undone."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Button

from ida_tui.i18n import _
from ida_tui.ui.dialogs.base import Act, Choose, Dialog, paragraphs
from ida_tui.ui.spans import Span


class Confirm(Dialog):
    """The focus starts on Cancel, so Enter alone only closes it."""

    def __init__(self, title: str, lines: Sequence[Span], verb: str, then: Act, refusal: str = "") -> None:
        super().__init__(title)
        self._lines, self._verb, self._then = lines, verb, then
        if refusal:
            self.cancel = Choose(refusal, self.close)
        self.frame.add_class("-grave")

    def content(self) -> ComposeResult:
        self.frame.border_subtitle = Content(self.hint())
        yield paragraphs(self._lines, most=2)

    def on_mount(self) -> None:
        self.keyboard.drop_all_but_errors()  # a warning would cover what is being confirmed

    def hint(self) -> str:
        keys = self.keyboard.keys
        return _("{key} confirms · {close} goes back", key=keys["confirm"], close=keys["close"])

    def buttons(self) -> Sequence[Button]:
        return [self.cancel, Choose(self._verb, self.confirm, "error")]

    def confirm(self) -> None:
        self.close_and(self._then)
