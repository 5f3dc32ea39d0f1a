"""The step tree, with the selected step's content below."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ida_tui.i18n import _
from ida_tui.model.traces.steps import SHORT_TYPES, Step
from ida_tui.model.traces.time_spent import TimeSpent, time_spent
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.render.sections import Section
from ida_tui.render.step_detail import step_facts, step_sections, step_title
from ida_tui.render.task_detail import time_words
from ida_tui.ui.reader.step_rows import step_row
from ida_tui.ui.reader.step_tree import StepTree
from ida_tui.ui.reader.tabs import ListTab, remember
from ida_tui.ui.spans import Row, Span

if TYPE_CHECKING:
    from ida_tui.ui.reader.viewer import Viewer

_NO_TIME = TimeSpent([], None, None)


class StepsTab(ListTab[Step]):
    reader: "Viewer"

    def __init__(self, reader: "Viewer") -> None:
        super().__init__(reader, "steps", _("Steps"))
        self._trees: dict[Hashable, StepTree] = {}
        self._spent = _NO_TIME
        self._undisplayed = 0

    @property
    def tree(self) -> StepTree:
        return self._trees.get(self.reader.subject) or remember(self._trees, self.reader.subject, StepTree())

    @property
    def current(self) -> Step | None:
        step: Step | None = self.reader.rows.current
        return step

    def show(self) -> None:
        trace = self.reader.trace
        self._spent = time_spent(trace) if trace else _NO_TIME
        self._undisplayed = trace.undisplayed if trace else 0
        super().show()

    def items(self) -> Sequence[Step]:
        return self.tree.rows(self.reader.trace) if self.reader.trace else ()

    def most_rows(self) -> int:
        return len(self.reader.trace.steps) if self.reader.trace else 0

    def searched(self) -> Sequence[Step]:
        return replace(self.tree, undisplayed=True).kept(self.reader.trace) if self.reader.trace else ()

    def key(self, item: Step) -> Hashable:
        return item.key

    def first_key(self) -> Hashable:
        """The point of failure."""
        trace = self.reader.trace
        diagnosis = diagnose(trace) if trace else None
        return diagnosis.step_key if diagnosis else None

    def draw(self, item: Step, width: int) -> Sequence[Row]:
        assert self.reader.trace
        window, timed, folded = self._spent.window, bool(self._spent.tools), item.key in self.tree.folded
        return [
            step_row(
                self.reader.trace,
                item,
                width,
                folded=folded,
                window=window,
                timed=timed,
                needle=self.reader.needle,
            )
        ]

    def details(self, item: Step) -> Sequence[Section]:
        return step_sections(item)

    def title_of(self, item: Step) -> str:
        return step_title(item) if item.name else ""

    def caption(self, item: Step) -> str:
        return step_facts(item)

    def empty_text(self) -> str:
        if self.reader.trace is None:
            return self.reader.waiting_text()
        return _("No step matches the filter.") if self.tree.filtered else _("No steps to show.")

    def header(self, width: int) -> Sequence[Row]:
        tree, rows = self.tree, []
        if self._spent.tools:
            tools, rest = time_words(self._spent)
            rows.append(
                Row([Span(tools, "muted", self.reader.do_time)], [Span(rest, "muted", self.reader.do_time)])
            )
        if tree.filtered:
            wanted = " ".join([*sorted(SHORT_TYPES.get(kind, kind) for kind in tree.types), tree.text])
            rows.append(Row([Span(_("Filter: {filter} (Esc clears)", filter=wanted.strip()), "warning")]))
        return rows

    @property
    def status(self) -> str:
        if self.tree.undisplayed or not self._undisplayed:
            return ""
        return _(
            "{n} undisplayed ({key})",
            n=f"{self._undisplayed:,}",
            key=self.reader.browser.key_for("undisplayed"),
        )

    def reveal(self, item: Step) -> None:
        trace = self.reader.trace
        if trace and item.key in trace.step_index and self.reader.rows.index_of(item.key) is None:
            self.tree.reveal(trace, trace.steps[trace.step_index[item.key]])
            self.reader.rows.set_items(self.items())
        super().reveal(item)

    def _changed(self, trace: Trace) -> None:
        """If the cursor's step is no longer shown, its nearest ancestor that is takes the cursor."""
        rows, step = self.tree.rows(trace), self.current
        places = {row.key: n for n, row in enumerate(rows)}
        while step and step.key not in places and step.parent is not None:
            step = trace.steps[step.parent]
        self.reader.rows.set_items(rows, cursor=places.get(step.key, 0) if step else 0)
        self.moved()
        self.reader.relabel()

    def toggle_fold(self, trace: Trace) -> None:
        if step := self.current:
            is_leaf = step.end == trace.step_index[step.key] + 1
            if is_leaf and step.parent is None:
                return
            self.tree.folded ^= {
                trace.steps[step.parent].key if is_leaf and step.parent is not None else step.key
            }
            self._changed(trace)

    def fold_to(self, trace: Trace, depth: int) -> None:
        self.tree.fold_below(trace, max(0, depth))
        self._changed(trace)

    def fold_by(self, trace: Trace, levels: int) -> None:
        self.fold_to(trace, max((step.depth for step in self.reader.rows.items), default=0) + levels)

    def toggle_undisplayed(self, trace: Trace) -> None:
        self.tree.undisplayed = not self.tree.undisplayed
        self._changed(trace)
        self.reader.find(jump=False)

    def set_filter(self, types: frozenset[str] = frozenset(), text: str = "") -> None:
        if trace := self.reader.trace:
            self.tree.types, self.tree.text, self.tree.folded = types, text, set()
            self._changed(trace)
            self.reader.find(jump=False)

    def ask_for_filter(self, trace: Trace) -> None:
        from ida_tui.ui.dialogs.picker import Choice, Picker

        counts = Counter(step.type for step in trace.steps)
        choices = [Choice(_("All steps"), self.set_filter, note=f"{len(trace.steps):,}")]
        for kind, count in counts.most_common():
            choices.append(
                Choice(
                    SHORT_TYPES.get(kind, kind) or _("(no type)"),
                    partial(self.set_filter, frozenset([kind])),
                    note=f"{count:,}",
                )
            )

        def by_text(text: str) -> Choice:
            return Choice(_("Steps that contain “{text}”", text=text), partial(self.set_filter, text=text))

        self.reader.app.push_screen(Picker(_("Filter steps by type or text"), choices, typed=by_text))

    def next_error(self, trace: Trace, *, skip_current: bool) -> None:
        here = (trace.step_index[self.current.key] if self.current else 0) + skip_current
        if step := next((step for step in trace.steps[here:] + trace.steps[:here] if step.error), None):
            self.reveal(step)
        else:
            self.reader.app.notify(_("No step shows an error."))
