"""`ida-tui export`."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import click

from ida_tui.cli import output
from ida_tui.cli.choosing import ChosenTasks, tasks_options
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.config.folders import make_private_folder
from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _, plural
from ida_tui.model.errors import NotInHistory, StorageError, UsageError
from ida_tui.render.export import contents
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
    notes: bool,
    gone: bool,
    force: bool,
) -> int:
    chosen = ChosenTasks(run, subjects, query, everything, sync_first)
    destination = None if target == _STANDARD_OUTPUT else Destination.of(target)
    format = FORMATS[format_name] if format_name else format_for(destination.file_name if destination else "")
    is_backup = everything and format.name == "json"
    bundles: Iterable[Bundle] = chosen.bundles(notes=notes, gone=gone or is_backup)
    several = len(bundles := list(bundles)) > 1 if chosen.are_files else chosen.several
    if several and not format.holds_several:
        destination = _as_folder(destination)
    writer = _Writer(format, Wishes(steps), force, several)
    writer.write(bundles, destination)
    writer.report(destination)
    return int(chosen.failed)


def _as_folder(destination: Destination | None) -> Destination:
    if destination and (
        destination.is_folder or not (destination.path.exists() or destination.path.suffix[1:2].isalpha())
    ):
        return destination._replace(is_folder=True)
    raise UsageError(
        _("In this format a file holds one session, and these are several."),
        _("Give a folder with -o, or use --format jsonl."),
    )


class _Writer:
    def __init__(self, format: Format, wishes: Wishes, overwrite: bool, several: bool) -> None:
        self._format, self._wishes, self._overwrite, self._several = format, wishes, overwrite, several
        self._tasks = self._gone = self._left_out = 0
        self._paths: list[Path] = []

    def write(self, given: Iterable[Bundle], destination: Destination | None) -> None:
        bundles = self._counted(given)
        if destination is None:
            for bundle in bundles:
                output.write_bytes(self._format.write(bundle, self._wishes))
        elif destination.is_folder:
            for bundle in bundles:
                make_private_folder(destination.path)
                self._save(destination.path_for(bundle, self._format), bundle, ())
        elif first := next(bundles, None):
            self._save(destination.path, first, bundles)
        else:
            refuse_empty_over(destination.path)

    def _counted(self, bundles: Iterable[Bundle]) -> Iterator[Bundle]:
        for bundle in bundles:
            if bundle.gone_left_out and not (bundle.traces or self._several):
                raise NotInHistory(
                    _("The server no longer has what you named; perhaps it was hidden."),
                    _("To export the archive's copy, add --gone."),
                )
            self._tasks += len(bundle.traces)
            self._gone += sum(trace.task.gone for trace in bundle.traces)
            self._left_out += bundle.gone_left_out
            if bundle.caveat and not self._several:
                output.warn(contents.caveat(bundle))
            if bundle.traces or not self._several:
                yield bundle

    def _save(self, path: Path, first: Bundle, rest: Iterable[Bundle]) -> None:
        if not first.traces:
            refuse_empty_over(path)
        if os.path.isfile(path) and not self._overwrite:
            self._ask_to_overwrite(path)
        with export_file(path, overwrite=self._overwrite) as file:
            for bundle in chain([first], rest):
                file.write(self._format.write(bundle, self._wishes))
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
        if destination and self._paths:
            place = self._paths[0] if len(self._paths) == 1 else destination.path
            output.note(
                plural("Saved {n} task to {path}", "Saved {n} tasks to {path}", self._tasks, path=place),
                "success",
            )
        elif not self._tasks:
            output.note(_("No tasks were found."))
        if words := contents.gone_included(self._gone):
            output.warn(words)
        if words := contents.gone_left_out(self._left_out):
            output.warn(f"{words} {_('To include them, add --gone.')}")
