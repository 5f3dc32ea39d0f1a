"""Set two traces side by side."""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from ida_tui.model.text.jsontext import pretty
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace

# The best alignment can cost the cube of the length, so past this product a quick one serves.
_EXACT_ALIGNMENT_LIMIT = 40_000


class StepPair(NamedTuple):
    left: Step | None
    right: Step | None

    @property
    def differs(self) -> bool:
        """In what was done, or in whether it worked. Wording alone is no divergence."""
        return self.left is None or self.right is None or _deed(self.left) != _deed(self.right)


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Trace
    right: Trace
    pairs: list[StepPair]
    first_divergence: int | None


def _deed(step: Step) -> tuple[object, ...]:
    code = [asset.code.split() for asset in step.contents.assets if asset.language]
    return step.type, step.name, code, step.error is None


def _blocks(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[tuple[bool, range, range]]:
    """Runs of (same, places in a, places in b)."""
    shortest = min(len(a), len(b))
    head = next((n for n in range(shortest) if a[n] != b[n]), shortest)
    tail = next((n for n in range(shortest - head) if a[-1 - n] != b[-1 - n]), shortest - head)
    x, y = a[head : len(a) - tail], b[head : len(b) - tail]
    if len(x) * len(y) <= _EXACT_ALIGNMENT_LIMIT:
        middle = [tuple(run) for run in SequenceMatcher(None, x, y, autojunk=False).get_matching_blocks()]
    else:
        middle = [(i, j, 1) for i, j in _anchors(x, y)]
    runs = [
        (0, 0, head),
        *((head + i, head + j, n) for i, j, n in middle),
        (len(a) - tail, len(b) - tail, tail),
    ]
    blocks, left, right = [], 0, 0
    for i, j, n in runs:
        blocks += [(False, range(left, i), range(right, j)), (True, range(i, i + n), range(j, j + n))]
        left, right = i + n, j + n
    return blocks


def _anchors(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Pair each item's n-th occurrences, and keep the longest series of pairs that do not cross."""
    places: dict[Hashable, list[int]] = {}
    for j in reversed(range(len(b))):
        places.setdefault(b[j], []).append(j)
    ends: list[tuple[int, int]] = []  # the last pair of the best series of each length
    previous = {}
    for i, item in enumerate(a):
        if places.get(item):
            pair = i, places[item].pop()
            length = bisect_left(ends, pair[1], key=lambda end: end[1])
            previous[pair] = ends[length - 1] if length else None
            ends[length : length + 1] = [pair]
    series = ends[-1:]
    while series and (before := previous[series[-1]]):
        series.append(before)
    return series[::-1]


def compare(left: Trace, right: Trace) -> Comparison:
    keys = ([(step.type, step.name) for step in trace.steps] for trace in (left, right))
    pairs = [
        StepPair(None if i is None else left.steps[i], None if j is None else right.steps[j])
        for _same, ours, theirs in _blocks(*keys)
        for i, j in zip_longest(ours, theirs)
    ]
    return Comparison(left, right, pairs, next((n for n, pair in enumerate(pairs) if pair.differs), None))


def diff(before: str, after: str) -> str:
    """Every line, marked `-`, `+` or neither."""
    a, b = before.splitlines(), after.splitlines()
    lines = []
    for same, ours, theirs in _blocks(a, b):
        lines += [f"{' ' if same else '-'} {a[n]}" for n in ours]
        lines += [] if same else [f"+ {b[n]}" for n in theirs]
    return "\n".join(lines)


def settings_text(trace: Trace) -> str:
    return pretty({"agentId": trace.task.agent_id, **dict(sorted(trace.settings.items()))})
