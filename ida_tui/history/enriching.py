"""Add what the optional calls know: GetTask's state and timing, and sessionInfo's answer."""

import asyncio
from dataclasses import replace

from ida_tui.history.core import History
from ida_tui.model.clock import MINUTE_MS, now_ms
from ida_tui.model.errors import BadData, ServiceError, SignInError, Transient, Unsupported
from ida_tui.model.task import ENDED, RUNNING
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.reducer import Reducer, artifact_key, split_parts
from ida_tui.model.traces.trace import Trace
from ida_tui.model.values import Json, as_dict, as_list

_LATE_ANSWER_MS = 2 * MINUTE_MS
_EVENTS_WORTH_A_THREAD = 200


async def trace_of(record: Record) -> Trace:
    if len(record.events) > _EVENTS_WORTH_A_THREAD:
        return await asyncio.to_thread(Trace.of, record)
    return Trace.of(record)


def carried_over(record: Record, earlier: Record | None) -> Record:
    """What the optional calls said still holds while history says the same."""
    if earlier and earlier.history == record.history:
        return replace(record, snapshot=earlier.snapshot, answer=earlier.answer)
    return record


class Enricher:
    """For the tasks of one session. A deployment may lack either call, so neither failure is an error."""

    def __init__(self, history: History) -> None:
        self.settled = True  # False if asking again later may tell more
        self._history = history
        self._answers: dict[str, Json] | None = None
        self._asking = asyncio.Lock()

    async def enrich(self, trace: Trace, *, thorough: bool) -> Trace:
        """Unless `thorough`, a task that plainly answered costs no request."""
        if trace.task.problem or (not thorough and trace.task.state == "completed" and trace.answer):
            return trace
        if trace.record.snapshot is None or trace.task.state not in ENDED:
            snapshot = await self._snapshot(trace.record)
            if snapshot and snapshot != trace.record.snapshot:
                trace = await trace_of(replace(trace.record, snapshot=snapshot))
        if trace.lacks_answer:
            answer = (await self._stored_answers(trace.task.session_id)).get(trace.task.id)
            if answer is not None and answer != trace.record.answer:
                trace = await trace_of(replace(trace.record, answer=answer))
        ended_ms = (trace.task.began_ms or 0) + (trace.task.duration_ms or 0)
        if trace.task.state in RUNNING or (trace.lacks_answer and 0 <= now_ms() - ended_ms < _LATE_ANSWER_MS):
            self.settled = False
        return trace

    async def _snapshot(self, record: Record) -> Json | None:
        if "GetTask" not in self._history.missing_calls:
            try:
                task = await (await self._history.client()).get_task(record.task_id)
            except (ServiceError, BadData) as error:
                self._note("GetTask", error)
            else:
                return await asyncio.to_thread(_beyond_history, task, record)
        return None

    async def _stored_answers(self, session_id: str) -> dict[str, Json]:
        async with self._asking:
            if self._answers is None and "sessionInfo" not in self._history.missing_calls:
                try:
                    self._answers = await (await self._history.client()).stored_answers(session_id)
                except (ServiceError, BadData) as error:
                    self._answers = {}
                    self._note("sessionInfo", error)
        return self._answers or {}

    def _note(self, call: str, error: Exception) -> None:
        if isinstance(error, Unsupported):
            self._history.missing_calls.add(call)
        if isinstance(error, Transient | SignInError):
            self.settled = False


def _beyond_history(task: Json, record: Record) -> Json:
    """Of an artifact that history already holds, only the timing is kept."""
    known = Reducer(record.events).artifacts
    artifacts = []
    for artifact in map(as_dict, as_list(task.get("artifacts"))):
        twin, metadata = known.get(artifact_key(artifact)), as_dict(artifact.get("metadata"))
        if twin is None or twin.text != "".join(split_parts(artifact.get("parts"))[0]):
            artifacts.append(artifact)
        elif metadata.get("timing") and metadata["timing"] != twin.metadata.get("timing"):
            timed = {key: metadata[key] for key in ("stepId", "timing") if key in metadata}
            artifacts.append({"artifactId": artifact.get("artifactId"), "metadata": timed})
    return {**task, "artifacts": artifacts}
