"""A trace as `show` prints it: typeset on a terminal, and as it was written in a pipe."""

from collections.abc import Iterator, Sequence

from ida_tui.cli import output
from ida_tui.cli.table import cell_width, padded, shortened
from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace
from ida_tui.render.export import contents
from ida_tui.render.labels import state_look
from ida_tui.render.markdown.repairs import readable_citations
from ida_tui.render.sections import Label, Markdown, Plain, Section
from ida_tui.render.step_detail import step_sections, step_title

_WIDEST = 120
_DEEPEST = 12  # names stay on screen however deep the chain


def trace_lines(bundle: Bundle, trace: Trace, *, details: bool) -> Iterator[str]:
    width, look = min(output.width(), _WIDEST), state_look(trace.task.state)
    yield f"{output.paint(look.glyph, look.tone)} {output.paint(contents.turn_facts(trace), 'muted')}"
    yield from _document([Label(contents.question(trace), "normal")], width)
    if trace.steps:
        yield from _heading(_("Steps"), width)
    for step, branch, trunk in _branches(trace.steps):
        yield _step_line(step, branch, width)
        if details:
            margin = output.paint(f"{trunk}┆ ", "muted")
            yield from (margin + line for line in _document(step_sections(step), width - len(trunk) - 2))
    yield from _heading(_("Report") if trace.answer else _("Outcome"), width)
    yield from outcome_lines(bundle, trace)


def outcome_lines(bundle: Bundle, trace: Trace, *, plain: bool = False) -> Iterator[str]:
    sections = contents.outcome(bundle, trace)
    return map(_as_written, sections) if plain else _document(sections, min(output.width(), _WIDEST))


def _heading(title: str, width: int) -> list[str]:
    if not output.on_terminal():
        return ["", _("{label}: {value}", label=title, value="").rstrip()]
    return [
        "",
        f"{output.paint(title, 'accent')} {output.paint('─' * (width - cell_width(title) - 1), 'muted')}",
    ]


def _branches(steps: list[Step]) -> Iterator[tuple[Step, str, str]]:
    """Each step, with the lines that lead to it and those that go on below it."""
    trunks: list[str] = []
    for step in steps:
        if step.parent is None:
            branch = trunk = ""
        elif step.depth > _DEEPEST:
            trunk = trunks[step.depth - 1]
            branch = f"{trunk}[{step.depth}] "
        else:
            is_last, above = step.end == steps[step.parent].end, trunks[step.depth - 1]
            branch, trunk = above + ("└ " if is_last else "├ "), above + ("  " if is_last else "│ ")
        trunks[step.depth :] = [trunk]
        yield step, branch, trunk


def _step_line(step: Step, branch: str, width: int) -> str:
    kind, title, marks = step.short_type, step_title(step), contents.marks_and_duration(step)
    after = "".join(f"  {output.paint(mark, tone)}" for mark, tone in marks)
    if output.on_terminal():
        kind = padded(kind, len("insight"))
        room = max(8, width - cell_width(f"{branch}{kind} " + "".join(f"  {mark}" for mark, _tone in marks)))
        title = padded(shortened(title, room), room if marks else 0)
    return f"{output.paint(branch, 'muted')}{output.paint(kind, 'accent')} {title}{after}"


def _document(sections: Sequence[Section], width: int) -> Iterator[str]:
    if not output.on_terminal():
        text = "\n\n".join(map(_as_written, sections))
        yield from text.split("\n") if text else ()
        return
    from ida_tui.render.layout.printing import print_lines

    coloured = output.has_colour()
    for line in print_lines(sections, width):
        yield "".join(style.render(text) if style and coloured else text for text, style, _control in line)


def _as_written(section: Section) -> str:
    link = section.link if isinstance(section, Plain) and section.link not in section.text else ""
    text = readable_citations(section.text) if isinstance(section, Markdown) else section.text
    return text.strip("\n") + (f" <{link}>" if link else "")
