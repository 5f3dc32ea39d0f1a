"""From a conclusion back to what it stands on."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from rich.cells import cell_len, set_cell_size
from textual.app import App

from ida_tui.i18n import _, later, plural
from ida_tui.model.results.figures import Appearance, Figure, appearances, figures_in
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.traces.time_spent import time_spent
from ida_tui.model.traces.trace import Trace
from ida_tui.render.labels import duration
from ida_tui.render.step_detail import step_title
from ida_tui.ui.dialogs.picker import Choice, Picker

_KINDS = {"source": later("source"), "query": later("query"), "input": later("input")}
_CONTEXT = 14
_SLOWEST_CALLS = 3


class Landing(NamedTuple):
    """Where to open a task."""

    step_key: str = ""
    needle: str = ""


class Lookup(NamedTuple):
    """The trace to look in, and how to go to what is chosen."""

    app: App[Any]
    trace: Trace
    land: Callable[[Landing], object]


def _go(lookup: Lookup, step_key: str, needle: str = "") -> None:
    if step_key:
        lookup.land(Landing(step_key, needle))
    else:
        lookup.app.notify(_("This came with the question; no step names it."))


def show_evidence(lookup: Lookup) -> None:
    from ida_tui.render.evidence import evidence  # the first frame must not load the models

    choices = [
        Choice(
            item.label,
            partial(_go, lookup, item.step_key),
            detail=one_line(item.text),
            lead=_(_KINDS[item.kind]),
            note="→" if item.step_key else "",
        )
        for item in evidence(lookup.trace)
    ]
    lookup.app.push_screen(
        Picker(_("Evidence"), choices, _("This task has no sources, queries or input settings."))
    )


def show_time(lookup: Lookup) -> None:
    """Each tool's total, over its calls from the slowest down."""
    spent, choices = time_spent(lookup.trace), list[Choice]()
    timed = sorted(
        (step for step in lookup.trace.steps if step.timing.duration is not None),
        key=lambda step: -(step.timing.duration or 0),
    )
    for tool in spent.tools:
        steps = [step for step in timed if step.tool == tool.tool]
        calls = plural("{n} call", "{n} calls", tool.calls)
        choices.append(
            Choice(
                tool.tool,
                partial(_go, lookup, steps[0].key),
                "bold",
                detail=calls,
                note=duration(tool.duration_ms),
            )
        )
        choices += [
            Choice(
                f"  {step_title(step)}", partial(_go, lookup, step.key), note=duration(step.timing.duration)
            )
            for step in steps[:_SLOWEST_CALLS]
        ]
    if spent.unaccounted_ms is not None:
        choices.append(
            Choice(_("No step accounts for"), lambda: None, "bold", note=duration(spent.unaccounted_ms))
        )
    lookup.app.push_screen(
        Picker(_("Where the time went"), choices, _("The service gave no timing for these steps."))
    )


async def show_figures(lookup: Lookup, text: str) -> None:
    # A lone digit is a list number far more often than a finding.
    found = [figure for figure in figures_in(text) if len(figure.text) > 1 or figure.text == text.strip()]
    figures = list({figure.text: figure for figure in reversed(found)}.values())
    figures.sort(key=lambda figure: figure.start)
    choices, column = [], max((cell_len(figure.text) for figure in figures), default=0)
    for figure, steps in zip(
        figures, await asyncio.to_thread(appearances, lookup.trace, figures), strict=True
    ):
        before = text[max(0, figure.start - _CONTEXT) : figure.start].rpartition("\n")[2]
        after = text[figure.start : figure.start + len(figure.text) + _CONTEXT].partition("\n")[0]
        note = (
            plural("appears in {n} step", "appears in {n} steps", len(steps))
            if steps
            else _("in no step's result")
        )
        choices.append(
            Choice(
                set_cell_size(figure.text, column),
                partial(_show_appearances, lookup, figure, steps),
                "bold" if steps else "",
                detail=one_line(before + after),
                note=note,
            )
        )
    lookup.app.push_screen(
        Picker(_("Figures on screen"), choices, _("There is no figure on screen. Scroll to one first."))
    )


def _show_appearances(lookup: Lookup, figure: Figure, found: list[Appearance]) -> None:
    if not found:
        lookup.app.notify(
            _(
                "{figure} appears in no step's result. It may have been worked out from others.",
                figure=figure.text,
            )
        )
    elif len(found) == 1:
        _go(lookup, found[0].step.key, found[0].as_written)
    else:
        choices = [
            Choice(
                step_title(step),
                partial(_go, lookup, step.key, written),
                detail=one_line(line),
                lead=step.short_type,
                note=written,
            )
            for step, written, line in found
        ]
        lookup.app.push_screen(Picker(_("{figure} appears in", figure=figure.text), choices))
