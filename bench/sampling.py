"""Repeats scenarios by turns and keeps the median of each figure."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

SLOW_SECONDS = 5


class Failed(Exception):
    """What was expected did not happen, so there is no figure."""


class Skipped(Exception):
    """It was not tried."""


class Figure(NamedTuple):
    value: float
    unit: str = "s"


Reading = Figure | Failed | Skipped
Scenario = Callable[[], Iterable[tuple[str, Figure]]]


class Readings:
    """A scenario's figures. Those that it did not reach in every run give the reason instead."""

    def __init__(self) -> None:
        self._figures: dict[str, list[Figure]] = defaultdict(list)
        self._runs = 0
        self._problem: Failed | Skipped | None = None
        self._slow = False

    def __getitem__(self, name: str) -> Reading:
        figures = self._figures[name]
        if self._problem and len(figures) < self._runs:
            return self._problem
        return Figure(statistics.median(each.value for each in figures), figures[0].unit)

    def take(self, scenario: Scenario) -> None:
        if self._problem or self._slow:
            return
        self._runs += 1
        try:
            for name, figure in scenario():
                self._figures[name].append(figure)
                self._slow |= figure.unit == "s" and figure.value > SLOW_SECONDS
        except (Failed, Skipped) as problem:
            self._problem = problem


def sample(runs: int, *scenarios: Scenario) -> list[Readings]:
    results = [Readings() for _ in scenarios]
    for _ in range(runs):
        for readings, scenario in zip(results, scenarios, strict=True):
            readings.take(scenario)
    return results


def p95(figures: Sequence[Figure]) -> Figure:
    return sorted(figures)[math.ceil(0.95 * len(figures)) - 1]
