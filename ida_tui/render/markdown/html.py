"""Blocks as an HTML fragment that runs nothing and loads nothing."""

from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from ida_tui.render.markdown.blocks import Block, Box, Listing, Prose, Span, Spans
from ida_tui.render.markdown.parts import Part, all_blocks
from ida_tui.render.markdown.splitting import UNCUT
from ida_tui.render.markdown.tables import Row, Table
from ida_tui.render.sections import Markdown

_TAGS = {"strong": "strong", "emphasis": "em", "struck": "del", "code": "code", "muted": "small"}


def to_html(text: str, id_prefix: str = "") -> str:
    """`id_prefix` keeps the footnotes of several fragments on one page apart."""
    return "".join(_Writer(id_prefix).write(all_blocks(Part(Markdown(text), UNCUT))))


class _Writer:
    def __init__(self, id_prefix: str) -> None:
        self._id_prefix = id_prefix

    def write(self, blocks: list[Block]) -> Iterator[str]:
        boxes: list[tuple[Box, str]] = []
        for block in blocks:
            while boxes and boxes[-1][0] not in block.nest:
                yield boxes.pop()[1]
            entered = block.nest[len(boxes) :]
            for box in entered:
                opening, closing = self._box(box)
                boxes.append((box, closing))
                yield opening
            yield self._block(block, follows_marker=bool(entered) and entered[-1].kind != "quote")
        yield from (closing for _, closing in reversed(boxes))

    def _footnote_id(self, label: str) -> str:
        return escape(f"{self._id_prefix}note-{quote(label.casefold(), safe='').replace('%', '_')}")

    def _box(self, box: Box) -> tuple[str, str]:
        if box.kind == "quote":
            return "<blockquote>\n", "</blockquote>\n"
        if box.kind == "footnote":
            opening = f'<div class="footnote" id="{self._footnote_id(box.label)}">'
            return f"{opening}<sup>[{escape(box.label)}]</sup> ", "</div>\n"
        if box.kind == "list":
            return ("<ul>\n", "</ul>\n") if box.number is None else ("<ol>\n", "</ol>\n")
        value = "" if box.number is None else f' value="{box.number}"'
        return f"<li{value}>" + {None: "", True: "☑ ", False: "☐ "}[box.checked], "</li>\n"

    def _block(self, block: Block, *, follows_marker: bool) -> str:
        if isinstance(block, Prose):
            tag, content = f"h{block.level}" if block.level else "p", self._spans(block.spans)
            return content if follows_marker and not block.level else f"<{tag}>{content}</{tag}>\n"
        if isinstance(block, Listing):
            language = f' class="language-{escape(block.language)}"' if block.language else ""
            return f"<pre><code{language}>{escape(block.text)}</code></pre>\n"
        if isinstance(block, Table):
            head = self._row(block, block.rows[0], "th")
            body = "".join(self._row(block, row, "td") for row in block.rows[1:])
            return f"<table>\n<thead>\n{head}</thead>\n<tbody>\n{body}</tbody>\n</table>\n"
        return "<hr>\n"

    def _row(self, table: Table, row: Row, tag: str) -> str:
        padded = row + ((),) * (len(table.sheet.aligns) - len(row))
        cells = (
            f'<{tag} style="text-align:{table.sheet.align(column)}">{self._spans(cell)}</{tag}>'
            for column, cell in enumerate(padded)
        )
        return f"<tr>{''.join(cells)}</tr>\n"

    def _spans(self, spans: Spans) -> str:
        return "".join(map(self._span, spans))

    def _span(self, span: Span) -> str:
        content = escape(span.text).replace("\n", "<br>\n")
        for tag in (_TAGS[role] for role in reversed(span.roles) if role in _TAGS):
            content = f"<{tag}>{content}</{tag}>"
        if span.link:
            return f'<a href="{escape(span.link)}" rel="noopener noreferrer">{content}</a>'
        if "footnote" in span.roles:
            return f'<sup><a href="#{self._footnote_id(span.text[1:-1])}">{content}</a></sup>'
        return content
