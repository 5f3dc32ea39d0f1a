"""The short words and figures that the browser, the commands and the exports share."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ida_tui.i18n import _, later, plural
from ida_tui.model import clock
from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.queries.passages import Hit
from ida_tui.model.task import Problem, Task
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.folding import find_all, fold
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.model.traces.steps import SHORT_TYPES
from ida_tui.model.triage.annotations import Annotation
from ida_tui.model.triage.groups import Group
from ida_tui.render.sections import Tone


class StateLook(NamedTuple):
    glyph: str
    word: str
    tone: Tone


_STATES: dict[str | None, tuple[str, str, Tone]] = {
    "completed": ("✓", later("completed"), "success"),
    "failed": ("✗", later("failed"), "error"),
    "rejected": ("✗", later("rejected"), "error"),
    "canceled": ("⊘", later("cancelled"), "muted"),
    "working": ("●", later("working"), "accent"),
    "submitted": ("○", later("submitted"), "accent"),
    "input_required": ("◆", later("waiting for input"), "warning"),
    "auth_required": ("◆", later("waiting for sign-in"), "warning"),
    "stalled": ("◔", later("stalled"), "warning"),
    "no_answer": ("∅", later("no answer"), "warning"),
    "doubtful": ("≈", later("doubtful"), "warning"),
    "recovered": ("↻", later("recovered"), "warning"),
    "unknown": ("?", later("unknown state"), "warning"),
    None: ("·", later("no status"), "muted"),
}
_PLACES = {
    "question": later("question"),
    "report": later("report"),
    "reason": later("reason"),
    "sql": later("SQL"),
    "source": later("source"),
    "step": later("step"),
    "note": later("note"),
}
_GROUPS = {
    "no_answer": later("Completed with no answer"),
    "unchecked": later("No answer in history; sessionInfo could not be checked"),
    "stalled": later("Still working, long after it began"),
    "canceled": later("Cancelled"),
    "conflict": later("A figure conflicts with the data"),
    "unfounded": later("Figures rest on a failed or empty query"),
    "apology": later("An apology in place of an answer"),
    "disputed": later("The next turn says it was wrong"),
    "rated_bad": later("Rated bad"),
}
_ANNOTATIONS = {
    "resolved": later("Marked resolved."),
    "reopened": later("Reopened."),
    "good": later("Rated good."),
    "bad": later("Rated bad."),
    "unrated": later("Rating cleared."),
}
_MARKUP = lazy_pattern(r"(?<!\S)#{2,6} |^# |```\w*", re.MULTILINE)
_BARS = "▁▂▃▄▅▆▇█"
_OLDEST_AGE_MS = 7 * clock.DAY_MS


def state_look(state: str | None) -> StateLook:
    """Also for a failure kind. A state that we do not know keeps the service's word."""
    if state not in _STATES:
        return StateLook("?", str(state), "warning")
    glyph, word, tone = _STATES[state]
    return StateLook(glyph, _(word), tone)


def agent_label(agent_id: str, name: str) -> str:
    """An agent that is gone has only its id."""
    return name or (agent_id and _("agent {id}", id=agent_id))


def hit_place(where: str) -> str:
    return _(_PLACES[where])


def hit_session(hit: Hit) -> str:
    """Nothing where the session is named after this very question, as most are."""
    name, question = (fold(one_line(text)) for text in (hit.session_name, hit.task.question or ""))
    return "" if question.startswith(name.rstrip(".…")) else hit.session_name


def duration(ms: int | None) -> str:
    if ms is None:
        return ""
    if ms < 100:
        return f"{ms}ms"
    if ms < 59_950:
        return f"{ms / 1000:.1f}s"
    minutes, seconds = divmod(round(ms / 1000), 60)
    return f"{minutes}m{seconds:02}s" if minutes < 60 else f"{minutes // 60}h{minutes % 60:02}m"


def age(ms: int | None) -> str:
    """After a week, the date."""
    if ms is None:
        return ""
    elapsed = clock.now_ms() - ms
    if elapsed >= _OLDEST_AGE_MS:
        return short_moment(ms).partition(" ")[0]
    if elapsed >= clock.DAY_MS:
        return _("{n}d", n=elapsed // clock.DAY_MS)
    if elapsed >= clock.HOUR_MS:
        return _("{n}h", n=elapsed // clock.HOUR_MS)
    return _("{n}m", n=elapsed // clock.MINUTE_MS) if elapsed >= clock.MINUTE_MS else _("now")


def ago(ms: int) -> str:
    if (elapsed := clock.now_ms() - ms) < clock.MINUTE_MS:
        return _("just now")
    return age(ms) if elapsed >= _OLDEST_AGE_MS else _("{age} ago", age=age(ms))


def moment(ms: int | None) -> str:
    return clock.local(ms).strftime("%Y-%m-%d %H:%M:%S") if ms else ""


def short_moment(ms: int | None) -> str:
    """The day and the minute; in another year, the date."""
    if not ms:
        return ""
    this_year = abs(clock.now_ms() - ms) < 300 * clock.DAY_MS
    return clock.local(ms).strftime("%m-%d %H:%M" if this_year else "%Y-%m-%d")


def rate(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def size(count: int) -> str:
    return f"{count / 1e6:.1f} MB" if count >= 1e6 else f"{count / 1e3:.1f} KB"


def sparkline(counts: Sequence[int]) -> str:
    peak = max(counts, default=0)
    return "".join(_BARS[max(1, round(count / peak * 7))] if count else _BARS[0] for count in counts)


def problem_words(problem: Problem) -> str:
    words = {
        "": "",
        "no_id": _("Malformed: the entry has no task id"),
        "not_an_object": _("Malformed: the entry is not an object"),
        "unreadable": _("Could not be read"),
    }
    return words.get(problem, _("Malformed: “{field}” has the wrong type", field=problem))


def task_title(task: Task) -> str:
    if task.gone:
        gone = _("not in history; perhaps hidden")
        return f"{task.question} ({gone})" if task.question else gone
    return (
        problem_words(task.problem) or task.question or ("…" if task.question is None else _("(no question)"))
    )


def group_title(group: Group) -> str:
    if group.id in _GROUPS:
        return _(_GROUPS[group.id])
    title, step_type = group.name.title or _("The service gave no reason"), group.name.step_type
    return f"{SHORT_TYPES.get(step_type, step_type)} · {title}" if step_type else title


def annotation_words(annotation: Annotation) -> str:
    return _(_ANNOTATIONS[annotation.kind]) if annotation.kind in _ANNOTATIONS else annotation.text


def without_markup(markdown: str) -> str:
    """For a glimpse of prose on one line."""
    return _glimpse(markdown).replace("`", "")


def tidy_snippet(snippet: str, words: Sequence[str]) -> str:
    """Markup stays if it is what was searched for. Backticks always do, since SQL quotes names with them."""
    return snippet if any(mark in word for word in words for mark in "*#`~_<") else _glimpse(snippet)


def with_match_in_sight(snippet: str, words: Sequence[str], width: int) -> str:
    """Where it is too long, it gives up its start rather than the match."""
    from rich.cells import cell_len  # a pipe has no use for Rich

    first, end = min((span for word in words for span in find_all(snippet, word)), default=(0, 0))
    start, excess = 0, min(cell_len(snippet) - width, cell_len(snippet[:end]) - width // 2)
    while start < first and excess > 0:
        start, excess = start + 1, excess - cell_len(snippet[start])
    return "…" * bool(start) + snippet[start:]


def _glimpse(text: str) -> str:
    from ida_tui.render.markdown.styling import without_styling  # the first frame does not need it

    return one_line(without_styling(_MARKUP.sub("", text[:1000])))


def team_label(names: Sequence[str]) -> str:
    """Empty where there is no team."""
    return _("team of {n}", n=len(names)) if names else ""


def some_names(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" +{len(names) - most}" if names[most:] else "")


def coverage_line(coverage: Coverage) -> str:
    """How much of the history an answer rests on, and how fresh that is."""
    if coverage.complete and not coverage.unreadable_sessions:
        extent = plural("{n} session", "all {n} sessions", coverage.sessions)
    else:
        known = f"{coverage.sessions:,}" + ("" if coverage.listed_ms else "+")
        extent = _("{synced} of {known} sessions synced", synced=f"{coverage.synced_sessions:,}", known=known)
    parts = [extent, plural("{n} task", "{n} tasks", coverage.tasks)]
    if coverage.only:
        parts.insert(0, _("only {names}", names=some_names(coverage.only)))
    if coverage.missing:
        parts.insert(0, _("missing: {names}", names=some_names(coverage.missing)))
    if coverage.unreadable_sessions:
        parts.append(_("{n} unreadable", n=coverage.unreadable_sessions))
    parts.append(
        _("checked {when}", when=ago(coverage.listed_ms))
        if coverage.listed_ms
        else _("the list is incomplete")
        if coverage.synced_sessions
        else _("never synced")
    )
    return " · ".join(parts)
