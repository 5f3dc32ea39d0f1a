"""Which steps of a trace show: folds, a filter, and the steps that the service does not display."""

from dataclasses import dataclass, field
from functools import lru_cache

from ida_tui.model.text.folding import fold
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace


@dataclass
class StepTree:
    folded: set[str] = field(default_factory=set)
    types: frozenset[str] = frozenset()
    text: str = ""
    undisplayed: bool = False  # show them

    @property
    def filtered(self) -> bool:
        return bool(self.types or self.text)

    def kept(self, trace: Trace) -> list[Step]:
        """What the filter lets through, folded or not, with its ancestors."""
        steps = trace.steps
        if not self.filtered and (self.undisplayed or not trace.undisplayed):
            return steps
        holding = _holding(trace, self.text) if self.text else ()
        keep = [
            (self.undisplayed or step.displayed)
            and (not self.types or step.type in self.types)
            and (not self.text or step.key in holding)
            for step in steps
        ]
        for index in reversed(range(len(steps))):
            if keep[index] and (parent := steps[index].parent) is not None:
                keep[parent] = True
        return [step for step, kept in zip(steps, keep, strict=True) if kept]

    def rows(self, trace: Trace) -> list[Step]:
        kept = self.kept(trace)
        if not self.folded:
            return kept
        rows, folded_at = [], None
        for step in kept:
            if folded_at is None or step.depth <= folded_at:
                rows.append(step)
                folded_at = step.depth if step.key in self.folded else None
        return rows

    def fold_below(self, trace: Trace, depth: int) -> None:
        """Show levels 0 to `depth`."""
        self.folded = {s.key for n, s in enumerate(trace.steps) if s.depth >= depth and s.end > n + 1}

    def reveal(self, trace: Trace, step: Step) -> None:
        if not any(kept is step for kept in self.kept(trace)):
            self.undisplayed = self.undisplayed or not step.displayed
        if not any(kept is step for kept in self.kept(trace)):
            self.types, self.text = frozenset(), ""
        while step.parent is not None:
            step = trace.steps[step.parent]
            self.folded.discard(step.key)


@lru_cache(maxsize=1)
def _holding(trace: Trace, text: str) -> frozenset[str]:
    wanted = fold(text)
    return frozenset(step.key for step in trace.steps if wanted in fold(step.all_text))
