"""A tab of the reader: a document, or a list with the selected item's document below it."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from ida_tui.model.text.folding import find_all
from ida_tui.render.layout.finding import count_matches
from ida_tui.render.sections import Section
from ida_tui.ui.spans import Row
from ida_tui.ui.state.changes import Signal, Updated
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.jobs import Jobs
from ida_tui.ui.widgets.document_view import DocumentView

T = TypeVar("T")
_ITEMS_WORTH_A_THREAD = 200
_ITEMS_A_BATCH = 500
MOST_REMEMBERED = 200  # tasks, for which a reader keeps the tab, the cursor and the folds


class Desk:
    """The one list and the one document view that a reader's tabs take turns in."""

    def __init__(self, jobs: Jobs) -> None:
        self.rows = ItemList[Any](lambda item: item)
        self.document = DocumentView()
        self.jobs = jobs
        self.changed = Signal()  # `Updated` when a tab's status or matches have changed
        self.reading: Hashable = None  # names what is being read; each keeps its own places
        self.rows_owner: Hashable = None
        self.needle = ""
        self.heavy = False  # there is too much text to search between two frames


class _Matches(NamedTuple, Generic[T]):
    item: T
    in_title: int
    in_details: int


class Tab:
    has_list = False

    def __init__(self, desk: Desk, name: str, title: str) -> None:
        self.desk, self.name, self.title = desk, name, title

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
        return self.desk.document.match_index, self.desk.document.match_count

    def find(self, *, jump: bool) -> None:
        self.desk.document.find(self.desk.needle)
        if jump:
            self.next_match(1)

    def next_match(self, direction: int) -> None:
        self.desk.document.next_match(direction)


class DocumentTab(Tab):
    def __init__(self, desk: Desk, name: str, title: str, sections: Callable[[], Sequence[Section]]) -> None:
        super().__init__(desk, name, title)
        self._sections = sections

    def show(self) -> None:
        self.desk.document.show(self._sections(), (self.desk.reading, self.name))


class SlowDocumentTab(DocumentTab):
    """Its text is made on a thread."""

    def show(self) -> None:
        document, key = self.desk.document, (self.desk.reading, self.name)
        if document.key != key:
            document.show([], "waiting")

        async def make() -> None:
            document.show(await asyncio.to_thread(self._sections), key)
            self.desk.changed.send(Updated())

        self.desk.jobs.keep_up("tab", key, make)


class ListTab(Tab, Generic[T]):
    has_list = True

    def __init__(self, desk: Desk, name: str, title: str) -> None:
        super().__init__(desk, name, title)
        self._hits: list[_Matches[T]] = []
        self._before: list[int] | None = [0]  # how many matches come before each of them
        self._match: int | None = None
        self._sought: Hashable = None
        self._must_jump = False
        self._cursors = LRUCache[Hashable, Hashable](MOST_REMEMBERED)

    def items(self) -> Sequence[T]:
        raise NotImplementedError

    def key(self, item: T) -> Hashable:
        return item

    def draw(self, item: T, width: int) -> Sequence[Row]:
        raise NotImplementedError

    def details(self, item: T) -> Sequence[Section]:
        raise NotImplementedError

    def caption(self, item: T) -> str:
        return ""

    def title_of(self, item: T) -> str:
        """Searched too, where the details do not repeat it."""
        return ""

    def may_hold(self, item: T, needle: str) -> bool:
        """A quick look that saves drawing its details."""
        return True

    def empty_text(self) -> str:
        return ""

    def most_rows(self) -> int:
        return len(self.items())

    def first_key(self) -> Hashable:
        return None

    def searched(self) -> Sequence[T]:
        return self.items()

    def reveal(self, item: T) -> None:
        if (index := self.desk.rows.index_of(self.key(item))) is not None:
            self.desk.rows.move_to(index, centre=True)

    def show(self) -> None:
        rows, items, owner = self.desk.rows, self.items(), (self.desk.reading, self.name)
        if self.desk.rows_owner == owner and rows.items:
            rows.set_items(items)
        else:
            rows.key, self.desk.rows_owner = self.key, owner
            wanted = self._cursors.get(self.desk.reading, self.first_key())
            found = (n for n, item in enumerate(items) if self.key(item) == wanted)
            rows.set_items(items, cursor=0 if wanted is None else next(found, 0))
        self.show_details()

    def moved(self) -> None:
        if (item := self.desk.rows.current) is not None:
            self._cursors[self.desk.reading] = self.key(item)
        self._match = None
        self.show_details()

    def show_details(self) -> None:
        item = self.desk.rows.current
        key = self.desk.reading, self.name, None if item is None else self.key(item)
        self.desk.document.show(() if item is None else self.details(item), key)

    @property
    def matches(self) -> tuple[int | None, int | None]:
        return self._match, self._before[-1] if self._before else None

    def find(self, *, jump: bool) -> None:
        needle = self.desk.needle
        items = self.searched() if needle else ()
        self.desk.document.find(needle)
        self.desk.rows.changed.send(Updated())
        self._must_jump = jump or (self._must_jump and self._sought == (self.desk.reading, needle))
        sought, self._sought = self._sought, (self.desk.reading, needle)
        if not needle or (len(items) <= _ITEMS_WORTH_A_THREAD and not self.desk.heavy):
            self.desk.jobs.cancel("find")
            self._found(self._count(items, needle))
            return

        async def count_aside() -> None:
            counts = []
            for start in range(0, len(items), _ITEMS_A_BATCH):
                counts += await asyncio.to_thread(self._count, items[start : start + _ITEMS_A_BATCH], needle)
            self._found(counts)
            self.desk.changed.send(Updated())

        if sought != self._sought:
            self._before = None
        self.desk.jobs.keep_up("find", self._sought, count_aside)

    def _count(self, items: Sequence[T], needle: str) -> list[_Matches[T]]:
        likely = (item for item in items if self.may_hold(item, needle))
        in_titles = ((item, len([*find_all(self.title_of(item), needle)])) for item in likely)
        counts = (_Matches(item, n, count_matches(self.details(item), needle)) for item, n in in_titles)
        return [count for count in counts if count.in_title or count.in_details]

    def _found(self, hits: list[_Matches[T]]) -> None:
        jump, self._must_jump, self._hits = self._must_jump, False, hits
        self._before = [0, *accumulate(hit.in_title + hit.in_details for hit in hits)]
        if jump or (self._match or 0) >= self._before[-1]:
            self._match = None
        if jump:
            self.next_match(1)

    def next_match(self, direction: int) -> None:
        if not (self._before and self._hits):
            return
        match = self._nearest(self._before, direction) if self._match is None else self._match + direction
        match %= self._before[-1]
        index = bisect_right(self._before, match) - 1
        self.reveal(self._hits[index].item)
        self._match = match
        if (in_details := match - self._before[index] - self._hits[index].in_title) >= 0:
            self.desk.document.go_to_match(in_details)

    def _nearest(self, before: list[int], direction: int) -> int:
        current = self.desk.rows.current
        order = {self.key(item): n for n, item in enumerate(self.searched())}
        here = 0 if current is None else order.get(self.key(current), 0)
        earlier = sum(order.get(self.key(hit.item), 0) < here for hit in self._hits)
        return before[earlier] - (direction < 0)
