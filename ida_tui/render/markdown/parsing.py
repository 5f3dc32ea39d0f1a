"""Block events to blocks."""

from collections.abc import Callable, Iterator
from typing import Any

from ida_tui.i18n import _, later
from ida_tui.model.text.cleaning import strip_controls
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.blobs import shortened
from ida_tui.render.markdown.blocks import Block, Box, CodeListing, Prose, Rule, TextSpan
from ida_tui.render.markdown.events import Event, read_events
from ida_tui.render.markdown.hidden_marks import restore
from ida_tui.render.markdown.inline import INLINE_EVENTS, InlineReader
from ida_tui.render.markdown.links import Definitions
from ida_tui.render.markdown.tables import PipeTableSource, TableBlock

_DEEPEST = 24
_CONTAINER_PREFIX = lazy_pattern(r"\n(?:[ \t]|>(?![\d=]))+")
_MARKER = lazy_pattern(rb"\d+[.)]|[-*+]")
_BOX_ENDS = {"/BlockQuote", "/Item", "/FootnoteDefinition"}
_ALERTS = {
    "Note": (later("Note"), "accent"),
    "Tip": (later("Tip"), "success"),
    "Important": (later("Important"), "accent"),
    "Warning": (later("Warning"), "warning"),
    "Caution": (later("Caution"), "error"),
}


def listing(code: str, language: str, full_code: Callable[[], str], *, titled: bool) -> CodeListing:
    return CodeListing(language, full_code, titled, text="".join(stretch for stretch, _ in shortened(code)))


def language_of(info: str) -> str:
    return next(iter(strip_controls(restore(info)).split()), "")[:30]


def parse_blocks(mended: str, definitions: Definitions) -> list[Block]:
    return _BlockReader(mended, definitions).read()


class _BlockReader:
    def __init__(self, source: str, definitions: Definitions) -> None:
        self._definitions = definitions
        self._source = source.encode()  # the parser counts bytes
        self._events = read_events(source)
        self._inline = InlineReader(source, definitions)
        self._blocks: list[Block] = []
        self._nests: list[tuple[Box, ...]] = [()]
        self._unfilled = False
        self._after_title = False

    def read(self) -> list[Block]:
        for name, data, where in self._events:
            if name in INLINE_EVENTS:
                self._inline.feed(name, data)
            elif name == "TaskListMarker":
                self._nests[-1][-1].checked = data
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
            self._nests.pop()
        elif name == "Item":
            self._item(where["start"])
        elif name == "FootnoteDefinition":
            self._enter(Box("footnote", label=strip_controls(restore(data))))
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

    def _enter(self, box: Box) -> None:
        self._nests.append((*self._nests[-1], box))

    def _item(self, start: int) -> None:
        """Its number is the author's, and it goes under the item above if it is indented at all further."""
        found = _MARKER.search(self._source, start)
        assert found
        margin = self._source[self._source.rfind(b"\n", 0, found.start()) + 1 : found.start()]
        item = Box("item", found[0].decode(), len(margin.expandtabs(4)))
        nest, above = self._nests[-1], self._blocks[-1].nest if self._blocks else ()
        siblings = None
        if above[: len(nest)] == nest:
            while len(above) >= len(nest) + 2 and above[len(nest)].kind == "list":
                if above[len(nest) + 1].column + 2 > item.column:
                    siblings = above[len(nest)]
                    break
                nest = above[: len(nest) + 2]
        if siblings is None or siblings.is_numbered != item.is_numbered:
            siblings = Box("list")
        siblings.marker = max(siblings.marker, item.marker, key=len)
        self._nests.append((*nest, siblings, item))
        self._unfilled = True

    def _quote(self, alert: str | None) -> None:
        title, tone = _ALERTS.get(alert or "", ("", ""))
        self._enter(Box("quote", label=tone))
        if title:
            self._add(Prose((TextSpan(_(title), (tone, "strong")),)))
            self._after_title = True

    def _table(self, where: Any) -> None:
        for _event in self._until("/Table"):
            continue
        source = restore(self._source[where["start"] : where["end"]].decode())
        if self._nests[-1]:
            source = _CONTAINER_PREFIX.sub("\n", source)
        table = PipeTableSource(source, self._definitions)
        self._add(TableBlock(table, [table.header, *table.body()]))

    def _until(self, end: str) -> Iterator[Event]:
        for event in self._events:
            if event[0] == end:
                return
            yield event

    def _add(self, block: Block, *, tight: bool = False) -> None:
        block.nest = self._nests[-1][:_DEEPEST]
        if self._blocks and block.nest and isinstance(before := self._blocks[-1], Prose) and before.nest:
            same_list = any(box.kind == "list" and box in before.nest for box in block.nest)
            next_note = (
                block.nest[0].kind == before.nest[0].kind == "footnote" and block.nest[0] != before.nest[0]
            )
            block.gap = not ((tight and same_list) or next_note or self._after_title)
        self._blocks.append(block)
        self._unfilled = self._after_title = False
