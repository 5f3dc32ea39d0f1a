"""Blocks as lines: markers and indents, headings, code and rules."""

from collections.abc import Callable, Iterator

from ida_tui.render.layout.grid import Grid
from ida_tui.render.layout.lines import Cutter, TextLine, TextRun
from ida_tui.render.layout.wrapping import text_width, wrap
from ida_tui.render.markdown.blocks import Block, Box, CodeListing, Prose, TextSpan
from ida_tui.render.markdown.tables import TableBlock

TableSetter = Callable[[TableBlock, Grid], Iterator[TextLine]]
"""Chooses the columns of a table to show."""

_BULLETS = "•◦▪"
_HEADING_RULES = {1: TextRun("━", ("heading1",)), 2: TextRun("─", ("border",))}
_CODE = ("listing",)
_CODE_ASIDE = ("listing", "muted")
_CODE_GUTTER = 2
_NARROWEST = 6


def _marker(box: Box, nest: tuple[Box, ...]) -> TextRun:
    if box.kind == "quote":
        return TextRun("▎ ", (box.label or "muted",))
    if box.kind == "footnote":
        return TextRun(f"[{box.label}] ", ("footnote",))
    if box.kind == "list":
        return TextRun("")
    outer = nest[: nest.index(box)]
    # A plus may be a sign as well as a bullet, so it stays.
    number = box.marker.rjust(len(outer[-1].marker)) + " " if box.is_numbered or box.marker == "+" else ""
    if box.checked is not None:
        return TextRun(number + ("☑ " if box.checked else "☐ "), ("success" if box.checked else "muted",))
    depth = sum(other.kind == "item" for other in outer)
    return TextRun(number or _BULLETS[depth % len(_BULLETS)] + " ", ("marker",))


def _margin(nest: tuple[Box, ...], begun: tuple[Box, ...], width: int) -> list[TextRun]:
    """Markers for the boxes that start on this line, and indents for those already begun."""
    runs = []
    for box in nest:
        run = _marker(box, nest)
        if box in begun and box.kind != "quote":
            run = TextRun(" " * text_width(run.text))
        if run.text:
            runs.append(run)
    while runs and _cells(runs) > min(width - _NARROWEST, width * 2 // 3):
        del runs[0]
    return runs


def _cells(runs: list[TextRun]) -> int:
    return sum(text_width(run.text) for run in runs)


def _prose(block: Prose, width: int) -> Iterator[TextLine]:
    heading = 0 if block.caption else min(block.level, 4)
    roles: tuple[str, ...] = (f"heading{heading}",) if heading else ()
    if not heading and any(box.kind == "quote" and not box.label for box in block.nest):
        roles = ("quote",)
    cutter = Cutter(block.spans, roles)
    for start, end in wrap(block.text, width):
        runs = list(cutter.runs(start, end))
        if block.caption and block.level and end == len(block.text) and (spare := width - _cells(runs)) > 1:
            runs.append(TextRun(" " + "─" * (spare - 1), ("border",)))
        yield TextLine(start, runs, block)
    if rule := _HEADING_RULES.get(heading):
        yield TextLine(len(block.text), [TextRun(rule.text * width, rule.roles)], block)


def _listing(block: CodeListing, width: int) -> Iterator[TextLine]:
    cutter = Cutter((TextSpan(block.text, _CODE),))
    title = f"{block.language} " if block.titled and block.language else ""
    room = max(2, width - _CODE_GUTTER - 1)
    at = 0
    for source in block.text.split("\n"):
        hang = min(text_width(source[: len(source) - len(source.lstrip())]), room // 3)
        for number, (start, end) in enumerate(wrap(source, room, hang)):
            gutter = TextRun(" " * hang + "↳ ", _CODE_ASIDE) if number else TextRun(" " * _CODE_GUTTER, _CODE)
            runs = [gutter, *cutter.runs(at + start, at + end)]
            spare = width - _cells(runs)
            if title and spare > text_width(title) + 2:
                runs += [
                    TextRun(" " * (spare - text_width(title)), _CODE),
                    TextRun(title, (*_CODE_ASIDE, "title")),
                ]
            else:
                runs.append(TextRun(" " * spare, _CODE))
            title = ""
            yield TextLine(at + start, runs, block)
        at += len(source) + 1


def _body(block: Block, width: int, set_table: TableSetter) -> Iterator[TextLine]:
    if isinstance(block, Prose):
        return _prose(block, width)
    if isinstance(block, CodeListing):
        return _listing(block, width)
    if isinstance(block, TableBlock):
        return set_table(block, Grid(block, width))
    return iter([TextLine(0, [TextRun("─" * width, ("border",))], block)])


def typeset(blocks: list[Block], width: int, set_table: TableSetter, *, gap: bool) -> Iterator[TextLine]:
    """`gap` asks for a blank line first. A blank line belongs to the block below it, at offset -1."""
    begun: tuple[Box, ...] = ()
    for number, block in enumerate(blocks):
        if block.gap if number else gap:
            shared = tuple(box for box in block.nest if box in begun)
            yield TextLine(-1, _margin(shared, shared, width), block)
        margin, later = _margin(block.nest, begun, width), _margin(block.nest, block.nest, width)
        for line in _body(block, width - _cells(margin), set_table):
            yield line._replace(runs=margin + line.runs) if margin else line
            margin = later
        begun = block.nest
