"""Search, failures and stats: what the cache can tell about all tasks at once."""

import asyncio
from typing import NamedTuple

from ida_tui.history.annotating import annotations
from ida_tui.history.core import History
from ida_tui.model.clock import DAY_MS
from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.model.triage.groups import Group, group_failures
from ida_tui.model.triage.stats import Stats
from ida_tui.store import coverage, selection

RECENT_MS = 7 * DAY_MS
PAGE = 50


class HitPage(NamedTuple):
    hits: list[Hit]
    next: selection.Cursor | None  # pass it as `after` for the next page


async def _prepare(history: History, query: Query) -> None:
    query.require_local()
    await history.keeper.flush()


async def search(
    history: History, query: Query, limit: int = PAGE, after: selection.Cursor | None = None
) -> HitPage:
    await _prepare(history, query)
    return HitPage(*await history.cached(selection.search, query, history.options.stall_ms, limit, after))


async def failures(history: History, query: Query) -> list[Group]:
    await _prepare(history, query)
    found = await history.cached(selection.failures, query, history.options.stall_ms)
    return await asyncio.to_thread(group_failures, found, await annotations(history))


async def stats(history: History, query: Query) -> Stats:
    await _prepare(history, query)
    return await history.cached(selection.stats, query, history.options.stall_ms)


async def read_coverage(history: History) -> Coverage:
    return await history.cached(coverage.coverage)
