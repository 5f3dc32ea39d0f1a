"""A reader's state over successive documents: a place in each, and a search across them."""

from collections.abc import Hashable, Sequence

from cachetools import LRUCache

from ida_tui.render.layout.document import Document, TextPlace
from ida_tui.render.layout.finding import Finder
from ida_tui.render.layout.viewport import Bookmark, Screenful, Viewport
from ida_tui.render.markdown.parts import continues
from ida_tui.render.sections import Section

_PLACES_KEPT = 512


def _followed(place: TextPlace, old: Sequence[Section], new: Sequence[Section]) -> TextPlace:
    """The same place after sections have come or gone before it."""
    if place == TextPlace() or place.section >= len(old):
        return place
    was = old[place.section]
    for index in sorted(range(len(new)), key=lambda index: abs(index - place.section)):
        if new[index].text.startswith(was.text) and continues(new[index], was):
            return place._replace(section=index)
    return place


class Reading:
    def __init__(self) -> None:
        self._bookmarks: LRUCache[Hashable, Bookmark] = LRUCache(_PLACES_KEPT)
        self.key: Hashable = None
        self.document = Document()
        self.viewport = Viewport(self.document, Bookmark())
        self.finder = Finder(self.document, "")
        self.match_index: int | None = None
        self._on_screen = False
        self._match_awaits_screen = False

    def show(self, sections: Sequence[Section], key: Hashable) -> bool:
        """Returns whether anything changed."""
        old, new = self.document.sections, tuple(sections)
        if key == self.key and new == old:
            return False
        # With no key to say so, it is the same document only if it starts the same.
        if key == self.key and (key is not None or (old and new and continues(new[0], old[0]))):
            self._update(old, new)
        else:
            self.key, self.document = key, Document(new)
            bookmark = Bookmark() if key is None else self._bookmarks.setdefault(key, Bookmark())
            self._view(bookmark)
            self.finder, self.match_index = Finder(self.document, self.finder.needle), None
        return True

    def _view(self, bookmark: Bookmark) -> None:
        self.viewport = Viewport(self.document, bookmark, self.viewport.width, self.viewport.height)

    def _update(self, old: Sequence[Section], new: Sequence[Section]) -> None:
        match = None if self.match_index is None else self.finder.place_of(self.match_index)
        self.document.update(new)
        self._view(self.viewport.bookmark)
        self.viewport.bookmark.place = _followed(self.viewport.bookmark.place, old, new)
        self.finder.recount()
        self.match_index = None
        if match and self.finder.count:
            self.match_index = min(
                self.finder.count_before(_followed(match, old, new)), self.finder.count - 1
            )

    def resize(self, width: int, height: int) -> None:
        """A hidden view has no size, and keeps the last that it had."""
        self._on_screen = height > 0
        if self._on_screen:
            self.viewport.width, self.viewport.height = width, height
            if self._match_awaits_screen and self.match_index is not None:
                self.go_to_match(self.match_index)

    def frame(self) -> Screenful:
        return self.viewport.frame()

    def _settle(self) -> None:
        self._match_awaits_screen = False
        if self._on_screen:
            self.viewport.settle()

    def go_to(self, place: TextPlace) -> None:
        self.viewport.bookmark.place = place
        self._settle()

    def move(self, lines: int, columns: int) -> None:
        self.viewport.scroll(lines)
        if columns:
            self.viewport.pan(columns)
        self._settle()

    def find(self, needle: str) -> None:
        if needle != self.finder.needle:
            self.finder, self.match_index = Finder(self.document, needle), None

    def go_to_match(self, index: int) -> None:
        if self.finder.count:
            self.match_index = index % self.finder.count
            self.viewport.reveal(self.finder.place_of(self.match_index), len(self.finder.needle))
            self._settle()
            self._match_awaits_screen = not self._on_screen

    def next_match(self, direction: int) -> None:
        if self.match_index is not None:
            self.go_to_match(self.match_index + direction)
        elif self.finder.count:
            before = self.finder.count_before(self.viewport.place_of(self.frame().rows[0]))
            self.go_to_match(before if direction > 0 else before - 1)
