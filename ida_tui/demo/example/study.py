"""The figures of one session. Every turn draws on the same totals, so the turns agree with each other."""

import time
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from ida_tui.demo.example.topics import Dimension, Topic

DAY_MS = 86_400_000


class Row(NamedTuple):
    """A value over the last four weeks, and over the four before."""

    name: str
    current: int
    previous: int

    @property
    def delta(self) -> int:
        return self.current - self.previous

    @property
    def change(self) -> float:
        return round(self.delta / self.previous, 4)


def split(total: int, weights: Sequence[float]) -> list[int]:
    """Whole shares that add up exactly."""
    whole = sum(weights)
    shares = [int(total * weight / whole) for weight in weights]
    return [shares[0] + total - sum(shares), *shares[1:]]


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A report's table: a label, then figures to the right."""
    lines = [header, [":--", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A query's result, with its unnamed index column."""
    lines: list[Sequence[object]] = [
        ["", *columns],
        ["--"] * (len(columns) + 1),
        *([n, *row] for n, row in enumerate(rows)),
    ]
    return "\n".join(f"|{'|'.join(map(str, line))}|" for line in lines)


class Study:
    """Money is held in cents."""

    def __init__(
        self, topic: Topic, seed: int, asked_ms: int, change: float | None = None, occasion: str = ""
    ) -> None:
        self.topic, self.seed, self.asked_ms, self.occasion = topic, seed, asked_ms, occasion
        random = Random(seed)
        previous = int(topic.size * random.uniform(0.6, 1.4) * (100 if topic.money else 1))
        change = change or random.choice((1, -0.6)) * random.uniform(0.03, 0.12)
        self.total = Row(self.say("合计", "Total"), int(previous * (1 + change)), previous)

    def say(self, chinese: str, english: str) -> str:
        return english if self.topic.english else chinese

    def day(self, days_ago: int) -> str:
        return time.strftime("%Y-%m-%d", time.gmtime((self.asked_ms - days_ago * DAY_MS) // 1000))

    def by(self, dimension: Dimension, whole: Row | None = None) -> list[Row]:
        """Largest first. One member drives the change, and one goes against it."""
        whole = whole or self.total
        random = Random(f"{self.seed}{dimension.column}{whole.name}")
        sizes = [random.uniform(0.85, 1.15) / (place + 2) for place in range(len(dimension.members))]
        pulls = [size * random.uniform(0.3, 1) for size in sizes]
        pulls[random.randrange(2)] = random.uniform(0.45, 0.7)
        pulls[random.randrange(2, len(pulls))] = -random.uniform(0.03, 0.08)
        parts = zip(dimension.members, split(whole.previous, sizes), split(whole.delta, pulls), strict=True)
        rows = [Row(name, previous + delta, previous) for name, previous, delta in parts]
        return sorted(rows, key=lambda row: -row.current)

    def driver(self, dimension: Dimension, whole: Row | None = None) -> Row:
        return max(self.by(dimension, whole), key=lambda row: abs(row.delta))

    def weeks(self) -> list[Row]:
        """Eight weeks, oldest first, each beside the week before it."""
        random = Random(self.seed + 1)
        values = [
            value
            for total in (self.total.previous, self.total.current)
            for value in split(total, [random.uniform(0.95, 1.05) for _ in range(4)])
        ]
        before = [int(values[0] * random.uniform(0.96, 1.04)), *values]
        return [Row(self.day(56 - 7 * week), value, before[week]) for week, value in enumerate(values)]

    def raw(self, value: int) -> str:
        """As a query gives it."""
        return f"{value / 100:.2f}" if self.topic.money else str(value)

    def amount(self, value: int) -> str:
        """As a report gives it."""
        size, unit = abs(value) / (100 if self.topic.money else 1), self.topic.unit
        if self.topic.english:
            return f"${size:,.0f}" if self.topic.money else f"{size:,.0f}"
        if size >= 1e8:
            return f"{size / 1e8:.2f} 亿{unit}"
        return f"{size / 1e4:,.1f} 万{unit}" if size >= 1e4 else f"{size:,.0f} {unit}"

    def moved(self, row: Row) -> str:
        verb = self.say("增长", "up") if row.delta > 0 else self.say("下降", "down")
        return f"{verb} {abs(row.change):.1%}"
