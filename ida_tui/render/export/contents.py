"""What the Markdown export, the HTML export and `show` say, whatever the form."""

from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _, later, plural
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace
from ida_tui.render.labels import annotation_words, duration, moment
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.render.step_detail import StepMark, step_marks
from ida_tui.render.task_detail import answer_sections, diagnosis_sections, task_facts

_CAVEATS = {
    "files": later("Made from saved files, which may hold only part of the session."),
    "archive": later("Made from the archive: the session may have grown since the last sync."),
    "never_synced": later("Made from the archive, where the session is not in sync: tasks may be missing."),
    "part": later("These are only some of the session's tasks."),
}


def caveat(bundle: Bundle) -> str:
    return _(_CAVEATS[bundle.caveat]) if bundle.caveat else ""


def gone_included(count: int) -> str:
    words = plural(
        "{n} task is no longer on the server, and is labelled so.",
        "{n} tasks are no longer on the server, and are labelled so.",
        count,
    )
    return words if count else ""


def gone_left_out(count: int) -> str:
    words = plural(
        "{n} task was left out, since the server no longer has it.",
        "{n} tasks were left out, since the server no longer has them.",
        count,
    )
    return words if count else ""


def title(bundle: Bundle) -> str:
    return bundle.session.name or _("Session {id}", id=bundle.session.id)


def session_facts(bundle: Bundle) -> str:
    session = bundle.session
    count = "" if bundle.task_id else plural("{n} task", "{n} tasks", len(bundle.traces))
    facts = (
        session.id and _("Session {id}", id=session.id),
        session.agent_name,
        *session.tags,
        count,
        bundle.label,
    )
    return " · ".join(filter(None, facts))


def session_link(bundle: Bundle) -> str:
    account, session = bundle.account, bundle.session
    return (
        account.session_url(session.id, session.agent_id)
        if account and session.id and not bundle.label
        else ""
    )


def turn_facts(trace: Trace) -> str:
    task = trace.task
    return " · ".join(filter(None, (str(task.ref), task.user, *task_facts(trace), moment(task.began_ms))))


def question(trace: Trace) -> str:
    return trace.question.strip() or _("(no question)")


def outcome(bundle: Bundle, trace: Trace) -> list[Section]:
    """Why it failed, what it answered, and the user's notes."""
    sections = diagnosis_sections(trace) + answer_sections(trace, bundle.account)
    if trace.task.gone:
        sections.insert(
            0, Plain(_("Gone: the server no longer has this task. This is the archive's copy."), "warning")
        )
    notes = [
        Plain(f"{moment(note.made_ms)}  {annotation_words(note)}")
        for note in bundle.notes
        if trace.task.ref in note.tasks
    ]
    return [*sections, Label(_("Notes"), level=3), *notes] if notes else sections


def marks_and_duration(step: Step) -> list[StepMark]:
    took = duration(step.timing.duration)
    return [*step_marks(step), *([StepMark(took, "muted")] if took else [])]
