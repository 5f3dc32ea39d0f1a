"""A terminal's cells as SVG. Each character is placed on its own, so Chinese lines up in any font."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

_WIDTH, _HEIGHT, _MARGIN = 9, 19, 12
_FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Noto Sans Mono CJK SC','PingFang SC','Microsoft YaHei',monospace"
# librsvg takes only the first of a list of places, so each word and each other character starts anew.
_RUN = re.compile(r"[!-~]+|.")
# Drawn as shapes, since fonts leave gaps between them: (left, top, width, height) as shares of a cell.
_BLOCKS = {
    **{block: (0, 1 - n / 8, 1, n / 8) for n, block in enumerate("▁▂▃▄▅▆▇█", 1)},
    "▌": (0, 0, 0.5, 1),
    "▐": (0.5, 0, 0.5, 1),
    "─": (0, 0.475, 1, 0.05),
    "│": (0.445, 0, 0.11, 1),
}


def _hex(color: Color | None, default: str) -> str:
    return default if color is None or color.is_default else color.get_truecolor().hex


def _rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    place = f'x="{x * _WIDTH:g}" y="{y * _HEIGHT:g}" width="{width * _WIDTH:g}" height="{height * _HEIGHT:g}"'
    edges = ' shape-rendering="crispEdges"' if min(width, height) > 0.12 else ""  # a hairline could vanish
    return f'<rect {place} fill="{fill}"{edges}/>'


def _segment(text: str, style: Style, x: int, y: int, ink: str, paper: str) -> Iterator[str]:
    fill, back = _hex(style.color, ink), _hex(style.bgcolor, paper)
    if style.reverse:
        fill, back = back, fill
    if back != paper:
        yield _rect(x, y, cell_len(text), 1, back)
    if style.underline:
        yield _rect(x, y + 0.9, cell_len(text), 0.05, fill)
    if (block := _BLOCKS.get(text[:1])) and block[2] == 1 and len(set(text)) == 1:
        yield _rect(x, y + block[1], len(text), block[3], fill)
        return
    runs = []
    for run in _RUN.findall(text):
        if block := _BLOCKS.get(run):
            yield _rect(x + block[0], y + block[1], block[2], block[3], fill)
        elif run != " " and cell_len(run):
            places = (str((x + n) * _WIDTH + (cell_len(each) == 2)) for n, each in enumerate(run))
            runs.append(f'<tspan x="{" ".join(places)}">{escape(run)}</tspan>')
        x += cell_len(run)
    looks = {
        ' font-weight="bold"': style.bold,
        ' font-style="italic"': style.italic,
        ' opacity=".6"': style.dim,
    }
    if runs:
        look = "".join(attribute for attribute, on in looks.items() if on)
        yield f'<text y="{y * _HEIGHT + 14.5}" fill="{fill}"{look}>{"".join(runs)}</text>'


def to_svg(lines: Sequence[Iterable[Segment]], columns: int, ink: str, paper: str) -> str:
    shapes: list[str] = []
    for y, line in enumerate(lines):
        x = 0
        for text, style, _control in Segment.simplify(line):
            shapes += _segment(text, style or Style(), x, y, ink, paper)
            x += cell_len(text)
    width, height = columns * _WIDTH + 2 * _MARGIN, len(lines) * _HEIGHT + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
        f'<rect width="100%" height="100%" rx="8" fill="{paper}"/>\n'
        f'<g transform="translate({_MARGIN} {_MARGIN})" font-family="{_FONTS}" font-size="15">\n'
        + "\n".join(shapes)
        + "\n</g></svg>\n"
    )
