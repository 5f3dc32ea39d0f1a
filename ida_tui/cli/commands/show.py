"""`ida-tui show`."""

import click

from ida_tui.cli import output, working
from ida_tui.cli.fields import task_json
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.subject import read_subject
from ida_tui.i18n import _
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.model.values import Json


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
@working.json_option
@click.pass_obj
def command(run: Run, subject: str, steps: bool, as_json: bool) -> None:
    bundles = read_subject(run, subject)
    if as_json:
        output.write_json(*(_json(trace) for bundle in bundles for trace in bundle.traces))
    else:
        from ida_tui.cli.trace_text import trace_lines

        for number, (bundle, trace) in enumerate((b, trace) for b in bundles for trace in b.traces):
            output.write(*[""] * bool(number), *trace_lines(bundle, trace, details=steps))
    for bundle in bundles:
        if bundle.caveat and bundle.account:
            output.warn(bundle.caveat)
        if not bundle.traces:
            output.note(_("This session has no tasks."))


def _json(trace: Trace) -> Json:
    diagnosis = diagnose(trace)
    return task_json(trace.task) | {
        "question": trace.question,
        "report": trace.answer.markdown,
        "reason": (diagnosis and diagnosis.reason) or None,
        "html_report_keys": trace.answer.html_keys,
        "files": [{"name": file.name, "url": file.url} for file in trace.answer.files],
        "steps": [_step_json(step, trace) for step in trace.steps],
    }


def _step_json(step: Step, trace: Trace) -> Json:
    return {
        "id": step.id,
        "parent_id": None if step.parent is None else trace.steps[step.parent].id,
        "depth": step.depth,
        "type": step.type,
        "name": step.name,
        "text": step.text,
        "duration_ms": step.timing.duration,
        "sql": step.queries,
        "error": step.error._asdict() if step.error else None,
        "broken_link": {"kind": step.broken_link, "parent_id": step.parent_id} if step.broken_link else None,
    }
