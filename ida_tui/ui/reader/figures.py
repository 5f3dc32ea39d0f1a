"""The list of a report's figures, and the way from each to the data."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.content import Content

from ida_tui.i18n import _
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render import figures
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.grid.screen import GridScreen
from ida_tui.ui.reader.screens import SourceScreen
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.spans import Row, Span, padded, width_of, wrapped
from ida_tui.ui.state.changes import Change, CursorMoved, Updated
from ida_tui.ui.state.grid import GridState
from ida_tui.ui.state.reading import TraceState
from ida_tui.ui.state.subject import Landing
from ida_tui.ui.widgets.lines import Lines

if TYPE_CHECKING:
    from ida_tui.model.results.verdicts import Finding

_NUMBER = lazy_pattern(r"[\d,.]*\d")
_DETAIL_ROWS = 3


class FigureList(Picker):
    """Flagged ones first. It may open before the check has ended, and fills when it does."""

    def __init__(
        self, reading: TraceState, go: Callable[["Finding"], object], start: "Finding | None"
    ) -> None:
        super().__init__(_("Figures"), [])
        self.reading, self._go, self._start = reading, go, start
        self._listed: list[Finding] | None = None
        self._findings: dict[int, Finding] = {}  # by the identity of their choices
        self._report = ""
        self._detail = Lines(self._draw_detail)
        self.frame.add_class("-wide")
        self.rows.changed.on(CursorMoved, lambda _change: self._detail.redraw())
        self.rows.changed.on(Updated, lambda _change: self._detail.redraw())
        self._fill()
        reading.changed.on(Updated, self._fill)

    @property
    def finding(self) -> "Finding | None":
        """The figure under the cursor."""
        return self._findings.get(id(self.rows.current))

    @property
    def challenge(self) -> str:
        return figures.challenge(self._report, finding) if (finding := self.finding) else ""

    def on_unmount(self) -> None:
        self.reading.changed.off(self._fill)

    def content(self) -> ComposeResult:
        if self.reading.state.online:
            self.frame.border_subtitle = Content(
                _("{key} asks about it", key=self.keyboard.keys["follow_up"])
            )
        yield from (*super().content(), self._detail)

    def _fill(self, _change: Change | None = None) -> None:
        check, trace = self.reading.check, self.reading.trace
        self.empty = _("This report states no figure.") if check.is_settled else _("Checking…")
        if check.is_waiting:
            self.empty = _("The figures are checked once the task has ended.")
        self.view.redraw()
        if check.findings is self._listed and self.is_attached:
            return
        self._listed, self._report = check.findings, (trace and trace.answer.markdown) or ""
        findings = figures.flagged_first(check.findings or ())
        words = {verdict: figures.verdict_label(verdict)[0] for verdict in {it.verdict for it in findings}}
        self.choices = [
            Choice(
                it.text,
                partial(self._go, it),
                lead=words[it.verdict],
                alias=self._report[max(0, it.start - 30) : it.end + 10],
            )
            for it in findings
        ]
        self._findings = dict(zip(map(id, self.choices), findings, strict=True))
        self._word_width = max(map(cell_len, words.values()), default=0) + 2
        here = self._start.start if self._start else None
        self.rows.set_items(
            self.choices, cursor=next((n for n, it in enumerate(findings) if it.start == here), 0)
        )
        self.frame.styles.height = max(3, len(findings)) + _DETAIL_ROWS + 6
        if findings:
            self.frame.border_title = Content(figures.tally(check.verdicts))

    def draw(self, choice: Choice, width: int) -> list[Row]:
        finding = self._findings[id(choice)]
        word, tone = figures.verdict_label(finding.verdict)
        lead = padded(word, self._word_width, tone)
        figure = Span(figures.shown(finding), "flagged" if finding.flagged else "bold")
        right = [Span(f"→ {finding.correction}", "bold")] if finding.correction else []
        room = width - width_of([lead, figure, *right]) - 1
        before = after = room
        while True:  # the longer side gives way, by whole words and numbers
            around = figures.surroundings(self._report, finding, max(0, before), max(0, after))
            sizes = cell_len(around.before), cell_len(around.after)
            if sum(sizes) <= room or max(before, after) <= 0:
                break
            step = max(2, (sum(sizes) - room) // 4)
            if after <= 0 or (sizes[0] > 2 * sizes[1] and before > 0):
                before -= step
            else:
                after -= step
        return [Row([lead, Span(around.before, "muted"), figure, Span(around.after, "muted")], right)]

    def _draw_detail(self, width: int) -> list[Row]:
        rows: list[Row] = []
        if finding := self.finding:
            rows = wrapped(figures.explanation(finding), width, most=_DETAIL_ROWS - bool(finding.source))
            rows += [Row([Span(figures.source_words(finding.source), "accent")])] if finding.source else []
        return [Row([Span("─" * width, "border")]), *rows, *[Row(())] * (_DETAIL_ROWS - len(rows))]


def show_figures(viewer: Viewer) -> None:
    viewer.app.push_screen(FigureList(viewer.loader, partial(_go, viewer), viewer.chosen_figure))


def _go(viewer: Viewer, finding: "Finding") -> None:
    """The data opens over the report, which so keeps its place. A figure with no source shows in the report."""
    viewer.chosen_figure, source, trace = finding, finding.source, viewer.trace
    if trace:
        challenge = figures.challenge(trace.answer.markdown or "", finding)
        viewer.state.asking.challenges = {trace.task.ref: challenge}
    if source is None or trace is None:
        viewer.reveal_figure(finding)
    elif source.table is not None:
        word, tone = figures.verdict_label(finding.verdict)
        before, after = figures.surroundings(trace.answer.markdown or "", finding, 20, 6)
        note = Span(f"{word}  {before}{figures.shown(finding)}{after}\n{figures.explanation(finding)}", tone)
        viewer.app.push_screen(
            GridScreen(GridState(viewer.state, trace, source.output.step.key, source), note)
        )
    else:
        number = _NUMBER.match(source.output.text, source.offset or 0)
        landing = Landing(source.output.step.key, number[0] if number else "")
        viewer.app.push_screen(SourceScreen(viewer.state, trace.task, landing))


def show_grid(viewer: Viewer) -> None:
    """At the selected step's result, or the next one."""
    assert viewer.trace
    step = viewer.steps.current if viewer.shows_steps() else None
    viewer.app.push_screen(GridScreen(GridState(viewer.state, viewer.trace, step.key if step else "")))
