"""The questions and retries of this run. They go on whatever is on screen."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing

from ida_tui.history.retries import Plan
from ida_tui.i18n import _
from ida_tui.model.asking import Question, Turn
from ida_tui.model.task import TaskRef
from ida_tui.model.text.cleaning import clean, one_line
from ida_tui.model.traces.trace import Trace
from ida_tui.render.asking import left_running_words, turn_advice, turn_words
from ida_tui.ui.spans import Span
from ida_tui.ui.state.changes import StatusChanged, StoredChanged, TaskGrew
from ida_tui.ui.state.context import Context
from ida_tui.ui.state.writing import Writing

__all__ = ["Asking", "Plan"]


class Asking:
    def __init__(self, context: Context) -> None:
        self.live: dict[TaskRef, Trace] = {}
        self.retrying: dict[TaskRef | None, Turn | None] = {}  # by original; None until its turn comes
        self.challenges: dict[TaskRef, str] = {}  # of the flagged figure that the user has gone to
        self._context, self._ask = context, context.history.ask
        self._writings: dict[str, Writing] = {}
        self._stop = asyncio.Event()

    def writing(self, session_id: str) -> Writing:
        held = self._writings.get(session_id)
        if held is None or held.accepted or not (held.question.text or held.sending):
            held = self._writings[session_id] = Writing(self._context, session_id, self._heard)
        held.prepare()
        return held

    async def save_drafts(self) -> None:
        for writing in self._writings.values():
            if writing.unsaved:
                await writing.save()

    def _heard(self, turn: Turn, *, quietly: bool = False) -> None:
        assert turn.trace
        context, ref = self._context, turn.trace.task.ref
        is_new, self.live[ref] = ref not in self.live, turn.trace
        if turn.over:
            del self.live[ref]
        context.changed.send(TaskGrew(turn))
        if is_new or turn.over:
            context.changed.send(StoredChanged(on_server=True))
        if turn.error:
            context.service_failed(turn.error)
        if turn.over and not quietly:
            words = f"{turn_words(turn)}\n{one_line(turn.question.text, 60)}"
            context.say(words, "information" if turn.succeeded else "warning")

    @property
    def status(self) -> Span | None:
        if len(self.retrying) > 1:
            done = sum(turn is not None and turn.over for turn in self.retrying.values())
            words = _("retrying {done}/{total}", done=done, total=len(self.retrying))
            stop = " · " + _("{key} stops", key=self._context.keys["retry"]) if self.unsent else ""
            return Span(words + stop, "accent")
        return Span(_("{n} running", n=len(self.live)), "accent") if self.live else None

    @property
    def unsent(self) -> int:
        return 0 if self._stop.is_set() else sum(turn is None for turn in self.retrying.values())

    async def plan(self, refs: Sequence[TaskRef]) -> Plan:
        return await self._ask.retries.plan(refs)

    def retry(self, questions: Sequence[Question]) -> None:
        if questions := [each for each in questions if each.retry_of not in self.retrying]:
            self.retrying |= dict.fromkeys(question.retry_of for question in questions)
            self._stop = asyncio.Event()
            self._context.jobs.start(self._retry(questions, self._stop))

    def stop_retrying(self) -> None:
        self._stop.set()
        self._context.changed.send(StatusChanged())

    async def _retry(self, questions: Sequence[Question], stop: asyncio.Event) -> None:
        ends: list[Turn] = []
        async with aclosing(self._ask.retries.run(questions, stop)) as turns:
            async for turn in turns:
                self.retrying[turn.question.retry_of] = turn
                ends += [turn] * turn.over
                if turn.trace:
                    self._heard(turn, quietly=len(questions) > 1)
                elif turn.error:
                    self._context.service_failed(turn.error)
                self._context.changed.send(StatusChanged())
        self._retried(questions, ends)

    def _retried(self, questions: Sequence[Question], ends: list[Turn]) -> None:
        context = self._context
        for question in questions:
            del self.retrying[question.retry_of]
        context.changed.send(StatusChanged())
        lines, good = list[str](), sum(turn.succeeded for turn in ends)
        if len(ends) > 1:
            counts = {
                _("answered"): good,
                _("not answered"): sum(turn.stage == "ended" for turn in ends) - good,
                _("outcome unknown"): sum(turn.stage in ("unsettled", "lost") for turn in ends),
                _("not accepted"): sum(turn.stage == "refused" for turn in ends),
                _("not sent"): sum(turn.stage == "not_sent" for turn in ends),
            }
            tally = " · ".join(f"{name} {count}" for name, count in counts.items() if count)
            lines.append(_("Retries: {tally}", tally=tally))
        if failed := next((turn for turn in ends if turn.error and not turn.trace), None):
            lines += [f"{failed.question.retry_of} → {turn_words(failed)}", turn_advice(failed)]
        if questions[0].session_id and any(turn.session_refused for turn in ends):
            lines.append(_("To try a new session, press {key} and choose it.", key=context.keys["retry"]))
        if lines:
            context.say("\n".join(filter(None, lines)), "information" if good == len(ends) else "warning", 20)

    @property
    def parting_words(self) -> list[str]:
        words = [left_running_words(ref) for ref in self.live]
        turns = [*self.retrying.values(), *(writing.turn for writing in self._writings.values())]
        unsettled = (turn for turn in turns if turn and not (turn.over or turn.trace))
        words += [
            turn_words(turn._replace(stage="unsettled")) for turn in unsettled if turn.question.session_id
        ]
        if waiting := [str(ref) for ref, turn in self.retrying.items() if turn is None]:
            words.append(_("Not tried: {tasks}", tasks=" ".join(waiting)))
        unsaved = (
            each.question.text for each in self._writings.values() if each.unsaved and not each.accepted
        )
        return words + [f"{_('Your question was:')}\n{clean(text)}" for text in unsaved if text.strip()]
