"""One period beside another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ida_tui.i18n import _
from ida_tui.model.clock import DAY_MS, now_ms
from ida_tui.model.errors import UsageError
from ida_tui.model.queries.query import Query
from ida_tui.model.triage.groups import Group
from ida_tui.model.triage.shifts import Share, exceeds
from ida_tui.model.triage.stats import Tally, percentile

Trend = Literal["new", "worse", "better", "gone", "unclear"]
_USUAL_MS = 7 * DAY_MS


class TaskOutcome(NamedTuple):
    created_ms: int
    kind: str  # of failure
    duration_ms: int | None
    agent_id: str


class AgentChange(NamedTuple):
    id: str
    name: str
    changed_ms: int


class Period(NamedTuple):
    start_ms: int
    end_ms: int  # exclusive
    tally: Tally
    p50_ms: int | None
    p95_ms: int | None
    doubtful: Share

    @property
    def failed(self) -> Share:
        return Share(self.tally.failures, self.tally.tasks - self.tally.canceled)


class Movement(NamedTuple):
    group: Group
    trend: Trend
    before: Share
    after: Share


class Digest(NamedTuple):
    query: Query
    before: Period
    after: Period
    causes: list[Movement]  # the commonest first
    changes: list[AgentChange]


def edges(query: Query, split_ms: int | None, first_ms: int | None) -> tuple[int, int, int]:
    """Where the earlier period starts, where the later one starts, and where that ends."""
    end = query.until_ms or now_ms() + 1
    if split_ms is None:
        middle = end - _USUAL_MS if query.since_ms is None else query.since_ms
        start = max(0, 2 * middle - end)
    else:
        middle = split_ms
        start = min(first_ms or middle, middle) if query.since_ms is None else query.since_ms
    if not start <= middle < end:
        raise UsageError(_("The period is empty, or --split lies outside it."))
    return start, middle, end


def trend(before: Share, after: Share) -> Trend:
    if exceeds(after, before):
        return "worse"
    return ("better" if after.hits else "gone") if exceeds(before, after) else "unclear"


def compare(
    query: Query,
    split_ms: int | None,
    outcomes: Sequence[TaskOutcome],
    groups: Sequence[Group],
    changes: Iterable[AgentChange],
) -> Digest:
    """`outcomes` and `groups` are of any time. The groups include the doubtful answers."""
    start, middle, end = edges(query, split_ms, min((each.created_ms for each in outcomes), default=None))
    doubtful = {
        row.task.ref: row.task.created_ms for g in groups if g.kind == "doubtful" for row in g.failures
    }
    before, after = (_period(*span, outcomes, doubtful.values()) for span in ((start, middle), (middle, end)))
    causes = []
    for group in (group for group in groups if group.kind not in ("doubtful", "recovered", "canceled")):
        times = [failure.task.created_ms for failure in group.failures]
        was, now = (Share(_within(it.start_ms, it.end_ms, times), it.failed.tasks) for it in (before, after))
        is_new = was.tasks and now.hits and (group.first_ms or 0) >= middle
        if was.hits or now.hits:
            causes.append(Movement(group, "new" if is_new else trend(was, now), was, now))
    causes.sort(key=lambda each: (-each.after.hits, -each.before.hits))
    agents = {each.agent_id for each in outcomes if start <= each.created_ms < end}
    changed = [each for each in changes if each.id in agents and start <= each.changed_ms < end]
    return Digest(query, before, after, causes, sorted(changed, key=lambda each: each.changed_ms))


def _within(start_ms: int, end_ms: int, times: Iterable[int | None]) -> int:
    return sum(start_ms <= ms < end_ms for ms in times if ms)


def _period(start: int, end: int, outcomes: Sequence[TaskOutcome], doubtful: Iterable[int | None]) -> Period:
    own = [each for each in outcomes if start <= each.created_ms < end]
    tally = Tally.of(Counter(each.kind for each in own))
    spans = sorted(each.duration_ms for each in own if each.duration_ms is not None)
    share = Share(_within(start, end, doubtful), tally.tasks - tally.canceled)
    return Period(start, end, tally, percentile(spans, 50), percentile(spans, 95), share)
