"""What is said of a group of failures, in the browser, the commands and a bug report."""

from ida_tui.config.account import Account
from ida_tui.i18n import _, plural
from ida_tui.model import clock
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.triage.groups import Failure, Group, Named
from ida_tui.render.labels import group_title, moment
from ida_tui.render.sections import Tone
from ida_tui.render.task_detail import reason_origin, reason_text

_LONGEST_REASON = 500


def flags(group: Group) -> list[tuple[str, Tone]]:
    standing = group.standing
    if group.resolved:
        return [(_("resolved"), "success")]
    if group.kind == "canceled":
        return []
    raised = {_("reopened"): group.reopened, _("new"): standing.new, _("rising"): standing.rising}
    return [(word, "warning") for word, holds in raised.items() if holds]


def quiet_since(group: Group) -> str:
    """The evidence that a fix has worked."""
    count = group.standing.tasks_since
    if count is None or not group.resolved:
        return ""
    return plural("{n} task has run since without it", "{n} tasks have run since without it", count)


def affected(group: Group) -> str:
    """Empty except in a team's history."""
    if not group.failures[0].task.user:
        return ""
    return plural("{n} user", "{n} users", len(group.users))


def subject_words(subject: Named) -> str:
    return f"{subject.value} ×{subject.tasks:,}" + (f" ({_('new')})" if subject.new else "")


def dated_subject_words(subject: Named) -> str:
    day = subject.first_ms and _("first {day}", day=clock.local(subject.first_ms).date())
    return " ".join(filter(None, (subject_words(subject), day or "")))


def evidence_words(group: Group, failure: Failure) -> str:
    diagnosis = failure.diagnosis
    return reason_text(diagnosis) if failure.kind == "failed" or diagnosis.reason else group_title(group)


def group_summary(group: Group) -> str:
    """The cause, and the id of each of its tasks."""
    return "\n".join([*_heading(group), "", *(str(failure.task.ref) for failure in group.failures)])


def group_report(group: Group, account: Account | None) -> str:
    """For the agent's owner, to be pasted into a chat or a ticket."""
    paragraphs = [_heading(group)]
    for failure in group.failures:
        task = failure.task
        paragraphs.append(
            _fields(
                (_("Task"), str(task.ref)),
                (_("User"), task.user),
                (_("Started"), moment(task.began_ms)),
                (_("Question"), task.question or ""),
                (_("Reason"), one_line(evidence_words(group, failure), _LONGEST_REASON)),
                (_("Where"), reason_origin(failure.diagnosis)),
                (_("Link"), account.session_url(task.session_id, task.agent_id) if account else ""),
            )
        )
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _heading(group: Group) -> list[str]:
    return _fields(
        (_("Cause"), f"{group_title(group)} ({group.id})"),
        (_("Tasks"), f"{len(group.failures):,}"),
        (_("First seen"), moment(group.first_ms)),
        (_("Last seen"), moment(group.last_ms)),
        (_("Agent"), ", ".join(group.agents)),
        (_("Users"), affected(group) and ", ".join(group.users)),
        (_("Subjects"), "; ".join(map(dated_subject_words, group.subjects))),
    )


def _fields(*fields: tuple[str, str]) -> list[str]:
    return [_("{label}: {value}", label=name, value=value) for name, value in fields if value]
