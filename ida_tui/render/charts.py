"""Bars and lines, drawn in characters."""

from collections.abc import Sequence
from itertools import pairwise

_BAR = "▆"  # lower than its line, so that bars stand apart
_BRAILLE = 0x2800
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column, then from the top


def bar(value: float, least: float, greatest: float, width: int) -> str:
    """From zero, which stands further right where some values are negative."""
    low, high = min(0, least), max(0, greatest)
    if low == high or width < 2:
        return ""
    scale = (width - bool(low)) / (high - low)
    zero = max(1, round(-low * scale)) if low else 0
    if value < 0:
        return (_BAR * max(1, round(-value * scale))).rjust(zero)
    return " " * zero + _BAR * max(bool(value), round(value * scale))


def line(values: Sequence[float | None], width: int, height: int) -> list[str]:
    """From the least value to the greatest. Every value is drawn, so that no peak is lost; a blank leaves a gap."""
    known = [value for value in values if value is not None]
    low, high = min(known, default=0), max(known, default=0)
    across, down = (2 * width - 1) / max(1, len(values) - 1), 4 * height - 1
    points = [
        None
        if value is None
        else (round(at * across), down * ((high - value) / (high - low) if high > low else 0.5))
        for at, value in enumerate(values)
    ]
    spans: dict[int, tuple[float, float]] = {}  # the top and the bottom of each column of dots

    def cover(x: int, *ys: float) -> None:
        ys += spans.get(x, ())
        spans[x] = min(ys), max(ys)

    for before, point in pairwise([None, *points]):
        if point:
            cover(*point)
        if before and point and point[0] > before[0]:
            slope = (point[1] - before[1]) / (point[0] - before[0])
            for step in range(point[0] - before[0]):
                y = before[1] + slope * step
                cover(before[0] + step, y, y + slope / 2)
                cover(before[0] + step + 1, y + slope / 2)
    cells = [[0] * width for _row in range(height)]
    for x, (top, bottom) in spans.items():
        for dot in range(round(top), round(bottom) + 1):
            cells[dot // 4][x // 2] |= _DOTS[x % 2][dot % 4]
    return ["".join(chr(_BRAILLE + dots) if dots else " " for dots in row) for row in cells]
