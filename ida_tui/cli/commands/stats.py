"""`ida-tui stats`."""

from datetime import date

import click

from ida_tui.cli import common_options, output, syncing
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.table import Cell, Column, PrintedTable, state_cell
from ida_tui.history.core import History
from ida_tui.i18n import _, plural
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task
from ida_tui.model.text.jsontext import Json
from ida_tui.model.triage.stats import AgentStats, Stats, Tally
from ida_tui.render.export.json_lines import task_json
from ida_tui.render.labels import duration, rate, task_title

_DAYS = 14
_SLOWEST = 5
_BAR = 36


@click.command(
    help=_(
        "Show tasks and failure rate by day, durations by agent, and the slowest tasks of the synced history. Cancelled tasks stay out of the rate. QUERY narrows them, as in “ida-tui search”."
    ),
    epilog=examples(
        ("stats since:30d", _("the last month")), ("stats --json", _("every figure, on one line"))
    ),
)
@common_options.query_argument
@syncing.sync_option
@syncing.stalled_option
@common_options.json_option
@click.pass_obj
def command(
    run: Run, query: tuple[str, ...], sync_first: bool, stalled_after: int | None, as_json: bool
) -> int:
    asked = common_options.parse_query(query)
    history = run.history(stalled_minutes=stalled_after)
    return syncing.answer(run, history, asked, sync_first, lambda: _write(history, asked, as_json))


async def _write(history: History, query: Query, as_json: bool) -> None:
    figures = await history.triage.stats(query)
    total = figures.total
    if as_json:
        output.write_json(_json(figures))
    elif not total.tasks:
        output.note(_("No tasks were found."))
    elif not output.on_terminal():
        output.write_fields(_fields(figures))
    else:
        summary = (
            plural("{n} task", "{n} tasks", total.tasks),
            plural("{n} failure", "{n} failures", total.failures),
            _("failure rate {rate}", rate=rate(total.failure_rate)),
            _("{n} cancelled", n=f"{total.canceled:,}"),
        )
        beside = (
            _("{n} doubtful", n=f"{figures.doubtful:,}"),
            _("{n} recovered", n=f"{figures.recovered:,}"),
        )
        output.write(output.paint(" · ".join(summary), "strong"), " · ".join(beside))
        _by_day(figures.days if query.since_ms else figures.days[-_DAYS:], len(figures.days))
        _by_agent(figures.agents)
        _slowest(figures.slowest[:_SLOWEST])
        output.write("")


def _fields(figures: Stats) -> list[list[str]]:
    """Every row has the same columns, with no unit in any."""

    def row(scope: str, key: str, name: str, tally: Tally, *times: int | None) -> list[str]:
        share = "" if tally.failure_rate is None else f"{tally.failure_rate:.4f}"
        spans = ("" if ms is None else str(ms) for ms in times or (None, None))
        return [scope, key, name, *map(str, tally), share, *spans]

    return [
        row("total", "", "", figures.total),
        *(row("day", day.isoformat(), "", tally) for day, tally in figures.days),
        *(row("agent", each.id, each.name, each.tally, each.p50_ms, each.p95_ms) for each in figures.agents),
    ]


def _heading(title: str) -> None:
    output.write("", output.paint(title, "accent"))


def _tally_columns() -> list[Column]:
    return [Column(title, right=True) for title in (_("Tasks"), _("Failures"), _("Rate"))]


def _tally_cells(tally: Tally) -> list[Cell]:
    tone = "error" if tally.failures else "muted"
    return [Cell(f"{tally.tasks:,}"), Cell(f"{tally.failures:,}", tone), Cell(rate(tally.failure_rate), tone)]


def _by_day(days: list[tuple[date, Tally]], of: int) -> None:
    if len(days) < of:
        _heading(
            _(
                "By day: the last {n} of {total}. For more, add a term such as since:30d",
                n=len(days),
                total=of,
            )
        )
    else:
        _heading(_("By day"))
    peak = max((tally.tasks for _day, tally in days), default=0)
    PrintedTable(
        Column(_("Day"), "muted"), *_tally_columns(), Column(_("█ failures ░ others"), "accent")
    ).write([(day.isoformat(), *_tally_cells(tally), _bar(tally, peak)) for day, tally in days])


def _bar(tally: Tally, peak: int) -> str:
    def cells(count: int) -> int:
        return max(1, round(count / peak * _BAR)) if count else 0

    return ("█" * cells(tally.failures)).ljust(cells(tally.tasks), "░")


def _by_agent(agents: list[AgentStats]) -> None:
    _heading(_("By agent"))
    times = Column("p50", right=True), Column("p95", right=True)
    PrintedTable(Column(_("Agent"), share=1), *_tally_columns(), *times).write(
        [
            (
                f"{agent.id} {agent.name}",
                *_tally_cells(agent.tally),
                duration(agent.p50_ms),
                duration(agent.p95_ms),
            )
            for agent in agents
        ]
    )


def _slowest(tasks: list[Task]) -> None:
    _heading(_("Slowest"))
    PrintedTable(
        Column(_("Task"), "accent"),
        Column(_("Duration"), right=True),
        Column(_("State")),
        Column(_("Question"), share=1),
    ).write(
        [
            (f"{t.ref} {t.user}".strip(), duration(t.duration_ms), state_cell(t.state), task_title(t))
            for t in tasks
        ]
    )


def _json(figures: Stats) -> Json:
    def counted(tally: Tally) -> Json:
        return tally._asdict() | {"failure_rate": tally.failure_rate}

    return counted(figures.total) | {
        "doubtful": figures.doubtful,
        "recovered": figures.recovered,
        "days": [{"day": day.isoformat()} | counted(tally) for day, tally in figures.days],
        "agents": [
            {"id": each.id, "name": each.name, "p50_ms": each.p50_ms, "p95_ms": each.p95_ms}
            | counted(each.tally)
            for each in figures.agents
        ],
        "slowest": [task_json(task) for task in figures.slowest],
    }
