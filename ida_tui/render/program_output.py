"""What a query or a program printed, as sections. It is data, so nothing in it is read as Markdown."""

import re
from collections.abc import Iterator

from ida_tui.model.errors import BadData
from ida_tui.model.results.tables import Table, pieces, tables_in
from ida_tui.model.text import jsontext
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.sections import Code, DataTable, Plain, Section

_FENCED = lazy_pattern(r"^```([\w+-]*)[ \t]*\n(.*?)(?:^```[ \t]*$|\Z)", re.MULTILINE | re.DOTALL)
_NOT_CODE = {"", "text", "markdown", "md"}


def output_sections(text: str) -> Iterator[Section]:
    done = 0
    for fenced in _FENCED.finditer(text) if "```" in text else ():
        yield from _unfenced(text[done : fenced.start()])
        language, body = fenced[1], fenced[2].removesuffix("\n")
        yield from _unfenced(body) if language in _NOT_CODE and tables_in(body) else [Code(body, language)]
        done = fenced.end()
    yield from _unfenced(text[done:])


def _unfenced(text: str) -> Iterator[Section]:
    parts = pieces(text, [table for table in tables_in(text) if table.columns])
    is_one_table = len(parts) == 1 and isinstance(parts[0], Table)
    if not is_one_table and (indented := json_section(text)):
        yield indented
        return
    for part in parts:
        if isinstance(part, str):
            yield Plain(part)
        else:
            written = part.written or part
            yield DataTable(text[part.start : part.end], [written.columns, *written.rows])


def json_section(text: str) -> Code | None:
    if text.lstrip()[:1] in ("{", "["):
        try:
            return Code(jsontext.pretty(jsontext.load(text.encode())), "json")
        except BadData:
            pass
    return None
