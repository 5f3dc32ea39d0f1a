"""`ida-tui show`."""

import click

from ida_tui.cli import common_options, output
from ida_tui.cli.chosen_tasks import ChosenTasks
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.i18n import _
from ida_tui.render.export import contents
from ida_tui.render.export.json_lines import judged_json


@click.command(
    help=_(
        "Print a task's question, step tree and report. A session, a web URL or a saved file prints all its tasks; - is standard input."
    ),
    epilog=examples(
        ("show 14541/15582", _("one task")),
        ("show 14541/15582 --steps", _("with what each step did")),
        ("show reply.json --json", _("a reply that you saved with curl")),
    ),
)
@click.argument("subject", metavar="SESSION/TASK|FILE", type=click.Path(readable=False))
@click.option("--steps", is_flag=True, help=_("Print each step's text, code and result too."))
@common_options.json_option
@click.pass_obj
def command(run: Run, subject: str, steps: bool, as_json: bool) -> int:
    chosen = ChosenTasks(run, [subject])
    bundles = list(chosen.bundles(gone=chosen.names_tasks))
    if as_json:
        output.write_json(*(judged_json(trace, bundle) for bundle in bundles for trace in bundle.traces))
    else:
        from ida_tui.cli.trace_text import trace_lines

        for number, (bundle, trace) in enumerate((b, trace) for b in bundles for trace in b.traces):
            output.write(*[""] * bool(number), *trace_lines(bundle, trace, details=steps))
    for bundle in bundles:
        gone = contents.gone_included(sum(trace.task.gone for trace in bundle.traces))
        caveat = contents.caveat(bundle) if bundle.account else ""
        for warning in filter(None, (caveat, gone, contents.gone_left_out(bundle.gone_left_out))):
            output.warn(warning)
        if not bundle.traces:
            output.note(_("This session has no tasks."))
    return int(chosen.failed)
