"""The frame, the buttons and the keys that every dialog has."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button
from textual.widgets.button import ButtonVariant

from ida_tui.i18n import _
from ida_tui.ui.keyboard import KeyScreen
from ida_tui.ui.spans import Row, Span, wrapped
from ida_tui.ui.widgets.lines import Lines

Act = Callable[[], object]


class Choose(Button):
    """A button that acts at once, so that no later key can overtake it."""

    def __init__(self, label: str, act: Act, variant: ButtonVariant = "default") -> None:
        super().__init__(Content(label), variant, compact=True)
        self._act = act

    def press(self) -> "Choose":
        self._act()
        return self


class Dialog(ModalScreen[None], KeyScreen):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.frame = Vertical(classes="dialog")
        self.frame.border_title = Content(title)
        self.cancel = Choose(_("Cancel"), self.close)
        self._problem = ""
        self._problem_lines = Lines(self._draw_problem, classes="notice")
        self._closed_once = False

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def buttons(self) -> Sequence[Button]:
        return [self.cancel]

    def first_focus(self) -> Widget:
        return self.cancel

    def accept(self) -> None:
        """Enter, anywhere but on a button."""

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.content()
            yield self._problem_lines
            yield Horizontal(*self.buttons(), classes="buttons")

    def on_mount(self) -> None:
        self.keyboard.drop_good_news()  # it would cover the buttons
        self.set_focus(self.first_focus())

    def complain(self, problem: object) -> None:
        self._problem = str(problem)
        self._problem_lines.redraw()

    def _draw_problem(self, width: int) -> list[Row]:
        return wrapped(self._problem, width, "error", most=5) if self._problem else []

    def close_and(self, then: Act) -> None:
        """At most once, however many keys and clicks are on their way."""
        if not self._closed_once and self.app.screen is self:
            self._closed_once = True
            self.dismiss()
            then()

    def close(self) -> None:
        self.close_and(lambda: None)


class Form(Dialog):
    """A dialog of fields: the arrow keys move between them, and Enter accepts."""


def paragraphs(lines: Sequence[Span], most: int = 4) -> Lines:
    return Lines(
        lambda width: [row for line in lines for row in wrapped(line.text or " ", width, line.style, most)]
    )


def labelled(label: str, *fields: Widget) -> Horizontal:
    row = Row([Span(label, "muted")])
    return Horizontal(Lines(lambda _width: [row], classes="label"), *fields, classes="field")
