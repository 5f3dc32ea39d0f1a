"""The check of the open report's figures, which runs behind the screen."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ida_tui.model.errors import IdaError
from ida_tui.model.task import RUNNING
from ida_tui.model.traces.trace import Trace
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.jobs import Jobs

if TYPE_CHECKING:
    from ida_tui.model.results.verdicts import Finding, Verdict

_KEY_SECONDS = 0.04  # after a key, the check leaves the processor to the screen for this long


class _Abandoned(Exception):
    """Ends a check on its thread, which cannot be cancelled from outside."""


class FigureCheck:
    def __init__(self, state: AppState, jobs: Jobs, updated: Callable[[], object]) -> None:
        self._state, self._jobs, self._updated = state, jobs, updated
        self._trace: Trace | None = None
        self.findings: list[Finding] | None = None  # in the report's order; None until they are known
        self.flagged: list[Finding] = []
        self.verdicts: Counter[Verdict] = Counter()  # of `findings`, once they are known

    @property
    def is_waiting(self) -> bool:
        return self._trace is not None and self._trace.task.state in RUNNING

    @property
    def is_settled(self) -> bool:
        return self.findings is not None or not (self._trace and self._trace.answer.reports)

    def follow(self, trace: Trace | None) -> None:
        """A report that is still being written is left until it is whole."""
        before, self._trace = self._trace, trace
        if not (trace and before and (trace.task.ref, trace.answer) == (before.task.ref, before.answer)):
            self.findings, self.flagged = None, []
        if trace and trace.answer.reports and not self.is_waiting:
            self._jobs.start(self._run(trace), "check")
        else:
            self._jobs.cancel("check")

    async def _run(self, trace: Trace) -> None:
        """Earlier turns can only clear a flag, so the archive and then the server are asked only while there is one."""
        state, known = self._state, list[Trace]()
        await state.painted()
        findings = await self._check(trace, known)
        for fetch in (False, True):
            if any(finding.in_doubt for finding in findings) and (state.online or not fetch):
                await asyncio.sleep(state.options.pace.settle * fetch)
                with suppress(IdaError):  # the reading of the trace tells the user what is wrong
                    earlier = await state.history.earlier_turns.of([trace.task], fetch=fetch)
                    if [turn.task.ref for turn in earlier] != [turn.task.ref for turn in known]:
                        findings, known = await self._check(trace, earlier), earlier
            if findings is not self.findings:
                self.findings, self.flagged = findings, [each for each in findings if each.flagged]
                self.verdicts = Counter(each.verdict for each in findings)
                self._updated()

    async def _check(self, trace: Trace, earlier: Sequence[Trace]) -> "list[Finding]":
        abandoned = threading.Event()

        def pause() -> None:
            if (left := self._state.last_key + _KEY_SECONDS - time.monotonic()) > 0:
                abandoned.wait(left)
            if abandoned.is_set():
                raise _Abandoned

        def work() -> "list[Finding]":
            from ida_tui.model.results.check import check  # not for the first frame

            return check(trace, earlier, pause)

        try:
            return await asyncio.to_thread(work)
        finally:
            abandoned.set()
