"""Put a question to the service once. No call has an idempotency key, so nothing here is tried twice.

What the server holds is noted beforehand. After an unclear reply, what has since appeared tells what happened.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import TypeVar

from ida_tui.history.remote.core import Remote
from ida_tui.i18n import _
from ida_tui.model import errors
from ida_tui.model.asking import Question
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import IdaError
from ida_tui.model.session import Session
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.text.cleaning import clean, one_line
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.trace import Trace
from ida_tui.model.wire import asking
from ida_tui.model.wire.sessions import read_session
from ida_tui.store import writing

T = TypeVar("T")

_LOOKS = 6  # with doubling pauses, since listings can lag
_NAME_LENGTH = 60  # the limit is 120, in a unit that nobody states
_NEWEST_SESSIONS = {"limit": "20"}


def never_arrived(error: IdaError) -> bool:
    return isinstance(error, errors.Unreachable | errors.Untrusted | errors.SignInError)


def lacks_call(error: IdaError) -> bool:
    return isinstance(error, errors.Unsupported) or (
        isinstance(error, errors.NotData) and error.status == 404
    )


def is_unclear(error: IdaError) -> bool:
    """A gateway's page is no word of the service's: it may have come after the call was passed on."""
    said_no = isinstance(error, errors.Refused | errors.RateLimited) and not isinstance(error, errors.NotData)
    return not (said_no or lacks_call(error) or never_arrived(error))


async def patiently(remote: Remote, look: Callable[[], Awaitable[T | None]], looks: int = _LOOKS) -> T | None:
    for number in range(looks):
        await asyncio.sleep(remote.pace.backoff * 2 ** (number - 1) if number else 0)
        with suppress(IdaError):
            if (found := await look()) is not None:
                return found
    return None


async def open_session(remote: Remote, question: Question) -> str:
    """Returns its id. Two at a time could take each other's for their own."""
    name = one_line(question.text.strip().partition("\n")[0])[:_NAME_LENGTH].strip()

    async def newest() -> list[Session]:
        return [
            read_session(row, now_ms())
            for row in (await remote.client.session_list(_NEWEST_SESSIONS)).entries
        ]

    async def made() -> str | None:
        ours = [
            each.id
            for each in await newest()
            if each.rank > highest and (each.name, each.agent_id) == (name, question.agent_id)
        ]
        return ours[0] if len(ours) == 1 else None

    highest = max((each.rank for each in await newest()), default=0)
    try:
        session_id = await remote.client.create_session(question.agent_id, name)
    except errors.Forbidden as error:
        words = _("Agent {id} is not open to you. {cause}", id=question.agent_id, cause=error.message)
        raise errors.Forbidden(words, _("Choose another agent."), request_id=error.request_id) from None
    except IdaError as error:
        if not is_unclear(error):
            raise
        if (found := await patiently(remote, made)) is None:
            advice = _("An empty session may have been made.")
            raise errors.Transient(error.message, advice, request_id=error.request_id) from None
        session_id = found
    session = Session(session_id, name, created_ms=now_ms(), active_ms=now_ms(), agent_id=question.agent_id)
    await remote.archived.store.use(writing.keep_sessions, [session], listed=False)
    return session_id


class Delivery:
    """Of one question to one session."""

    def __init__(self, remote: Remote, question: Question, *, new_session: bool) -> None:
        self._remote, self._question, self._new_session = remote, question, new_session
        self._before: set[TaskRef] | None = set() if new_session else None  # None where it cannot be read
        self._waiting: Trace | None = None  # the task that asked for this input

    async def prepare(self) -> None:
        if self._new_session:
            return
        with suppress(errors.Refused, errors.BadData):  # an expired session may still take a question
            tasks = await self._tasks()
            held = await self._remote.archived.tasks(self._question.session_id)
            self._before = {task.ref for task in (*tasks, *held)}
            if tasks and tasks[-1].state == "input_required" and not self._question.retry_of:
                (self._waiting,) = (await self._remote.history.read_one(tasks[-1].ref)).traces

    async def _tasks(self) -> list[Task]:
        """In turn order. Either call can leave out a task that the other has."""
        remote, session_id = self._remote, self._question.session_id
        listed = [listing async for listing in remote.tasks.pages(session_id)][-1].tasks
        return remote.archived.visible((listed | (await remote.history.contents(session_id)).tasks).values())

    async def events(self) -> AsyncGenerator[Json, None]:
        """Sends the question."""
        waiting_id, opening = self._waiting.task.id if self._waiting else "", True
        async with aclosing(
            self._remote.client.ask(asking.message_request(self._question, waiting_id))
        ) as sent:
            async for event in sent:
                if not (opening and waiting_id and asking.still_waiting(event)):
                    yield event
                opening = False

    async def accepted(self, events: AsyncGenerator[Json, None]) -> tuple[Trace, Json]:
        """The task at its start, and the event that named it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(self._remote.pace.silence):  # heartbeats alone must end too
                async for event in events:
                    if task_id := asking.task_named_by(event):
                        return self._begun(TaskRef(self._question.session_id, task_id)), event
        raise errors.Transient(_("The reply named no task."))

    def _begun(self, ref: TaskRef) -> Trace:
        if self._waiting and self._waiting.task.ref == ref:
            record = self._waiting.record
            return build_trace(replace(record, history=asking.resumed(record.history), snapshot=None))
        return build_trace(
            Record(*ref, asking.first_entry(clean(self._question.text), ref.task_id, now_ms()))
        )

    async def find(self) -> Trace | None:
        """The task that the question made. One that was there before, or asks something else, is not it."""
        if self._before is None:
            return None
        for task in await self._tasks():
            answered = self._waiting and self._waiting.task.ref == task.ref and task.state != "input_required"
            if task.ref in self._before and not answered:
                continue
            if answered or self._new_session:
                return self._begun(task.ref)
            with suppress(errors.NotInHistory):
                (trace,) = (await self._remote.history.read_one(task.ref)).traces
                if trace.question.split() == clean(self._question.text).split():
                    return self._begun(task.ref)
        return None
