"""Rows of a document as Textual strips, with matches, the selection and the position bar."""

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset
from textual.selection import Selection
from textual.strip import Strip

from ida_tui.render.layout.document import Document, Ref, TextPlace
from ida_tui.render.layout.finding import Finder
from ida_tui.render.layout.highlighting import Mark
from ida_tui.render.layout.lines import TextRun
from ida_tui.render.layout.painting import Palette, coloured, overlay
from ida_tui.render.layout.viewport import Screenful, ScreenRow
from ida_tui.render.layout.wrapping import text_width

BAR_WIDTH = 2
"""The position bar and the space before it."""


# Textual orders a selection's offsets by `y`, then `x`, and adds the pointer's distance into a segment to `x`.
# So `y` packs the place where a segment starts, and a selection survives scrolling, resizing and appends.
_FIELD = 1 << 32


def segment_offset(place: TextPlace, *, is_text: bool) -> tuple[int, int]:
    """A border or an indent stands, all of it, for the place of the text after it."""
    return 0, ((place.section * _FIELD + place.start) * _FIELD + max(0, place.offset)) * 2 + is_text


def _place(offset: Offset) -> TextPlace:
    packed, is_text = divmod(offset.y, 2)
    piece, at = divmod(packed, _FIELD)
    section, start = divmod(piece, _FIELD)
    return TextPlace(section, start, at + offset.x * is_text)


def selected_range(document: Document, selection: Selection) -> tuple[TextPlace, TextPlace]:
    start = TextPlace() if selection.start is None else _place(selection.start)
    return start, TextPlace(len(document.parts)) if selection.end is None else _place(selection.end)


def bar_extent(document: Document, frame: Screenful) -> tuple[float, float]:
    """How far the reader has come and how much is on screen, each from 0 to 1."""
    first, last = frame.rows[0], frame.rows[-1]
    before = 0 if frame.at_top else document.share_before(first.ref, first.offset)
    after = 0 if frame.at_end else max(0, 1 - document.share_before(last.ref, last.offset))
    return 1 if frame.at_end else before / max(before + after, 1e-9), 1 - before - after


def thumb_rows(document: Document, frame: Screenful) -> range:
    if frame.at_top and frame.at_end:
        return range(0)
    height = len(frame.rows)
    progress, shown = bar_extent(document, frame)
    size = max(1, min(height - 1, round(shown * height)))
    top = round(progress * (height - size))
    return range(top, top + size)


class Painter:
    """Paints for one state of the theme, the search and the selection."""

    def __init__(
        self,
        document: Document,
        palette: Palette,
        finder: Finder,
        current: int | None,
        selected: tuple[TextPlace, TextPlace] | None,
    ) -> None:
        self._document, self._palette = document, palette
        self._finder, self._current, self._selected = finder, current, selected
        self._matches: dict[Ref, list[Mark]] = {}

    def _match_marks(self, ref: Ref) -> list[Mark]:
        if ref not in self._matches:
            self._matches[ref] = [
                Mark(start, end, "current" if number == self._current else "match")
                for number, start, end in self._finder.matches(ref)
            ]
        return self._matches[ref]

    def _selection_marks(self, ref: Ref) -> list[Mark]:
        if self._selected is None:
            return []
        start, end = self._selected
        size = len(self._document.content(ref).text)
        first, last = max(start, self._document.place(ref, 0)), min(end, self._document.place(ref, size))
        return [Mark(first.offset, last.offset, "selected")] if first < last else []

    def strip(self, row: ScreenRow, width: int) -> Strip:
        flags = [Mark(start, end, "flagged") for start, end in self._document.flagged(row.ref)]
        runs = overlay(overlay(coloured(row.line), flags, row.base), self._match_marks(row.ref), row.base)
        runs = overlay(runs, self._selection_marks(row.ref), row.base)
        spare = width - sum(text_width(run.text) for run in runs)
        section, start, *_ = self._document.place(row.ref, 0)
        at = next((run.at for run in runs if run.at is not None), row.line.at)
        segments = []
        margin = [TextRun(" " * (spare + 1))]
        if flags and any("flagged" in run.roles for run in runs):  # a sign that needs no colour
            margin = [TextRun(" " * spare), TextRun("!", ("error", "strong"))]
        for run in [*runs, *margin]:
            at = at if run.at is None else run.at
            offset = segment_offset(TextPlace(section, start, row.base + at), is_text=run.at is not None)
            meta = Style.from_meta({"offset": offset, "link": run.link})
            segments.append(Segment(run.text, self._palette[run.roles] + meta))
            at += 0 if run.at is None else len(run.text)
        strip = Strip(segments, width + 1 + max(0, -spare))
        return strip if spare >= 0 else strip.adjust_cell_length(width + 1)

    def with_bar(self, strip: Strip, y: int, thumb: range) -> Strip:
        glyph, role = ("┃", "thumb") if y in thumb else ("│" if thumb else " ", "border")
        return Strip([*strip, Segment(glyph, self._palette[(role,)])], strip.cell_length + 1)
