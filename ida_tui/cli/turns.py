"""Print questions as they go: progress on standard error, and each ended task on standard output."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from ida_tui.cli import output
from ida_tui.cli.trace_text import outcome_lines
from ida_tui.history.bundle import Bundle
from ida_tui.history.core import History
from ida_tui.model.asking import Turn
from ida_tui.model.errors import IdaError, UsageError
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.render.asking import left_running_words, switches_words, turn_advice, turn_words
from ida_tui.render.export.json_lines import judged_json
from ida_tui.render.step_detail import step_title

_LAST_LOOK_SECONDS = 3


class TurnPrinter:
    def __init__(self, history: History, *, as_json: bool, several: bool = False) -> None:
        self.latest: dict[TaskRef | None, Turn] = {}  # by the task that each repeats
        self._history, self._as_json, self._several = history, as_json, several
        self._steps_told: set[str] = set()

    def watch(self, runner: asyncio.Runner, turns: AsyncGenerator[Turn, None]) -> int:
        """Returns the exit code."""
        try:
            runner.run(self._print(turns))
        except KeyboardInterrupt:
            for turn in self.latest.values():
                if turn.trace and not turn.over:
                    _say_left(turn.trace)
            runner.run(self._settle([t for t in self.latest.values() if not (t.trace or t.over)]))
            raise
        return int(not all(turn.succeeded for turn in self.latest.values()))

    async def _print(self, turns: AsyncGenerator[Turn, None]) -> None:
        async with aclosing(turns):
            async for turn in turns:
                before, self.latest[turn.question.retry_of] = self.latest.get(turn.question.retry_of), turn
                if isinstance(turn.error, UsageError) and not turn.question.retry_of:
                    raise turn.error
                if before is None or before.stage != turn.stage:
                    self._say(turn)
                if turn.trace and turn.stage == "ended":
                    await self._write(turn.trace)
                elif turn.trace and not self._several:
                    self._say_steps(turn.trace)

    def _say(self, turn: Turn) -> None:
        original = turn.question.retry_of
        words = f"{original} → {turn_words(turn)}" if original else turn_words(turn)
        if turn.error:
            output.fail(words, turn_advice(turn))
        elif turn.stage == "sending":
            output.note(f"{words} ({switches_words(turn.question.switches)})")
        else:
            output.note(words, "warning" if turn.over and not turn.succeeded else "muted")

    def _say_steps(self, trace: Trace) -> None:
        for step in trace.steps:
            if step.key not in self._steps_told and step.displayed and step.name:
                self._steps_told.add(step.key)
                output.note(f"{'  ' * min(step.depth + 1, 6)}{step_title(step)}")

    async def _write(self, trace: Trace) -> None:
        if self._as_json:
            output.write_json(judged_json(trace, await self._history.exports.of_trace(trace)))
            return
        bundle = Bundle(Session(trace.task.session_id), [trace], account=self._history.account)
        heading = [output.paint(f"# {trace.task.ref}", "accent"), ""] if self._several else []
        lines = [*heading, *outcome_lines(bundle, trace), *[""] * self._several]
        if trace.answer:
            output.write(*lines)
        else:  # a script must not take it for a report
            output.note("\n".join(outcome_lines(bundle, trace, plain=True)), "normal")

    async def _settle(self, turns: list[Turn]) -> None:
        """These were interrupted between their sending and any reply."""
        for turn in turns:
            trace = None
            with suppress(IdaError, TimeoutError):
                async with asyncio.timeout(_LAST_LOOK_SECONDS):
                    trace = await self._history.ask.find(turn.question)
            if trace:
                _say_left(trace)
            else:
                output.warn(turn_words(turn._replace(stage="unsettled")))


def _say_left(trace: Trace) -> None:
    output.warn(left_running_words(trace.task.ref))
