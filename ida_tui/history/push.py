"""Send archived tasks to an OpenTelemetry receiver, each once."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import ConfigError, UsageError
from ida_tui.model.queries.query import Query
from ida_tui.model.saved.spans import Origin, TraceSpan, spans_of
from ida_tui.model.session import Session
from ida_tui.model.task import ENDED, TaskRef
from ida_tui.model.triage.groups import ANSWERED_KINDS, Group
from ida_tui.store.pushed import Pushed, Sent

if TYPE_CHECKING:
    from ida_tui.api.receiver import Receiver

MOST_BYTES = 4_000_000  # of spans, which keeps a request under 5 MB
MOST_SPANS = 1000
_TASKS_AT_ONCE = 50


@dataclass
class PushProgress:
    due: int = 0
    tasks: int = 0  # that the receiver has accepted in this run
    spans: int = 0
    sent_before: int = 0
    not_ended: int = 0
    rejected_spans: int = 0
    said: list[str] = field(default_factory=list)  # by the receiver


@dataclass
class _Request:
    spans: list[TraceSpan] = field(default_factory=list)
    size: int = 0
    tasks: dict[TaskRef, Sent] = field(default_factory=dict)


def _receiver() -> "Receiver":
    try:
        from ida_tui.api.receiver import Receiver
    except ModuleNotFoundError:
        raise ConfigError(
            _("Pushing needs the OpenTelemetry packages."),
            _("Install ida-tui again with its extra: “ida-tui[otlp]”."),
        ) from None
    return Receiver()


class Push:
    def __init__(self, history: History, query: Query) -> None:
        """Raises if it cannot work, before anything is read."""
        if query.wants_gone:
            raise UsageError(_("Tasks that are gone from the server are never pushed."))
        query.require_local()
        assert history.account
        self._history, self._query = history, query
        self._deployment = f"{history.account.base} {history.account.region}"
        self._receiver = _receiver()
        self.address = self._receiver.address
        self._pushed = Pushed(history.access.folders, history.account, self.address)
        self._sent: dict[TaskRef, Sent] = {}
        self.progress = PushProgress()

    async def run(self) -> AsyncGenerator[PushProgress, None]:
        """Yields after each request. If one fails, `progress` has what went before."""
        request = _Request()
        try:
            async for ref, spans in self._tasks(await self._due()):
                start = self._sent[ref].spans if ref in self._sent else 0
                # A task is split only if it is too large for a request of its own.
                if request.spans and not _fits(request, spans[start:]):
                    request = await self._send(request)
                    yield self.progress
                for count, span in enumerate(spans[start:], start + 1):
                    if not _fits(request, [span]):
                        request = await self._send(request)
                    request.spans.append(span)
                    request.size += span.most_bytes
                    request.tasks[ref] = Sent(count, whole=count == len(spans))
            if request.spans:
                await self._send(request)
            yield self.progress
        finally:
            self._receiver.close()

    async def _due(self) -> list[TaskRef]:
        search, query, progress = self._history.search, self._query, self.progress
        self._sent = await asyncio.to_thread(self._pushed.all)
        ended = await search.matching(query.with_values("status", [*query.values("status"), ",".join(ENDED)]))
        due = [ref for ref in ended if not (ref in self._sent and self._sent[ref].whole)]
        progress.due, progress.sent_before = len(due), len(ended) - len(due)
        progress.not_ended = len(set(await search.matching(query)).difference(ended))
        return due

    async def _tasks(self, refs: Sequence[TaskRef]) -> AsyncGenerator[tuple[TaskRef, list[TraceSpan]], None]:
        history, by_session = self._history, dict[str, list[TaskRef]]()
        groups = await self._groups() if refs else {}
        for ref in refs:
            by_session.setdefault(ref.session_id, []).append(ref)
        for session_id, held in by_session.items():
            owner = await history.team.owner(session_id)
            session = await history.sessions.stored(session_id) or Session(session_id)
            origin = Origin(self._deployment, owner.user, session)
            for start in range(0, len(held), _TASKS_AT_ONCE):
                for trace in await owner.archived.traces(held[start : start + _TASKS_AT_ONCE]):
                    if (task := trace.task).state in ENDED and not task.gone:
                        yield task.ref, spans_of(trace, origin, groups.get(task.ref, []))

    async def _groups(self) -> dict[TaskRef, list[Group]]:
        """From the whole history, so that a task's cause does not depend on the query."""
        groups: dict[TaskRef, list[Group]] = {}
        for group in await self._history.triage.failures(Query(), also=ANSWERED_KINDS):
            for failure in group.failures:
                groups.setdefault(failure.task.ref, []).append(group)
        return groups

    async def _send(self, request: _Request) -> _Request:
        """Returns the next, empty. A partial success counts as sent: OTLP forbids sending it again."""
        receipt = await asyncio.to_thread(
            self._pushed.record, request.tasks, self._sent, lambda: self._receiver.send(request.spans)
        )
        self._sent |= request.tasks
        progress = self.progress
        progress.tasks += sum(sent.whole for sent in request.tasks.values())
        progress.spans += len(request.spans)
        progress.rejected_spans += receipt.rejected_spans
        if receipt.said and receipt.said not in progress.said:
            progress.said.append(receipt.said)
        return _Request()


def _fits(request: _Request, spans: Sequence[TraceSpan]) -> bool:
    size = request.size + sum(span.most_bytes for span in spans)
    return size <= MOST_BYTES and len(request.spans) + len(spans) <= MOST_SPANS
