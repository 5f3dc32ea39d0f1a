"""What can be taken from the rows on screen: their text, and whole tables, code and links."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from itertools import groupby
from typing import Literal

from ida_tui.i18n import _, plural
from ida_tui.model.text.cleaning import one_line
from ida_tui.render.layout.document import Document
from ida_tui.render.layout.viewport import ScreenRow, stretches
from ida_tui.render.markdown.blocks import CodeListing, plain
from ida_tui.render.markdown.tables import TableBlock, TableSource
from ida_tui.render.tsv import tsv_line

_LABEL_LENGTH = 48


class Copyable:
    def __init__(self, kind: Literal["table", "code", "link"], label: str, read: Callable[[], str]) -> None:
        self.kind = kind
        label = one_line(label)
        self.label = label if len(label) <= _LABEL_LENGTH else label[: _LABEL_LENGTH - 1] + "…"
        self._read = read

    @cached_property
    def text(self) -> str:
        return self._read()


def _tsv(table: TableSource) -> str:
    return "\n".join(tsv_line(map(plain, row)) for row in [table.header, *table.body()])


def _table(table: TableSource) -> Copyable:
    columns = ", ".join(filter(None, map(plain, table.header)))
    label = plural("{n} row: {columns}", "{n} rows: {columns}", table.row_count, columns=columns)
    return Copyable("table", label, partial(_tsv, table))


def copyables(document: Document, rows: list[ScreenRow]) -> list[Copyable]:
    found: dict[Hashable, Copyable] = {}
    for row in rows:
        block, piece = row.line.block, document.piece(row.ref)
        # A long table or listing spans pieces; short ones may share a piece.
        in_markup = not piece.whole and not document.parts[row.ref.section].is_verbatim(piece)
        key = block if in_markup else (row.ref.section, piece.whole)
        if row.line.at >= 0 and key not in found:
            if isinstance(block, TableBlock):
                found[key] = _table(block.source)
            elif isinstance(block, CodeListing):
                found[key] = Copyable("code", f"{block.language or _('Code')}: {block.text}", block.full_code)
        for link, runs in groupby(row.line.runs, key=lambda run: run.link):
            if link and link not in found:
                found[link] = Copyable("link", "".join(run.text for run in runs), partial(str, link))
    return list(found.values())


def visible_text(document: Document, rows: list[ScreenRow]) -> str:
    texts = []
    for ref, group in groupby(rows, key=lambda row: row.ref):
        text, done = document.content(ref).text, None
        for start, end in sorted(stretch for row in group for stretch in stretches(row)):
            between = text[done:start] if done is not None else "\n" if document.piece(ref).seam else ""
            if between.strip():  # cells that are out of view
                between = "\n" if "\n" in between else "\t"
            texts += [between, text[start:end]]
            done = end
        if document.piece(ref).runs_on and text[done:].isspace():
            texts.append(" ")
    return "".join(texts).strip("\n")
