"""Sections as HTML, from the blocks that the terminal draws. Every text is escaped; no markup gets through."""

from collections.abc import Iterable, Iterator
from html import escape

from ida_tui.render.layout.highlighting import syntax_marks
from ida_tui.render.markdown.blocks import Block, Box, CodeListing, Prose, TextSpan, TextSpans
from ida_tui.render.markdown.parts import SectionPart, all_blocks
from ida_tui.render.markdown.splitting import UNCUT
from ida_tui.render.markdown.tables import TableBlock
from ida_tui.render.sections import Section

_TAGS = {"strong": "strong", "emphasis": "em", "struck": "s", "code": "code", "footnote": "sup"}
_HEADINGS_ABOVE = 2  # the session's name and the question


def element(tag: str, inner: str, kind: str = "") -> str:
    """`inner` is HTML already."""
    return f'<{tag} class="{kind}">{inner}</{tag}>' if kind else f"<{tag}>{inner}</{tag}>"


def text(tag: str, plain: str, kind: str = "") -> str:
    return element(tag, escape(plain), kind) if plain else ""


def link(url: str, inner: str) -> str:
    return f'<a href="{escape(url)}" rel="noopener noreferrer">{inner}</a>'


def sections_html(sections: Iterable[Section]) -> str:
    return "".join(
        blocks_html(all_blocks(SectionPart(section, UNCUT)), _HEADINGS_ABOVE) for section in sections
    )


def blocks_html(blocks: list[Block], headings_above: int) -> str:
    return "".join(_nested(blocks, headings_above))


def _nested(blocks: list[Block], headings_above: int) -> Iterator[str]:
    opened: list[tuple[Box, str]] = []
    for block in blocks:
        while opened and opened[-1][0] not in block.nest:
            yield opened.pop()[1]
        for box in block.nest[len(opened) :]:
            start, end = _box(box)
            opened.append((box, end))
            yield start
        yield _block(block, headings_above) + "\n"
    yield from (end for _box, end in reversed(opened))


def _box(box: Box) -> tuple[str, str]:
    if box.kind == "list":
        return ("<ol>", "</ol>") if box.is_numbered else ("<ul>", "</ul>")
    if box.kind == "quote":
        return "<blockquote>", "</blockquote>"
    if box.kind == "footnote":
        return '<div class="footnote">' + text("sup", f"[{box.label}]"), "</div>"
    number = f' value="{box.marker[:-1]}"' if box.is_numbered else ""
    if number and (len(box.marker) > 3 or box.marker[0] == "0"):  # a browser would clip it, or drop its zeros
        number += f' data-marker="{box.marker}"'
    tick = {None: ' class="plus"' * (box.marker == "+"), True: ' class="done"', False: ' class="to-do"'}[
        box.checked
    ]
    return f"<li{number}{tick}>", "</li>"


def _block(block: Block, headings_above: int) -> str:
    if isinstance(block, Prose):
        return element(
            f"h{min(6, block.level + headings_above)}" if block.level else "p", _spans(block.spans)
        )
    if isinstance(block, CodeListing):
        return element("pre", element("code", "".join(_highlighted(block))))
    return _table(block) if isinstance(block, TableBlock) else "<hr>"


def _highlighted(listing: CodeListing) -> Iterator[str]:
    done = 0
    for start, end, role in syntax_marks(listing.text, listing.language):
        yield escape(listing.text[done:start]) + text("span", listing.text[start:end], role)
        done = end
    yield escape(listing.text[done:])


def _table(table: TableBlock) -> str:
    rows = []
    for number, row in enumerate(table.rows):
        tag = "th" if table.opens and not number else "td"
        cells = (element(tag, _spans(cell), table.source.align(column)) for column, cell in enumerate(row))
        line = element("tr", "".join(cells))
        rows.append(element("thead", line) if tag == "th" else line)  # which print repeats on each page
    return element("div", element("table", "\n".join(rows)), "wide")


def _spans(spans: TextSpans) -> str:
    return "".join(map(_span, spans))


def _span(span: TextSpan) -> str:
    html = escape(span.text)
    for role in span.roles:
        if role in _TAGS:
            html = element(_TAGS[role], html)
        elif role not in ("normal", "link"):
            html = element("span", html, role)
    return link(span.link, html) if span.link else html
