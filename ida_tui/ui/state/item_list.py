"""A list's items, its cursor, its marks and the part that is on screen."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

from ida_tui.i18n import _
from ida_tui.ui.state.changes import CursorMoved, MarksCleared, Scrolled, Signal, Updated

T = TypeVar("T")


class ItemList(Generic[T]):
    def __init__(self, key: Callable[[T], Hashable]) -> None:
        self.key = key
        self.changed = Signal()
        self.items: Sequence[T] = ()
        self.marked: dict[Hashable, T] = {}
        self.cursor = self.top = 0
        self.page = 1  # how many items fit on screen
        self.wants_end = False  # the user asked for the last item, and has not moved since

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def on_screen(self) -> range:
        return range(self.top, min(len(self.items), self.top + self.page))

    def index_of(self, key: Hashable) -> int | None:
        if self.cursor < len(self.items) and self.key(self.items[self.cursor]) == key:
            return self.cursor
        return next((n for n, item in enumerate(self.items) if self.key(item) == key), None)

    def set_items(self, items: Sequence[T], *, cursor: int | None = None) -> None:
        """Unless told where, the cursor stays on its item, and that item on its line of the screen."""
        current, self.items = self.current, items
        if cursor is None and current is not None:
            found = self.index_of(self.key(current))
            self.top += 0 if found is None or not self.top else found - self.cursor
            cursor = self.cursor if found is None else found
        self._place_cursor(cursor or 0)
        self.changed.send(Updated())

    def drop(self, key: Hashable) -> None:
        self.marked.pop(key, None)
        self.set_items([item for item in self.items if self.key(item) != key])

    def move_to(self, index: int, *, centre: bool = False, wants_end: bool = False) -> None:
        top, self.wants_end = self.top, wants_end
        if centre and index not in self.on_screen:
            self.top = index - self.page // 2
        self._place_cursor(index)
        if top != self.top or wants_end:
            self.changed.send(Scrolled())
        self.changed.send(CursorMoved())

    def move_by(self, items: int) -> None:
        self.move_to(self.cursor + items)

    def scroll_by(self, items: int) -> None:
        """The cursor comes along, so that a key never acts on an item that is out of sight."""
        self.top = max(0, min(self.top + items, len(self.items) - self.page))
        self.changed.send(Scrolled())
        if self.items and self.cursor not in self.on_screen:
            self.move_to(self.on_screen[0 if items > 0 else -1])

    def resize(self, page: int) -> None:
        self.page = max(1, page)
        self._place_cursor(self.cursor)
        self.changed.send(Scrolled())

    def toggle_mark(self) -> None:
        if (item := self.current) is not None:
            if self.marked.pop(self.key(item), None) is None:
                self.marked[self.key(item)] = item
            self.move_by(1)

    def clear_marks(self) -> bool:
        """True if there were any."""
        had, self.marked = bool(self.marked), {}
        if had:
            self.changed.send(Updated())
            self.changed.send(MarksCleared())
        return had

    def _place_cursor(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.items) - 1))
        self.top = min(max(self.top, self.cursor - self.page + 1), self.cursor)
        self.top = max(0, min(self.top, len(self.items) - self.page))


def selected_words(rows: ItemList[Any]) -> str:
    """For a pane's border, since some of the marked rows may have scrolled out of sight."""
    return _("{n} selected", n=f"{len(rows.marked):,}") if rows.marked else ""
