"""Sections as a chain of pieces, each parsed only when it is asked for."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from cachetools import LRUCache

from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.layout.flags import TAG, tagged_stretches, tagged_twin
from ida_tui.render.markdown.blocks import Block, Prose
from ida_tui.render.markdown.parts import SectionPart
from ida_tui.render.markdown.splitting import Piece
from ida_tui.render.sections import Label, Markdown, Plain, Section

NARROWEST = 6
"""Lines are never laid out narrower than this."""

_PIECES_KEPT = 256
_MAY_HOLD_HEADING = lazy_pattern(r"#[ \t]|\n[ >]*(?:=+|-+)[ \t]*(?![^\n])")


class Ref(NamedTuple):
    """Names a piece of a document by two indexes."""

    section: int
    piece: int


class TextPlace(NamedTuple):
    """A point that means the same at any width, and after text is added."""

    section: int = 0
    start: int = 0
    """Where its piece starts in the section's source."""
    offset: int = -1
    """In the text that the piece shows. A blank line comes just before its block."""
    below: int = 0
    """Lines further down that share the offset, such as those of one table row."""


class Heading(NamedTuple):
    level: int
    title: str
    place: TextPlace


class Content(NamedTuple):
    """A parsed piece: its text, and the offset of each block in that."""

    text: str
    starts: dict[Block, int]


def wants_gap(before: Section | None, section: Section) -> bool:
    """A caption sits on what it names, and plain lines sit together."""
    if before is None:
        return False
    if isinstance(before, Label):
        return isinstance(section, Label)
    return not (isinstance(before, Plain) and isinstance(section, Plain))


def _content(blocks: list[Block]) -> Content:
    texts: list[str] = []
    starts, at = {}, 0
    for block in blocks:
        seam = "" if not texts else "\n\n" if block.gap else "\n"
        texts += [seam, block.text]
        starts[block] = at + len(seam)
        at = starts[block] + len(block.text)
    return Content("".join(texts), starts)


class Document:
    def __init__(self, sections: Sequence[Section] = ()) -> None:
        self.sections: tuple[Section, ...] = ()
        self.parts: list[SectionPart] = []
        self._contents: LRUCache[Piece, Content] = LRUCache(_PIECES_KEPT)
        self.update(sections)

    def update(self, sections: Sequence[Section]) -> None:
        """Take newer sections, keeping the work done on whatever they share with the old."""
        old = self.parts
        self.parts = []
        for index, section in enumerate(sections):
            if index >= len(old):
                self.parts.append(SectionPart(section))
            elif old[index].section is section or old[index].section == section:
                self.parts.append(old[index])
            else:
                self.parts.append(old[index].followed_by(section))
                # Blocks hold on to the whole text that they came from.
                for piece in self._contents.keys() & old[index].known_pieces:
                    del self._contents[piece]
        self.sections = tuple(sections)
        self._twins: dict[int, SectionPart | None] = {}  # by section
        self._flags: LRUCache[Ref, list[tuple[int, int]]] = LRUCache(_PIECES_KEPT)
        self._sizes = [0, *accumulate(len(section.text) + 1 for section in sections)]

    def piece(self, ref: Ref) -> Piece:
        return self.parts[ref.section].pieces[ref.piece]

    def content(self, ref: Ref) -> Content:
        piece = self.piece(ref)
        if piece not in self._contents:
            self._contents[piece] = _content(self.parts[ref.section].blocks(piece))
        return self._contents[piece]

    def flagged(self, ref: Ref) -> list[tuple[int, int]]:
        """The flagged figures, in the text that the piece shows."""
        section = self.sections[ref.section]
        if not (isinstance(section, Markdown) and section.flagged):
            return []
        if ref.section not in self._twins:
            self._twins[ref.section] = tagged_twin(self.parts[ref.section], section.flagged)
        if ref not in self._flags:
            self._flags[ref] = self._tagged(self._twins[ref.section], ref)
        return self._flags[ref]

    def _tagged(self, twin: SectionPart | None, ref: Ref) -> list[tuple[int, int]]:
        piece = self.piece(ref)
        if twin is None or not TAG.search(twin.text, piece.start, piece.end):
            return []
        return tagged_stretches(_content(twin.blocks(piece)).text, self.content(ref).text)

    def place_of_figure(self, section: int, start: int, end: int) -> TextPlace | None:
        """From where it is in the section's source."""
        twin = tagged_twin(self.parts[section], [(start, end)])
        if twin is None or not (tag := TAG.search(twin.text)):
            return None
        ref = self.locate(TextPlace(section, tag.start()))
        return self.place(ref, next((at for at, _end in self._tagged(twin, ref)), 0))

    def place(self, ref: Ref, offset: int, below: int = 0) -> TextPlace:
        return TextPlace(ref.section, self.piece(ref).start, offset, below)

    def walk(self, ref: Ref, direction: int = 1) -> Iterator[Ref]:
        """The pieces from this one on. It may name a piece just beyond either end of its section."""
        first, index = ref
        for section in range(first, len(self.parts) if direction > 0 else -1, direction):
            count = len(self.parts[section].pieces)
            if section != first:
                index = 0 if direction > 0 else count - 1
            yield from (Ref(section, at) for at in range(index, count if direction > 0 else -1, direction))

    def locate(self, place: TextPlace) -> Ref:
        """Where to start walking forward from. Beyond the last section there is nothing."""
        if place.section >= len(self.parts):
            return Ref(len(self.parts), 0)
        pieces = self.parts[place.section].pieces
        return Ref(place.section, max(0, bisect_right(pieces, place.start, key=attrgetter("start")) - 1))

    def has_gap(self, ref: Ref) -> bool:
        if ref.piece:
            return self.piece(ref).seam == "\n\n"
        before = next(self.walk(Ref(ref.section, -1), -1), None)
        return wants_gap(self.sections[before.section] if before else None, self.sections[ref.section])

    def share_before(self, ref: Ref, offset: int) -> float:
        """About how much of the source comes before this point, from 0 to 1."""
        piece = self.piece(ref)
        within = max(0, offset) / max(1, len(self.content(ref).text)) * (piece.end - piece.start)
        return (self._sizes[ref.section] + (piece.start + within) / self._growth(ref.section)) / self._sizes[
            -1
        ]

    def _growth(self, section: int) -> float:
        """Pieces are cut from a repaired text, which may be longer or shorter than the section's."""
        return (len(self.parts[section].text) + 1) / (len(self.sections[section].text) + 1)

    def place_at_share(self, share: float) -> TextPlace:
        at = int(share * self._sizes[-1])
        section = bisect_right(self._sizes, at) - 1
        if section < len(self.parts):
            at = int((at - self._sizes[section]) * self._growth(section))
        for ref in self.walk(self.locate(TextPlace(section, at))):
            piece = self.piece(ref)
            within = (at - piece.start) / max(1, piece.end - piece.start) if ref.section == section else 0
            return self.place(ref, int(within * len(self.content(ref).text)))
        return TextPlace(len(self.parts))

    def outline(self) -> list[Heading]:
        return [
            Heading(block.level, one_line(block.text), self.place(ref, start))
            for ref in self.walk(Ref(0, 0))
            if self._may_hold_heading(ref)
            for block, start in self.content(ref).starts.items()
            if isinstance(block, Prose) and block.level
        ]

    def _may_hold_heading(self, ref: Ref) -> bool:
        section, piece = self.sections[ref.section], self.piece(ref)
        if isinstance(section, Markdown) and not piece.whole:
            return _MAY_HOLD_HEADING.search(self.parts[ref.section].text, piece.start, piece.end) is not None
        return isinstance(section, Label) and bool(section.level) and not ref.piece

    def text_between(self, start: TextPlace, end: TextPlace) -> str:
        texts: list[str] = []
        for ref in self.walk(self.locate(start)):
            here = self.place(ref, 0)[:2]
            if here > end[:2]:
                break
            if texts:
                texts.append("\n\n" if self.has_gap(ref) else self.piece(ref).seam[:1])
            first = max(0, start.offset) if here == start[:2] else 0
            texts.append(self.content(ref).text[first : max(0, end.offset) if here == end[:2] else None])
        return "".join(texts)
