"""Follow a running task."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress

from ida_tui.history.remote.core import Remote
from ida_tui.history.ticking import ticks
from ida_tui.model.errors import BadData, Refused, ServiceError, TokenRejected, Transient
from ida_tui.model.task import RUNNING, WAITING
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.live import LiveTrace
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version

_MOST_FAILED_READS = 2  # in a row, each with its own retries
_MOST_POLLS_BETWEEN_STREAMS = 16


async def follow(
    remote: Remote,
    trace: Trace,
    read_again: Callable[[], Awaitable[Trace]],
    opened: AsyncGenerator[Json, None] | None = None,
) -> AsyncGenerator[Version[Trace], None]:
    """Versions until the task stops running: from the stream, or else by reading it now and then.

    `opened` is a stream that has the task from its start, and comes before any subscription.
    """
    live, streaming, failures = LiveTrace(trace.record), True, 0
    barren_streams = polls_owed = 0
    while trace.task.state in RUNNING:
        extent, streamed = live.extent, streaming and not polls_owed and not remote.subscribe.resting
        if streamed or opened:
            events, opened = opened or _subscription(remote, trace.task.id), None
            async with aclosing(_stream(remote, trace, live, events)) as versions:
                async for trace in versions:
                    yield Version(trace, fresh=True, partial=True)
            # Each stream in a row that brings nothing new doubles the polls before the next is tried.
            barren_streams = 0 if live.extent > extent else barren_streams + 1
            polls_owed = min(2**barren_streams // 2, _MOST_POLLS_BETWEEN_STREAMS)
        shown = trace
        if trace.task.state in RUNNING:
            await asyncio.sleep(remote.pace.backoff if streamed and not polls_owed else remote.pace.poll)
            if streamed and not polls_owed:  # cut in mid-flow
                continue
        polls_owed = max(0, polls_owed - 1)
        try:
            trace, failures = await read_again(), 0
        except Transient:
            if (failures := failures + 1) == _MOST_FAILED_READS:
                raise
            yield Version(trace, fresh=False, partial=trace.task.state in RUNNING)
            continue
        if trace.task.state in RUNNING and shown.task.state in WAITING:
            streaming = False  # it replays a question that was answered, and would stop there every time
        read = LiveTrace(trace.record)
        if (
            streaming
            and trace.task.state in RUNNING
            and shown.task.state in RUNNING
            and read.extent < live.extent
        ):
            trace = shown  # history can lag behind the stream
        else:
            live = read
        yield Version(trace, fresh=True, partial=trace.task.state in RUNNING)


async def _stream(
    remote: Remote, trace: Trace, live: LiveTrace, events: AsyncGenerator[Json, None]
) -> AsyncGenerator[Trace, None]:
    changed = asyncio.Event()
    async with aclosing(ticks(changed, remote.pace.redraw / 6, _listen(events, live, changed))) as each:
        async for _tick in each:
            if live.stopped:
                live.conclude()
            yield live.trace()
            if doubts := live.doubts():
                with suppress(ServiceError, BadData):  # the view goes on saying that it is catching up
                    live.learn(doubts, await _served_text(remote, trace.record))
                    yield live.trace()


async def _served_text(remote: Remote, record: Record) -> Record:
    """The server's own copy shows whether chunks that look old are a replay."""
    if not remote.get_task.resting:
        with suppress(Refused), remote.get_task.watched():
            return Record(*record.ref, None, await remote.client.get_task(record.task_id))
    return Record(*record.ref, (await remote.history.read_one(record.ref)).traces[0].record.history)


async def _subscription(remote: Remote, task_id: str) -> AsyncGenerator[Json, None]:
    with remote.subscribe.watched():
        async with aclosing(remote.client.subscribe(task_id)) as events:
            async for event in events:
                remote.subscribe.wake()
                yield event


async def _listen(events: AsyncGenerator[Json, None], live: LiveTrace, changed: asyncio.Event) -> None:
    """Returns when the stream ends, however it ends: reading the task will tell what is wrong."""
    live.rejoin()
    with suppress(Transient, Refused, BadData, TokenRejected):
        async with aclosing(events):
            async for event in events:
                live.apply(event)
                changed.set()
                if live.stopped:
                    return
