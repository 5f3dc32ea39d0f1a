"""Several lines of text. It is slow to import, so it waits for its first use."""

from textual import events
from textual.widgets import TextArea

from ida_tui.model.text.cleaning import strip_controls


class Editor(TextArea):
    def __init__(self, placeholder: str) -> None:
        super().__init__(compact=True, highlight_cursor_line=False, placeholder=placeholder)
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":  # it is the dialog's
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        self.type(strip_controls(event.text.replace("\r\n", "\n").replace("\r", "\n")))

    def type(self, text: str) -> None:
        if not self.read_only:
            self.move_cursor(self.replace(text, *self.selection).end_location)

    def show(self, text: str) -> None:
        if text != self.text:
            self.move_cursor(self.replace(text, (0, 0), self.document.end).end_location)
