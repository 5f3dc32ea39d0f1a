"""How else prose writes the name of a row."""

import re
from collections.abc import Iterator

from ida_tui.model.results.columns import is_total

_DATE = re.compile(r"((?:19|20)\d\d)[-/]?([01]\d)(?:[-/]?([0-3]\d)(?:[ t]00:00:00)?)?")
_MONTH = re.compile(r"(\d\d?)月")
DATED = re.compile(f"{_DATE.pattern}|{_MONTH.pattern}")
_QUARTER = re.compile(r"20\d\d[-年 ]?q([1-4])")
_MONTHS = "january february march april may june july august september october november december"
_STEM = re.compile("[一-鿿]{2,}")
_SUFFIX = re.compile(r"(?<=..)(?:[省市]|地区|大区|区域|区)$|(?<=[a-z])\s*\(\d\)$|[ .:]+$")


def aliases(labels: list[str]) -> Iterator[tuple[str, str]]:
    """Each with its label. An ending that a whole column shares, as 上海仓 and 广州仓 do, may be left off."""
    names = {label for label in labels if not is_total(label)}
    ending = next((size for size in (4, 3, 2, 1) if len({name[-size:] for name in names}) == 1), 0)
    for label in set(labels):
        yield from ((alias, label) for alias in _of(label))
        if len(names) > 2 and label in names and _STEM.fullmatch(stem := label[:-ending]):
            yield stem, label


def _spans(month: int) -> list[str]:
    quarter, half = (month + 2) // 3, "上半年" if month < 7 else "下半年"
    return [f"q{quarter}", f"{'一二三四'[quarter - 1]}季度", half] if 1 <= month <= 12 else []


def _of(label: str) -> Iterator[str]:
    if date := _DATE.fullmatch(label):
        year, month, day = date[1], int(date[2]), int(date[3] or 0)
        name = _MONTHS.split()[(month - 1) % 12]
        for gap in ("", " "):
            tail = f"{month}{gap}月" + (f"{gap}{day}{gap}日" if day else "")
            yield from (tail, f"{year}{gap}年{gap}{tail}")
        if day:
            numeric = f"{date[2]}-{date[3]}"
            yield from (f"{name} {day}", f"{name[:3]} {day}", numeric, f"{year}-{numeric}")
        else:
            yield from (f"{name} {year}", f"in {name}", *_spans(month))
    elif month_alone := _MONTH.fullmatch(label):
        yield from _spans(int(month_alone[1]))
    elif quarter_of_year := _QUARTER.fullmatch(label):
        yield from (f"q{quarter_of_year[1]}", f"{'一二三四'[int(quarter_of_year[1]) - 1]}季度")
    elif (short := _SUFFIX.sub("", label)) != label:
        yield short
