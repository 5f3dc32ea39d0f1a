"""Roles to styles, and marks (syntax, matches, the selection) laid over runs."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from operator import attrgetter

from rich.style import Style

from ida_tui.render.layout.highlighting import Mark, syntax_marks
from ida_tui.render.layout.lines import TextLine, TextRun
from ida_tui.render.markdown.blocks import CodeListing

ANSI_STYLES = {
    "strong": "bold",
    "emphasis": "italic",
    "struck": "strike",
    "code": "cyan",
    "link": "underline blue",
    "footnote": "cyan",
    "marker": "cyan",
    "quote": "italic",
    "border": "dim",
    "header": "bold",
    "heading1": "bold cyan",
    "heading2": "bold cyan",
    "heading3": "bold",
    "heading4": "bold italic",
    "muted": "dim",
    "accent": "cyan",
    "success": "green",
    "warning": "yellow",
    "error": "red",
    "keyword": "magenta",
    "string": "green",
    "number": "cyan",
    "comment": "dim italic",
    "name": "blue",
    "flagged": "bold underline red",
    "match": "reverse",
    "current": "reverse bold underline",
    "selected": "reverse",
}
"""The terminal's own colours, which suit any background. Marks show with no colour at all."""


class Palette(dict[tuple[str, ...], Style]):
    """The style for each combination of roles."""

    def __init__(self, styles: Mapping[str, str], base: Style | None = None) -> None:
        super().__init__()
        self._styles, self._base = styles, base or Style()

    def __missing__(self, roles: tuple[str, ...]) -> Style:
        self[roles] = Style.chain(self._base, *(Style.parse(self._styles.get(r, "none")) for r in roles))
        return self[roles]


def _marked(run: TextRun, marks: list[Mark], base: int) -> Iterator[TextRun]:
    if run.at is None:
        yield run
        return
    origin = base + run.at
    done, size = 0, len(run.text)
    index = bisect_right(marks, origin, key=attrgetter("end"))
    while index < len(marks) and marks[index].start < origin + size:
        start, end, role = marks[index]
        start, end = max(done, start - origin), min(size, end - origin)
        if start > done:
            yield TextRun(run.text[done:start], run.roles, run.at + done, run.link)
        yield TextRun(run.text[start:end], (*run.roles, role), run.at + start, run.link)
        done, index = end, index + 1
    if done < size:
        yield TextRun(run.text[done:], run.roles, run.at + done, run.link)


def overlay(runs: list[TextRun], marks: list[Mark], base: int = 0) -> list[TextRun]:
    """The marks are in order and apart. `base` is the block's offset in the text that they refer to."""
    return [part for run in runs for part in _marked(run, marks, base)] if marks else runs


def coloured(line: TextLine) -> list[TextRun]:
    if isinstance(line.block, CodeListing) and line.at >= 0:
        return overlay(line.runs, syntax_marks(line.block.text, line.block.language))
    return line.runs
