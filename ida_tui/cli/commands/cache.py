"""`ida-tui cache`."""

import click

from ida_tui.cli import clearing, common_options, open_history, output, syncing
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.table import cell_width
from ida_tui.history.core import History
from ida_tui.history.storage import StorageInfo
from ida_tui.i18n import _
from ida_tui.model.text.cleaning import clean
from ida_tui.render.labels import coverage_line, size


@click.command(
    help=_("Show where this account's archive is, how large it is and what it holds."),
    epilog=examples(("cache", _("size and place")), ("cache --clear", _("delete it; your notes stay"))),
)
@click.option("--clear", is_flag=True, help=_("Delete the archive and its index. Your marks and notes stay."))
@clearing.yes_option
@common_options.json_option
@click.pass_obj
def command(run: Run, clear: bool, yes: bool, as_json: bool) -> int:
    run.no_cache = False  # it is the file that is asked about
    history = run.history()
    with open_history.running(history) as runner:
        if not clear:
            runner.run(history.storage.open())
        info = runner.run(history.storage.info())
        if clear:
            if not clearing.may_clear(runner, history, yes=yes):
                return 1
            runner.run(history.storage.clear())
        runner.run(_describe(history, info, clear, as_json))
    return 0


async def _describe(history: History, info: StorageInfo, cleared: bool, as_json: bool) -> None:
    account = open_history.whose(history)
    if as_json:
        paths = {"path": info.archive and str(info.archive), "index_path": info.index and str(info.index)}
        team = [
            {"user": each.user, "path": str(each.archive), "bytes": each.size} for each in info.colleagues
        ]
        output.write_json(paths | {"bytes": info.size, "cleared": cleared} | ({"team": team} if team else {}))
    elif info.archive is None:
        output.write(clearing.no_archive_known(history))
    elif cleared:
        output.write(_("Cleared the archive of {account} ({size}).", account=account, size=size(info.size)))
    else:
        await syncing.index(history)
        coverage = coverage_line(await history.search.coverage())
        output.write(
            clean(str(info.archive)), clean(str(info.index)), f"{size(info.size)} · {account}", coverage
        )
    if info.colleagues and not (as_json or (cleared and history.team.names)):
        _describe_colleagues(history, info)


def _describe_colleagues(history: History, info: StorageInfo) -> None:
    listed = history.team.names or (history.account.team if history.account else ())
    width = max(cell_width(each.user) for each in info.colleagues)
    output.write("", _("Kept for the team:"))
    for each in info.colleagues:
        name = clean(each.user) + " " * (width - cell_width(each.user))
        remark = "" if each.user in listed else _("not on the list; in no view")
        output.write(f"  {name}  {size(each.size):>9}  {remark}".rstrip())
