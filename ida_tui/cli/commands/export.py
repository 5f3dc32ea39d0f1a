"""`ida-tui export`."""

import os
import sys
from pathlib import Path
from typing import get_args

import click

from ida_tui.cli import output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.subject import read_subject
from ida_tui.history.exporting import file_name, write_export
from ida_tui.i18n import _, plural
from ida_tui.model.errors import StorageError, UsageError
from ida_tui.render.export.document import Format, export_document

_BY_SUFFIX: dict[str, Format] = {".html": "html", ".htm": "html", ".json": "json"}


@click.command(
    help=_(
        "Save a task or a whole session. HTML is one page that is fit to send; JSON loses nothing, and “ida-tui open” reads it. A saved file can stand for the session."
    ),
    epilog=examples(
        ("export 14541/15582 --format md", _("print it as Markdown")),
        ("export 14541 -o review.html", _("the whole session as a page")),
        ("export 14541 --format json -o .", _("into this folder, named for you")),
    ),
)
@click.argument("subject", metavar="SESSION[/TASK]")
@click.option(
    "--format",
    type=click.Choice(get_args(Format), case_sensitive=False),
    help=_("By default the suffix of PATH, or md."),
)
@click.option(
    "-o",
    "--output",
    "target",
    default="-",
    metavar="PATH",
    type=click.Path(readable=False),
    help=_("A file or a folder; by default standard output."),
)
@click.option("--steps/--no-steps", default=True, help=_("Include the steps in Markdown and HTML, or not."))
@click.option("--notes", is_flag=True, help=_("Include your own marks and notes."))
@click.option("--force", is_flag=True, help=_("Overwrite the file if it exists."))
@click.pass_obj
def command(
    run: Run, subject: str, format: Format | None, target: str, steps: bool, notes: bool, force: bool
) -> None:
    bundle, *others = read_subject(run, subject, notes=notes)
    if others:
        raise UsageError(_("That file holds several sessions, and an export is of one."))
    path = Path(os.path.expanduser(target))
    format = format or _BY_SUFFIX.get(path.suffix.lower(), "md")
    content = export_document(format, bundle, steps=steps)
    if bundle.caveat:
        output.warn(bundle.caveat)
    if target == "-":
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
        return
    if path.is_dir() or target.endswith(("/", os.sep)):
        path /= file_name(bundle, format)
    _write(path, content, force)
    count = len(bundle.traces)
    output.note(plural("Saved {n} task to {path}", "Saved {n} tasks to {path}", count, path=path), "success")


def _write(path: Path, content: bytes, force: bool) -> None:
    try:
        write_export(path, content, overwrite=force)
    except FileExistsError:
        if not (output.can_ask() and click.confirm(_("{path} exists. Overwrite it?", path=path), err=True)):
            raise StorageError(
                _("{path} exists, and was left as it is.", path=path), _("To overwrite it, add --force.")
            ) from None
        write_export(path, content, overwrite=True)
