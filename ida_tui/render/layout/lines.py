"""A laid-out line. It names roles, not colours, and knows where each character came from."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from ida_tui.render.layout.wrapping import TAB_STOP
from ida_tui.render.markdown.blocks import Block, TextSpans


class TextRun(NamedTuple):
    text: str
    roles: tuple[str, ...] = ()
    at: int | None = None
    """Its offset in the block's text. Bullets, borders and padding have none."""
    link: str = ""


class Window(NamedTuple):
    """The columns of a table that are in view."""

    columns: list[int]
    first: int
    """The first of them that is not pinned."""
    hidden_before: int
    hidden_after: int


class TextLine(NamedTuple):
    at: int
    """An offset in the block's text that never falls from one line to the next."""
    runs: list[TextRun]
    block: Block
    window: Window | None = None


class Cutter:
    """Cuts runs out of styled text."""

    def __init__(self, spans: TextSpans, roles: tuple[str, ...] = (), base: int = 0) -> None:
        self._spans, self._roles, self._base = spans, roles, base
        self._starts = [0, *accumulate(len(span.text) for span in spans)]

    def runs(self, start: int, end: int) -> Iterator[TextRun]:
        index = bisect_right(self._starts, start) - 1
        while start < end:
            span, origin = self._spans[index], self._starts[index]
            roles = self._roles + span.roles
            for number, text in enumerate(span.text[start - origin : end - origin].split("\t")):
                if number:
                    yield TextRun(" " * TAB_STOP, roles)
                    start += 1
                if text:
                    yield TextRun(text, roles, self._base + start, span.link)
                    start += len(text)
            index += 1
