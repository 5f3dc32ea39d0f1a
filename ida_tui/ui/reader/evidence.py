"""From a conclusion back to what it stands on."""

import asyncio
from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len, set_cell_size

from ida_tui.i18n import _, later, plural
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.time_spent import time_spent
from ida_tui.render.labels import duration
from ida_tui.render.step_detail import step_title
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.state.subject import Landing

_KINDS = {"source": later("source"), "query": later("query"), "input": later("input")}
_CONTEXT = 14
_SLOWEST_CALLS = 3


def _go(viewer: Viewer, step_key: str, needle: str = "") -> None:
    if step_key:
        viewer.land(Landing(step_key, needle))
    else:
        viewer.state.say(_("This came with the question; no step names it."))


def show_evidence(viewer: Viewer) -> None:
    from ida_tui.render.evidence import evidence  # the first frame must not load the models

    assert viewer.trace
    choices, empty = [], _("This task has no sources, queries or input settings.")
    for item in evidence(viewer.trace):
        go, note = partial(_go, viewer, item.step_key), "→" if item.step_key else ""
        choices.append(Choice(item.label, go, "", one_line(item.text), _(_KINDS[item.kind]), note))
    viewer.app.push_screen(Picker(_("Evidence"), choices, empty))


def show_time(viewer: Viewer) -> None:
    """Each tool's total, over its calls from the slowest down."""
    assert viewer.trace
    spent, choices = time_spent(viewer.trace), list[Choice]()
    timed = [step for step in viewer.trace.steps if step.timing.duration is not None]
    timed.sort(key=lambda step: -(step.timing.duration or 0))
    for tool in spent.tools:
        steps = [step for step in timed if step.tool == tool.tool]
        go, calls = partial(_go, viewer, steps[0].key), plural("{n} call", "{n} calls", tool.calls)
        choices.append(Choice(tool.tool, go, "bold", calls, note=duration(tool.duration_ms)))
        for step in steps[:_SLOWEST_CALLS]:
            go = partial(_go, viewer, step.key)
            choices.append(Choice(f"  {step_title(step)}", go, note=duration(step.timing.duration)))
    if (rest := spent.unaccounted_ms) is not None:
        choices.append(Choice(_("No step accounts for"), lambda: None, "bold", note=duration(rest)))
    empty = _("The service gave no timing for these steps.")
    viewer.app.push_screen(Picker(_("Where the time went"), choices, empty))


def show_figures(viewer: Viewer) -> None:
    """The figures that are selected with the mouse, or else those on screen."""
    text = viewer.screen.get_selected_text() or viewer.document.visible_text()
    viewer.loader.jobs.start(_show_figures(viewer, text), "figures")


async def _show_figures(viewer: Viewer, text: str) -> None:
    from ida_tui.model.results.figures import appearances, figures_in

    assert viewer.trace
    # A lone digit is a list number far more often than a finding.
    found = [figure for figure in figures_in(text) if len(figure.text) > 1 or figure.text == text.strip()]
    figures = sorted({figure.text: figure for figure in reversed(found)}.values(), key=lambda it: it.start)
    choices, column = [], max((cell_len(figure.text) for figure in figures), default=0)
    where = await asyncio.to_thread(appearances, viewer.trace, figures)
    for figure, steps in zip(figures, where, strict=True):
        before = text[max(0, figure.start - _CONTEXT) : figure.start].rpartition("\n")[2]
        after = text[figure.start : figure.start + len(figure.text) + _CONTEXT].partition("\n")[0]
        count = plural("appears in {n} step", "appears in {n} steps", len(steps))
        style, note = ("bold", count) if steps else ("", _("in no step's result"))
        label, show = set_cell_size(figure.text, column), partial(_show_steps, viewer, figure.text, steps)
        choices.append(Choice(label, show, style, one_line(before + after), note=note))
    empty = _("There is no figure on screen. Scroll to one first.")
    viewer.app.push_screen(Picker(_("Figures on screen"), choices, empty))


def _show_steps(viewer: Viewer, figure: str, found: Sequence[tuple[Step, str, str]]) -> None:
    choices = []
    for step, written, line in found:
        go = partial(_go, viewer, step.key, written)
        choices.append(Choice(step_title(step), go, "", one_line(line), step.short_type, written))
    if len(choices) > 1:
        viewer.app.push_screen(Picker(_("{figure} appears in", figure=figure), choices))
    elif choices:
        choices[0].act()
    else:
        words = _("{figure} appears in no step's result. It may have been worked out from others.")
        viewer.state.say(words.format(figure=figure))
