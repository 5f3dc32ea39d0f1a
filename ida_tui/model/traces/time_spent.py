"""Where a task's time went. Only durations that the service gave are counted."""

from typing import NamedTuple

from ida_tui.model.traces.trace import Trace


class ToolTime(NamedTuple):
    tool: str
    calls: int
    duration_ms: int


class TimeSpent(NamedTuple):
    tools: list[ToolTime]  # the longest first
    unaccounted_ms: int | None
    window: tuple[int, int] | None  # what a waterfall spans


def time_spent(trace: Trace) -> TimeSpent:
    totals: dict[str, tuple[int, int]] = {}
    spans, unplaced, covered_until = [], 0, 0
    for index, step in enumerate(trace.steps):
        if (duration := step.timing.duration) is None:
            continue
        tool = step.tool
        calls, total = totals.get(tool, (0, 0))
        totals[tool] = calls + 1, total + duration
        if start := step.timing.start:
            spans.append((start, start + duration))
        elif index >= covered_until:  # a timed ancestor already accounts for it
            unplaced += duration
        covered_until = max(covered_until, step.end)
    tools = sorted((ToolTime(tool, *sums) for tool, sums in totals.items()), key=lambda t: -t.duration_ms)

    task = trace.task
    began = task.created_ms or task.started_ms
    edges = [edge for span in spans for edge in span]
    if edges and began:
        edges += [began, began + (task.duration_ms or 0)]
    unaccounted = None
    if tools and task.duration_ms is not None:
        unaccounted = max(0, task.duration_ms - _union_length(spans) - unplaced)
    return TimeSpent(tools, unaccounted, (min(edges), max(edges)) if edges else None)


def _union_length(spans: list[tuple[int, int]]) -> int:
    """Steps that ran side by side count once."""
    length = reached = 0
    for start, end in sorted(spans):
        length += max(0, end - max(start, reached))
        reached = max(reached, end)
    return length
