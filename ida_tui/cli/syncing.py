"""A sync as the commands show it, and what `search`, `failures` and `stats` say about the synced history."""

import sys
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import NamedTuple

import click

from ida_tui.cli import output
from ida_tui.cli.open_history import perform, say_missing, whose
from ida_tui.cli.run import Run
from ida_tui.cli.table import shortened
from ida_tui.history.core import History
from ida_tui.history.sync_progress import SyncProgress
from ida_tui.i18n import _, plural
from ida_tui.model.queries.query import Query
from ida_tui.render.labels import coverage_line
from ida_tui.render.outcomes import stage_words, sync_caveats

_BAR = 24
_MOST_NAMED = 20
_INDEXING_WORTH_A_WORD = 1000
_CLEAR_LINE = "\r\x1b[K"

sync_option = click.option(
    "--sync", "sync_first", is_flag=True, help=_("Bring the archive up to date first.")
)
stalled_option = click.option(
    "--stalled-after",
    type=click.IntRange(1, 10**9),
    metavar="MINUTES",
    help=_("Count a task as stalled once it has worked this long."),
)


class Prepared(NamedTuple):
    synced: bool
    sync_failed: bool


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function that draws it with these words, done and total. Only a terminal gets one."""

    drawn = False

    def draw(words: str, done: int, total: int) -> None:
        nonlocal drawn
        if drawn := output.is_terminal(sys.stderr):
            filled = _BAR * done // max(1, total)
            bar = output.paint("━" * filled, "accent", sys.stderr) + output.paint(
                "─" * (_BAR - filled), "muted", sys.stderr
            )
            line = f"{bar} {shortened(f'{done:,}/{total:,} {words}', output.width() - _BAR - 2)}"
            print(_CLEAR_LINE + line, end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if drawn:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


async def run_sync(history: History, *, full: bool = False, prune: bool = False) -> SyncProgress:
    progress = SyncProgress()
    with progress_bar() as draw:
        async with aclosing(history.sync.run(full=full, prune=prune)) as versions:
            async for progress in versions:
                words = _("slowed by the rate limit") if progress.slowed else stage_words(progress.stage)
                draw(words, progress.stage_done, progress.stage_total)
    for session, error, _as_before in progress.unreadable[:_MOST_NAMED]:
        output.warn(_("Session {id} could not be read: {cause}", id=session.id, cause=error))
    if len(progress.unreadable) > _MOST_NAMED:
        output.warn(_("and {n} more", n=len(progress.unreadable) - _MOST_NAMED))
    say_missing(progress.missing)
    for words in sync_caveats(progress):
        output.warn(words)
    if not progress.list_complete:
        output.warn(_("The server's list is out of order, so some sessions may be missing."))
    return progress


async def index(history: History) -> None:
    with progress_bar() as draw:
        async for done, total in history.search.indexing():
            if not done and total >= _INDEXING_WORTH_A_WORD and not output.is_terminal(sys.stderr):
                output.note(plural("Indexing {n} task…", "Indexing {n} tasks…", total))
            draw(stage_words("indexing"), done, total)


async def prepare(run: Run, history: History, sync_first: bool) -> Prepared:
    """Before an answer from the archive."""
    if sync_first or (run.starts_empty and history.online):
        progress = await run_sync(history)
        return Prepared(synced=True, sync_failed=bool(progress.failed or progress.missing))
    await history.storage.open(identify=True)
    await index(history)
    return Prepared(synced=False, sync_failed=False)


def answer(
    run: Run, history: History, query: Query, sync_first: bool, write: Callable[[], Awaitable[None]]
) -> int:
    """Write an answer from the archive, then say what it rests on. Returns the exit code."""
    query.require_local()

    async def work() -> int:
        prepared = await prepare(run, history, sync_first)
        await write()
        await say_coverage(history, prepared, query)
        return int(prepared.sync_failed)

    return perform(history, work())


async def say_coverage(history: History, prepared: Prepared, query: Query | None) -> None:
    coverage, sync = await history.search.coverage(query), f"ida-tui{' --team' * history.options.team} sync"
    output.note(f"{whose(history)} · {coverage_line(coverage)}")
    if not coverage.complete:
        output.warn(_("The rest of the history was not looked at. To get it: {sync}", sync=sync))
    elif not prepared.synced:
        output.note(_("For anything newer: {sync}", sync=sync))
