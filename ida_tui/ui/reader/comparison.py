"""Two tasks side by side."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import groupby

from ida_tui.i18n import _, later
from ida_tui.model.traces.comparison import StepPair, diff, settings_text
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace
from ida_tui.render.labels import duration, state_look, task_title
from ida_tui.render.sections import Code, Label, Plain, Section
from ida_tui.render.step_detail import step_sections, step_title
from ida_tui.render.task_detail import task_facts
from ida_tui.ui.reader.pane import Reader
from ida_tui.ui.reader.step_rows import mark_spans, type_span
from ida_tui.ui.reader.tabs import Desk, ListTab, SlowDocumentTab
from ida_tui.ui.spans import Row, Span, dotted, glyph, lay_out, padded, with_matches
from ida_tui.ui.state.reading import ComparisonState

_GUTTER = 3
_CONTEXT = 4
_DIVERGENCES = {
    "query": later("the queries differ"),
    "result": later("the results differ"),
    "step": later("no query or result differs"),
}


def _side_by_side(left: Row, middle: Span, right: Row, width: int) -> Row:
    half = (width - _GUTTER) // 2
    return Row([*lay_out(left, half), middle, *lay_out(right, half)])


def _around_changes(lines: list[str]) -> Iterator[str]:
    for same, group in groupby(lines, lambda line: line.startswith(" ")):
        run = list(group)
        if same and len(run) > 3 * _CONTEXT:
            run[_CONTEXT:-_CONTEXT] = ["@@ " + _("{n} lines are the same", n=f"{len(run) - 2 * _CONTEXT:,}")]
        yield from run


def _differences(left: str, right: str) -> list[Section]:
    if left != right:
        lines = diff(left, right).split("\n")
        removed, added = (f"{sum(line.startswith(sign) for line in lines):,}" for sign in "-+")
        summary = _("Lines only on the left (-): {removed}. Only on the right (+): {added}.")
        summary = summary.format(removed=removed, added=added)
        return [Label(summary, "warning"), Code("\n".join(_around_changes(lines)), "diff")]
    if left:
        return [Plain(_("The same on both sides."), "success"), Code(left)]
    return [Plain(_("Neither side has any."), "muted")]


def _step_text(step: Step | None) -> str:
    return "\n".join(section.text for section in step_sections(step)) if step else ""


def _queries(trace: Trace) -> str:
    return "\n\n".join(query for step in trace.steps for query in step.queries)


def _report(trace: Trace) -> str:
    return trace.answer.markdown or ""


class PairsTab(ListTab[int]):
    def __init__(self, desk: Desk, loader: ComparisonState) -> None:
        super().__init__(desk, "steps", _("Steps"))
        self._loader = loader

    def _pair(self, item: int) -> StepPair:
        assert self._loader.comparison
        return self._loader.comparison.pairs[item]

    def items(self) -> Sequence[int]:
        return range(len(self._loader.comparison.pairs)) if self._loader.comparison else ()

    def first_key(self) -> Hashable:
        first = self._loader.comparison and self._loader.comparison.first_divergence
        return first.row if first else None

    def draw(self, item: int, width: int) -> Sequence[Row]:
        pair = self._pair(item)
        middle = Span(" ≠ ", "warning") if pair.differs else Span(" │ ", "border")
        middle = Span(" ▶ ", "bold error") if item == self.first_key() else middle
        return [_side_by_side(self._half(pair.left), middle, self._half(pair.right), width)]

    def _half(self, step: Step | None) -> Row:
        if step is None:
            return Row([Span("–", "muted")])
        title = with_matches(step_title(step), [self.desk.needle])
        timing = padded(duration(step.timing.duration), 7, "muted", right=True)
        error = mark_spans(step)[:1] if step.error else []
        return Row([Span(" " * min(step.depth, 6)), type_span(step), *title], [*error, timing])

    def title_of(self, item: int) -> str:
        return "\n".join(dict.fromkeys(step_title(step) for step in self._pair(item) if step))

    def details(self, item: int) -> Sequence[Section]:
        return _differences(*map(_step_text, self._pair(item)))

    def header(self, width: int) -> Sequence[Row]:
        if self._loader.comparison is None:
            return ()
        if (first := self._loader.comparison.first_divergence) is None:
            return [
                Row([Span(_("Thinking aside, both took the same steps with the same results."), "success")])
            ]
        where = _("▶ First divergence, at row {n}", n=first.row + 1)
        return [Row([Span(dotted(where, _(_DIVERGENCES[first.of])), "error")])]

    def empty_text(self) -> str:
        waiting = "" if self._loader.error else _("Loading the trace…")
        return _("No steps to show.") if self._loader.comparison else waiting


class Compared(Reader):
    def __init__(self, loader: ComparisonState, tab_shown: Callable[[], object]) -> None:
        super().__init__(loader, tab_shown)
        self.loader, self.pair = loader, (loader.left, loader.right)
        self.desk.reading = loader.left.ref, loader.right.ref
        self.tab = PairsTab(self.desk, loader)
        self.tabs = [self.tab]
        for title, text in {_("SQL"): _queries, _("Settings"): settings_text, _("Report"): _report}.items():
            self.tabs.append(SlowDocumentTab(self.desk, title, title, partial(self._diff, text)))

    def redraw(self) -> None:
        both = self.loader.comparison
        self.desk.heavy = both is not None and (both.left.is_long or both.right.is_long)
        super().redraw()

    def _diff(self, text: Callable[[Trace], str]) -> list[Section]:
        both = self.loader.comparison
        return _differences(text(both.left), text(both.right)) if both else []

    def labels(self) -> tuple[str, str]:
        return _("Compare {left} (-) with {right} (+)", left=self.pair[0].ref, right=self.pair[1].ref), ""

    def heading(self, width: int) -> Sequence[Row]:
        comparison = self.loader.comparison
        both = (comparison.left, comparison.right) if comparison else ()
        tasks = [trace.task for trace in both] or self.pair
        facts = [dotted(*task_facts(trace)) for trace in both] or [state_look(t.state).word for t in tasks]
        titles = [Row([Span(task_title(task), "bold")]) for task in tasks]
        states = [Row([glyph(t.state), Span(text, "muted")]) for t, text in zip(tasks, facts, strict=True)]
        return [_side_by_side(left, Span(" │ ", "border"), right, width) for left, right in (titles, states)]
