"""How a step is drawn in the tree."""

from ida_tui.i18n import _
from ida_tui.model.traces.steps import THINKING, Step
from ida_tui.model.traces.time_spent import TimeSpent
from ida_tui.model.traces.trace import Trace
from ida_tui.render.labels import duration, without_markup
from ida_tui.render.step_detail import step_marks, step_title
from ida_tui.ui.spans import Row, Span, fit, padded, with_matches

TYPE_STYLES = {"think": "muted", "sql": "accent", "python": "success", "search": "tag", "insight": "warning"}
_TYPE_WIDTH, _LONGEST_TYPE = 8, 16


def type_span(step: Step) -> Span:
    name = step.short_type
    name = name if len(name) <= _LONGEST_TYPE else name[: _LONGEST_TYPE - 1] + "…"
    return padded(f"{name} ", _TYPE_WIDTH, TYPE_STYLES.get(name, "italic"))


def mark_spans(step: Step) -> list[Span]:
    error = "bold error" if step.error and not step.error.suspected else "error"
    return [Span(words, error if tone == "error" else tone) for words, tone in step_marks(step)]


def step_row(trace: Trace, step: Step, width: int, spent: TimeSpent, needle: str, *, folded: bool) -> Row:
    index = trace.step_index[step.key]
    inside = trace.steps[index + 1 : step.end] if folded else []
    has_children = step.end > index + 1
    left = [Span(_guides(trace, step, most=max(2, width // 10)), "border")]
    if has_children:
        left.append(Span("▸ " if folded else "▾ ", "accent"))
    elif not step.depth:
        left.append(Span("· ", "border"))
    is_heading = has_children and step.type == THINKING and not step.raw_text
    left += [] if is_heading else [type_span(step)]
    left += with_matches(step_title(step), [needle], _title_style(step, is_heading))
    if step.type == THINKING and step.name:  # thoughts all have the same name
        left.append(Span("  " + without_markup(step.text[:200]), "muted"))

    notes = [mark for mark in mark_spans(step) if not (inside and mark.style == "muted")]
    if any(descendant.error for descendant in inside):
        notes.append(Span(_("✗ inside"), "error"))
    if inside:
        notes.append(Span(f"+{len(inside):,}", "muted"))
    right = [note._replace(text=f" {note.text}") for note in notes]
    if spent.window:
        right += [Span(" "), *_waterfall(step, spent.window, min(30, width // 6))]
    if spent.tools:
        right.append(padded(duration(step.timing.duration), 7, "muted", right=True))
    return Row(left, right)


def _title_style(step: Step, is_heading: bool) -> str:
    return "muted italic" if not step.displayed else "bold" if is_heading else ""


def _guides(trace: Trace, step: Step, most: int) -> str:
    """Past `most` levels the depth is written as a number, so that the name stays on screen."""
    if step.depth > most:
        return f"┊{step.depth:,} ".rjust(2 * most)
    guides: list[str] = []
    while step.parent is not None:
        parent = trace.steps[step.parent]
        last = step.end == parent.end
        guides.append(("  " if last else "│ ") if guides else ("└ " if last else "├ "))
        step = parent
    return "  " + "".join(reversed(guides)) if guides else ""


def _waterfall(step: Step, window: tuple[int, int], cells: int) -> list[Span]:
    start, length = step.timing.start, step.timing.duration
    if start is None or length is None:
        return [Span(" " * cells)]
    scale = cells / max(1, window[1] - window[0])
    first = min(cells - 1, int((start - window[0]) * scale))
    filled = max(1, min(cells - first, round(length * scale)))
    tone = "error" if step.error else TYPE_STYLES.get(step.short_type, "")
    before, after = Span("┈" * first, "border"), Span("┈" * (cells - first - filled), "border")
    return fit([before, Span("▆" * filled, tone), after], cells)
