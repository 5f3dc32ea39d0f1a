"""The one list for everything long. A row costs nothing until it is on screen."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.geometry import Region
from textual.strip import Strip

from ida_tui.ui.keys import MOVING
from ida_tui.ui.spans import Row, Span, lay_out
from ida_tui.ui.widgets.inked import Draw, Inked

T = TypeVar("T")
_WHEEL_ROWS = 3


class VirtualList(Inked, Generic[T], can_focus=True):
    """It calls back rather than post messages, so that no key can overtake what the last one did."""

    BINDINGS = [*MOVING]

    def __init__(
        self,
        draw: Callable[[T, int], Sequence[Row]],
        key: Callable[[T], Hashable],
        *,
        row_height: int = 1,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id)
        self.draw, self.key = draw, key
        self.items: Sequence[T] = ()
        self.cursor = 0
        self.at_end_by_request = False  # the user asked for the last row, and has not moved since
        self.marked: dict[Hashable, T] = {}
        self.placeholder: Draw = lambda _width: ()
        self.when_moved: Callable[[], object] = lambda: None  # by the user
        self.when_scrolled: Callable[[], object] = lambda: None
        self.when_chosen: Callable[[], object] = lambda: None
        self._row_height = row_height
        self._top = 0
        self._drawn: dict[tuple[int, int], Sequence[Row]] = {}

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def page(self) -> int:
        return max(1, self.size.height // self._row_height)

    @property
    def on_screen(self) -> range:
        return range(self._top, min(len(self.items), self._top + self.page))

    def set_items(self, items: Sequence[T], *, cursor: int | None = None) -> None:
        """Unless told where, the cursor stays on its item, and that item on its line of the screen."""
        if cursor is None and (current := self.current) is not None:
            found = self._find(items, self.key(current))
            self._top += 0 if found is None or not self._top else found - self.cursor
            cursor = self.cursor if found is None else found
        self.items = items
        self.cursor = max(0, min(cursor or 0, len(items) - 1))
        self._reveal_cursor()
        self.redraw()

    def index_of(self, key: Hashable) -> int | None:
        return self._find(self.items, key)

    def _find(self, items: Sequence[T], key: Hashable) -> int | None:
        if self.cursor < len(items) and self.key(items[self.cursor]) == key:
            return self.cursor
        return next((n for n, item in enumerate(items) if self.key(item) == key), None)

    def move_to(self, index: int, *, centre: bool = False, to_the_end: bool = False) -> None:
        before, top = self.cursor, self._top
        self.cursor = max(0, min(index, len(self.items) - 1))
        self.at_end_by_request = to_the_end
        if centre and self.cursor not in self.on_screen:
            self._top = self.cursor - self.page // 2
        self._reveal_cursor()
        if top == self._top:
            height = self._row_height
            self.refresh(
                *(Region(0, (n - top) * height, self.size.width, height) for n in (before, self.cursor))
            )
        else:
            self._scrolled()
        self.when_moved()

    def toggle_mark(self) -> None:
        if (item := self.current) is not None:
            if self.marked.pop(self.key(item), None) is None:
                self.marked[self.key(item)] = item
            self.move_to(self.cursor + 1)

    def clear_marks(self) -> bool:
        had, self.marked = bool(self.marked), {}
        self.refresh()
        return had

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def _reveal_cursor(self) -> None:
        self._top = min(max(self._top, self.cursor - self.page + 1), self.cursor)
        self._top = max(0, min(self._top, len(self.items) - self.page))

    def _scrolled(self) -> None:
        self._drawn = {key: rows for key, rows in self._drawn.items() if key[0] in self.on_screen}
        self.refresh()
        self.when_scrolled()

    def render_line(self, y: int) -> Strip:
        width = self.size.width - 2
        offset, line = divmod(y, self._row_height)
        index = self._top + offset
        if index >= len(self.items):
            rows = () if self.items else self.placeholder(width)
            return self.strip([Span(" "), *lay_out(rows[y] if y < len(rows) else Row(()), width + 1)])
        item = self.items[index]
        if (index, width) not in self._drawn:
            self._drawn[index, width] = self.draw(item, width)
        under = ("cursor" if self.has_focus else "resting_cursor") if index == self.cursor else ""
        edge = Span("▌" if under else " ", "accent" if self.has_focus else "muted")
        if self.marked and self.key(item) in self.marked and not line:
            edge = Span("■", "key")
        row = self.strip([edge, *lay_out(self._drawn[index, width][line], width)], under)
        return Strip.join([row, self.strip([self._scrollbar(y)], under)])

    def _scrollbar(self, y: int) -> Span:
        hidden, height = len(self.items) - self.page, self.size.height
        if hidden <= 0:
            return Span(" ")
        length = max(1, height * self.page // len(self.items))
        start = round((height - length) * self._top / hidden)
        return Span("▐" if start <= y < start + length else " ", "thumb")

    def on_resize(self) -> None:
        self._reveal_cursor()
        self._scrolled()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and at.x == self.size.width - 1 and len(self.items) > self.page:
            self.move_to(at.y * (len(self.items) - 1) // max(1, self.size.height - 1), centre=True)
        elif at and (index := self._top + at.y // self._row_height) < len(self.items):
            self.move_to(index)
            if event.chain == 2:
                self.when_chosen()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, _WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -_WHEEL_ROWS)

    def _wheel(self, event: events.MouseEvent, rows: int) -> None:
        """The cursor comes along, so that a key never acts on a row that is out of sight."""
        event.stop()
        self._top = max(0, min(self._top + rows, len(self.items) - self.page))
        self._scrolled()
        if self.items and self.cursor not in self.on_screen:
            self.move_to(self.on_screen[0 if rows > 0 else -1])

    def action_cursor_down(self) -> None:
        self.move_to(self.cursor + 1)

    def action_cursor_up(self) -> None:
        self.move_to(self.cursor - 1)

    def action_page_down(self) -> None:
        self.move_to(self.cursor + self.page)

    def action_page_up(self) -> None:
        self.move_to(self.cursor - self.page)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items) - 1, to_the_end=True)
        self.when_scrolled()
