"""`ida-tui failures`."""

from collections.abc import Iterator

import click

from ida_tui.cli import output, syncing, working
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
from ida_tui.render.labels import group_title, moment, short_moment, sparkline, state_look, task_title
from ida_tui.render.task_detail import reason_origin

_TREND_BARS = 12


@click.command(
    help=_(
        "Group the synced tasks that failed, stalled, gave no answer or were cancelled, by cause. QUERY narrows them, as in “ida-tui search”."
    ),
    epilog=examples(
        ("failures --sync since:7d", _("this week's, up to date")),
        ("failures agent:430 --json", _("one agent's, with every task's id")),
    ),
)
@working.query_argument
@syncing.sync_option
@syncing.stalled_option
@working.json_option
@click.pass_obj
def command(
    run: Run, query: tuple[str, ...], sync_first: bool, stalled_after: int | None, as_json: bool
) -> int:
    asked = working.parse_query(query)
    history = run.history(stalled_minutes=stalled_after)
    return syncing.answer(run, history, asked, sync_first, lambda: _write(history, asked, as_json))


async def _write(history: History, query: Query, as_json: bool) -> None:
    groups = await history.triage.failures(query)
    if as_json:
        output.write_json(*map(_json, groups))
    elif output.on_terminal():
        since = min((group.first_ms for group in groups if group.first_ms), default=0)
        digits = max((len(f"{len(group.failures):,}") for group in groups), default=0)
        output.write(*(line for group in groups for line in _lines(group, since, digits)))
    else:
        output.write_fields(map(_fields, groups))
    if not groups:
        output.note(_("No failures were found."))


def _json(group: Group) -> Json:
    example = group.failures[0].diagnosis
    return {
        "kind": group.kind,
        "signature": group_title(group),
        "count": len(group.failures),
        "tasks": [ref_json(failure.task) for failure in group.failures],
        "resolved": group.resolved,
        "reopened": group.reopened,
        "first_seen": instant(group.first_ms),
        "last_seen": instant(group.last_ms),
        "agents": group.agents,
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
    ]


def _lines(group: Group, since_ms: int, digits: int) -> Iterator[str]:
    paint, look, latest = output.paint, state_look(group.kind), group.failures[0]
    margin = " " * (digits + 4)
    room = output.width() - len(margin)
    standing = f"  {_('resolved')}" if group.resolved else f"  {_('reopened')}" if group.reopened else ""
    signature = shortened(one_line(group_title(group)), room - cell_width(standing))
    count = paint(f"{look.glyph} {len(group.failures):>{digits},}", look.tone)
    yield f"{count}  {paint(signature, 'strong')}{paint(standing, 'success' if group.resolved else 'warning')}"

    trend = sparkline(group.trend(since_ms, now_ms(), _TREND_BARS))
    seen = " → ".join(dict.fromkeys(map(short_moment, (group.first_ms, group.last_ms))))
    facts = " · ".join(filter(None, (seen, ", ".join(group.agents))))
    yield f"{margin}{paint(trend, look.tone)}  {paint(shortened(facts, room - _TREND_BARS - 2), 'muted')}"
    ref, reason = str(latest.task.ref), latest.diagnosis.reason
    example = shortened(one_line(reason or task_title(latest.task)), room - len(ref) - 2)
    yield f"{margin}{paint(ref, 'accent')}  {example}"
    if group.kind == "failed" and (origin := reason_origin(latest.diagnosis)):
        yield margin + paint(shortened(one_line(origin), room), "muted")
    yield ""
