"""`ida-tui export`."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import click

from ida_tui.cli import output
from ida_tui.cli.chosen_tasks import ChosenTasks, tasks_options
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.config.folders import make_private_folder
from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _
from ida_tui.model.errors import NotInHistory, StorageError, UsageError
from ida_tui.render.export import contents
from ida_tui.render.export.batch import Batch
from ida_tui.render.export.formats import FORMATS, Format, Wishes, format_for
from ida_tui.render.export.saving import Destination, export_file, refuse_empty_over

_STANDARD_OUTPUT = "-"


@click.command(
    help=_(
        "Save tasks, sessions or saved files. HTML is one page that is fit to send. JSON loses nothing, and “ida-tui open” and “ida-tui import” read it. Several sessions go into a folder with a file each, or into one JSON Lines file."
    ),
    epilog=examples(
        ("export 14541/15582 --format md", _("print it as Markdown")),
        ("export 14541 -o review.html", _("the whole session as a page")),
        ("export 14541/15582 --report-only -o report.html", _("a page to send on or print")),
        ("export 14541/15582 -o data.xlsx", _("a sheet for each result")),
        ("export --all --format json --notes -o backup", _("a backup, with a file a session")),
        ("export --query since:7d -o week.jsonl", _("a task a line")),
    ),
)
@tasks_options
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help=_("By default the suffix of PATH, or md."),
)
@click.option(
    "-o",
    "--output",
    "target",
    default=_STANDARD_OUTPUT,
    metavar="PATH",
    type=click.Path(readable=False),
    help=_("A file or a folder; by default standard output."),
)
@click.option("--steps/--no-steps", default=True, help=_("Include the steps in Markdown and HTML, or not."))
@click.option(
    "--report-only", is_flag=True, help=_("Only the report, by default as a page that prints well.")
)
@click.option("--step", default="", metavar="ID", help=_("The step whose result to save as csv or xlsx."))
@click.option("--notes", is_flag=True, help=_("Include your own marks and notes."))
@click.option("--gone", is_flag=True, help=_("Include the tasks that the server no longer has."))
@click.option("--force", is_flag=True, help=_("Overwrite files that exist."))
@click.pass_obj
def command(
    run: Run,
    subjects: tuple[str, ...],
    query: str | None,
    everything: bool,
    sync_first: bool,
    format_name: str | None,
    target: str,
    steps: bool,
    report_only: bool,
    step: str,
    notes: bool,
    gone: bool,
    force: bool,
) -> int:
    chosen = ChosenTasks(run, subjects, query, everything, sync_first)
    destination = None if target == _STANDARD_OUTPUT else Destination.of(target)
    wishes, usual = (
        Wishes(steps, report_only, step),
        FORMATS["html" if report_only else "csv" if step else "md"],
    )
    format = (
        FORMATS[format_name]
        if format_name
        else format_for(destination.file_name if destination else "", usual)
    )
    format.require_fitting(wishes)
    if not (format.is_text or destination) and output.on_terminal():
        raise UsageError(_("A workbook cannot be shown in a terminal."), _("Give a file with -o."))
    is_backup = everything and format.name == "json"
    bundles: Iterable[Bundle] = chosen.bundles(notes=notes, gone=gone or is_backup)
    several = len(bundles := list(bundles)) > 1 if chosen.are_files else chosen.several
    if several and not format.holds_several:
        destination = _as_folder(destination)
    if is_backup and destination:
        bundles = _with_earlier_backups(bundles, destination, format)
    writer = _Writer(Batch(format, wishes, output.warn, several=several), force)
    writer.write(bundles, destination)
    writer.report(destination)
    return int(chosen.failed)


def _with_earlier_backups(bundles: Iterable[Bundle], folder: Destination, format: Format) -> Iterator[Bundle]:
    from ida_tui.history.files import with_earlier_backup

    return (with_earlier_backup(bundle, folder.path_for(bundle, format)) for bundle in bundles)


def _as_folder(destination: Destination | None) -> Destination:
    if folder := destination and destination.as_folder():
        return folder
    raise UsageError(
        _("In this format a file holds one session, and these are several."),
        _("Give a folder with -o, or use --format jsonl."),
    )


class _Written(NamedTuple):
    bundle: Bundle
    content: bytes


class _Writer:
    def __init__(self, batch: Batch, overwrite: bool) -> None:
        self._batch, self._overwrite = batch, overwrite
        self._format, self._several = batch.format, batch.several
        self._paths: list[Path] = []

    def write(self, given: Iterable[Bundle], destination: Destination | None) -> None:
        bundles = self._counted(given)
        if destination is None:
            for each in bundles:
                output.write_bytes(each.content)
        elif destination.is_folder:
            for each in bundles:
                make_private_folder(destination.path)
                self._save(destination.path_for(each.bundle, self._format), each, ())
        elif first := next(bundles, None):
            self._save(destination.path, first, bundles)
        else:
            refuse_empty_over(destination.path)

    def _counted(self, bundles: Iterable[Bundle]) -> Iterator[_Written]:
        for bundle in bundles:
            if bundle.gone_left_out and not (bundle.traces or self._several):
                raise NotInHistory(
                    _("The server no longer has what you named; perhaps it was hidden."),
                    _("To export the archive's copy, add --gone."),
                )
            if (content := self._batch.content(bundle)) is not None:
                yield _Written(bundle, content)

    def _save(self, path: Path, first: _Written, rest: Iterable[_Written]) -> None:
        if not first.bundle.traces:
            refuse_empty_over(path)
        if os.path.isfile(path) and not self._overwrite:
            self._ask_to_overwrite(path)
        with export_file(path, overwrite=self._overwrite) as file:
            for each in chain([first], rest):
                file.write(each.content)
        self._paths.append(path)

    def _ask_to_overwrite(self, path: Path) -> None:
        question = _("{path} exists. Overwrite it?", path=path)
        if self._several and not self._format.holds_several:
            question = _("{path} exists. Overwrite it, and any others?", path=path)
        self._overwrite = output.can_ask() and click.confirm(question, err=True)
        if not self._overwrite:
            raise StorageError(
                _("{path} exists, and was left as it is.", path=path), _("To overwrite it, add --force.")
            )

    def report(self, destination: Destination | None) -> None:
        batch = self._batch
        if destination and self._paths:
            place = self._paths[0] if len(self._paths) == 1 else destination.path
            output.note(batch.saved_words(place), "success")
        elif not (batch.tasks or batch.passed_over):
            output.note(_("No tasks were found."))
        if words := batch.passed_over_words:
            output.note(words)
        if words := contents.gone_included(batch.gone):
            output.warn(words)
        if words := contents.gone_left_out(batch.left_out):
            output.warn(f"{words} {_('To include such tasks, add --gone.')}")
