"""Block events to blocks."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ida_tui.i18n import _, later
from ida_tui.model.text.cleaning import strip_controls
from ida_tui.render.markdown.blobs import shortened
from ida_tui.render.markdown.blocks import Block, Box, Listing, Prose, Rule, Span
from ida_tui.render.markdown.events import Definitions, Event, read_events
from ida_tui.render.markdown.inline import INLINE_EVENTS, InlineReader
from ida_tui.render.markdown.leniency import restore
from ida_tui.render.markdown.tables import Sheet, Table

_DEEPEST = 24
_CONTAINER_PREFIX = re.compile(r"\n[ \t>]+")
_BOX_ENDS = {"/BlockQuote", "/List", "/Item", "/FootnoteDefinition"}
_ALERTS = {
    "Note": (later("Note"), "accent"),
    "Tip": (later("Tip"), "success"),
    "Important": (later("Important"), "accent"),
    "Warning": (later("Warning"), "warning"),
    "Caution": (later("Caution"), "error"),
}


def listing(code: str, language: str, whole: Callable[[], str], *, titled: bool) -> Listing:
    return Listing(language, whole, titled, text="".join(stretch for stretch, _ in shortened(code)))


def language_of(info: str) -> str:
    return next(iter(strip_controls(restore(info)).split()), "")[:30]


def parse_blocks(mended: str, definitions: Definitions) -> list[Block]:
    return _BlockReader(mended, definitions).read()


class _BlockReader:
    def __init__(self, source: str, definitions: Definitions) -> None:
        preamble = definitions.preamble(source)
        self._definitions = definitions
        self._source = preamble + source
        self._events = read_events(preamble, source)
        self._inline = InlineReader(source)
        self._blocks: list[Block] = []
        self._nest: list[Box] = []
        self._unfilled = False
        self._after_title = False

    def read(self) -> list[Block]:
        for name, data, where in self._events:
            if name in INLINE_EVENTS:
                self._inline.feed(name, data)
            elif name == "TaskListMarker":
                self._nest[-1].checked = data
            else:
                self._end_text(name, data)
                self._structure(name, data, where)
        return self._blocks

    def _end_text(self, name: str, data: Any) -> None:
        if spans := self._inline.take():
            level = int(data[1]) if name == "/Heading" else 0
            # Only the text of a tight list's item comes with no block around it.
            self._add(Prose(spans, level), tight=name not in ("/Paragraph", "/Heading", "/HtmlBlock"))

    def _structure(self, name: str, data: Any, where: Any) -> None:
        if name in _BOX_ENDS:
            if self._unfilled:
                self._add(Prose(()), tight=True)
            self._nest.pop()
        elif name == "List":
            self._nest.append(Box("list", None if data is None else data - 1))
        elif name == "Item":
            siblings = self._nest[-1]
            if siblings.number is not None:
                siblings.number += 1
            self._nest.append(Box("item", siblings.number))
            self._unfilled = True
        elif name == "FootnoteDefinition":
            self._nest.append(Box("footnote", label=strip_controls(restore(data))))
            self._unfilled = True
        elif name == "BlockQuote":
            self._quote(data)
        elif name == "CodeBlock":
            code = restore("".join(text for _, text, _ in self._until("/CodeBlock"))).removesuffix("\n")
            language = "" if data == "Indented" else language_of(data["Fenced"])
            self._add(listing(code, language, lambda: code, titled=True))
        elif name == "Table":
            self._table(where)
        elif name == "Rule":
            self._add(Rule())

    def _quote(self, alert: str | None) -> None:
        title, tone = _ALERTS.get(alert or "", ("", ""))
        self._nest.append(Box("quote", label=tone))
        if title:
            self._add(Prose((Span(_(title), (tone, "strong")),)))
            self._after_title = True

    def _table(self, where: Any) -> None:
        for _event in self._until("/Table"):
            continue
        source = restore(self._source.encode()[where["start"] : where["end"]].decode())
        if self._nest:
            source = _CONTAINER_PREFIX.sub("\n", source)
        sheet = Sheet(source, self._definitions)
        self._add(Table(sheet, [sheet.header, *sheet.body()]))

    def _until(self, end: str) -> Iterator[Event]:
        for event in self._events:
            if event[0] == end:
                return
            yield event

    def _add(self, block: Block, *, tight: bool = False) -> None:
        block.nest = tuple(self._nest[:_DEEPEST])
        if self._blocks and block.nest and isinstance(before := self._blocks[-1], Prose) and before.nest:
            same_list = any(box.kind == "list" and box in before.nest for box in block.nest)
            next_note = (
                block.nest[0].kind == before.nest[0].kind == "footnote" and block.nest[0] != before.nest[0]
            )
            block.gap = not ((tight and same_list) or next_note or self._after_title)
        self._blocks.append(block)
        self._unfilled = self._after_title = False
