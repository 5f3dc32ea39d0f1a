"""Counts, failure rates and durations over many tasks."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import chain, pairwise
from typing import NamedTuple

from ida_tui.model.clock import local, to_ms
from ida_tui.model.task import Task

SLOWEST = 20


class Tally(NamedTuple):
    tasks: int
    failures: int  # failed, rejected, stalled or answerless
    canceled: int

    @classmethod
    def of(cls, kinds: Counter[str]) -> "Tally":
        total = kinds.total()
        return cls(total, total - kinds[""] - kinds["canceled"], kinds["canceled"])

    @property
    def failure_rate(self) -> float | None:
        counted = self.tasks - self.canceled
        return self.failures / counted if counted else None


class AgentStats(NamedTuple):
    id: str
    name: str
    tally: Tally
    p50_ms: int | None
    p95_ms: int | None


class Bucket(NamedTuple):
    """The tasks that share an agent and a failure kind."""

    agent_id: str
    kind: str
    tasks: int
    created_ms: list[int]
    durations_ms: list[int]


class Counted(NamedTuple):
    """What one index has to say."""

    buckets: list[Bucket]
    agent_names: Mapping[str, str]
    slowest: list[Task]
    doubtful: int
    recovered: int


class Stats(NamedTuple):
    total: Tally
    days: list[tuple[date, Tally]]  # oldest first, with no day left out
    agents: list[AgentStats]
    slowest: list[Task]
    doubtful: int = 0  # of the tasks that did not fail
    recovered: int = 0


def percentile(ordered: Sequence[int], percent: int) -> int | None:
    """By nearest rank, so it is always a duration that some task really had."""
    return ordered[math.ceil(len(ordered) * percent / 100) - 1] if ordered else None


def summarise(parts: Sequence[Counted]) -> Stats:
    buckets = [bucket for part in parts for bucket in part.buckets]
    agent_names = {key: name for part in parts for key, name in part.agent_names.items()}
    slowest = sorted((task for part in parts for task in part.slowest), key=lambda it: -(it.duration_ms or 0))
    doubtful, recovered = sum(part.doubtful for part in parts), sum(part.recovered for part in parts)
    agents = []
    for agent_id in {bucket.agent_id for bucket in buckets}:
        own = [bucket for bucket in buckets if bucket.agent_id == agent_id]
        durations = sorted(chain.from_iterable(bucket.durations_ms for bucket in own))
        p50, p95 = percentile(durations, 50), percentile(durations, 95)
        agents.append(AgentStats(agent_id, agent_names.get(agent_id, ""), _tally(own), p50, p95))
    agents.sort(key=lambda agent: (-agent.tally.tasks, agent.id))
    return Stats(_tally(buckets), _by_day(buckets), agents, slowest[:SLOWEST], doubtful, recovered)


def _tally(buckets: Sequence[Bucket]) -> Tally:
    kinds = Counter[str]()
    for bucket in buckets:
        kinds[bucket.kind] += bucket.tasks
    return Tally.of(kinds)


def _by_day(buckets: Sequence[Bucket]) -> list[tuple[date, Tally]]:
    times: dict[str, list[int]] = {}
    for bucket in buckets:
        times.setdefault(bucket.kind, []).extend(bucket.created_ms)
    for moments in times.values():
        moments.sort()
    edges = [moments[end] for moments in times.values() if moments for end in (0, -1)]
    if not edges:
        return []
    first, last = local(min(edges)).date(), local(max(edges)).date()
    days = [first + timedelta(days=n) for n in range((last - first).days + 2)]
    midnights = [to_ms(datetime.combine(day, time())) for day in days]
    return [
        (
            day,
            Tally.of(Counter({k: bisect_left(ms, end) - bisect_left(ms, start) for k, ms in times.items()})),
        )
        for day, (start, end) in zip(days, pairwise(midnights), strict=False)
    ]
