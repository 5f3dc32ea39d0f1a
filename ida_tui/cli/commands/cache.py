"""`ida-tui cache`."""

import click

from ida_tui.cli import output, working
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.history.core import History
from ida_tui.history.searching import read_coverage
from ida_tui.history.upkeep import cache_info, clear_cache
from ida_tui.i18n import _
from ida_tui.model.text.cleaning import clean
from ida_tui.render.labels import coverage_line, size


@click.command(
    help=_("Show where this account's cache is, how large it is and what it holds."),
    epilog=examples(("cache", _("size and place")), ("cache --clear", _("delete it; your notes stay"))),
)
@click.option("--clear", is_flag=True, help=_("Delete the cache. Your marks and notes stay."))
@working.json_option
@click.pass_obj
def command(run: Run, clear: bool, as_json: bool) -> None:
    run.no_cache = False  # it is the file that is asked about
    history = run.history()
    working.perform(history, _cache(history, clear, as_json))


async def _cache(history: History, clear: bool, as_json: bool) -> None:
    info = await cache_info(history)
    if clear:
        await clear_cache(history)
    if as_json:
        output.write_json({"path": info.path and str(info.path), "bytes": info.size, "cleared": clear})
    elif info.path is None:
        output.write(
            _("No cache is known for this credential. Caches are in {folder}", folder=history.folders.cache)
        )
    elif clear:
        output.write(
            _(
                "Cleared the cache of {account} ({size}).",
                account=working.whose(history),
                size=size(info.size),
            )
        )
    else:
        coverage = coverage_line(await read_coverage(history))
        output.write(clean(str(info.path)), f"{size(info.size)} · {working.whose(history)}", coverage)
