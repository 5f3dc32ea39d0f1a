"""How a hide, a sync or a clearing went, in the words that the browser and the commands share."""

from ida_tui.history.changes import HideOutcome
from ida_tui.history.storage import AtStake
from ida_tui.history.sync_progress import Stage, SyncProgress
from ida_tui.history.team import Missing
from ida_tui.i18n import _, later, plural
from ida_tui.model.errors import IdaError

_STAGES: dict[Stage, str] = {
    "sessions": later("syncing"),
    "confirming": later("checking tasks"),
    "indexing": later("indexing"),
}
_TEXT_REMAINS = {
    "until_next_run": later(
        "Its text remains on this disk, which cannot be written. The next run will remove it."
    ),
    "until_hidden_again": later(
        "Its text remains on this disk, which cannot be written. Hide it again when it can."
    ),
}


def stage_words(stage: Stage) -> str:
    return _(_STAGES[stage])


def hide_words(outcome: HideOutcome) -> str:
    ref = outcome.ref
    if not outcome.hidden:
        return f"{ref}: {outcome.error or _('not tried')}"
    if outcome.result == "inferred":
        words = _(
            "The reply was unclear, but task {task} is no longer in history. Whether it was cancelled is not known.",
            task=ref,
        )
    elif outcome.task_canceled is None:
        words = _("Task {task} is hidden. The server did not say whether it was cancelled.", task=ref)
    elif outcome.task_canceled:
        words = _("Task {task} is hidden, and was cancelled first (taskCanceled: true).", task=ref)
    else:
        words = _("Task {task} is hidden (taskCanceled: false).", task=ref)
    return f"{words} {text_remains_words(outcome)}".strip()


def text_remains_words(outcome: HideOutcome) -> str:
    return _(_TEXT_REMAINS[outcome.text_remains]) if outcome.text_remains else ""


def missing_words(missing: Missing) -> str:
    """Without the advice, which is about one's own sign-in."""
    error = missing.error
    cause = IdaError(error.message, request_id=error.request_id)
    return _("The history of {user} could not be read: {cause}", user=missing.user, cause=cause)


def sync_caveats(progress: SyncProgress) -> list[str]:
    unconfirmed = plural(
        "The service did not answer about {n} task, whose state or timing may be out of date.",
        "The service did not answer about {n} tasks, whose states or timing may be out of date.",
        progress.unconfirmed,
    )
    spared = plural(
        "{n} task was kept, since the service's calls disagree on whether it is gone. If it stays so, the next --prune deletes it.",
        "{n} tasks were kept, since the service's calls disagree on whether they are gone. If they stay so, the next --prune deletes them.",
        progress.spared,
    )
    return [unconfirmed] * bool(progress.unconfirmed) + [spared] * bool(progress.spared)


def at_stake_words(at_stake: AtStake) -> list[str]:
    """Empty if removing the archive is known to lose nothing."""
    words = []
    if at_stake.only_copies:
        words.append(
            plural(
                "{n} task in the archive is no longer on the server, and would be lost for good.",
                "{n} tasks in the archive are no longer on the server, and would be lost for good.",
                at_stake.only_copies,
            )
        )
    if not at_stake.checked:
        words.append(_("The server could not be asked which tasks it still has."))
    return words
