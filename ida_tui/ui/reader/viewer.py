"""One task: its question and facts, over its report, steps, events and raw JSON."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING

from cachetools import LRUCache
from rich.cells import cell_len

from ida_tui.i18n import _
from ida_tui.model.task import WAITING, TaskRef
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.folding import fold
from ida_tui.model.text.jsontext import pretty
from ida_tui.model.traces.trace import REPORT_SEAM, Trace
from ida_tui.render.asking import link_words
from ida_tui.render.figures import tally
from ida_tui.render.labels import agent_label, moment, state_look, task_title
from ida_tui.render.sections import Code, Label, Markdown, Plain, Section
from ida_tui.render.task_detail import answer_sections, diagnosis_sections, is_stalled, task_facts
from ida_tui.ui.keyboard import keyboard_of
from ida_tui.ui.reader.events_tab import EventsTab
from ida_tui.ui.reader.pane import Reader
from ida_tui.ui.reader.steps_tab import StepsTab
from ida_tui.ui.reader.tabs import MOST_REMEMBERED, DocumentTab, SlowDocumentTab, Tab
from ida_tui.ui.spans import Row, Span, dotted, wrapped
from ida_tui.ui.state.reading import TraceState
from ida_tui.ui.state.subject import Clip, Landing

if TYPE_CHECKING:
    from ida_tui.model.results.verdicts import Finding

_QUESTION_ROWS, _QUESTION_CELLS = 2, 100


class Viewer(Reader):
    def __init__(
        self, loader: TraceState, tab_shown: Callable[[], object], landing: Landing | None = None
    ) -> None:
        super().__init__(loader, tab_shown)
        self.loader, self.state = loader, loader.state
        self.trace: Trace | None = None  # the one that the tabs are filled from
        self.report = DocumentTab(self.desk, "report", _("Report"), self._report_sections)
        self.steps = StepsTab(self.desk, loader, lambda: keyboard_of(self).run_named("time"))
        self.raw = SlowDocumentTab(self.desk, "raw", _("Raw"), self._raw_sections)
        self.tabs = [self.report, self.steps, EventsTab(self.desk, loader), self.raw]
        self.tab = self.report
        self._chosen_tabs = LRUCache[Hashable, Tab](MOST_REMEMBERED)
        self._landing = landing
        self._diagnosis: list[Section] = []
        self._question_first = False
        self._marked: list[Finding] = []
        self.chosen_figure: Finding | None = None  # the last that the user went to

    def has_trace(self) -> bool:
        return self.trace is not None

    def has_report(self) -> bool:
        return bool(self.trace and self.trace.answer.reports)

    def shows_report(self) -> bool:
        return self.has_trace() and self.tab is self.report

    def shows_steps(self) -> bool:
        return self.has_trace() and self.tab is self.steps

    def redraw(self) -> None:
        self.notice.redraw()
        if self.loader.ref != self.desk.reading:
            self.desk.jobs.cancel()
            self.desk.reading, self.trace, self._question_first = self.loader.ref, None, False
            self.chosen_figure = None
        before, trace = self.trace, self.loader.trace
        marked, self._marked = self._marked, self.loader.check.flagged
        if trace and trace is before:
            if marked is not self._marked and self.tab is self.report:
                self.report.show()
            self.relabel()
            return
        self.trace, self._diagnosis = trace, diagnosis_sections(trace) if trace else []
        self.desk.heavy = trace is not None and trace.is_long
        if trace is None:
            self.show_tab(self.tab if self.is_open() else self.report)
            return
        # An answer from sessionInfo comes a moment after the trace.
        late_answer = before and before.lacks_answer and trace.answer
        # One's own question is watched from its start: first its steps, then its report.
        unfolds = self.loader.is_asked and before and not before.answer
        self.show_tab(self._first_tab(trace) if before is None or late_answer or unfolds else self.tab)
        if self._landing:
            self.land(self._landing)

    def _first_tab(self, trace: Trace) -> Tab:
        if chosen := self._chosen_tabs.get(self.desk.reading):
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
        self._chosen_tabs[self.desk.reading] = tab
        self.show_tab(tab)

    def labels(self) -> tuple[str, str]:
        task = self.loader.task
        if task is None:
            return _("Viewer"), ""
        facts = task_facts(self.trace) if self.trace else []
        return " · ".join([f"{state_look(task.state).glyph} {task.id}", *facts]), self.loader.status

    @property
    def crumb(self) -> str:
        return self.loader.task.id if self.loader.task else _("Viewer")

    def heading(self, width: int) -> Sequence[Row]:
        task = self.loader.task
        if task is None:
            return ()
        rows = wrapped(task_title(task), width, "bold", most=_QUESTION_ROWS)
        agent = agent_label(task.agent_id, self.state.agents.get(task.agent_id, ""))
        facts = [Span(dotted(moment(task.began_ms), agent, str(task.ref)), "muted")]
        if owner := self.state.owner_of(task.session_id):
            facts.insert(0, Span(f"{owner} · ", "tag"))
        if is_stalled(task, self.state.options.stall_ms):
            facts.insert(0, Span(f"{state_look('stalled').glyph} {state_look('stalled').word} · ", "warning"))
        rows += [Row(facts), *self._annotations(task.ref)]
        if self.tab is not self.report:  # the report has it in full
            for section in self._diagnosis:
                assert isinstance(section, Plain)
                text, most = " ".join(section.text[:1000].split()), 2 if section.tone == "error" else 1
                rows += wrapped(text, width, section.tone, most)
        return rows

    def badge(self) -> list[Span]:
        check = self.loader.check
        if not check.findings:
            return []
        style = "bold error" if check.flagged else "muted"
        return [Span(f" {tally(check.verdicts)}", style, self._show_figures)]

    def _show_figures(self) -> None:
        keyboard_of(self).run_named("figures")

    def _reports_in(self, sections: Sequence[Section]) -> Iterator[tuple[int, range]]:
        """Each report's index among the sections, and its stretch of the text that the check read."""
        start = 0
        for index, section in enumerate(sections):
            if isinstance(section, Markdown):
                yield index, range(start, start + len(section.text))
                start += len(section.text) + len(REPORT_SEAM)

    def reveal_figure(self, finding: "Finding") -> None:
        self.choose_tab(self.report)
        for index, extent in self._reports_in(self.document.sections):
            if finding.start in extent:
                self.document.reveal_figure(index, finding.start - extent.start, finding.end - extent.start)

    def _annotations(self, ref: TaskRef) -> list[Row]:
        notes = [note.text for note in reversed(self.state.notebook.about(ref)) if note.kind == "note"]
        spans = [Span(f"✓ {_('resolved')}  ", "success")] if self.state.notebook.is_resolved(ref) else []
        if rating := self.state.notebook.ratings.get(ref):
            spans.append(
                Span(f"▲ {_('Rated good')}  ", "success")
                if rating == "good"
                else Span(f"▼ {_('Rated bad')}  ", "error")
            )
        spans += [Span(f"✎ {one_line(text)}  ", "tag") for text in notes]
        link = self.state.notebook.link_of(ref)
        spans += [Span(f"↻ {link_words(link, ref, self.state.keys['compare'])}", "tag")] if link else []
        return [Row(spans)] if spans else []

    def _report_sections(self) -> list[Section]:
        trace = self.trace
        if trace is None:
            return [Plain(self.loader.waiting_text, "muted")] if self.loader.waiting_text else []
        sections = [*self._diagnosis, *answer_sections(trace, self.state.account)]
        beyond_heading = cell_len(trace.question[:200]) > _QUESTION_CELLS or "\n" in trace.question.strip()
        if self._question_first or beyond_heading:
            sections[:0] = [Label(_("Question"), "muted"), Plain(trace.question), Label(_("Answer"), "muted")]
        for index, extent in self._reports_in(sections):
            inside = (it for it in self._marked if it.start in extent)
            flagged = tuple((it.start - extent.start, it.end - extent.start) for it in inside)
            sections[index] = Markdown(sections[index].text, flagged)
        return sections

    def _raw_sections(self) -> list[Section]:
        if (trace := self.trace) is None:
            return [Plain(self.loader.waiting_text, "muted")]
        record = trace.record
        parts = {
            "sessionHistory": record.history,
            _("GetTask, less what history repeats"): record.snapshot,
            "sessionInfo": record.answer,
            _("Session"): record.session or None,
        }
        shown = ((name, pretty(part)) for name, part in parts.items() if part is not None)
        return [section for name, text in shown for section in (Label(name, level=1), Code(text, "json"))]

    def escape(self) -> bool:
        if super().escape():
            return True
        filtered = self.tab is self.steps and self.steps.tree.filtered
        if filtered:
            self.steps.set_filter()
        return filtered

    def main_clips(self) -> list[Clip]:
        if (trace := self.trace) is None:
            return [] if self.loader.task else super().main_clips()
        if self.tab is self.raw:
            return [Clip("JSON", lambda: pretty(trace.record.history))]
        report = Clip(_("report"), lambda: trace.answer.markdown or "")
        question = Clip(_("question"), lambda: trace.question)
        return [report, question] if trace.answer.reports else super().main_clips()

    def link(self) -> str:
        keys, account = self.trace.answer.html_keys if self.trace else (), self.state.account
        return account.report_url(keys[-1]) if account and keys else ""

    def double_click(self) -> None:
        if self.shows_steps():
            self.steps.toggle_fold()

    def filter_steps(self) -> None:
        if not self.shows_steps():
            self.choose_tab(self.steps)
        self.app.push_screen(self.steps.filter_picker())

    def next_error(self) -> None:
        if not (looking := self.shows_steps()):
            self.choose_tab(self.steps)
        self.steps.next_error(skip_current=looking)
