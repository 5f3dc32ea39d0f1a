"""Blocks as lines: markers and indents, headings, code and rules."""

from collections.abc import Callable, Iterator

from ida_tui.render.layout.grid import Grid
from ida_tui.render.layout.lines import Cutter, Line, Run
from ida_tui.render.layout.wrapping import text_width, wrap
from ida_tui.render.markdown.blocks import Block, Box, Listing, Prose, Span
from ida_tui.render.markdown.tables import Table

TableSetter = Callable[[Table, Grid], Iterator[Line]]
"""Chooses the columns of a table to show."""

_BULLETS = "•◦▪"
_HEADING_RULES = {1: Run("━", ("heading1",)), 2: Run("─", ("border",))}
_CODE = ("listing",)
_CODE_ASIDE = ("listing", "muted")
_CODE_GUTTER = 2
_NARROWEST = 6


def _marker(box: Box, nest: tuple[Box, ...]) -> Run:
    if box.kind == "quote":
        return Run("▎ ", (box.label or "muted",))
    if box.kind == "footnote":
        return Run(f"[{box.label}] ", ("footnote",))
    if box.kind == "list":
        return Run("")
    outer = nest[: nest.index(box)]
    # A plus may be a sign as well as a bullet, so it stays.
    number = box.marker.rjust(len(outer[-1].marker)) + " " if box.is_numbered or box.marker == "+" else ""
    if box.checked is not None:
        return Run(number + ("☑ " if box.checked else "☐ "), ("success" if box.checked else "muted",))
    depth = sum(other.kind == "item" for other in outer)
    return Run(number or _BULLETS[depth % len(_BULLETS)] + " ", ("marker",))


def _margin(nest: tuple[Box, ...], begun: tuple[Box, ...], width: int) -> list[Run]:
    """Markers for the boxes that start on this line, and indents for those already begun."""
    runs = []
    for box in nest:
        run = _marker(box, nest)
        if box in begun and box.kind != "quote":
            run = Run(" " * text_width(run.text))
        if run.text:
            runs.append(run)
    while runs and _cells(runs) > min(width - _NARROWEST, width * 2 // 3):
        del runs[0]
    return runs


def _cells(runs: list[Run]) -> int:
    return sum(text_width(run.text) for run in runs)


def _prose(block: Prose, width: int) -> Iterator[Line]:
    heading = 0 if block.caption else min(block.level, 4)
    roles: tuple[str, ...] = (f"heading{heading}",) if heading else ()
    if not heading and any(box.kind == "quote" and not box.label for box in block.nest):
        roles = ("quote",)
    cutter = Cutter(block.spans, roles)
    for start, end in wrap(block.text, width):
        runs = list(cutter.runs(start, end))
        if block.caption and block.level and end == len(block.text) and (spare := width - _cells(runs)) > 1:
            runs.append(Run(" " + "─" * (spare - 1), ("border",)))
        yield Line(start, runs, block)
    if rule := _HEADING_RULES.get(heading):
        yield Line(len(block.text), [Run(rule.text * width, rule.roles)], block)


def _listing(block: Listing, width: int) -> Iterator[Line]:
    cutter = Cutter((Span(block.text, _CODE),))
    title = f"{block.language} " if block.titled and block.language else ""
    room = max(2, width - _CODE_GUTTER - 1)
    at = 0
    for source in block.text.split("\n"):
        hang = min(text_width(source[: len(source) - len(source.lstrip())]), room // 3)
        for number, (start, end) in enumerate(wrap(source, room, hang)):
            gutter = Run(" " * hang + "↳ ", _CODE_ASIDE) if number else Run(" " * _CODE_GUTTER, _CODE)
            runs = [gutter, *cutter.runs(at + start, at + end)]
            spare = width - _cells(runs)
            if title and spare > text_width(title) + 2:
                runs += [Run(" " * (spare - text_width(title)), _CODE), Run(title, (*_CODE_ASIDE, "title"))]
            else:
                runs.append(Run(" " * spare, _CODE))
            title = ""
            yield Line(at + start, runs, block)
        at += len(source) + 1


def _body(block: Block, width: int, set_table: TableSetter) -> Iterator[Line]:
    if isinstance(block, Prose):
        return _prose(block, width)
    if isinstance(block, Listing):
        return _listing(block, width)
    if isinstance(block, Table):
        return set_table(block, Grid(block, width))
    return iter([Line(0, [Run("─" * width, ("border",))], block)])


def typeset(blocks: list[Block], width: int, set_table: TableSetter, *, gap: bool) -> Iterator[Line]:
    """`gap` asks for a blank line first. A blank line belongs to the block below it, at offset -1."""
    begun: tuple[Box, ...] = ()
    for number, block in enumerate(blocks):
        if block.gap if number else gap:
            shared = tuple(box for box in block.nest if box in begun)
            yield Line(-1, _margin(shared, shared, width), block)
        margin, later = _margin(block.nest, begun, width), _margin(block.nest, block.nest, width)
        for line in _body(block, width - _cells(margin), set_table):
            yield line._replace(runs=margin + line.runs) if margin else line
            margin = later
        begun = block.nest
