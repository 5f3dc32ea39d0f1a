"""The one list for everything long. A row costs nothing until it is on screen."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip

from ida_tui.ui.spans import Row, Span, lay_out, wrapped
from ida_tui.ui.state.changes import CursorMoved, Scrolled, Updated
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.widgets.lines import SpanWidget

T = TypeVar("T")
_WHEEL_ROWS = 3


class VirtualList(SpanWidget, Generic[T], can_focus=True):
    """It draws an `ItemList`. A double click calls `chosen`, and `empty` says why there are no items."""

    def __init__(
        self,
        rows: ItemList[T],
        draw: Callable[[T, int], Sequence[Row]],
        chosen: Callable[[], object],
        empty: Callable[[], Span] = lambda: Span(""),
        row_height: int = 1,
    ) -> None:
        super().__init__()
        self.rows, self._row_height = rows, row_height
        self._draw, self._chosen, self._empty = draw, chosen, empty
        self._drawn: dict[tuple[int, int], Sequence[Row]] = {}  # by index and width
        self._cursor_was = rows.cursor
        self._room, self._filler = Size(0, 0), list[Row]()
        rows.changed.on(Updated, lambda _change: self.redraw())
        rows.changed.on(CursorMoved, self._cursor_moved)
        rows.changed.on(Scrolled, self._scrolled)

    def redraw(self) -> None:
        self._drawn.clear()
        self._cursor_was = self.rows.cursor
        self.refresh()

    def _cursor_moved(self, _change: CursorMoved) -> None:
        height, width = self._row_height, self.size.width
        for index in (self._cursor_was, self.rows.cursor):
            if index in self.rows.on_screen:
                self.refresh(Region(0, (index - self.rows.top) * height, width, height))
        self._cursor_was = self.rows.cursor

    def _scrolled(self, _change: Scrolled) -> None:
        self._drawn = {key: rows for key, rows in self._drawn.items() if key[0] in self.rows.on_screen}
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """What all lines share is worked out once, as even a widget's size is slow to ask for."""
        self._room, words = self.size, Span("") if self.rows.items else self._empty()
        self._filler = wrapped(words.text, self._room.width - 2, words.style) if words.text else []
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        rows, width = self.rows, self._room.width - 2
        offset, line = divmod(y, self._row_height)
        index = rows.top + offset
        if index >= len(rows.items):
            filler = (
                lay_out(self._filler[y], width + 1) if y < len(self._filler) else [Span(" " * (width + 1))]
            )
            return self.strip([Span(" "), *filler])
        item = rows.items[index]
        if (index, width) not in self._drawn:
            self._drawn[index, width] = self._draw(item, width)
        under, edge = "", Span(" ")
        if index == rows.cursor:
            under, tone = ("cursor", "accent") if self.has_focus else ("resting_cursor", "muted")
            edge = Span("▌", tone)
        if rows.marked and rows.key(item) in rows.marked and not line:
            edge = Span("■", "key")
        spans = [edge, *lay_out(self._drawn[index, width][line], width), self._scrollbar(y)]
        return self.strip(spans, under, width + 2 if width > 0 else None)

    def _scrollbar(self, y: int) -> Span:
        rows, height = self.rows, self._room.height
        if (beyond := len(rows.items) - rows.page) <= 0:
            return Span(" ")
        length = max(1, height * rows.page // len(rows.items))
        start = round((height - length) * rows.top / beyond)
        return Span("▐" if start <= y < start + length else " ", "thumb")

    def on_resize(self) -> None:
        self.rows.resize(self.size.height // self._row_height)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        rows, at = self.rows, event.get_content_offset(self)
        if at and at.x == self.size.width - 1 and len(rows.items) > rows.page:
            rows.move_to(at.y * (len(rows.items) - 1) // max(1, self.size.height - 1), centre=True)
        elif at and (index := rows.top + at.y // self._row_height) < len(rows.items):
            rows.move_to(index)
            if event.chain == 2:
                self._chosen()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.rows.scroll_by(_WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.rows.scroll_by(-_WHEEL_ROWS)

    def move(self, items: int) -> None:
        self.rows.move_by(items)

    def turn_page(self, pages: int) -> None:
        self.rows.move_by(pages * self.rows.page)

    def go_to_start(self) -> None:
        self.rows.move_to(0)

    def go_to_end(self) -> None:
        self.rows.move_to(len(self.rows.items) - 1, wants_end=True)
