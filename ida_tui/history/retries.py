"""Ask tasks' questions again, a few at a time, and remember which task repeats which."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress
from typing import NamedTuple

from ida_tui.history.access import Access
from ida_tui.history.tasks import Tasks
from ida_tui.history.ticking import ticks
from ida_tui.history.traces import Traces
from ida_tui.i18n import _
from ida_tui.model import errors
from ida_tui.model.asking import Question, Repeat, Retry, Turn, answered, require_sendable
from ida_tui.model.errors import BadData, IdaError, Refused
from ida_tui.model.task import RUNNING, TaskRef
from ida_tui.store.index import sessions

AT_ONCE = 3
_HOPELESS = (errors.Unreachable, errors.Untrusted, errors.SignInError, errors.RateLimited)


class Plan(NamedTuple):
    repeats: list[Repeat]
    unreadable: dict[TaskRef, IdaError]

    def questions(self, *, new_session: bool) -> list[Question]:
        asked = [each.question for each in self.repeats]
        return [question._replace(session_id="") for question in asked] if new_session else asked


class Retries:
    def __init__(
        self,
        access: Access,
        tasks: Tasks,
        traces: Traces,
        send: Callable[[Question], AsyncGenerator[Turn, None]],
    ) -> None:
        self._access, self._tasks, self._traces, self._send = access, tasks, traces, send
        self._succeeded: dict[TaskRef, bool] = {}

    async def all(self) -> list[Retry]:
        """Oldest first, as far as the archive knows how they ended."""
        archived = await self._access.local()
        if not (links := await (await self._access.notes()).retries()):
            return []
        ends = self._succeeded
        for trace in await archived.traces([ref for ref in links if not ends.get(ref)]):
            if trace.task.state not in RUNNING:
                ends[trace.task.ref] = answered(trace)
        return [
            Retry(original, ref, ends.get(ref))
            for ref, original in links.items()
            if not (archived.is_hidden(ref) or archived.is_hidden(original))
        ]

    async def plan(self, refs: Sequence[TaskRef]) -> Plan:
        """Sends nothing."""
        plan, refs = Plan([], {}), list(dict.fromkeys(refs))
        outcomes = await asyncio.gather(*map(self._repeat, refs), return_exceptions=True)
        for ref, outcome in zip(refs, outcomes, strict=True):
            if isinstance(outcome, Refused | BadData | errors.UsageError):
                plan.unreadable[ref] = outcome
            elif isinstance(outcome, BaseException):
                raise outcome
            else:
                plan.repeats.append(outcome)
        return plan

    async def _repeat(self, ref: TaskRef) -> Repeat:
        trace = await self._traces.stored(ref)
        if trace is None or not trace.question:
            trace = await self._traces.get(ref, thorough=False)
        if not trace.question.strip():
            raise BadData(_("History does not have this task's question."))
        require_sendable(trace.question)
        from ida_tui.model.wire.asking import switches_in
        from ida_tui.model.wire.history import InputSettings

        turns = await self._tasks.stored(ref.session_id, gone=True)
        if not turns or turns[0].ref == ref:  # the archive may lack the earlier ones
            with suppress(Refused, BadData):
                turns = await self._tasks.get(ref.session_id) or turns
        session = await (await self._access.store()).use_index(sessions.get, ref.session_id)
        agent_id = trace.task.agent_id or (session.agent_id if session else "")
        question = Question(trace.question, ref.session_id, agent_id, switches_in(trace.settings), ref)
        is_follow_up = bool(turns) and turns[0].ref != ref
        return Repeat(question, InputSettings.read(trace.settings).attached, is_follow_up)

    async def run(self, questions: Sequence[Question], stop: asyncio.Event) -> AsyncGenerator[Turn, None]:
        """The turns of them all. Once `stop` is set no more are sent, and those that run are still followed."""
        news: list[Turn] = []
        changed, places, unable = asyncio.Event(), asyncio.Semaphore(AT_ONCE), set[str]()
        left_empty = Counter[str]()  # new sessions by agent. No call deletes one.

        def tell(turn: Turn) -> None:
            news.append(turn)
            changed.set()

        async def in_turn(queue: list[Question]) -> None:
            maybe_busy = False  # an earlier one of this session may still be running
            for question in queue:
                async with places:
                    if stop.is_set() or maybe_busy or question.agent_id in unable:
                        tell(Turn(question, "not_sent"))
                        continue
                    async with aclosing(self._send(question)) as turns:
                        async for turn in turns:
                            if turn.stage == "sending" and stop.is_set():
                                tell(turn._replace(stage="not_sent"))
                                break
                            tell(turn)
                maybe_busy = turn.stage in ("unsettled", "lost")
                if isinstance(turn.error, _HOPELESS):
                    stop.set()
                left_empty[question.agent_id] += turn.stage == "refused" and not question.session_id
                if isinstance(turn.error, errors.Unsupported) or left_empty[question.agent_id] >= AT_ONCE:
                    unable.add(question.agent_id)

        queues: dict[str | int, list[Question]] = {}
        for number, question in enumerate(questions):
            queues.setdefault(question.session_id or number, []).append(question)
        if queues:
            async with aclosing(ticks(changed, 0, *map(in_turn, queues.values()))) as each:
                async for _tick in each:
                    while news:
                        yield news.pop(0)
        for turn in news:
            yield turn
