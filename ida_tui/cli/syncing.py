"""A sync as the commands show it, and what `search`, `failures` and `stats` say about the synced history."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import aclosing

import click

from ida_tui.cli import output
from ida_tui.cli.run import Run
from ida_tui.cli.table import shortened
from ida_tui.cli.working import perform, whose
from ida_tui.history.core import History
from ida_tui.history.searching import read_coverage
from ida_tui.history.sync import SyncProgress, sync
from ida_tui.i18n import _
from ida_tui.model.queries.query import Query
from ida_tui.render.labels import coverage_line

_BAR = 24
_CLEAR_LINE = "\r\x1b[K"

sync_option = click.option("--sync", "sync_first", is_flag=True, help=_("Bring the cache up to date first."))
stalled_option = click.option(
    "--stalled-after",
    type=click.IntRange(1, 10**9),
    metavar="MINUTES",
    help=_("Count a task as stalled once it has worked this long."),
)


async def run_sync(history: History, *, full: bool = False, prune: bool = False) -> SyncProgress:
    progress, drawn = SyncProgress(), sys.stderr.isatty()
    try:
        async with aclosing(sync(history, full=full, prune=prune)) as versions:
            async for progress in versions:
                if drawn:
                    print(_CLEAR_LINE + _progress_line(progress), end="", file=sys.stderr, flush=True)
    finally:
        if drawn:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
    for session, error in progress.unreadable:
        output.warn(_("Session {id} could not be read: {cause}", id=session.id, cause=error))
    if not progress.list_complete:
        output.warn(_("The server's list is out of order, so some sessions may be missing."))
    return progress


def _progress_line(progress: SyncProgress) -> str:
    filled = _BAR * progress.done // max(1, progress.due)
    due = f"{progress.due:,}" + "+" * progress.listing
    words = _("{done} of {due} sessions", done=f"{progress.done:,}", due=due)
    words += " · " + _("slowed by the rate limit") if progress.slowed else ""
    bar = output.paint("━" * filled, "accent", sys.stderr) + output.paint(
        "─" * (_BAR - filled), "muted", sys.stderr
    )
    return f"{bar} {shortened(words, output.width() - _BAR - 2)}"


def answer(
    run: Run, history: History, query: Query, sync_first: bool, write: Callable[[], Awaitable[None]]
) -> int:
    """Write an answer from the cache, then say what it rests on. Returns the exit code."""
    query.require_local()

    async def work() -> int:
        unreadable = False
        await history.ready()
        if synced := sync_first or (run.starts_empty and history.online):
            unreadable = bool((await run_sync(history)).unreadable)
        elif history.online and not history.user:
            await history.client()  # the cache is found by its user, whom only the server can name
        await write()
        await _say_coverage(history, synced)
        return int(unreadable)

    return perform(history, work())


async def _say_coverage(history: History, just_synced: bool) -> None:
    coverage = await read_coverage(history)
    output.note(f"{whose(history)} · {coverage_line(coverage)}")
    if not coverage.complete:
        output.warn(_("The rest of the history was not looked at. To get it: ida-tui sync"))
    elif not just_synced:
        output.note(_("For anything newer: ida-tui sync"))
