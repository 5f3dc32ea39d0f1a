"""One task: its question and facts, over its report, steps, events and raw JSON."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import NamedTuple

from rich.cells import cell_len

from ida_tui.history.following import follow
from ida_tui.history.traces import read_trace
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, NotInHistory
from ida_tui.model.task import RUNNING, WAITING, Task
from ida_tui.model.text.folding import fold
from ida_tui.model.text.jsontext import pretty
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version
from ida_tui.render.labels import agent_label, moment, state_look, task_title
from ida_tui.render.sections import Code, Label, Plain, Section
from ida_tui.render.task_detail import answer_sections, diagnosis_sections, is_stalled, task_facts
from ida_tui.ui.actions.notebook import annotation_rows
from ida_tui.ui.reader.events_tab import EventsTab
from ida_tui.ui.reader.reader import Reader
from ida_tui.ui.reader.steps_tab import StepsTab
from ida_tui.ui.reader.tabs import DocumentTab, SlowDocumentTab, Tab, remember
from ida_tui.ui.spans import Row, Span, wrapped
from ida_tui.ui.widgets.pane import freshness

_STEP_ACTIONS = ("fold", "fold_all", "unfold_all", "fold_more", "fold_less", "undisplayed")
_QUESTION_ROWS, _QUESTION_CELLS = 2, 100


class Landing(NamedTuple):
    """Where to open a task."""

    step_key: str = ""
    needle: str = ""


class Viewer(Reader):
    def __init__(self, learnt: Callable[[Task, bool], object] = lambda _task, _done: None) -> None:
        """`learnt` is told what each trace says of its task, and whether the reading is over."""
        super().__init__()
        self.listed: Task | None = None
        self.trace: Trace | None = None
        self.report = DocumentTab(self, "report", _("Report"), self._report_sections)
        self.steps = StepsTab(self)
        self.raw = SlowDocumentTab(self, "raw", _("Raw"), self._raw_sections)
        self.tabs = [self.report, self.steps, EventsTab(self), self.raw]
        self.tab = self.report
        self.rows.when_chosen = lambda: self.do_fold() if self.can("fold") else None
        self._learnt = learnt
        self._chosen_tabs: dict[Hashable, Tab] = {}
        self._landing: Landing | None = None
        self._diagnosis: list[Section] = []
        self._fresh = self._reading = self._question_first = False
        self._idle = True

    @property
    def shown_task(self) -> Task | None:
        return self.trace.task if self.trace else self.listed

    @property
    def heavy(self) -> bool:
        return self.trace is not None and self.trace.is_long

    def open(self, task: Task | None, landing: Landing | None = None, *, wait: bool = True) -> None:
        self.stop_working()
        self.workers.cancel_node(self)
        self.listed, self.subject, self._landing = task, task and task.ref, landing
        self.trace, self._diagnosis, self._fresh, self._reading = None, [], False, task is not None
        self._question_first = False
        self.set_error(None)
        if at_hand := task and self.history.keeper.get(task.ref):
            self.apply(Version(at_hand, fresh=False, partial=self.history.online))
        else:
            self.show_tab(self.tab if task else self.report)
        self.load(wait=wait)

    def load(self, *, wait: bool = False, refresh: bool = False) -> None:
        if self.listed:
            self.work("trace", self._read, self.listed, wait, refresh)

    async def _read(self, task: Task, wait: bool, refresh: bool) -> None:
        self._reading = True
        try:
            async with aclosing(read_trace(self.history, task.ref, refresh=refresh)) as versions:
                async for version in versions:
                    self.apply(version)
                    if wait and version.partial and not version.fresh:
                        await asyncio.sleep(self.history.options.pace.settle)
            assert self.trace
            self._learnt(self.trace.task, True)
            if self.history.online:
                async with aclosing(follow(self.history, self.trace)) as live:
                    async for version in live:
                        self.apply(version)
        except IdaError as error:
            self._reading = False
            self.set_error(error)
            self.show_tab(self.tab)
            self._learnt(replace(self.shown_task or task, absent=isinstance(error, NotInHistory)), True)

    def apply(self, version: Version[Trace | None]) -> None:
        before, self._fresh, self._reading = self.trace, version.fresh, version.partial
        if version.fresh:
            self.set_error(None)
        if version.fresh and version.partial:  # a lone fresh version is from memory
            self.browser.service.answered()
        if (trace := version.value) is None or trace is before:
            self.relabel()
            return
        self.trace, self._diagnosis = trace, diagnosis_sections(trace)
        # An answer from sessionInfo comes a moment after the trace.
        late_answer = (
            before and before.lacks_answer and trace.answer and self.subject not in self._chosen_tabs
        )
        self.show_tab(self._first_tab(trace) if before is None or late_answer else self.tab)
        if self._landing:
            self.land(self._landing)
        self._learnt(trace.task, False)

    def _first_tab(self, trace: Trace) -> Tab:
        if chosen := self._chosen_tabs.get(self.subject):
            return chosen
        if trace.task.problem:
            return self.raw
        return self.report if trace.answer or not trace.steps or trace.task.state in WAITING else self.steps

    def land(self, landing: Landing) -> None:
        self._landing = None
        if self.trace and landing.step_key in self.trace.step_index:
            self.choose_tab(self.steps)
            self.steps.reveal(self.trace.steps[self.trace.step_index[landing.step_key]])
        elif landing.needle:
            self._question_first = fold(landing.needle) in fold(self.trace.question if self.trace else "")
            self.choose_tab(self.report)
        self.look_for(landing.needle)

    def choose_tab(self, tab: Tab) -> None:
        self.show_tab(remember(self._chosen_tabs, self.subject, tab))

    def labels(self) -> tuple[str, str]:
        task = self.shown_task
        if task is None:
            return _("Viewer"), ""
        facts = task_facts(self.trace) if self.trace else []
        title = " · ".join([f"{state_look(task.state).glyph} {task.id}", *facts])
        if self.trace is None:
            return title, ""
        if task.state in RUNNING and self._fresh and self._reading:
            return title, _("live")
        return title, freshness(self.history, fresh=self._fresh, checking=self._reading)

    @property
    def crumb(self) -> str:
        return self.shown_task.id if self.shown_task else _("Viewer")

    def heading(self, width: int) -> Sequence[Row]:
        task = self.shown_task
        if task is None:
            return ()
        rows = wrapped(task_title(task), width, "bold", most=_QUESTION_ROWS)
        agent = agent_label(task.agent_id, self.browser.agents.get(task.agent_id, ""))
        facts = [Span(" · ".join(filter(None, (moment(task.began_ms), agent, str(task.ref)))), "muted")]
        if is_stalled(task, self.history.options.stall_ms):
            facts.insert(0, Span(f"{state_look('stalled').glyph} {state_look('stalled').word} · ", "warning"))
        rows += [Row(facts), *annotation_rows(self.browser.notebook.about(task.ref))]
        if self.tab is not self.report:  # the report has it in full
            for section in self._diagnosis:
                assert isinstance(section, Plain)
                rows += wrapped(
                    " ".join(section.text[:1000].split()),
                    width,
                    section.tone,
                    most=2 if section.tone == "error" else 1,
                )
        return rows

    def waiting_text(self) -> str:
        if self.listed is None:
            return _("There is no task to show.") if self._idle else ""
        return "" if self.error else _("Loading the trace…")

    def set_idle(self, idle: bool) -> None:
        """Whether no task is on its way."""
        if idle != self._idle:
            self._idle = idle
            if self.listed is None:
                self.show_tab(self.tab)

    def _report_sections(self) -> list[Section]:
        trace = self.trace
        if trace is None:
            return [Plain(self.waiting_text(), "muted")] if self.waiting_text() else []
        sections = [*self._diagnosis, *answer_sections(trace, self.history.account)]
        if (
            self._question_first
            or cell_len(trace.question[:200]) > _QUESTION_CELLS
            or "\n" in trace.question.strip()
        ):  # more than the heading holds
            return [
                Label(_("Question"), "muted"),
                Plain(trace.question),
                Label(_("Answer"), "muted"),
                *sections,
            ]
        return sections

    def _raw_sections(self) -> list[Section]:
        if (trace := self.trace) is None:
            return [Plain(self.waiting_text(), "muted")]
        record = trace.record
        parts = {
            "sessionHistory": record.history,
            _("GetTask, less what history repeats"): record.snapshot,
            "sessionInfo": record.answer,
            _("Session"): record.session or None,
        }
        pairs = (
            (Label(name, level=1), Code(pretty(part), "json"))
            for name, part in parts.items()
            if part is not None
        )
        return [section for pair in pairs for section in pair]

    def escape(self) -> bool:
        if super().escape():
            return True
        filtered = self.tab is self.steps and self.steps.tree.filtered
        if filtered:
            self.steps.set_filter()
        return filtered

    def can(self, action: str) -> bool:
        if action in _STEP_ACTIONS:
            return self.trace is not None and self.tab is self.steps
        if action in ("next_error", "filter_steps", "evidence", "figures", "time"):
            return self.trace is not None and (action != "figures" or self.tab is self.report)
        return super().can(action)

    def _in_steps(self) -> Trace:
        assert self.trace
        if self.tab is not self.steps:
            self.choose_tab(self.steps)
        return self.trace

    def do_fold(self) -> None:
        self.steps.toggle_fold(self._in_steps())

    def do_fold_all(self) -> None:
        self.steps.fold_to(self._in_steps(), 0)

    def do_unfold_all(self) -> None:
        trace = self._in_steps()
        self.steps.fold_to(trace, len(trace.steps))

    def do_fold_more(self) -> None:
        self.steps.fold_by(self._in_steps(), -1)

    def do_fold_less(self) -> None:
        self.steps.fold_by(self._in_steps(), 1)

    def do_undisplayed(self) -> None:
        self.steps.toggle_undisplayed(self._in_steps())

    def do_filter_steps(self) -> None:
        self.steps.ask_for_filter(self._in_steps())

    def do_next_error(self) -> None:
        looking = self.tab is self.steps
        self.steps.next_error(self._in_steps(), skip_current=looking)

    def do_evidence(self) -> None:
        from ida_tui.ui.reader.evidence import show_evidence

        show_evidence(self)

    def do_time(self) -> None:
        from ida_tui.ui.reader.evidence import show_time

        show_time(self)

    def do_figures(self) -> None:
        from ida_tui.ui.reader.evidence import show_figures

        self.work("figures", show_figures, self)
