"""The line that a search is typed on."""

from collections.abc import Callable
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.strip import Strip
from textual.widgets import Input

from ida_tui.model.queries.query import MAX_LENGTH
from ida_tui.model.text.cleaning import strip_controls
from ida_tui.ui.state.item_list import ItemList


class TextField(Input):
    """One line in which pasted control characters stay text."""

    virtual_size = Reactive(Size(0, 0))  # Textual's own lays the whole screen out again at every key

    def __init__(self, value: str = "", placeholder: str = "", *, password: bool = False) -> None:
        super().__init__(value, placeholder, password=password, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        """The whole of it, though it was copied over several lines. A secret replaces any stray keys."""
        event.prevent_default().stop()
        if self.password:
            self.clear()
        self.replace(" ".join(event.text.strip().splitlines()), *self.selection)

    def validate_value(self, value: str) -> str:
        return strip_controls(value).replace("\n", " ").replace("\t", " ")


class SearchBox(TextField):
    """The arrow keys move through `results` while the user types."""

    def __init__(
        self, placeholder: str, changed: Callable[[str], object], results: ItemList[Any] | None = None
    ) -> None:
        self.results, self._changed, self._told = results, changed, ""
        super().__init__(placeholder=placeholder)
        self.max_length = MAX_LENGTH + 1  # one over, so that the query says what is wrong

    def render_lines(self, crop: Region) -> list[Strip]:
        """A slash in the left padding marks the line as a search, also when it has text."""
        lines = super().render_lines(Region(0, crop.y, self.outer_size.width, crop.height))
        slash = Strip([Segment(" /", self.rich_style + Style(dim=True))])
        for line_filter in self.get_line_filters():
            slash = slash.apply_filter(line_filter, self.background_colors[1])
        return [Strip.join([slash, line.crop(2)]).crop(crop.x, crop.right) for line in lines]

    def set_text(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    def watch_value(self) -> None:
        """Unlike `Input.Changed`, it comes before the next key, which may act on the results."""
        if self.value != self._told:
            self._told = self.value
            self._changed(self.value)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
