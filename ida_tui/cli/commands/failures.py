"""`ida-tui failures`."""

from collections.abc import Iterator

import click

from ida_tui.cli import common_options, open_history, output, syncing
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.table import cell_width, shortened
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.queries.query import Query
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import Json
from ida_tui.model.triage.groups import Group
from ida_tui.render.export.json_lines import instant, ref_json
from ida_tui.render.group_detail import affected, flags, quiet_since, subject_words
from ida_tui.render.labels import group_title, moment, short_moment, sparkline, state_look, task_title
from ida_tui.render.task_detail import reason_origin

_TREND_BARS = 12
_FOUND_NEWS = 3


@click.command(
    help=_(
        "Group the synced tasks that failed, stalled, gave no answer or were cancelled, by cause. QUERY narrows them, as in “ida-tui search”."
    ),
    epilog=examples(
        ("failures --sync since:7d", _("this week's, up to date")),
        ("failures agent:430 --json", _("one agent's, with every task's id")),
        ("failures status:doubtful", _("answers that only look fine")),
        ("failures --new", _("an alert, for cron")),
    ),
)
@common_options.query_argument
@click.option(
    "--new",
    "only_new",
    is_flag=True,
    help=_("Sync, print only what is new or reopened since the last such run, and exit 3 if there is any."),
)
@syncing.sync_option
@syncing.stalled_option
@common_options.json_option
@click.pass_obj
def command(
    run: Run,
    query: tuple[str, ...],
    only_new: bool,
    sync_first: bool,
    stalled_after: int | None,
    as_json: bool,
) -> int:
    asked = common_options.parse_query(query)
    history = run.history(stalled_minutes=stalled_after)
    if only_new:
        asked.require_local()
        return open_history.perform(history, _alert(run, history, asked, sync_first, as_json))
    return syncing.answer(run, history, asked, sync_first, lambda: _write(history, asked, as_json))


async def _alert(run: Run, history: History, query: Query, sync_first: bool, as_json: bool) -> int:
    """With no news it prints nothing at all, since cron mails any output."""
    prepared = await syncing.prepare(run, history, sync_first or history.online)
    alert = await history.triage.alert(query)
    _print(alert.groups, as_json)
    if prepared.sync_failed:
        output.fail(_("The sync failed in part, so there may be more. The next run reports these again."))
        return 1
    await history.triage.told(alert)
    if not prepared.synced:
        await syncing.say_coverage(history, prepared, query)
    elif not alert.groups and output.on_terminal():
        output.note(_("Nothing is new or reopened."))
    return _FOUND_NEWS if alert.groups else 0


async def _write(history: History, query: Query, as_json: bool) -> None:
    _print(groups := await history.triage.failures(query), as_json)
    if not groups:
        output.note(_("No failures were found."))


def _print(groups: list[Group], as_json: bool) -> None:
    if as_json:
        output.write_json(*map(_json, groups))
    elif output.on_terminal():
        since = min((group.first_ms for group in groups if group.first_ms), default=0)
        digits = max((len(f"{len(group.failures):,}") for group in groups), default=0)
        output.write(*(line for group in groups for line in _lines(group, since, digits)))
    else:
        output.write_fields(map(_fields, groups))


def _json(group: Group) -> Json:
    example = group.failures[0].diagnosis
    return {
        "id": group.id,
        "kind": group.kind,
        "signature": group_title(group),
        "count": len(group.failures),
        "tasks": [ref_json(failure.task) for failure in group.failures],
        "resolved": group.resolved,
        "reopened": group.reopened,
        "first_seen": instant(group.first_ms),
        "last_seen": instant(group.last_ms),
        "new": group.standing.new,
        "rising": group.standing.rising,
        "tasks_since": group.standing.tasks_since if group.resolved else None,
        "agents": group.agents,
        "users": group.users,
        "subjects": [{"value": each.value, "count": each.tasks} for each in group.subjects],
        "reason": example.reason or None,
        "reason_source": example.source or None,
    }


def _fields(group: Group) -> list[str]:
    standing = "resolved" if group.resolved else "open"
    latest = str(group.failures[0].task.ref)
    return [
        str(len(group.failures)),
        group.kind,
        standing,
        moment(group.last_ms),
        latest,
        one_line(group_title(group)),
        _subjects(group),
        *([",".join(group.users)] if affected(group) else []),
    ]


def _subjects(group: Group) -> str:
    return one_line(", ".join(map(subject_words, group.subjects)))


def _lines(group: Group, since_ms: int, digits: int) -> Iterator[str]:
    paint, look, latest = output.paint, state_look(group.kind), group.failures[0]
    margin = " " * (digits + 4)
    room = output.width() - len(margin)
    standing = "".join(f"  {word}" for word, _tone in flags(group))
    signature = shortened(one_line(group_title(group)), room - cell_width(standing))
    count = paint(f"{look.glyph} {len(group.failures):>{digits},}", look.tone)
    yield f"{count}  {paint(signature, 'strong')}{paint(standing, 'success' if group.resolved else 'warning')}"

    trend = sparkline(group.trend(since_ms, now_ms(), _TREND_BARS))
    seen = " → ".join(dict.fromkeys(map(short_moment, (group.first_ms, group.last_ms))))
    facts = " · ".join(filter(None, (affected(group), seen, quiet_since(group), ", ".join(group.agents))))
    yield f"{margin}{paint(trend, look.tone)}  {paint(shortened(facts, room - _TREND_BARS - 2), 'muted')}"
    if subjects := _subjects(group):
        yield margin + shortened(subjects, room)
    ref, reason = f"{latest.task.ref} {latest.task.user}".strip(), latest.diagnosis.reason
    example = shortened(one_line(reason or task_title(latest.task)), room - cell_width(ref) - 2)
    yield f"{margin}{paint(ref, 'accent')}  {example}"
    if group.kind in ("failed", "doubtful", "recovered") and (origin := reason_origin(latest.diagnosis)):
        yield margin + paint(shortened(one_line(origin), room), "muted")
    yield ""
