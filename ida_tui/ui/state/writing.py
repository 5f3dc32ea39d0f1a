"""A question while it is written and sent. It outlives its dialog, and its text outlives the run."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.asking import Agent, Draft, Question, Scene, Turn
from ida_tui.model.errors import IdaError, StorageError
from ida_tui.render.asking import turn_advice, turn_words
from ida_tui.ui.state.changes import QuestionAccepted, Signal, Updated
from ida_tui.ui.state.context import Context


class Writing:
    def __init__(self, context: Context, begun_in: str, heard: Callable[[Turn], None]) -> None:
        """`begun_in` is a session's id, or "" for a new conversation."""
        self.begun_in, self.question = begun_in, Question("", begun_in)
        self.changed = Signal()
        self.watched = False  # its dialog is open
        self.turn: Turn | None = None  # of the latest sending
        self.maybe_sent = self.unsaved = False
        self.problem = ""
        self.agent: Agent | None = None
        self.agents: list[Agent] = []
        self.scenes: list[Scene] = []
        self._context, self._ask, self._heard = context, context.history.ask, heard
        self._jobs = context.jobs.branch()
        self._chosen: dict[str, Any] = {}  # switches, which win over those that arrive later
        self._restored = self._settled = False
        self._restoring, self._settling = asyncio.Lock(), asyncio.Lock()

    @property
    def sending(self) -> bool:
        return self.turn is not None and not (self.turn.over or self.turn.trace)

    @property
    def accepted(self) -> bool:
        return self.turn is not None and self.turn.trace is not None

    @property
    def scene(self) -> Scene | None:
        return next((each for each in self.scenes if each.id == self.question.switches.scene_id), None)

    def prepare(self) -> None:
        self._jobs.start(self._prepare(), "prepare")

    async def _prepare(self) -> None:
        with suppress(IdaError):  # sending will meet it too, and say so
            await self._settle()
            agents, agent_id = self._ask.agents, self.question.agent_id
            if not self.agents:
                self.agents = await agents.usable()
                self._updated()
            if agent_id:
                self.agent, self.scenes = await asyncio.gather(
                    agents.described(agent_id), agents.scenes(agent_id)
                )
                self._updated()

    async def _restore(self) -> None:
        """What was typed meanwhile goes after the stored text."""
        async with self._restoring:
            if self._restored:
                return
            with suppress(StorageError):  # saving will meet it too
                if draft := (await self._ask.drafts()).get(self.begun_in):
                    text = "\n".join(filter(None, (draft.question.text, self.question.text)))
                    self._start_from(draft.question._replace(text=text))
                    self.maybe_sent = draft.maybe_sent
                    self._settled = bool(draft.question.agent_id)
            self._restored = True
            self._updated()

    async def _settle(self) -> None:
        await self._restore()
        async with self._settling:
            if not self._settled:
                blank = await self._ask.blank(self.begun_in)
                self._start_from(self.question._replace(agent_id=blank.agent_id, switches=blank.switches))
                self._settled = True
                self._updated()

    def _start_from(self, question: Question) -> None:
        # The dialog shows web search as on or off, so it is never left to the service.
        switches = question.switches._replace(web=bool(question.switches.web))._replace(**self._chosen)
        self.question = question._replace(switches=switches)

    def write(self, text: str) -> None:
        if text != self.question.text and not (self.sending or self.accepted):
            self._change(self.question._replace(text=text))

    def add(self, text: str) -> None:
        if text not in self.question.text:
            self.write("\n".join(filter(None, (self.question.text.rstrip(), text))))

    def switch(self, **chosen: Any) -> None:
        if not self.sending:
            self._chosen |= chosen
            self._change(self.question._replace(switches=self.question.switches._replace(**chosen)))
        self._updated()

    def choose_agent(self, agent: Agent) -> None:
        if agent.id != self.question.agent_id and not self.sending:
            self.agent, self.scenes = agent, []
            self.question = self.question._replace(agent_id=agent.id, session_id="")
            self.switch(scene_id="")
            self.prepare()

    def _change(self, question: Question) -> None:
        self.question, self.unsaved = question, True
        self.maybe_sent = self.maybe_sent and bool(question.text.strip())
        self._jobs.keep_up("save", None, self.save)
        self._updated()

    async def save(self) -> None:
        await self._restore()
        question, maybe_sent = self.question, self.maybe_sent
        draft = Draft(question, maybe_sent) if question.text.strip() and not self.accepted else None
        try:
            await self._ask.keep_draft(self.begun_in, draft)
            self.unsaved = self.question != question
        except StorageError as error:
            self.problem = str(error)
            self._updated()

    def send(self, *, new_session: bool = False) -> None:
        if self.question.text.strip() and not (self.sending or self.accepted):
            self.question = self.question._replace(session_id="") if new_session else self.question
            self.turn, self.problem = Turn(self.question, "sending"), ""
            self._jobs.start(self._send(self.question.text))
            self._updated()

    async def _send(self, seen: str) -> None:
        try:
            await self._settle()
            if self.question.text != seen:  # a stored draft has come in, which the user has not read
                self.turn = None
                self._updated()
                return
            doubted = self.maybe_sent
            async with aclosing(self._ask.send(self.question._replace(text=seen.strip()))) as turns:
                async for turn in turns:
                    if not self.accepted:
                        await self._advance(turn, doubted)
                    if turn.trace:
                        self._heard(turn)
        except IdaError as error:
            self._fail(Turn(self.question, "not_sent", error=error))

    async def _advance(self, turn: Turn, doubted: bool) -> None:
        self.question = turn.question._replace(text=self.question.text)
        self.maybe_sent = doubted or turn.stage not in ("refused", "not_sent")
        self.unsaved = True
        if turn.trace:
            self.turn = turn
            self._heard(turn)
            self.changed.send(QuestionAccepted(turn.trace.task))
        elif turn.over:
            self._fail(turn)
        else:
            self.turn = turn
            self._updated()
        await self.save()  # before it goes out, so that a run that is killed leaves the doubt on record

    def _fail(self, turn: Turn) -> None:
        context = self._context
        self.turn, self.problem = turn, f"{turn_words(turn)}\n{turn_advice(turn)}".strip()
        if turn.error:
            context.service_failed(turn.error)
        if not self.watched:
            key = context.keys["follow_up" if self.begun_in else "new_conversation"]
            context.say(
                f"{turn_words(turn)}\n{_('Your draft is kept: {key} opens it.', key=key)}", "error", 30
            )
        self._updated()

    def _updated(self) -> None:
        self.changed.send(Updated())
