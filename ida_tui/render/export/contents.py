"""What the Markdown export, the HTML export and `show` say, whatever the form."""

from ida_tui.history.exporting import Bundle
from ida_tui.i18n import _, plural
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace
from ida_tui.render.labels import duration, moment
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.render.step_detail import step_summary
from ida_tui.render.task_detail import answer_sections, diagnosis_sections, task_facts


def title(bundle: Bundle) -> str:
    return bundle.session.name or _("Session {id}", id=bundle.session.id)


def session_facts(bundle: Bundle) -> str:
    session = bundle.session
    count = "" if bundle.task_id else plural("{n} task", "{n} tasks", len(bundle.traces))
    facts = _("Session {id}", id=session.id), session.agent_name, *session.tags, count, bundle.label
    return " · ".join(filter(None, facts))


def session_link(bundle: Bundle) -> str:
    account, session = bundle.account, bundle.session
    return account.session_url(session.id, session.agent_id) if account and not bundle.label else ""


def turn_facts(trace: Trace) -> str:
    return " · ".join(filter(None, (str(trace.task.ref), *task_facts(trace), moment(trace.task.began_ms))))


def question(trace: Trace) -> str:
    return trace.question.strip() or _("(no question)")


def outcome(bundle: Bundle, trace: Trace) -> list[Section]:
    """Why it failed, what it answered, and the user's notes."""
    sections = diagnosis_sections(trace) + answer_sections(trace, bundle.account)
    marks = {"resolved": _("Marked resolved."), "reopened": _("Reopened.")}
    notes = [
        Plain(f"{moment(note.made_ms)}  {marks.get(note.kind, note.text)}")
        for note in bundle.notes
        if trace.task.ref in note.tasks
    ]
    return [*sections, Label(_("Notes"), level=3), *notes] if notes else sections


def step_marks(step: Step) -> list[tuple[str, str]]:
    """What follows a step's name, each with its tone."""
    marks = []
    if step.broken_link:
        marks.append((_("orphaned") if step.broken_link == "orphan" else _("broken link"), "warning"))
    if step.error:
        marks.append((_("suspected error"), "warning") if step.error.suspected else (_("error"), "error"))
    return marks + [(fact, "muted") for fact in (step_summary(step), duration(step.timing.duration)) if fact]
