"""`ida-tui push`."""

from contextlib import aclosing

import click

from ida_tui.cli import common_options, output, syncing
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.history.push import Push
from ida_tui.i18n import _, plural

_MOST_QUOTED = 5


@click.command(
    help=_(
        "Send the archive's ended tasks as OpenTelemetry traces, each once, to the receiver in OTEL_EXPORTER_OTLP_ENDPOINT. They hold questions, SQL, results and reports. QUERY narrows them, as in “ida-tui search”."
    ),
    epilog=examples(
        ("push --sync", _("everything that is new")),
        ("--team push status:failed since:7d", _("the team's failures of this week")),
    ),
)
@common_options.query_argument
@syncing.sync_option
@common_options.json_option
@click.pass_obj
def command(run: Run, query: tuple[str, ...], sync_first: bool, as_json: bool) -> int:
    asked, history = common_options.parse_query(query), run.history()
    push = Push(history, asked)
    code = syncing.answer(run, history, asked, sync_first, lambda: _push(push, as_json))
    return code or int(push.progress.rejected_spans > 0)


async def _push(push: Push, as_json: bool) -> None:
    try:
        with syncing.progress_bar() as draw:
            async with aclosing(push.run()) as steps:
                async for progress in steps:
                    draw(_("pushing"), progress.tasks, progress.due)
    except BaseException:
        if push.progress.spans:
            _report(push, as_json)
        raise
    _report(push, as_json)


def _report(push: Push, as_json: bool) -> None:
    progress = push.progress
    if as_json:
        counts = ("tasks", "spans", "sent_before", "not_ended", "rejected_spans")
        output.write_json({"endpoint": push.address} | {name: getattr(progress, name) for name in counts})
    else:
        parts = [
            plural("{n} task", "{n} tasks", progress.tasks),
            plural("{n} span", "{n} spans", progress.spans),
            _("{n} sent before", n=f"{progress.sent_before:,}") if progress.sent_before else "",
            _("{n} not ended yet", n=f"{progress.not_ended:,}") if progress.not_ended else "",
        ]
        output.write(
            _("Pushed to {address}: {counts}", address=push.address, counts=" · ".join(filter(None, parts)))
        )
    if progress.rejected_spans:
        output.fail(
            plural(
                "The receiver rejected {n} span. It will not be sent again.",
                "The receiver rejected {n} spans. They will not be sent again.",
                progress.rejected_spans,
            )
        )
    for said in progress.said[:_MOST_QUOTED]:
        output.warn(_("The receiver said: {said}", said=said))
