"""Where lines break: between words or Chinese characters, never before closing punctuation."""

import re
from functools import cache

from rich.cells import cell_len

from ida_tui.model.text.patterns import lazy_pattern

TAB_STOP = 4
NUMBER = r"[-+−]?[$¥￥€£]?\d(?:[\d,.]*\d)?%?"

_OPENERS = "（［｛〈《「『【〔〖“‘￥"
_CLOSERS = "，。、；：！？）］｝〉》」』】〕〗”’…％‰·～・ー々,.;:!?)\\]}%"
_WIDE = "\u1100-\u115f\u2600-\u27bf\u2e80-\U0010ffff"
_JOINED = "(?:[\u0300-\u036f\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d[^ \\t]?)*+"
_GRAPHEME = f"(?:[\U0001f1e6-\U0001f1ff]{{2}}|[^ \\t]){_JOINED}"
_EMOJI_JOINS = "\ufe0f\U0001f3fb-\U0001f3ff"
_COMPOSED_EMOJI = lazy_pattern(f"(.?)(?:[{_EMOJI_JOINS}]\u20e3?|\u200d[\u2600-\u2bff\U0001f000-\U0001faff])+")
_MAY_COMPOSE = lazy_pattern(f"[\u200d{_EMOJI_JOINS}]")


def with_sure_widths(text: str) -> str:
    """For drawing. Terminals disagree on how wide `⚠️` or a joined emoji is, but not on its first character."""
    if text.isascii() or not _MAY_COMPOSE.search(text):
        return text
    return _COMPOSED_EMOJI.sub(lambda it: it[1] + " " * (cell_len(it[0]) - cell_len(it[1])), text)


@cache
def _units() -> tuple[re.Pattern[str], ...]:
    """What stays together, from the most we would like to the least we must. Slow to compile."""
    word = f"(?:[^ \\t{_OPENERS}{_WIDE}]++{_JOINED})"
    number = f"{NUMBER}{_JOINED}"
    opening, closing = f"[{_OPENERS}]*", f"(?:[{_CLOSERS}]{_JOINED})*+"
    return (
        re.compile(f"[ \\t]|(?:{opening}|[(\\[]+)(?:{word}|{_GRAPHEME}){closing}"),
        re.compile(f"{opening}(?:{number}|{_GRAPHEME}){closing}"),
        re.compile(f"{number}|{_GRAPHEME}"),
        re.compile(_GRAPHEME),
    )


def text_width(text: str) -> int:
    """Cells taken by one line. Each tab is as wide as a tab stop."""
    text = text.replace("\t", " " * TAB_STOP)
    return len(text) if text.isascii() else cell_len(text)


def _fitting(text: str, width: int, level: int = 0) -> list[tuple[str, int]]:
    """The units of a line with their widths, each broken further only if no line could hold it."""
    units: list[tuple[str, int]] = []
    patterns = _units()
    for unit in patterns[level].findall(text):
        cells = TAB_STOP if unit == "\t" else cell_len(unit)
        if cells > width and level + 1 < len(patterns):
            units += _fitting(unit, width, level + 1)
        else:
            units.append((unit, cells))
    return units


def _wrap_line(line: str, at: int, width: int, hang: int) -> list[tuple[int, int]]:
    ranges: list[tuple[int, int]] = []
    start, end, used, room = at, at, 0, width
    for unit, cells in _fitting(line, width - hang):
        if unit != " " and unit != "\t":
            if used + cells > room and used:
                if end > start:
                    ranges.append((start, end))
                    room = width - hang
                start, used = at, 0
            end = at + len(unit)
        used += cells
        at += len(unit)
    ranges.append((start, end))
    return ranges


def wrap(text: str, width: int, hang: int = 0) -> list[tuple[int, int]]:
    """The start and end of each line. Spaces at a break are on neither side of it.

    Lines that continue another are narrower by `hang`.
    """
    ranges: list[tuple[int, int]] = []
    at = 0
    for line in text.split("\n"):
        if len(line) <= width and text_width(line) <= width:
            ranges.append((at, at + len(line)))
        else:
            ranges += _wrap_line(line, at, width, hang)
        at += len(line) + 1
    return ranges
