"""A report written so that any Markdown viewer keeps the content that ours keeps.

Left alone, CommonMark reads `5*6*7` as 567, renumbers a tie, and drops the cells that have no header.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ida_tui.render.markdown.events import read_events
from ida_tui.render.markdown.hidden_marks import mend, restore, restore_literals
from ida_tui.render.markdown.inline import INLINE_EVENTS
from ida_tui.render.markdown.splitting import code_and_tables
from ida_tui.render.markdown.styling import markup_in
from ida_tui.render.markdown.tables import cell_count, split_row, split_row_of_width

Edit = tuple[int, int, str]  # a range of bytes, and what takes its place

# Viewers that typeset formulas or link addresses would show an escape in them.
_VERBATIM = re.compile(r"\$\$[^$]+\$\$|\$[^\s$][^\n$]*(?<!\s)\$(?!\d)|https?://[!-)+-~]+")
_PRODUCT = re.compile(r"(?<=[\w)}])\*(?=[\w(\\])")
_PAIRED = re.compile(r"(?<!\s)\*|\*(?!\s)|~|(?<![^\W_])_|_(?![^\W_])")
_SINGLE = re.compile(r"\\(?=[!-/:-@\[-`{-~])|^[>#=*+-]|(?<=\])\(|#(?=#*$)", re.MULTILINE)
_NUMBER = re.compile(rb"\s*(\d+)([.)])")
_PLAIN_TABLE = re.compile("\n(?:\n\\|[^\n\ufdd0-\ufde3]*+)++(?=\n\n|\\Z)")  # one with no hidden mark


@dataclass(slots=True)
class _Numbering:
    following: int | None = None
    delimiter: str = ""


def portable_markdown(report: str) -> str:
    mended = mend(_with_even_tables(report))
    # Cells are most of the parser's work, so a table that needs no edit is read as one word of its length.
    outline = _PLAIN_TABLE.sub(lambda table: "\n\n".ljust(len(table[0].encode()), "x"), mended)
    source, parts, done = mended.encode(), list[str](), 0
    for start, end, text in sorted(_edits(outline.encode())):
        parts += source[done:start].decode(), text
        done = end
    return restore("".join(parts) + source[done:].decode())


def _with_even_tables(text: str) -> str:
    parts, done = list[str](), 0
    for table in code_and_tables(text, 0):
        if table.kind != "table":
            continue
        lines = text[table.start : table.end].split("\n")
        width = len(split_row(lines[1]))
        if table.irregular or any(cell_count(line) > width for line in lines):
            rows = [split_row_of_width(line, width) for line in lines]
            width = max(map(len, rows))
            rows[0] += [""] * (width - len(rows[0]))
            rows[1] += ["---"] * (width - len(rows[1]))
            margin = " " * (len(lines[1]) - len(lines[1].lstrip()))
            cells = (" | ".join(cell.replace("|", "\\|") for cell in row) for row in rows)
            parts += text[done : table.start], "\n", *(f"{margin}| {row} |\n" for row in cells)
            done = table.end
    return "".join(parts) + text[done:]


def _edits(source: bytes) -> Iterator[Edit]:
    stretches: list[tuple[int | None, str]] = []  # of one paragraph or cell; only text has a place
    lists: list[_Numbering] = []
    in_code = False
    for name, _data, where in read_events(source.decode()):
        start, end = where["start"], where["end"]
        if name == "Text" and not in_code:
            stretches.append((start, source[start:end].decode()))
        elif name in INLINE_EVENTS:
            stretches.append((None, "\n" if name.endswith("Break") else "x" * (name == "Code")))
        else:
            yield from _escapes(stretches) if stretches else ()
            stretches, in_code = [], name == "CodeBlock"
            if name == "List":
                lists.append(_Numbering())
            elif name == "/List":
                lists.pop()
            elif name == "Item" and (marker := _NUMBER.match(source, start)):
                yield from _numbered(lists[-1], marker)


def _numbered(numbering: _Numbering, marker: re.Match[bytes]) -> Iterator[Edit]:
    """A viewer counts on from a list's first number, and the other delimiter starts a new list."""
    number = int(marker[1])
    if numbering.following is None:
        numbering.delimiter = marker[2].decode()
    elif number not in (1, numbering.following):
        numbering.delimiter = ")" if numbering.delimiter == "." else "."
    numbering.following = number + 1
    yield *marker.span(2), numbering.delimiter


def _escapes(stretches: list[tuple[int | None, str]]) -> Iterator[Edit]:
    hidden = "".join(text for _start, text in stretches)
    if (shown := restore(hidden)) == hidden:
        return
    spared = {at for markup in markup_in(restore_literals(hidden)) for at in range(markup.start, markup.end)}
    rewritten: dict[int, str] = {}
    for found in _VERBATIM.finditer(shown):
        spared.update(range(*found.span()))
        if found[0][0] == "$":
            rewritten |= {star.start(): " * " for star in _PRODUCT.finditer(shown, *found.span())}
    paired = [mark for mark in _PAIRED.finditer(shown) if shown.find(mark[0]) != shown.rfind(mark[0])]
    for mark in (*paired, *_SINGLE.finditer(shown)):
        if mark.start() not in spared and hidden[mark.start()] != mark[0]:
            rewritten[mark.start()] = "\\" + mark[0]
    at = 0
    for place, text in stretches if rewritten else ():
        if place is not None:
            new = "".join(rewritten.get(at + offset, each) for offset, each in enumerate(text))
            yield place, place + len(text.encode()), new
        at += len(text)
