"""A tab of the reader: a document, or a list with the selected item's document below it."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Generic, TypeVar

from ida_tui.model.text.folding import find_all
from ida_tui.render.layout.finding import count_matches
from ida_tui.render.sections import Section
from ida_tui.ui.spans import Row

if TYPE_CHECKING:
    from ida_tui.ui.reader.reader import Reader

T = TypeVar("T")
_ITEMS_WORTH_A_THREAD = 200
_ITEMS_A_BATCH = 500
_FEWEST_ROWS = 3


class Tab:
    """Tabs are not widgets. They take turns in the reader's one list and one document view."""

    has_list = False

    def __init__(self, reader: "Reader", name: str, title: str) -> None:
        self.reader, self.name, self.title = reader, name, title

    def show(self) -> None:
        """Fill the widgets. Called again whenever the content has changed."""
        raise NotImplementedError

    def header(self, width: int) -> Sequence[Row]:
        return ()

    @property
    def status(self) -> str:
        return ""

    @property
    def matches(self) -> tuple[int | None, int | None]:
        """The current match and how many there are; no count yet while it is being worked out."""
        return self.reader.document.match_index, self.reader.document.match_count

    def find(self, *, jump: bool) -> None:
        self.reader.document.find(self.reader.needle)
        if jump:
            self.next_match(1)

    def next_match(self, direction: int) -> None:
        self.reader.document.next_match(direction)


class DocumentTab(Tab):
    def __init__(
        self, reader: "Reader", name: str, title: str, sections: Callable[[], Sequence[Section]]
    ) -> None:
        super().__init__(reader, name, title)
        self._sections = sections

    def show(self) -> None:
        self.reader.document.show(self._sections(), (self.reader.subject, self.name))


class SlowDocumentTab(DocumentTab):
    """Its text is made on a thread."""

    def show(self) -> None:
        document, key = self.reader.document, (self.reader.subject, self.name)
        if document.key != key:
            document.show([], "waiting")

        async def make() -> None:
            document.show(await asyncio.to_thread(self._sections), key)

        self.reader.keep_up("tab", key, make)


class ListTab(Tab, Generic[T]):
    has_list = True

    def __init__(self, reader: "Reader", name: str, title: str) -> None:
        super().__init__(reader, name, title)
        self._hits: list[tuple[T, int]] = []  # each item that matches, and how often its title does
        self._before: list[int] | None = [0]  # how many matches come before each of them
        self._match: int | None = None
        self._sought: Hashable = None
        self._must_jump = False
        self._cursors: dict[Hashable, Hashable] = {}

    def items(self) -> Sequence[T]:
        raise NotImplementedError

    def key(self, item: T) -> Hashable:
        raise NotImplementedError

    def draw(self, item: T, width: int) -> Sequence[Row]:
        raise NotImplementedError

    def details(self, item: T) -> Sequence[Section]:
        raise NotImplementedError

    def caption(self, item: T) -> str:
        return ""

    def title_of(self, item: T) -> str:
        """Searched too, where the details do not repeat it."""
        return ""

    def empty_text(self) -> str:
        return ""

    def most_rows(self) -> int:
        return len(self.items())

    def first_key(self) -> Hashable:
        return None

    def searched(self) -> Sequence[T]:
        return self.items()

    def reveal(self, item: T) -> None:
        if (index := self.reader.rows.index_of(self.key(item))) is not None:
            self.reader.rows.move_to(index, centre=True)

    def show(self) -> None:
        rows, items, owner = self.reader.rows, self.items(), (self.reader.subject, self.name)
        rows.styles.max_height = max(
            _FEWEST_ROWS, self.most_rows()
        )  # the details take what a short list leaves
        if self.reader.rows_owner == owner and rows.items:
            rows.set_items(items)
        else:
            rows.draw, rows.key, self.reader.rows_owner = self.draw, self.key, owner
            wanted = self._cursors.get(self.reader.subject, self.first_key())
            found = (
                None
                if wanted is None
                else next((n for n, item in enumerate(items) if self.key(item) == wanted), None)
            )
            rows.set_items(items, cursor=found or 0)
        self.show_details()

    def moved(self) -> None:
        if (item := self.reader.rows.current) is not None:
            remember(self._cursors, self.reader.subject, self.key(item))
        self._match = None
        self.show_details()

    def show_details(self) -> None:
        item = self.reader.rows.current
        key = self.reader.subject, self.name, None if item is None else self.key(item)
        self.reader.document.show(() if item is None else self.details(item), key)

    @property
    def matches(self) -> tuple[int | None, int | None]:
        return self._match, self._before[-1] if self._before else None

    def find(self, *, jump: bool) -> None:
        needle = self.reader.needle
        items = self.searched() if needle else ()
        self.reader.document.find(needle)
        self.reader.rows.redraw()
        self._must_jump = jump or (self._must_jump and self._sought == (self.reader.subject, needle))
        sought, self._sought = self._sought, (self.reader.subject, needle)
        if not needle or (len(items) <= _ITEMS_WORTH_A_THREAD and not self.reader.heavy):
            self.reader.stop_working("find")
            self._found(self._count(items, needle))
            return

        async def count_aside() -> None:
            counts = []
            for start in range(0, len(items), _ITEMS_A_BATCH):
                counts += await asyncio.to_thread(self._count, items[start : start + _ITEMS_A_BATCH], needle)
            self._found(counts)

        if sought != self._sought:
            self._before = None
        self.reader.keep_up("find", self._sought, count_aside)

    def _count(self, items: Sequence[T], needle: str) -> list[tuple[T, int, int]]:
        counts = (
            (
                item,
                len(list(find_all(self.title_of(item), needle))),
                count_matches(self.details(item), needle),
            )
            for item in items
        )
        return [count for count in counts if count[1] or count[2]]

    def _found(self, counts: list[tuple[T, int, int]]) -> None:
        jump, self._must_jump = self._must_jump, False
        self._hits = [(item, in_title) for item, in_title, _in_details in counts]
        self._before = [0, *accumulate(in_title + in_details for _item, in_title, in_details in counts)]
        if jump or (self._match or 0) >= self._before[-1]:
            self._match = None
        if jump:
            self.next_match(1)

    def next_match(self, direction: int) -> None:
        if not (self._before and self._hits):
            return
        match = (
            self._nearest_match(self._before, direction) if self._match is None else self._match + direction
        )
        match %= self._before[-1]
        hit = bisect_right(self._before, match) - 1
        item, in_title = self._hits[hit]
        self.reveal(item)
        self._match = match
        if (in_details := match - self._before[hit] - in_title) >= 0:
            self.reader.document.go_to_match(in_details)

    def _nearest_match(self, before: list[int], direction: int) -> int:
        current = self.reader.rows.current
        order = {self.key(item): n for n, item in enumerate(self.searched())}
        here = 0 if current is None else order.get(self.key(current), 0)
        earlier = sum(order.get(self.key(item), 0) < here for item, _in_title in self._hits)
        return before[earlier] - (direction < 0)


_MOST_REMEMBERED = 200


def remember(memory: dict[Hashable, T], key: Hashable, value: T) -> T:
    memory.pop(key, None)
    memory[key] = value
    if len(memory) > _MOST_REMEMBERED:
        del memory[next(iter(memory))]
    return value
