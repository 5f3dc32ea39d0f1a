"""HTML tables as pipe tables. A merged cell's text stands once, in its first row and column."""

import re
from collections.abc import Iterator

from ida_tui.model.text.patterns import lazy_pattern

_ATTRIBUTES = r"(?:\s[^<>]*+)?>"
_OPENER = lazy_pattern(rf"(?<!`)<table{_ATTRIBUTES}(?=\s*<)", re.I)
_END = lazy_pattern(r"</table\s*>|\n[ \t]*\n(?!\s*+<)|\Z", re.I)
_STRUCTURE = lazy_pattern(
    rf"<(/?)(table|thead|tbody|tfoot|tr|td|th|caption|colgroup|col)(?=[\s>]){_ATTRIBUTES}", re.I
)
_SPAN = lazy_pattern(r"""(row|col)span\s*=\s*["']?(\d{1,4})""", re.I)
_WIDEST_SPAN = 50


def with_pipe_tables(text: str) -> str:
    kept: list[str] = []
    done = 0
    while (opener := _OPENER.search(text, done)) and (end := _END.search(text, opener.end())):
        table = _pipe_table(text[opener.end() : end.start()])
        kept += text[done : opener.start()], f"\n\n{table}\n\n" if table else text[opener.start() : end.end()]
        done = end.end()
    return "".join(kept) + text[done:]


def _tags(html: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each tag that shapes the table, with the text that follows it."""
    tags = list(_STRUCTURE.finditer(html))
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(html)], strict=False):
        yield tag, " ".join(html[tag.end() : end].split())


def _pipe_table(html: str) -> str:
    rows: list[list[str]] = [[]]
    captions = [_STRUCTURE.split(html, 1)[0].strip()]
    covered_until: dict[int, int] = {}  # by column, the last row that a cell above reaches
    for tag, text in _tags(html):
        name, row = "" if tag[1] else tag[2].lower(), rows[-1]
        if name in ("td", "th"):
            while covered_until.get(len(row), 0) >= len(rows):
                row.append("")
            spans = {way.lower(): max(1, int(count)) for way, count in _SPAN.findall(tag[0])}
            width = min(spans.get("col", 1), _WIDEST_SPAN)
            for column in range(len(row), min(len(row) + width, _WIDEST_SPAN)):
                covered_until[column] = len(rows) + spans.get("row", 1) - 1
            row += [text.replace("|", "\\|"), *[""] * (width - 1)]
        else:
            captions.append(text)
            rows += [[]] if name == "tr" and row else []
    if not rows[0]:
        return ""
    width = max(map(len, rows))
    header, *body = filter(None, rows)
    lines = ["| " + " | ".join(row) + " |" for row in (header + [""] * (width - len(header)), *body)]
    lines.insert(1, "|---" * width + "|")
    return "\n\n".join([*filter(None, captions), "\n".join(lines)])
