"""Add what the optional calls know: GetTask's state and timing, and sessionInfo's answer."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ida_tui.api.client import Client
from ida_tui.history.archived import Archived
from ida_tui.model import errors
from ida_tui.model.clock import MINUTE_MS, now_ms
from ida_tui.model.task import ENDED
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.merging import with_snapshot
from ida_tui.model.traces.trace import Trace

# These say nothing about a call or a task, and would fail the next request too.
HOPELESS = (errors.SignInError, errors.RateLimited, errors.Unreachable, errors.Untrusted, errors.ConfigError)
_LATE_ANSWER_MS = 2 * MINUTE_MS
_REFUSALS_IN_A_ROW = 3


class OptionalCall:
    """A call that a deployment may lack. One that is refused as such several times in a row gets a rest."""

    def __init__(self, rest_seconds: float) -> None:
        self._rest_seconds = rest_seconds
        self._refusals = 0
        self._refused_at = 0.0

    @property
    def resting(self) -> bool:
        return (
            self._refusals >= _REFUSALS_IN_A_ROW and time.monotonic() < self._refused_at + self._rest_seconds
        )

    def wake(self) -> None:
        self._refusals = 0

    @contextmanager
    def watched(self) -> Iterator[None]:
        try:
            yield
        except errors.Unsupported:
            self._refusals, self._refused_at = self._refusals + 1, time.monotonic()
            raise
        self._refusals = 0


class Enriched(NamedTuple):
    trace: Trace
    added: bool = False  # something that a reader would see
    error: errors.IdaError | None = None  # about this task or this moment
    call_missing: bool = False

    @property
    def settled(self) -> bool:
        """Whether asking again could tell no more."""
        task = self.trace.task
        ended_ms = (task.began_ms or 0) + (task.duration_ms or 0)
        may_yet_answer = self.trace.lacks_answer and 0 <= now_ms() - ended_ms < _LATE_ANSWER_MS
        return task.state in ENDED and not (self.error or self.call_missing or may_yet_answer)


class Enricher:
    """For one reading, in which sessionInfo is asked once about a session."""

    def __init__(
        self, client: Client, archived: Archived, get_task: OptionalCall, session_info: OptionalCall
    ) -> None:
        self._client, self._archived = client, archived
        self._get_task, self._session_info = get_task, session_info
        self._answers: dict[str, dict[str, Json] | errors.IdaError] = {}
        self._asking: dict[str, asyncio.Lock] = {}

    async def enrich(self, trace: Trace, *, again: bool = False, at_hand: bool = True) -> Enriched:
        """GetTask is not asked about a task that it has confirmed, unless `again`."""
        record, state, failures = trace.record, trace, list[errors.IdaError | None]()
        if not record.ref.identified:
            return Enriched(trace)
        if again or not trace.confirmed:
            task = await self._task(record.task_id)
            if isinstance(task, dict):
                record = await asyncio.to_thread(with_snapshot, record, task)
                state = trace if trace.answer else await asyncio.to_thread(build_trace, record)
            else:
                failures.append(task)
        if state.lacks_answer:
            answers = await self._stored_answers(record.session_id)
            if isinstance(answers, dict):
                record = replace(record, answer=answers.get(record.task_id, record.answer))
            else:
                failures.append(answers)
        enriched = trace
        if record != trace.record:
            kept = await self._archived.keep([record], at_hand=at_hand)
            enriched = next(iter(kept.traces), trace)
        passing = [error for error in failures if error and not isinstance(error, errors.Unsupported)]
        added = _substance(enriched) != _substance(trace)
        return Enriched(enriched, added, next(iter(passing), None), len(passing) < len(failures))

    async def _task(self, task_id: str) -> Json | errors.IdaError | None:
        if self._get_task.resting:
            return None
        try:
            with self._get_task.watched():
                return await self._client.get_task(task_id)
        except HOPELESS:
            raise
        except errors.IdaError as error:
            return error

    async def _stored_answers(self, session_id: str) -> dict[str, Json] | errors.IdaError | None:
        async with self._asking.setdefault(session_id, asyncio.Lock()):
            if session_id not in self._answers and not self._session_info.resting:
                try:
                    with self._session_info.watched():
                        self._answers[session_id] = await self._client.stored_answers(session_id)
                except HOPELESS:
                    raise
                except errors.IdaError as error:
                    self._answers[session_id] = error
        return self._answers.get(session_id)


def _substance(trace: Trace) -> tuple[object, ...]:
    timings = [step.timing for step in trace.steps if step.is_timed]
    return (
        trace.task,
        trace.answer,
        {reason.text for reason in trace.stated_reasons},
        len(trace.steps),
        timings,
    )
