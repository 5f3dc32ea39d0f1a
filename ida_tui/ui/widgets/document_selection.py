"""Textual's selection offsets, made to name places in a document.

Textual orders offsets by `y`, then `x`, and adds the pointer's distance into a segment to `x`. So `y`
packs the place where a segment starts, and a selection survives scrolling, resizing and appends.
"""

from textual.geometry import Offset
from textual.selection import Selection

from ida_tui.render.layout.document import Document, Place

_FIELD = 1 << 32


def segment_offset(place: Place, *, is_text: bool) -> tuple[int, int]:
    """A border or an indent stands, all of it, for the place of the text after it."""
    return 0, ((place.section * _FIELD + place.start) * _FIELD + max(0, place.offset)) * 2 + is_text


def _place(offset: Offset) -> Place:
    packed, is_text = divmod(offset.y, 2)
    piece, at = divmod(packed, _FIELD)
    section, start = divmod(piece, _FIELD)
    return Place(section, start, at + offset.x * is_text)


def selected_range(document: Document, selection: Selection) -> tuple[Place, Place]:
    start = Place() if selection.start is None else _place(selection.start)
    return start, Place(len(document.parts)) if selection.end is None else _place(selection.end)
