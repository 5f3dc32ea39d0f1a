"""Follow a running task."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from ida_tui.history.changing import changes
from ida_tui.history.core import History
from ida_tui.history.traces import get_trace
from ida_tui.model.errors import BadData, Refused, ServiceError, TokenRejected, Transient, Unsupported
from ida_tui.model.task import RUNNING, WAITING
from ida_tui.model.traces.live import LiveTrace
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version

_CALL = "SubscribeToTask"
_MOST_FAILED_READS = 2  # in a row, each with its own retries


async def follow(history: History, trace: Trace) -> AsyncGenerator[Version[Trace], None]:
    """Versions until the task stops running: from the stream, or else by reading it now and then."""
    pace, ref = history.options.pace, trace.task.ref
    live, streaming, failures = LiveTrace(trace.record), True, 0
    while trace.task.state in RUNNING:
        heard, grown = live.size, live.growth
        if streaming and _CALL not in history.missing_calls:
            changed = asyncio.Event()
            async with aclosing(
                changes(changed, pace.redraw, _listen(history, ref.task_id, live, changed))
            ) as ticks:
                async for _tick in ticks:
                    await _settle_doubts(history, ref.task_id, live)
                    trace = live.trace()
                    yield Version(trace, fresh=True, partial=True)
        if trace.task.state in RUNNING and live.growth > grown:  # cut in mid-flow
            await asyncio.sleep(pace.backoff)
            continue
        streamed = trace
        if trace.task.state in RUNNING:
            await asyncio.sleep(pace.poll)
        try:
            trace = await get_trace(history, ref, refresh=True)
            failures = 0
        except Transient:
            if (failures := failures + 1) == _MOST_FAILED_READS:
                raise
            yield Version(trace, fresh=False, partial=trace.task.state in RUNNING)
            continue
        if trace.task.state in RUNNING and streamed.task.state in WAITING:
            streaming = False  # it replays a question that was answered, and would stop there every time
        elif trace.task.state in RUNNING and live.size > heard:
            trace = streamed  # history can lag behind the stream
        else:
            live = LiveTrace(trace.record)
        yield Version(trace, fresh=True, partial=trace.task.state in RUNNING)


async def _settle_doubts(history: History, task_id: str, live: LiveTrace) -> None:
    if (doubts := live.doubts()) and "GetTask" not in history.missing_calls:
        with suppress(ServiceError, BadData):  # the final read has the last word in any case
            live.settle(doubts, await (await history.client()).get_task(task_id))


async def _listen(history: History, task_id: str, live: LiveTrace, changed: asyncio.Event) -> None:
    """Returns when the stream ends, however it ends: reading the task will tell what is wrong."""
    live.rejoin()
    try:
        async with aclosing((await history.client()).subscribe(task_id)) as events:
            async for event in events:
                live.apply(event)
                changed.set()
                if live.stopped:
                    return
    except Unsupported:
        history.missing_calls.add(_CALL)
    except (Transient, Refused, BadData, TokenRejected):
        return
