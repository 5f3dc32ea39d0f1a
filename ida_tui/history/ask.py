"""Ask the agent, and follow the task that comes of it."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing, suppress
from typing import TYPE_CHECKING

from ida_tui.history.access import Access
from ida_tui.history.agents import Agents
from ida_tui.history.changes import Changes
from ida_tui.history.retries import Retries
from ida_tui.history.tasks import Tasks
from ida_tui.history.traces import Traces
from ida_tui.i18n import _
from ida_tui.model.asking import Draft, Question, Stage, Switches, Turn, require_sendable
from ida_tui.model.errors import BadData, IdaError, Refused, StorageError, Unsupported, UsageError
from ida_tui.model.text.cleaning import clean
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.trace import Trace

if TYPE_CHECKING:
    from ida_tui.history.remote.delivery import Delivery


class Ask:
    def __init__(self, access: Access, tasks: Tasks, traces: Traces, changes: Changes) -> None:
        self._access, self._tasks, self._traces, self._changes = access, tasks, traces, changes
        self.agents = Agents(access)
        self.retries = Retries(access, tasks, traces, self.send)
        self._opening = asyncio.Lock()
        self._in_session: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._unsettled: dict[tuple[str, str], Delivery] = {}  # by session and text
        self._last: dict[str, Question] = {}  # by session, since history may not keep every switch

    async def blank(self, session_id: str = "") -> Question:
        """What a new question starts from: its session's last settings, or else the usual agent."""
        self._changes.require_allowed()
        if not session_id:
            agent = await self.agents.usual()
            return Question("", agent_id=agent.id if agent else "")
        if last := self._last.get(session_id):
            return last._replace(text="", retry_of=None)
        agent_id, switches = "", Switches()
        with suppress(Refused, BadData):  # whether it takes a question is for the service to say
            if tasks := [task for task in await self._tasks.get(session_id) if task.ref.identified]:
                from ida_tui.model.wire.asking import switches_in

                ref, agent_id = tasks[-1].ref, tasks[-1].agent_id
                trace = await self._traces.stored(ref) or await self._traces.get(ref, thorough=False)
                switches = switches_in(trace.settings)
        return Question("", session_id, agent_id, switches)

    async def drafts(self) -> dict[str, Draft]:
        """By the session in which each was begun, which is "" for a new conversation."""
        return await (await self._access.notes()).drafts()

    async def keep_draft(self, begun_in: str, draft: Draft | None) -> None:
        if draft:
            draft = draft._replace(question=draft.question._replace(text=clean(draft.question.text)))
        await (await self._access.notes()).keep_draft(begun_in, draft)

    async def find(self, question: Question) -> Trace | None:
        """Look once more for the task of a question that went out and was not settled."""
        delivery = self._unsettled.get((question.session_id, question.text))
        return await delivery.find() if delivery else None

    async def send(self, question: Question) -> AsyncGenerator[Turn, None]:
        """Each turn of events, up to one that is `over`. Closing it leaves the task running."""
        self._changes.require_allowed()
        require_sendable(question.text)
        turn = Turn(question, "sending")
        async with AsyncExitStack() as held, aclosing(self._turns(question, held)) as turns:
            try:
                async for turn in turns:
                    yield turn
            except IdaError as error:
                yield turn._replace(stage="lost" if turn.trace else "not_sent", error=_explained(error, turn))

    async def _turns(self, question: Question, held: AsyncExitStack) -> AsyncGenerator[Turn, None]:
        remote, is_new = await self._access.remote(), not question.session_id
        from ida_tui.history.remote import delivery as calls
        from ida_tui.history.remote.new_task import follow_new

        if is_new:
            async with self._opening:
                question = await self._with_agent(question)
                question = question._replace(session_id=await calls.open_session(remote, question))
        # A retry waits for its session to be free. What the user types is for the service to take or refuse.
        if not (lock := self._in_session[question.session_id]).locked() or question.retry_of:
            await held.enter_async_context(lock)
        key, stream = (question.session_id, question.text), None
        if (trace := await self.find(question)) is None:  # the earlier sending may have arrived after all
            delivery = calls.Delivery(remote, question, new_session=is_new)
            await delivery.prepare()
            yield Turn(question, "sending")
            self._unsettled[key] = delivery
            events = await held.enter_async_context(aclosing(delivery.events()))
            try:
                trace, first = await delivery.accepted(events)
                stream = _rejoined(first, events)
            except IdaError as error:
                stage: Stage = "not_sent" if calls.never_arrived(error) else "refused"
                if calls.is_unclear(error):
                    yield Turn(question, "looking")
                    trace, stage = await calls.patiently(remote, delivery.find), "unsettled"
                elif stage == "refused":  # nobody promises that a refusal leaves no task
                    trace = await calls.patiently(remote, delivery.find, looks=1)
                if stage != "unsettled":
                    self._unsettled.pop(key, None)
                if trace is None:
                    yield Turn(question, stage, error=_explained(error, Turn(question, stage)))
                    return
        # The task is told of before anything else can go wrong.
        noting = asyncio.create_task(self._note(question, trace))
        held.push_async_callback(asyncio.wait, [noting])
        self._unsettled.pop(key, None)
        yield Turn(question, "running", trace)
        async with aclosing(follow_new(remote, self._traces, trace, stream)) as versions:
            async for trace in versions:
                yield Turn(question, "running", trace)
        await asyncio.shield(noting)
        yield Turn(question, "ended", trace)

    async def _with_agent(self, question: Question) -> Question:
        if agent_id := question.agent_id or (await self.blank()).agent_id:
            return question._replace(agent_id=agent_id)
        names = ", ".join(f"{agent.id} {agent.name}" for agent in (await self.agents.usable())[:10])
        raise UsageError(_("The service names no default agent, so one has to be chosen."), names)

    async def _note(self, question: Question, trace: Trace) -> None:
        self._last[question.session_id] = question
        try:
            await (await self._access.notes()).note_asked(question, trace.task.ref)
        except StorageError as error:  # the task is running all the same
            (await self._access.store()).notices.append(error.message)


async def _rejoined(first: Json, rest: AsyncGenerator[Json, None]) -> AsyncGenerator[Json, None]:
    async with aclosing(rest):
        yield first
        async for event in rest:
            yield event


def _explained(error: IdaError, turn: Turn) -> IdaError:
    from ida_tui.history.remote.delivery import lacks_call

    if turn.trace or not lacks_call(error):
        return error
    return Unsupported(
        _("This deployment, or this agent, takes no questions through the API. {cause}", cause=error.message),
        _("Ask on the web page. Everything else works here."),
        request_id=error.request_id,
    )
