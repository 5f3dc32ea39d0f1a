"""`ida-tui check`."""

from collections import Counter

import click

from ida_tui.cli import common_options, output
from ida_tui.cli.chosen_tasks import ChosenTasks, tasks_options
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.i18n import _, plural
from ida_tui.model.results.check import check
from ida_tui.model.results.verdicts import Finding, Verdict
from ida_tui.model.task import RUNNING, turns_before
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.trace import Trace
from ida_tui.render import figures
from ida_tui.render.export import contents
from ida_tui.render.export.json_lines import ref_json
from ida_tui.render.labels import task_title

_INDENT = " " * 6


@click.command(
    help=_(
        "Check each figure of a report against what the task's steps returned, on this machine. Flagged figures come first. A figure that passes matches the data, which does not make it true."
    ),
    epilog=examples(
        ("check 14541/15582", _("one task")),
        ("check --all --flagged", _("what is flagged anywhere in the archive")),
        ("check review.json --json", _("a figure a line")),
    ),
)
@tasks_options
@click.option("--flagged", "only_flagged", is_flag=True, help=_("Print only the flagged figures."))
@common_options.json_option
@click.pass_obj
def command(
    run: Run,
    subjects: tuple[str, ...],
    query: str | None,
    everything: bool,
    sync_first: bool,
    only_flagged: bool,
    as_json: bool,
) -> int:
    chosen, counts = ChosenTasks(run, subjects, query, everything, sync_first), Counter[str]()
    verdicts = Counter[Verdict]()
    for bundle in chosen.bundles(gone=chosen.names_tasks, earlier=True):
        turns = {trace.task: trace for trace in bundle.turns}
        counts["gone"] += bundle.gone_left_out
        for trace in (each for each in bundle.traces if each.answer.reports):
            if trace.task.state in RUNNING:
                output.warn(_("{task} is still running, and was not checked.", task=trace.task.ref))
                continue
            findings = check(trace, [turns[turn] for turn in turns_before(trace.task, turns)])
            flagged = [finding for finding in findings if finding.flagged]
            counts["reports"] += 1
            verdicts.update(finding.verdict for finding in findings)
            listed = flagged if only_flagged else figures.flagged_first(findings)
            if as_json:
                output.write_json(*(_json(trace, finding) for finding in listed))
            elif not output.on_terminal():
                output.write_fields([str(it or "") for it in _json(trace, each).values()] for each in listed)
            elif listed:
                _print(trace, listed)
    reports = plural("{n} report", "{n} reports", counts["reports"])
    output.note(f"{reports} · {figures.tally(verdicts)}")
    if counts["gone"]:
        output.warn(contents.gone_left_out(counts["gone"]))
    return int(chosen.failed)


def _json(trace: Trace, finding: Finding) -> Json:
    source = finding.source
    row = None if source is None or source.row is None else source.row_name or str(source.row + 1)
    return ref_json(trace.task) | {
        "text": finding.text,
        "verdict": finding.verdict,
        "step_id": source.output.step.id if source else None,
        "row": row,
        "column": (source and source.column_name) or None,
        "formula": finding.formula or None,
        "expected": finding.expected or None,
    }


def _print(trace: Trace, findings: list[Finding]) -> None:
    """A flagged figure gets its reason, and any other only its source."""
    from ida_tui.cli.table import cell_width, padded

    whose = f"{trace.task.ref} {trace.task.user}".strip()
    lines = [f"{output.paint(whose, 'accent')}  {output.paint(task_title(trace.task), 'strong')}"]
    width = max(cell_width(figures.verdict_label(finding.verdict)[0]) for finding in findings)
    for finding in findings:
        word, tone = figures.verdict_label(finding.verdict)
        before, after = figures.surroundings(trace.answer.markdown or "", finding, 18, 8)
        figure = output.paint(figures.shown(finding), "match" if finding.flagged else "strong")
        lines.append(f"  {output.paint(padded(word, width), tone)}  {before}{figure}{after}")
        if finding.verdict != "found":
            lines.append(
                _INDENT + output.paint(figures.explanation(finding), "" if finding.flagged else "muted")
            )
        if finding.source:
            lines.append(_INDENT + output.paint(figures.source_words(finding.source), "muted"))
    output.write(*lines, "")
