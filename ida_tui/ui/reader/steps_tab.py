"""The step tree, with the selected step's content below."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from ida_tui.i18n import _
from ida_tui.model.traces.steps import SHORT_TYPES, Step
from ida_tui.model.traces.time_spent import TimeSpent, time_spent
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.render.layout.finding import may_show
from ida_tui.render.sections import Section
from ida_tui.render.step_detail import step_facts, step_sections, step_title
from ida_tui.render.task_detail import time_words
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.reader.step_rows import step_row
from ida_tui.ui.reader.tabs import MOST_REMEMBERED, Desk, ListTab
from ida_tui.ui.spans import Row, Span
from ida_tui.ui.state.changes import Updated
from ida_tui.ui.state.reading import TraceState
from ida_tui.ui.state.step_tree import StepTree

_NO_TIME = TimeSpent([], None, None)


class StepsTab(ListTab[Step]):
    def __init__(self, desk: Desk, loader: TraceState, show_time: Callable[[], object]) -> None:
        super().__init__(desk, "steps", _("Steps"))
        self._loader, self._keys, self._show_time = loader, loader.state.keys, show_time
        self._trees = LRUCache[Hashable, StepTree](MOST_REMEMBERED)
        self._spent = _NO_TIME
        self._undisplayed = 0

    @property
    def tree(self) -> StepTree:
        return self._trees.setdefault(self.desk.reading, StepTree())

    @property
    def _trace(self) -> Trace:
        assert self._loader.trace
        return self._loader.trace

    @property
    def current(self) -> Step | None:
        step: Step | None = self.desk.rows.current
        return step

    def show(self) -> None:
        trace = self._loader.trace
        self._spent = time_spent(trace) if trace else _NO_TIME
        self._undisplayed = trace.undisplayed if trace else 0
        super().show()

    def items(self) -> Sequence[Step]:
        return self.tree.rows(self._loader.trace) if self._loader.trace else ()

    def most_rows(self) -> int:
        return len(self._loader.trace.steps) if self._loader.trace else 0

    def searched(self) -> Sequence[Step]:
        return replace(self.tree, undisplayed=True).kept(self._loader.trace) if self._loader.trace else ()

    def key(self, item: Step) -> Hashable:
        return item.key

    def first_key(self) -> Hashable:
        """The point of failure."""
        trace = self._loader.trace
        diagnosis = diagnose(trace) if trace else None
        return diagnosis.step_key if diagnosis else None

    def draw(self, item: Step, width: int) -> Sequence[Row]:
        folded = item.key in self.tree.folded
        return [step_row(self._trace, item, width, self._spent, self.desk.needle, folded=folded)]

    def details(self, item: Step) -> Sequence[Section]:
        return step_sections(item)

    def title_of(self, item: Step) -> str:
        return step_title(item) if item.name else ""

    def may_hold(self, item: Step, needle: str) -> bool:
        return may_show(item.all_text, needle)

    def caption(self, item: Step) -> str:
        return step_facts(item)

    def empty_text(self) -> str:
        if self._loader.trace is None:
            return self._loader.waiting_text
        return _("No step matches the filter.") if self.tree.filtered else _("No steps to show.")

    def header(self, width: int) -> Sequence[Row]:
        tree, rows = self.tree, []
        if self._spent.tools:
            tools, rest = time_words(self._spent)
            rows.append(Row([Span(tools, "muted", self._show_time)], [Span(rest, "muted", self._show_time)]))
        if tree.filtered:
            wanted = " ".join([*sorted(SHORT_TYPES.get(kind, kind) for kind in tree.types), tree.text])
            words = _("Filter: {filter} ({key} clears)", filter=wanted.strip(), key=self._keys["back"])
            rows.append(Row([Span(words, "warning")]))
        return rows

    @property
    def status(self) -> str:
        if self.tree.undisplayed or not self._undisplayed:
            return ""
        return _("{n} undisplayed ({key})", n=f"{self._undisplayed:,}", key=self._keys["undisplayed"])

    def reveal(self, item: Step) -> None:
        trace = self._loader.trace
        if trace and item.key in trace.step_index and self.desk.rows.index_of(item.key) is None:
            self.tree.reveal(trace, trace.steps[trace.step_index[item.key]])
            self.desk.rows.set_items(self.items())
        super().reveal(item)

    def _changed(self) -> None:
        """If the cursor's step is no longer shown, its nearest ancestor that is takes the cursor."""
        rows, step = self.items(), self.current
        places = {row.key: n for n, row in enumerate(rows)}
        while step and step.key not in places and step.parent is not None:
            step = self._trace.steps[step.parent]
        self.desk.rows.set_items(rows, cursor=places.get(step.key, 0) if step else 0)
        self.moved()
        self.desk.changed.send(Updated())

    def _filter_changed(self) -> None:
        self._changed()
        self.find(jump=False)
        self.desk.changed.send(Updated())

    def toggle_fold(self) -> None:
        """On a step with none inside it, its parent's."""
        if (step := self.current) and step.end == self._trace.step_index[step.key] + 1:
            step = None if step.parent is None else self._trace.steps[step.parent]
        if step:
            self.tree.folded ^= {step.key}
            self._changed()

    def fold_to(self, depth: int) -> None:
        self.tree.fold_below(self._trace, max(0, depth))
        self._changed()

    def fold_by(self, levels: int) -> None:
        self.fold_to(max((step.depth for step in self.desk.rows.items), default=0) + levels)

    def unfold_all(self) -> None:
        self.fold_to(len(self._trace.steps))

    def toggle_undisplayed(self) -> None:
        self.tree.undisplayed = not self.tree.undisplayed
        self._filter_changed()

    def set_filter(self, types: frozenset[str] = frozenset(), text: str = "") -> None:
        if self._loader.trace and self.desk.rows_owner == (self.desk.reading, self.name):
            self.tree.types, self.tree.text, self.tree.folded = types, text, set()
            self._filter_changed()

    def filter_picker(self) -> Picker:
        steps = self._trace.steps
        choices = [Choice(_("All steps"), self.set_filter, note=f"{len(steps):,}")]
        for kind, count in Counter(step.type for step in steps).most_common():
            name = SHORT_TYPES.get(kind, kind) or _("(no type)")
            choices.append(Choice(name, partial(self.set_filter, frozenset([kind])), note=f"{count:,}"))

        def by_text(text: str) -> Choice:
            return Choice(_("Steps that contain “{text}”", text=text), partial(self.set_filter, text=text))

        return Picker(_("Filter steps by type or text"), choices, typed=by_text, typing=True)

    def next_error(self, *, skip_current: bool) -> None:
        steps = self._trace.steps
        here = (self._trace.step_index[self.current.key] if self.current else 0) + skip_current
        if step := next((step for step in steps[here:] + steps[:here] if step.error), None):
            self.reveal(step)
        else:
            self._loader.state.say(_("No step shows an error."))
