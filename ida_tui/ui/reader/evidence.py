"""From a conclusion back to what it stands on."""

from functools import partial

from ida_tui.i18n import _, later, plural
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.traces.time_spent import time_spent
from ida_tui.render.labels import duration
from ida_tui.render.step_detail import step_title
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.state.subject import Landing

_KINDS = {"source": later("source"), "query": later("query"), "input": later("input")}
_SLOWEST_CALLS = 3


def _go(viewer: Viewer, step_key: str) -> None:
    if step_key:
        viewer.land(Landing(step_key))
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
