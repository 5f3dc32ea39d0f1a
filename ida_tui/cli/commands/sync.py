"""`ida-tui sync`."""

import click

from ida_tui.cli import common_options, open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.syncing import run_sync
from ida_tui.history.core import History
from ida_tui.i18n import _, plural
from ida_tui.model.errors import UsageError
from ida_tui.render.labels import coverage_line


@click.command(
    help=_(
        "Bring the archive up to date, for search, failures, stats and --offline. It fetches only what changed, and resumes if interrupted."
    ),
    epilog=examples(("sync", _("fetch what is new")), ("sync --full --prune", _("match the server exactly"))),
)
@click.option("--full", is_flag=True, help=_("Fetch everything again, and build the index anew."))
@click.option("--prune", is_flag=True, help=_("Delete archived tasks that the server no longer has."))
@common_options.json_option
@click.pass_obj
def command(run: Run, full: bool, prune: bool, as_json: bool) -> int:
    if run.no_cache:
        raise UsageError(_("A sync writes history to disk, and --no-cache is on."))
    history = run.history()
    return open_history.perform(history, _sync(history, full, prune, as_json))


async def _sync(history: History, full: bool, prune: bool, as_json: bool) -> int:
    progress = await run_sync(history, full=full, prune=prune)
    coverage, unread = await history.search.coverage(), [each.session.id for each in progress.unreadable]
    if as_json:
        counts = {"sessions": progress.listed, "fetched_tasks": progress.tasks, "pruned": progress.pruned}
        missing = {"missing_users": [each.user for each in progress.missing]} if history.team.names else {}
        output.write_json(
            counts | missing | {"unreadable": unread, "complete": coverage.complete and not unread}
        )
    else:
        output.write(
            plural("Fetched {n} new or changed task.", "Fetched {n} new or changed tasks.", progress.tasks)
        )
        if prune:
            output.write(
                plural("Deleted {n} task that is gone.", "Deleted {n} tasks that are gone.", progress.pruned)
            )
        output.write(f"{open_history.whose(history)} · {coverage_line(coverage)}")
    if failed := len(progress.failed):
        output.fail(plural("{n} session could not be read.", "{n} sessions could not be read.", failed))
    if progress.missing:
        output.fail(
            plural("{n} user could not be read.", "{n} users could not be read.", len(progress.missing))
        )
    return int(bool(failed or progress.missing))
