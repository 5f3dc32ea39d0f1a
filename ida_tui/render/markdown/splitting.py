"""Cut a text into pieces that can each be parsed alone, without parsing any of it.

This is what makes a long document open at once: only the pieces on screen are ever read.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.blobs import end_of_blob
from ida_tui.render.markdown.tables import cell_count, is_delimiter_row

PIECE_SIZE = 2000
UNCUT = 1 << 40
# A block may grow to this many piece sizes before it is cut inside.
_PATIENCE = 4

_MARKER = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_OPENER = rf"(?P<indent>[ \t]*+(?:{_MARKER} *)?)(?P<fence>`{{3,}}+(?!.*`)|~{{3,}}+)(?P<info>.*)"
_FENCE_HERE = lazy_pattern(_OPENER)
_FENCE_OR_DELIMITER = lazy_pattern(rf"\n(?=[-*+\d \t`~|:])(?:{_OPENER}|[ \t]*+[|:-][|: \t-]*+(?![^\n]))")
# A line with no pipe, another block, or the header of the next table.
_TABLE_END = lazy_pattern(
    r"\n(?:(?![^|\n]*+\|)|(?=#{1,6} |> |```|.*+\n[ |:]*+(?:---|(?<! )--)[-: ]*+\|[-|: ]*+(?![^\n])))"
)
_BETWEEN_BLOCKS = lazy_pattern(rf"\n[ \t]*\n(?=\S)(?!{_MARKER})")
_BETWEEN_LINES = (re.compile(rf"\n(?={_MARKER})"), re.compile(r"\n(?=\S)"), re.compile(r"\n"))
_WITHIN_LINE = (re.compile(r"[。！？；](?![”’）」*])|[.!?;] "), re.compile(r'[ ，、]|,(?=")'))
_BETWEEN_LETTERS = lazy_pattern(r"[^\W\d](?=[^\W\d])")


class CodeOrTable(NamedTuple):
    """A fenced code block or a table."""

    kind: Literal["code", "table"]
    start: int
    end: int
    body_start: int
    body_end: int
    info: str = ""
    irregular: bool = False
    """A table that the parser would not take for one, or would run on into the next sentence."""


@dataclass(eq=False, slots=True, weakref_slot=True)
class Piece:
    start: int
    end: int
    seam: str = "\n\n"
    """What stands between the text before and this: a blank line, a line break or nothing."""
    runs_on: bool = False
    """Whether it stops in the middle of a line."""
    whole: CodeOrTable | None = None


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


@lru_cache(maxsize=32)
def _closer(margin: str, mark: str) -> re.Pattern[str]:
    indent = len(margin.expandtabs(4))
    # The end of the list item that holds a fence closes it too.
    outdent = r"|\n(?=\S)" if indent > 1 else ""
    return re.compile(rf"\n[ \t]{{0,{indent + 3}}}{mark}{mark[0]}*[ \t]*(?![^\n]){outdent}")


def _fence(text: str, opener: re.Match[str]) -> CodeOrTable:
    closer = _closer(opener["indent"], opener["fence"]).search(text, opener.end())
    body_end = closer.start() if closer else len(text)
    end = closer.end() if closer and closer[0].strip() else body_end
    return CodeOrTable(
        "code", opener.start("indent"), end, min(opener.end() + 1, body_end), body_end, opener["info"]
    )


def _table(text: str, delimiter: re.Match[str], earliest: int) -> CodeOrTable | None:
    start = text.rfind("\n", 0, delimiter.start()) + 1
    head = text[start : delimiter.start()]
    if start < earliest or "|" not in head or not is_delimiter_row(delimiter[0]):
        return None
    ending = _TABLE_END.search(text, delimiter.end())
    end = ending.start() if ending else len(text)
    crowded = bool(text[max(0, start - 2) : start].strip() or text[end : end + 2].strip())
    uneven = cell_count(head) != cell_count(delimiter[0])
    irregular = uneven or (crowded and not delimiter[0][1].isspace())
    return CodeOrTable("table", start, end, start, end, irregular=irregular)


def code_and_tables(text: str, at: int) -> Iterator[CodeOrTable]:
    found = _FENCE_HERE.match(text, at) if at == 0 or text[at - 1] == "\n" else None
    while found := found or _FENCE_OR_DELIMITER.search(text, at):
        whole = _fence(text, found) if found["fence"] else _table(text, found, at)
        if whole:
            yield whole
        # A line that is no delimiter may yet be a header.
        at, found = whole.end if whole else found.start() + 1, None


def _is_balanced(text: str) -> bool:
    paired = text.count("[") == text.count("]") and text.count("(") == text.count(")")
    return paired and text.count("**") % 2 == 0 and text.count("`") % 2 == 0


def _cut_line(text: str, start: int, at: int, stop: int, size: int) -> int:
    """A place soon after `at` where a very long line suffers least from being cut."""
    while at + size < stop:
        for pattern in _WITHIN_LINE:
            places = [found.end() for found in islice(pattern.finditer(text, at, at + size), 8)]
            if places:
                return next((place for place in places if _is_balanced(text[start:place])), places[0])
        after_blob = end_of_blob(text, start, at)
        if after_blob is None:
            letters = _BETWEEN_LETTERS.search(text, at, at + 100)
            return letters.end() if letters else at
        at = start = after_blob
        if (line_end := text.find("\n", at, at + size)) >= 0:
            return min(line_end, stop)
    return stop


def split_lines(
    text: str, start: int, stop: int, size: int, seam: str = "\n\n", whole: CodeOrTable | None = None
) -> Iterator[Piece]:
    """Pieces of text in which each line stands alone: plain text, code, or the rows of a table."""
    is_table = whole is not None and whole.kind == "table"
    while stop - start > size:
        if is_table:
            end = _line_end(text, max(start + size, _line_end(text, start) + 1))
        elif (end := text.find("\n", start + size, min(stop, start + _PATIENCE * size))) < 0:
            end = _cut_line(text, start, start + (_PATIENCE - 1) * size, stop, size)
        if end >= stop:
            break
        runs_on = text[end] != "\n"
        yield Piece(start, end, seam, runs_on, whole)
        start, seam = (end, "") if runs_on else (end + 1, "\n")
    yield Piece(start, stop, seam, False, whole)


def _cut_prose(text: str, start: int, free: int, stop: int, size: int) -> tuple[int, str] | None:
    """Where the next piece starts, between `free` and `stop`, and its seam."""
    at = max(free, start + size)
    if at > stop:
        return None
    limit = min(stop + 1, at + (_PATIENCE - 1) * size)
    if found := _BETWEEN_BLOCKS.search(text, at, limit + 12):
        return (found.end(), "\n\n") if found.end() <= stop else None
    if stop - start < _PATIENCE * size:
        return None
    for pattern in _BETWEEN_LINES:
        if (found := pattern.search(text, at, limit)) and found.end() <= stop:
            return found.end(), "\n\n" if text[found.start() - 1] == "\n" else "\n"
    end = _cut_line(text, start, max(at, limit - size), stop, size)
    if end >= stop:
        return None
    return (end + 1, "\n") if text[end] == "\n" else (end, "")


def split_markdown(text: str, start: int, size: int, seam: str = "\n\n") -> Iterator[Piece]:
    free = start
    for whole in (*code_and_tables(text, start), None):
        stop = whole.start if whole else len(text)
        while cut := _cut_prose(text, start, free, stop, size):
            yield Piece(start, cut[0], seam, runs_on=not cut[1])
            start, seam = cut
        if whole and not whole.irregular and whole.end - whole.start <= _PATIENCE * size:
            free = whole.end
            continue
        if start < stop and not text[start:stop].isspace():
            yield Piece(start, stop, seam)
        if whole:
            yield from split_lines(text, whole.body_start, whole.body_end, size, whole=whole)
            start, free, seam = whole.end, whole.end, "\n\n"
