"""Start the browser."""

import gc
from collections.abc import Awaitable, Callable

import click

from ida_tui.cli import output
from ida_tui.cli.run import Run
from ida_tui.config.address import Place
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import NotAllowed, NotConfigured


@click.command(add_help_option=False)
@click.argument("place")
@click.pass_obj
def command(run: Run, place: str) -> None:
    browse(run, Place.parse(place))


def browse(run: Run, place: Place | None) -> None:
    try:
        history = run.history(place.address if place else None)
    except NotConfigured:
        if not _has_terminal():
            raise
        if not _get_an_account(run):
            return
        history, place = run.history(), None  # the place may be another account's
    start_browser(run, history, place)


def _get_an_account(run: Run) -> bool:
    from ida_tui.ui.welcome import run_welcome

    choice = run_welcome(run.settings)
    if choice == "demo":
        run.use_demo()
    elif choice == "login":
        from ida_tui.cli.commands.login import login

        run.signed_in = login(run)
    return choice is not None


def _has_terminal() -> bool:
    return output.can_ask() and output.on_terminal()


def start_browser(
    run: Run, history: History, place: Place | None, prepare: Callable[[], Awaitable[object]] | None = None
) -> None:
    if not _has_terminal():
        raise NotAllowed(
            _("The browser needs a terminal."),
            _("In a script or a pipe, use a command such as “ida-tui sessions” or “ida-tui show”."),
        )
    gc.disable()  # all that the browser loads stays, so a collection would only delay the first frame
    from ida_tui.ui.launch import run_browser

    gc.freeze()
    gc.enable()
    code = run_browser(history, run.settings, settings_folders=run.user_folders, place=place, prepare=prepare)
    click.get_current_context().exit(code)
