"""`ida-tui digest`."""

import click

from ida_tui.cli import common_options, open_history, output, syncing
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.i18n import _
from ida_tui.model.errors import StorageError
from ida_tui.model.queries.times import time_span
from ida_tui.render.digest import digest_markdown, digest_page
from ida_tui.render.export.formats import DIGEST_FORMATS, format_for
from ida_tui.render.export.saving import Destination, export_file
from ida_tui.render.labels import coverage_line


@click.command(
    help=_(
        "Set the last 7 days beside the 7 before: tasks, failure rate, durations, doubtful answers and causes. In QUERY, since: and until: give another period."
    ),
    epilog=examples(
        ("digest --sync", _("Markdown, to paste into a chat")),
        ("digest agent:431 --split 4d -o fix.html", _("before and after a change")),
    ),
)
@common_options.query_argument
@click.option("--split", metavar="TIME", help=_("Compare the two sides of this time."))
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(DIGEST_FORMATS), case_sensitive=False),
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
@click.option("--force", is_flag=True, help=_("Overwrite files that exist."))
@syncing.sync_option
@click.pass_obj
def command(
    run: Run,
    query: tuple[str, ...],
    split: str | None,
    format_name: str | None,
    target: str,
    force: bool,
    sync_first: bool,
) -> int:
    asked, split_ms = (
        common_options.parse_query(query),
        None if split is None else time_span("--split", split)[0],
    )
    destination = None if target == "-" else Destination.of(target)
    name = format_name or format_for(destination.file_name if destination else "", among=DIGEST_FORMATS).name
    history = run.history()

    async def write() -> None:
        digest, coverage = await history.digests.make(asked, split_ms), await history.search.coverage(asked)
        basis = " · ".join(
            filter(None, (open_history.whose(history), coverage_line(coverage), history.options.label))
        )
        content = (digest_page if name == "html" else digest_markdown)(digest, basis)
        if destination is None:
            output.write(content.rstrip("\n"))
            return
        path = destination.named(f"ida-digest.{name}")
        try:
            with export_file(path, overwrite=force) as file:
                file.write(content.encode())
        except FileExistsError:
            raise StorageError(
                _("{path} exists, and was left as it is.", path=path), _("To overwrite it, add --force.")
            ) from None
        output.note(_("Saved {path}", path=path), "success")

    return syncing.answer(run, history, asked, sync_first, write)
