"""Set two traces side by side."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, NamedTuple

from ida_tui.model.text.jsontext import pretty
from ida_tui.model.traces.steps import THINKING, Step
from ida_tui.model.traces.trace import Trace

# The best alignment can cost the cube of the length, so past this product a quick one serves.
_EXACT_ALIGNMENT_LIMIT = 40_000


class StepPair(NamedTuple):
    left: Step | None
    right: Step | None

    @property
    def differs(self) -> bool:
        """In what was done, or in what came of it. Wording alone is no divergence."""
        left, right = self
        return left is None or right is None or left.type != right.type or _deed(left) != _deed(right)


class Divergence(NamedTuple):
    row: int
    of: Literal["query", "result", "step"]


class _Deed(NamedTuple):
    code: list[list[str]]  # word by word, as spacing does not count
    results: list[str]
    failed: bool


class Comparison(NamedTuple):
    left: Trace
    right: Trace
    pairs: list[StepPair]
    first_divergence: Divergence | None


def _deed(step: Step) -> _Deed:
    runs = [asset for asset in step.contents.assets if asset.language]
    return _Deed([it.code.split() for it in runs], [it.raw_result.strip() for it in runs], bool(step.error))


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
    pairs = _aligned(left.steps, right.steps, _likeness, lambda step: step.type)
    return Comparison(left, right, pairs, _first_divergence(pairs))


def _likeness(step: Step) -> Hashable:
    """The agent names its steps anew in each run, so code says more than a name."""
    return step.type, tuple(map(tuple, _deed(step).code)) or step.name


def _aligned(
    left: Sequence[Step], right: Sequence[Step], *keys: Callable[[Step], Hashable]
) -> list[StepPair]:
    """By the first key, and what that leaves over by the next."""
    if not (keys and left and right):
        return [StepPair(*steps) for steps in zip_longest(left, right)]
    key, *looser = keys
    return [
        pair
        for same, ours, theirs in _blocks([*map(key, left)], [*map(key, right)])
        for pair in _aligned([left[n] for n in ours], [right[n] for n in theirs], *([] if same else looser))
    ]


def _first_divergence(pairs: list[StepPair]) -> Divergence | None:
    """The first query or result that differs. Two runs always think differently, so that never counts."""

    def deeds(side: int) -> list[tuple[int, _Deed]]:
        done = ((row, _deed(step)) for row, pair in enumerate(pairs) if (step := pair[side]))
        return [(row, deed) for row, deed in done if deed.code or deed.failed]

    nothing = len(pairs), _Deed([], [], failed=False)
    for (our_row, ours), (their_row, theirs) in zip_longest(deeds(0), deeds(1), fillvalue=nothing):
        if ours != theirs:
            earlier = ours if our_row <= their_row else theirs
            is_query = earlier.code and ours.code != theirs.code
            return Divergence(min(our_row, their_row), "query" if is_query else "result")
    acts = (row for row, pair in enumerate(pairs) if any(step and step.type != THINKING for step in pair))
    return next((Divergence(row, "step") for row in acts if pairs[row].differs), None)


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
