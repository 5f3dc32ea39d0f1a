"""Find text as the reader sees it, parsing only the pieces whose source leaves a doubt."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ida_tui.model.text.folding import find_all, fold
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.layout.document import Document, Ref, TextPlace
from ida_tui.render.markdown.blobs import may_hold_blob
from ida_tui.render.markdown.splitting import Piece
from ida_tui.render.sections import Section

# What may stand in the source between two letters that show side by side, or a space apart.
_UNSEEN = r"(?:\]\((?:[^()]|\([^()]*\))*+\)|\]\[[^\]]*+\]|</?[a-z][^<>]*+>|[\W_])*+"
# Source that may hold letters or digits which do not show.
_HIDDEN = lazy_pattern(
    r"\](?:\([^()\"']*\)|[(\[:][\s\S]*)|\[(?:x\]|[^\[\]]*+\]:[\s\S]*)"  # addresses, labels, ticks
    r"|```.*|~~~.*|<[^<>]*+|\n[ \t>*+-]*\d[\d.) \t>*+-]*"  # languages, tags, list numbers
)
# Source that may show letters which it does not hold.
_SPELLED = lazy_pattern(r"""&#?\w+;|!\[|\[!|["')]\s*\)""")
_NO_MARKUP = lazy_pattern(r"[^\W_][^\s*_~`\\\[\]<>|&()!#^]*")
_LETTER = lazy_pattern(r"[^\W_]")
_LETTERS_MATCHED = 40
# How much markup may stand in a match that crosses a cut.
_REACH = 200

# Kept for as long as its piece is, since a needle is typed a letter at a time.
_folded: WeakKeyDictionary[Piece, str] = WeakKeyDictionary()


@lru_cache(maxsize=8)
def _loose_pattern(wanted: str) -> re.Pattern[str]:
    """The needle's letters with any markup between them: it matches every occurrence, and sometimes more."""
    return re.compile(_UNSEEN.join(_LETTER.findall(wanted)[:_LETTERS_MATCHED]))


def _spells(source: str) -> bool:
    return ("&" in source or "!" in source or "](" in source) and bool(_SPELLED.search(source))


class Occurrence(NamedTuple):
    number: int
    start: int
    end: int


class Finder:
    """The matches of one needle in a document, numbered from 0."""

    def __init__(self, document: Document, needle: str) -> None:
        self.needle = needle
        self._document = document
        self._wanted = fold(needle)
        self._counts: dict[Piece, int] = {}
        self.recount()

    def recount(self) -> None:
        """Catch up with the document. Pieces that it has kept are not searched again."""
        known, self._counts = self._counts, {}
        self._refs: list[Ref] = []
        counts = []
        for ref in self._document.walk(Ref(0, 0)) if self._wanted else ():
            piece = self._document.piece(ref)
            count = self._counts[piece] = known[piece] if piece in known else self._count(ref, piece)
            if count:
                self._refs.append(ref)
                counts.append(count)
        self._before = [0, *accumulate(counts)]
        self.count = self._before[-1]

    def _source(self, ref: Ref, piece: Piece) -> str:
        source = _folded.get(piece)
        if source is None:
            source = _folded[piece] = fold(self._document.parts[ref.section].source(piece))
        return source

    def _count(self, ref: Ref, piece: Piece) -> int:
        part, source, wanted = self._document.parts[ref.section], self._source(ref, piece), self._wanted
        text = part.text
        if part.is_verbatim(piece):
            if piece.runs_on:
                source += fold(text[piece.end : piece.end + len(wanted) - 1])
            count = source.count(wanted)
            certain = not count or not may_hold_blob(source)
        else:
            count, certain = self._count_in_markup(source)
            if certain and piece.runs_on:
                certain = not self._may_straddle(source, text[piece.end : piece.end + len(wanted) + _REACH])
        return count if certain else len(self._search(ref))

    def _may_straddle(self, source: str, following: str) -> bool:
        wanted = self._wanted
        tail = source[-len(wanted) - _REACH :]
        # The pattern covers letters only, so it falls short of a needle that has anything else.
        slack = 0 if wanted.isalnum() and len(wanted) <= _LETTERS_MATCHED else len(wanted) + _REACH
        candidates = _loose_pattern(wanted).finditer(tail + fold(following))
        return any(found.start() - slack < len(tail) < found.end() + slack for found in candidates)

    def _count_in_markup(self, source: str) -> tuple[int, bool]:
        """A count, and whether it is certain: it is when a lower and an upper bound meet."""
        wanted = self._wanted
        if _spells(source):
            return 0, False
        count, at_most = source.count(wanted), len(_loose_pattern(wanted).findall(source))
        if not count and not at_most:
            return 0, True
        if count != at_most or not _NO_MARKUP.fullmatch(wanted) or may_hold_blob(source):
            return count, False
        return count, _HIDDEN.sub("\n", "\n" + source).count(wanted) == count

    def _search(self, ref: Ref) -> list[tuple[int, int]]:
        text = self._document.content(ref).text
        if self._document.piece(ref).runs_on:
            text += self._document.content(Ref(ref.section, ref.piece + 1)).text[: len(self._wanted) - 1]
        return list(find_all(text, self._wanted))

    def _own(self, ref: Ref) -> list[tuple[int, int]]:
        return self._search(ref) if self._counts.get(self._document.piece(ref)) else []

    def matches(self, ref: Ref) -> list[Occurrence]:
        """Those in a piece, with any that runs in from the piece before."""
        first = self._before[bisect_left(self._refs, ref)]
        found = [Occurrence(first + number, *match) for number, match in enumerate(self._own(ref))]
        if not self._document.piece(ref).seam:
            before = Ref(ref.section, ref.piece - 1)
            for start, end in self._own(before)[-1:]:
                if end > (size := len(self._document.content(before).text)):
                    found.insert(0, Occurrence(first - 1, start - size, end - size))
        return found

    def place_of(self, number: int) -> TextPlace:
        index = bisect_right(self._before, number) - 1
        ref = self._refs[index]
        starts = [start for start, _ in self._own(ref)] or [0]
        return self._document.place(ref, starts[min(number - self._before[index], len(starts) - 1)])

    def count_before(self, place: TextPlace) -> int:
        ref = self._document.locate(place)
        index = bisect_left(self._refs, ref)
        own = self._own(ref) if self._refs[index : index + 1] == [ref] else []
        return self._before[index] + sum(start < place.offset for start, _ in own)


def may_show(source: str, needle: str) -> bool:
    """False only if no rendering of the source can hold the needle. Far quicker than rendering it."""
    source = fold(source)
    return bool(_loose_pattern(fold(needle)).search(source) or _spells(source) or "\\u" in source)


def count_matches(sections: Sequence[Section], needle: str) -> int:
    return Finder(Document(sections), needle).count
