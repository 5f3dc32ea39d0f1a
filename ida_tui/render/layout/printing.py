"""A whole document as lines for a command's output, where nothing scrolls and nothing is clicked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rich.segment import Segment

from ida_tui.render.layout.document import NARROWEST, wants_gap
from ida_tui.render.layout.grid import Grid
from ida_tui.render.layout.lines import TextLine
from ida_tui.render.layout.painting import ANSI_STYLES, Palette, coloured
from ida_tui.render.layout.typesetting import typeset
from ida_tui.render.markdown.blocks import Block, Prose, TextSpan, TextSpans, plain
from ida_tui.render.markdown.parts import SectionPart, all_blocks
from ida_tui.render.markdown.splitting import UNCUT
from ida_tui.render.markdown.tables import TableBlock
from ida_tui.render.sections import Section


def _with_addresses(spans: TextSpans) -> TextSpans:
    shown: list[TextSpan] = []
    for link, group in groupby(spans, key=lambda span: span.link):
        label = tuple(group)
        shown += label
        if link and link not in plain(label) and "footnote" not in label[0].roles:  # which has its list
            shown.append(TextSpan(f" <{link}>", ("muted",)))
    return tuple(shown)


def _printable(block: Block) -> Block:
    if isinstance(block, Prose):
        return replace(block, spans=_with_addresses(block.spans))
    if isinstance(block, TableBlock):
        return replace(block, rows=[tuple(map(_with_addresses, row)) for row in block.rows])
    return block


def _column_groups(_table: TableBlock, grid: Grid) -> Iterator[TextLine]:
    window = grid.window(0)
    yield from grid.lines(window)
    while window.hidden_after:
        following = window.columns[-1] + 1
        window = grid.window(following)
        # The last window reaches back to fill the width, which would print columns twice.
        columns = [column for column in window.columns if not window.first <= column < following]
        window = window._replace(columns=columns, first=following)
        yield from grid.lines(window)


def print_lines(sections: Sequence[Section], width: int) -> Iterator[list[Segment]]:
    palette = Palette(ANSI_STYLES)
    before: Section | None = None
    for section in sections:
        blocks = [_printable(block) for block in all_blocks(SectionPart(section, UNCUT))]
        for line in typeset(blocks, max(width, NARROWEST), _column_groups, gap=wants_gap(before, section)):
            runs = [run for run in coloured(line) if "title" not in run.roles]
            while runs and runs[-1].at is None and not runs[-1].text.strip():
                runs.pop()
            yield [Segment(run.text, palette[run.roles]) for run in runs]
        before = section if blocks else before
