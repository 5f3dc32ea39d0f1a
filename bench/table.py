"""Rows, their targets, and the Markdown that they print as."""

from collections.abc import Callable
from typing import NamedTuple

from bench.sampling import Failed, Figure, Reading, Skipped

FRAME = 1 / 60
HEADER = (
    "| work | ours | yardstick | its figure | ours ÷ its | target | result |\n|---|--:|---|--:|--:|---|---|"
)


class Target(NamedTuple):
    words: str
    limit: Callable[[float], float] | float  # from the yardstick's figure, or fixed


def within(times: float) -> Target:
    return Target(f"within {times:g}×", lambda theirs: theirs * times)


def faster(times: float) -> Target:
    return Target(f"{times:g}× faster", lambda theirs: theirs / times)


WITHIN_A_FRAME = Target("within a frame", lambda theirs: theirs + FRAME)
SMALL_MEMORY = Target("under 150 MB", 150)


class Row(NamedTuple):
    work: str
    ours: Reading
    yardstick: str = ""
    theirs: Reading | None = None
    target: Target | None = None

    @property
    def result(self) -> str:
        if isinstance(self.ours, Failed) or isinstance(self.theirs, Failed):
            return "FAILED"
        if self.target is None:
            return ""
        limit = self.target.limit
        if callable(limit) and isinstance(self.theirs, Figure):
            limit = limit(self.theirs.value)
        if callable(limit) or isinstance(self.ours, Skipped):
            return "not judged"
        return "met" if self.ours.value <= limit else "MISSED"

    @property
    def ratio(self) -> str:
        if not (isinstance(self.ours, Figure) and isinstance(self.theirs, Figure) and self.ours.value):
            return ""
        ratio = self.ours.value / self.theirs.value
        return f"{ratio:.2f}" if ratio >= 0.5 else f"1/{1 / ratio:.1f}"

    def __str__(self) -> str:
        target = self.target.words if self.target else ""
        cells = (
            self.work,
            _show(self.ours),
            self.yardstick,
            _show(self.theirs),
            self.ratio,
            target,
            self.result,
        )
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def memory_row(work: str, ours: Reading, yardstick: str = "", theirs: Reading | None = None) -> Row:
    return Row(f"memory, {work}", ours, yardstick, theirs, SMALL_MEMORY)


def _show(reading: Reading | None) -> str:
    match reading:
        case None:
            return ""
        case Figure(value, "s"):
            return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.{1 if value < 0.1 else 0}f} ms"
        case Figure(value, unit):
            return f"{value:,.0f} {unit}"
        case _:
            return f"{type(reading).__name__.lower()}: {reading}"
