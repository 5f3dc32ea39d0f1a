"""A task's answer, its diagnosis and where its time went, as documents and as text."""

from ida_tui.config.account import Account
from ida_tui.i18n import _, later, plural
from ida_tui.model import clock
from ida_tui.model.task import RUNNING, WAITING, Task
from ida_tui.model.traces.steps import SHORT_TYPES
from ida_tui.model.traces.time_spent import TimeSpent
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import Diagnosis, diagnose
from ida_tui.render.labels import duration, problem_words, state_look
from ida_tui.render.sections import Label, Markdown, Plain, Section

_REASON_SOURCES = {
    "status": later("From the task's status message."),
    "event": later("From the final status event."),
    "metadata": later("From the task's metadata."),
    "message": later("From the agent's last message."),
    "step": later("From the step's error field."),
    "step_text": later("From the step's text, so only suspected."),
    "conflict": later("The report's figure, and what the data gives."),
    "unfounded": later("No result has these figures, and the last query gave no data."),
    "apology": later("From the answer."),
    "disputed": later("From the next question."),
    "rated_bad": later("From your rating."),
}


def task_facts(trace: Trace) -> list[str]:
    task = trace.task
    steps = plural("{n} step", "{n} steps", len(trace.steps))
    return [fact for fact in (state_look(task.state).word, duration(task.duration_ms), steps) if fact]


def is_stalled(task: Task, stall_ms: int) -> bool:
    return task.state in RUNNING and task.began_ms is not None and clock.now_ms() - task.began_ms > stall_ms


def reason_text(diagnosis: Diagnosis) -> str:
    return diagnosis.reason or _("The service gave no reason.")


def reason_origin(diagnosis: Diagnosis) -> str:
    """Where the reason came from, and the step that it points to."""
    step = f"{SHORT_TYPES.get(diagnosis.step_type, diagnosis.step_type)} {diagnosis.step_name}".strip()
    sentences = [_(_REASON_SOURCES[diagnosis.source])] if diagnosis.source else []
    if diagnosis.step_failed:
        sentences.append(_("Failing step: {step}", step=step))
    elif diagnosis.step_key:
        sentences.append(_("Last step: {step}", step=step))
    return " ".join(sentences)


def diagnosis_sections(trace: Trace) -> list[Section]:
    diagnosis = diagnose(trace)
    if diagnosis is None or not (diagnosis.reason or trace.task.state in ("failed", "rejected")):
        return []
    return [Plain(reason_text(diagnosis), "error"), Plain(reason_origin(diagnosis), "muted")]


def answer_sections(trace: Trace, account: Account | None) -> list[Section]:
    answer = trace.answer
    sections: list[Section] = []
    for number, report in enumerate(answer.reports, 1):
        if len(answer.reports) > 1:
            sections.append(Label(_("Report {n} of {total}", n=number, total=len(answer.reports)), level=1))
        sections.append(Markdown(report))
    if answer.source == "sessionInfo":
        sections.append(Plain(_("This answer is from sessionInfo; the task's events hold none."), "muted"))
    for key in answer.html_keys:
        url = account.report_url(key) if account else ""
        sections.append(Plain(_("HTML report: {place}", place=url or key), "accent", link=url))
    sections += [Plain(_("File: {name}", name=file.name), "accent", link=file.url) for file in answer.files]
    if answer.on_web_only:
        url = account.session_url(trace.task.session_id, trace.task.agent_id) if account else ""
        sections.append(
            Plain(_("The report can be read only on the session's web page."), "accent", link=url)
        )
    return sections or _instead_of_an_answer(trace)


def _instead_of_an_answer(trace: Trace) -> list[Section]:
    if trace.task.problem:
        return [Plain(problem_words(trace.task.problem), "warning")]
    if trace.task.state in RUNNING:
        return [Plain(_("No report yet: the task is still running."), "muted")]
    if trace.task.state in WAITING:
        return [Plain(_("No report yet: the task is waiting."), "muted"), *map(Markdown, trace.requests)]
    if trace.lacks_answer and trace.record.answer is None:
        return [Plain(_("No report in history, and sessionInfo could not be checked."), "muted")]
    return [Plain(_("No report."), "muted")]


def time_words(spent: TimeSpent) -> tuple[str, str]:
    """The totals by tool, and the time that no step accounts for."""
    tools = (
        f"{t.tool} {duration(t.duration_ms)}" + (f" ×{t.calls}" if t.calls > 1 else "") for t in spent.tools
    )
    rest = duration(spent.unaccounted_ms)
    return " · ".join(tools), rest and _("unaccounted {time}", time=rest)


def bug_report(trace: Trace, agent_name: str, account: Account | None) -> str:
    """For the agent's owner, to be pasted into a chat or a ticket."""
    task, diagnosis = trace.task, diagnose(trace)
    began = clock.local(task.began_ms).isoformat(" ", "seconds") if task.began_ms else ""
    fields = [
        (_("Task"), str(task.ref)),
        (_("User"), task.user),
        (_("Agent"), f"{task.agent_id} {agent_name}".strip()),
        (_("State"), state_look(task.state).word),
        (_("Started"), began),
        (_("Duration"), duration(task.duration_ms)),
        (_("Question"), trace.question),
        (_("Reason"), reason_text(diagnosis) if diagnosis else ""),
        (_("Where"), reason_origin(diagnosis) if diagnosis else ""),
        (_("Link"), account.session_url(task.session_id, task.agent_id) if account else ""),
    ]
    return "\n".join(_("{label}: {value}", label=name, value=value) for name, value in fields if value)
