"""Find a report's figures in the results of its steps."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ida_tui.model.text.folding import fold
from ida_tui.model.traces.steps import THINKING, Step
from ida_tui.model.traces.trace import Trace

_SCALES = {
    "万亿": 1e12,
    "亿": 1e8,
    "千万": 1e7,
    "百万": 1e6,
    "万": 1e4,
    "千": 1e3,
    "billion": 1e9,
    "million": 1e6,
    "thousand": 1e3,
    "b": 1e9,
    "m": 1e6,
    "k": 1e3,
}
_NUMBER = re.compile(
    r"(?P<skip>\d{4}[-/]\d\d?(?:[-/]\d\d?)?(?!\d)|\d+:\d\d(?::\d\d)?|\d+ ?[年月日号]|https?://\S+|[a-z_]\w*)"
    r"|(?P<whole>\d{1,3}(?:,\d{3}){1,9}+(?!\d)|\d+)(?:\.(?P<fraction>\d+))?(?P<power>e[+-]?\d\d?\b)?"
    r"(?: ?(?P<unit>%|个百分点|pp\b|万亿|亿|千万|百万|万|千|billion|million|thousand)|(?P<letter>[kmb])\b)?",
    re.ASCII,
)


class Figure(NamedTuple):
    text: str  # as written
    start: int
    value: float
    tolerance: float  # half of its last digit
    percent: bool


class Appearance(NamedTuple):
    step: Step
    as_written: str
    line: str


def figures_in(text: str) -> Iterator[Figure]:
    # A Chinese comma separates numbers; folded, it would join them.
    for found in _NUMBER.finditer(fold(text.replace("，", "、"))):
        if found["skip"] or len(found[0]) > 60:
            continue
        unit, fraction = found["unit"] or found["letter"] or "", found["fraction"] or ""
        scale = _SCALES.get(unit, 1) * float("1" + (found["power"] or ""))
        value = float(f"{found['whole'].replace(',', '')}.{fraction}0") * scale
        tolerance = 0.5 * 10 ** -len(fraction) * scale
        percent = unit in ("%", "个百分点", "pp")
        yield Figure(text[found.start() : found.end()], found.start(), value, tolerance, percent)


def rounds_to(number: Figure, figure: Figure) -> bool:
    """Signs are ignored, since a report says "fell 12%" for -0.12."""
    values = [number.value]
    if figure.percent != number.percent:
        values = [number.value, number.value * 100] if figure.percent else [number.value, number.value / 100]
    return any(abs(value - figure.value) <= figure.tolerance * (1 + 1e-9) for value in values)


def _results(step: Step) -> list[str]:
    """What a tool returned. A thought that repeats a figure is no evidence for it."""
    assets = step.contents.assets
    results = [asset.result + ("" if asset.language else "\n" + asset.content) for asset in assets]
    return results if step.type == THINKING else [*results, step.prose]


def appearances(trace: Trace, figures: list[Figure]) -> list[list[Appearance]]:
    """For each figure, the steps whose results hold it."""
    numbers: dict[tuple[float, int, bool], tuple[int, Figure, str]] = {}
    for index, step in enumerate(trace.steps):
        for text in _results(step):
            for number in figures_in(text):
                numbers.setdefault((number.value, index, number.percent), (len(numbers), number, text))
    keys = sorted(numbers)
    values = [key[0] for key in keys]

    def steps_with(figure: Figure) -> list[Appearance]:
        near = []
        for scale in (1, 0.01 if figure.percent else 100):
            middle, reach = figure.value * scale, figure.tolerance * scale * 1.01
            near += keys[bisect_left(values, middle - reach) : bisect_right(values, middle + reach)]
        found: dict[int, Appearance] = {}
        for key in sorted(near, key=lambda key: numbers[key][0]):
            _order, number, text = numbers[key]
            if key[1] not in found and rounds_to(number, figure):
                before = text[max(0, number.start - 40) : number.start].rpartition("\n")[2]
                after = text[number.start : number.start + 80].partition("\n")[0]
                found[key[1]] = Appearance(trace.steps[key[1]], number.text, before + after)
        return list(found.values())

    distinct = {figure[2:]: figure for figure in figures}
    results = {amount: steps_with(figure) for amount, figure in distinct.items()}
    return [results[figure[2:]] for figure in figures]
