"""Read whole traces."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from ida_tui.history.core import History
from ida_tui.history.enriching import Enricher, carried_over, trace_of
from ida_tui.history.locating import entry_key, fetch_record, history_pages
from ida_tui.history.tasks import cached_tasks, list_tasks
from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import BadData, NotAllowed, NotInHistory
from ida_tui.model.session import Session
from ida_tui.model.task import ENDED, TaskRef
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version
from ida_tui.store import sessions, tasks, traces

HISTORY_PAGE = 20
# GetTask costs a request for each task, so past these a long session is read as a sync reads it.
_MOST_ASKED_SINGLY = 100


async def cached_trace(history: History, ref: TaskRef) -> Trace | None:
    await history.ready()
    _require_visible(history, ref)
    if trace := history.keeper.get(ref):
        return trace
    if ref not in history.loading:  # a second reader joins the first, even if that one has given up
        history.loading[ref] = asyncio.create_task(_load(history, ref))
    trace = await asyncio.shield(history.loading[ref])
    _require_visible(history, ref)
    return trace


async def _load(history: History, ref: TaskRef) -> Trace | None:
    try:
        record = await history.cached(traces.load, ref)
        trace = await trace_of(record) if record else None
        if trace and ref not in history.hidden and not history.keeper.get(ref):
            history.keeper.hold(trace)
        return history.keeper.get(ref)
    finally:
        del history.loading[ref]


async def read_trace(
    history: History, ref: TaskRef, *, refresh: bool = False, thorough: bool = True
) -> AsyncGenerator[Version[Trace | None], None]:
    """The first version is the cache's, or None; the server is asked only if the caller goes on.

    A task that has ended is checked once in a run, unless `refresh` is set.
    """
    known = await cached_trace(history, ref)
    if not history.online:
        if known is None:
            raise NotAllowed(_("This task is not in the cache."), _("Open it or run a sync while online."))
        yield Version(known, fresh=False)
        return
    if known and ref in history.keeper.checked and known.task.state in ENDED and not refresh:
        yield Version(known, fresh=True)
        return
    yield Version(known, fresh=False, partial=True)

    try:
        record = await fetch_record(history, ref)
    except NotInHistory:
        await history.cached(tasks.mark_gone, [ref], tasks.Gone.HISTORY)
        raise
    trace = await _renewed(known, record)
    await _keep(history, trace, known)
    yield Version(trace, fresh=True, partial=True)

    enricher = Enricher(history)
    enriched = await enricher.enrich(trace, thorough=thorough)
    await _keep(history, enriched, trace)
    if thorough and enricher.settled:
        history.keeper.checked.add(ref)
    yield Version(enriched, fresh=True)


async def _renewed(known: Trace | None, record: Record) -> Trace:
    """The known trace itself, if the server says nothing new."""
    record = carried_over(record, known.record if known else None)
    return known if known and known.record == record else await trace_of(record)


async def _keep(history: History, trace: Trace, earlier: Trace | None) -> None:
    ref = trace.task.ref
    _require_visible(history, ref)
    if not trace.task.identified:
        return
    if trace is not earlier:
        history.keeper.keep(trace)
    if earlier is None:
        await remember_session(history, trace)
    await history.cached(tasks.mark_present, [ref])


async def get_trace(history: History, ref: TaskRef, *, refresh: bool = False, thorough: bool = True) -> Trace:
    trace = [version.value async for version in read_trace(history, ref, refresh=refresh, thorough=thorough)][
        -1
    ]
    assert trace
    return trace


async def remember_session(history: History, trace: Trace) -> None:
    """A session that was opened by its id has no list row yet."""
    session = Session.from_wire(trace.record.session, now_ms() if history.account else None)
    session = session._replace(id=trace.task.session_id, agent_id=trace.task.agent_id)
    await history.cached(sessions.save, [session], listed=False)


async def read_conversation(
    history: History, session_id: str, *, thorough: bool = False
) -> AsyncGenerator[Version[list[Trace]], None]:
    """Every task of a session, in turn order."""
    found: dict[str, Trace] = {}

    def so_far() -> list[Trace]:
        shown = (trace for trace in found.values() if trace.task.ref not in history.hidden)
        return sorted(shown, key=lambda trace: trace.task.turn_order)

    listed = await (cached_tasks if history.online else list_tasks)(history, session_id)
    for task in listed:
        with suppress(NotInHistory):  # hidden meanwhile
            if trace := await cached_trace(history, task.ref):
                found[task.id] = trace
                if len(found) == HISTORY_PAGE:  # enough to start reading
                    yield Version(so_far(), fresh=False, partial=True)
    yield Version(so_far(), fresh=False, partial=history.online or len(found) < len(listed))
    if not history.online:
        return

    enricher, served = Enricher(history), set[str]()

    async def take(record: Record) -> None:
        known = found.get(record.task_id)
        trace = await _renewed(known, record)
        found[record.task_id] = trace = await enricher.enrich(
            trace, thorough=thorough and len(served) <= _MOST_ASKED_SINGLY
        )
        if trace is not known and trace.task.ref not in history.hidden:
            await _keep(history, trace, known)

    pages = await history_pages(history, session_id, size=HISTORY_PAGE, events=True)
    async for page in pages:
        keys = [entry_key(entry, len(served) + n) for n, entry in enumerate(page.entries)]
        served.update(keys)
        records = (
            Record(session_id, key, entry, session=page.session)
            for key, entry in zip(keys, page.entries, strict=True)
        )
        await asyncio.gather(*map(take, records))
        await history.cached(tasks.mark_present, [TaskRef(session_id, key) for key in keys])
        yield Version(so_far(), fresh=True, partial=True)
    if not pages.complete or (pages.vague and found):
        raise BadData(
            _("The server's history of this session did not end properly, so it may be incomplete.")
        )
    found = {key: trace for key, trace in found.items() if key in served}
    yield Version(so_far(), fresh=True)


def _require_visible(history: History, ref: TaskRef) -> None:
    if ref in history.hidden:
        raise NotInHistory(_("Task {task} was hidden.", task=ref))
