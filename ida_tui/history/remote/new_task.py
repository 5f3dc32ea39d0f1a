"""Follow a task that was just asked for, which history may be slow to show."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import replace

from ida_tui.history.remote.core import Remote
from ida_tui.history.remote.delivery import patiently
from ida_tui.history.remote.following import follow
from ida_tui.history.traces import Traces
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, IdaError, NotInHistory, Refused
from ida_tui.model.task import RUNNING
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.trace import Trace

_MOST_BLIND_READS = 20  # in a row, in which no call knew of the task
_LOOKS_FOR_ANSWER = 5


async def follow_new(
    remote: Remote, traces: Traces, trace: Trace, stream: AsyncGenerator[Json, None] | None
) -> AsyncGenerator[Trace, None]:
    """Versions until it stops running. `stream` is the question's own, if that is still open."""
    ref, blind_reads = trace.task.ref, 0

    async def read() -> Trace:
        nonlocal blind_reads
        with suppress(Refused, BadData):
            # Asked first, so that a task that history does not have yet is not marked as gone.
            if ref in (await remote.history.contents(ref.session_id, until=ref)).tasks:
                served = await traces.get(ref, refresh=True)
                if served.lacks_answer and trace.task.state == "completed" and trace.answer:
                    streamed = replace(trace.record, snapshot=served.record.snapshot)
                    return next(iter((await remote.archived.keep([streamed])).traces), served)
                return served
        remote.archived.require_visible(ref)
        enriched = await remote.enricher().enrich(trace, again=True)
        blind_reads = blind_reads + 1 if enriched.error or enriched.call_missing else 0
        if blind_reads > _MOST_BLIND_READS:
            raise NotInHistory(_("Task {task} is not in history; perhaps hidden.", task=ref))
        return enriched.trace

    async def with_answer() -> Trace | None:
        return None if (again := await read()).lacks_answer else again

    try:
        async with aclosing(follow(remote, trace, read, stream)) as versions:
            async for version in versions:
                remote.archived.require_visible(ref)
                yield (trace := version.value)
    except IdaError:
        if trace.task.state in RUNNING or trace.lacks_answer or remote.archived.is_hidden(ref):
            raise  # otherwise the stream has told all that matters
    if trace.lacks_answer:  # it may be stored a moment late
        yield await patiently(remote, with_answer, _LOOKS_FOR_ANSWER) or trace
