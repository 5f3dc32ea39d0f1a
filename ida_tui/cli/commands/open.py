"""`ida-tui open`."""

import os
import sys
from contextlib import suppress

import click

from ida_tui.cli import output
from ida_tui.cli.commands.browse import start_browser
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.config.address import Place
from ida_tui.history.files import STANDARD_INPUT, files_named, read_files
from ida_tui.i18n import _


@click.command(
    help=_(
        "Browse saved files or a folder of them, with no account and no network: JSON exports, sessionHistory and GetTask replies, and SSE captures. - is standard input."
    ),
    epilog=examples(
        ("open review.json", _("an export from a colleague")),
        ("open page1.json page2.json", _("pages that you saved with curl")),
    ),
)
@click.argument("files", nargs=-1, required=True, metavar="FILE|FOLDER...", type=click.Path(readable=False))
@click.pass_obj
def command(run: Run, files: tuple[str, ...]) -> None:
    opened = read_files(files_named(files))
    for warning in [*opened.warnings, *(error.message for error in opened.skipped)]:
        output.warn(warning)
    if STANDARD_INPUT in files:
        _read_keys_from_terminal()
    refs = [trace.task.ref for bundle in opened.bundles for trace in bundle.traces]
    history = run.history_of_files()
    start_browser(
        run,
        history,
        Place(*refs[0]) if len(refs) == 1 else None,
        lambda: history.exports.restore(opened.bundles),
    )


def _read_keys_from_terminal() -> None:
    """If there is none, starting the browser says so."""
    with suppress(OSError), open("CONIN$" if os.name == "nt" else "/dev/tty", "r+b", 0) as terminal:
        os.dup2(terminal.fileno(), sys.stdin.fileno())
