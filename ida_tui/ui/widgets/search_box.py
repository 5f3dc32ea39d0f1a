"""The line that a search is typed on."""

from collections.abc import Callable
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widgets import Input

from ida_tui.model.queries.query import MAX_LENGTH
from ida_tui.model.text.cleaning import strip_controls
from ida_tui.ui.keys import bind
from ida_tui.ui.widgets.virtual_list import VirtualList


class TextField(Input):
    """One line in which pasted control characters stay text."""

    def __init__(
        self, value: str = "", placeholder: str = "", *, password: bool = False, id: str | None = None
    ) -> None:
        super().__init__(value, placeholder, password=password, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        """The whole of it, though it was copied over several lines. A secret replaces any stray keys."""
        event.prevent_default().stop()
        if self.password:
            self.clear()
        self.replace(" ".join(event.text.strip().splitlines()), *self.selection)

    def validate_value(self, value: str) -> str:
        return strip_controls(value).replace("\n", " ").replace("\t", " ")

    async def action_submit(self) -> None:
        await self.screen.run_action("enter")


class SearchBox(TextField):
    BINDINGS = [bind("down", "result_down", "Next result"), bind("up", "result_up", "Previous result")]

    def __init__(
        self, placeholder: str, changed: Callable[[str], object], results: VirtualList[Any] | None = None
    ) -> None:
        super().__init__(placeholder=placeholder)
        self.max_length = MAX_LENGTH + 1  # one over, so that the query says what is wrong
        self.when_changed = changed
        self._results = results
        self._told = ""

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
        self.tell()

    def tell(self) -> None:
        if self.value != self._told:
            self._told = self.value
            self.when_changed(self.value)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.tell()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._results is not None or not action.startswith("result")

    def action_result_down(self) -> None:
        if self._results is not None:
            self._results.action_cursor_down()

    def action_result_up(self) -> None:
        if self._results is not None:
            self._results.action_cursor_up()
