"""How a question went and what a retry will do, in the words that the browser and the commands share."""

from collections.abc import Collection, Sequence

from ida_tui.i18n import _, plural
from ida_tui.model.asking import Repeat, Retry, Switches, Turn
from ida_tui.model.task import TaskRef
from ida_tui.model.text.cleaning import one_line
from ida_tui.render.labels import state_look


def switches_words(switches: Switches) -> str:
    mode = _("deep research") if switches.research else _("quick answer")
    return f"{mode} · {_('web search')}" if switches.web else mode


def turn_words(turn: Turn) -> str:
    """Without the error's advice."""
    cause, task = turn.error.message if turn.error else "", turn.trace.task if turn.trace else None
    if turn.trace and task:
        if turn.stage == "lost":
            return _(
                "Task {task} was started, but could not be followed. {cause}", task=task.ref, cause=cause
            )
        if turn.stage == "ended" and turn.trace.lacks_answer:
            return _("Task {task} ended with no answer.", task=task.ref)
        return _("Task {task}: {state}", task=task.ref, state=state_look(task.state).word)
    match turn.stage:
        case "sending":
            return _("Sending…")
        case "looking":
            return _("The reply was unclear. Looking for the task…")
        case "unsettled":
            return _(
                "Whether the question arrived is not known: no task was found for it in session {session}. {cause}",
                session=turn.question.session_id,
                cause=cause,
            )
        case "refused":
            return _("The question was refused. {cause}", cause=cause)
    return _("The question was not sent. {cause}", cause=cause).strip()


def left_running_words(ref: TaskRef) -> str:
    return _("Task {task} goes on running. To read it: ida-tui show {task}", task=ref)


def link_words(link: Retry, ref: TaskRef, key: str) -> str:
    if ref == link.task:
        return _("A retry of {task}. {key} compares them.", task=link.original, key=key)
    return _("Retried as {task}. {key} compares them.", task=link.task, key=key)


def turn_advice(turn: Turn) -> str:
    error = turn.error
    if error is None:
        return ""
    advice = error.advice
    if turn.trace:  # the error's own advice may be to try again
        advice = _("To read it later: ida-tui show {task}", task=turn.trace.task.ref)
    elif turn.stage == "unsettled":
        advice = _("Look at the session before you send it again.")
    request = _("Request id: {id}", id=error.request_id) if error.request_id else ""
    return "\n".join(filter(None, (advice, request)))


def retry_cautions(repeats: Sequence[Repeat], *, new_session: bool) -> list[str]:
    cautions = [
        plural(
            "This sends {n} question, and uses the account's quota.",
            "This sends {n} questions, and uses the account's quota.",
            len(repeats),
        )
    ]
    if attached := [each.attachments for each in repeats if each.attachments]:
        names = one_line(", ".join(dict.fromkeys(name for names in attached for name in names)), 120)
        cautions.append(
            plural(
                "{n} had attachments, which cannot be sent again: {names}",
                "{n} had attachments, which cannot be sent again: {names}",
                len(attached),
                names=names,
            )
        )
    if new_session and (count := sum(each.follows_up for each in repeats)):
        cautions.append(
            plural(
                "{n} is a follow-up, and a new session lacks its context.",
                "{n} are follow-ups, and a new session lacks their context.",
                count,
            )
        )
    return cautions


def retries_words(retries: Collection[Retry]) -> str:
    if not retries:
        return ""
    succeeded = sum(each.succeeded is True for each in retries)
    words = plural(
        "{good} of {n} retry succeeded", "{good} of {n} retries succeeded", len(retries), good=succeeded
    )
    open_ended = sum(each.succeeded is None for each in retries)
    return f"{words} · {_('{n} not ended', n=open_ended)}" if open_ended else words
