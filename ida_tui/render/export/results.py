"""The exports of a task's data: which results are meant, one of them as CSV, and the queries as a script."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _, plural
from ida_tui.model.errors import NothingToExport, UsageError
from ida_tui.model.results.outputs import Result, outputs_of, results_of
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.traces.trace import Trace
from ida_tui.render.export import contents
from ida_tui.render.results import size_words
from ida_tui.render.step_detail import step_title
from ida_tui.render.tsv import inert

_MOST_LISTED = 20


class TaskResult(NamedTuple):
    trace: Trace
    result: Result
    name: str  # for `--step`; among several tasks it starts with the task's id


class SeveralResults(UsageError):
    def __init__(self, results: list[TaskResult]) -> None:
        message = _("A CSV file holds one result, and there are {n}.", n=f"{len(results):,}")
        super().__init__(message, _choices(results))
        self.results = results


def _choices(results: list[TaskResult]) -> str:
    lines = [
        f"  --step {name}  {step_title(result.step)} · {size_words(result.table)}"
        for _trace, result, name in results[:_MOST_LISTED]
    ]
    return "\n".join([_("Choose one:"), *lines, *["  …"] * (len(results) > _MOST_LISTED)])


def chosen_results(bundle: Bundle, step: str) -> list[TaskResult]:
    results = [
        TaskResult(trace, result, f"{trace.task.id}/" * (len(bundle.traces) > 1) + result.name)
        for trace in bundle.traces
        for result in results_of(trace)
    ]
    if not results:
        raise NothingToExport(_("No step returned a table."))
    chosen = [it for it in results if step in ("", it.result.name, f"{it.trace.task.id}/{it.result.name}")]
    if not chosen:
        raise UsageError(_("Step {id} has no result that is a table.", id=step), _choices(results))
    return chosen


def cut_short(bundle: Bundle, step: str) -> str:
    count = sum(each.result.table.truncated for each in chosen_results(bundle, step))
    words = plural(
        "{n} result was cut short before it reached ida-tui, so rows are missing.",
        "{n} results were cut short before they reached ida-tui, so rows are missing.",
        count,
    )
    return words if count else ""


def task_line(bundle: Bundle, trace: Trace) -> str:
    gone = _("no longer on the server") if trace.task.gone else ""
    return " · ".join(
        filter(None, (one_line(contents.question(trace)), str(trace.task.ref), gone, bundle.label))
    )


def as_csv(bundle: Bundle, step: str) -> bytes:
    chosen = chosen_results(bundle, step)
    if len(chosen) > 1:
        raise SeveralResults(chosen)
    table, text = chosen[0].result.table, io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in (table.columns, *table.rows))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel reads the system's own encoding


def as_script(bundle: Bundle) -> bytes:
    if not (script := "".join(part for trace in bundle.traces for part in _queries(bundle, trace))):
        raise NothingToExport(_("No query succeeded."))
    return script.encode()


def _queries(bundle: Bundle, trace: Trace) -> Iterator[str]:
    """In the order in which they ran."""
    queries = [each for each in outputs_of(trace) if each.language == "sql" and each.code and not each.failed]
    if queries:
        yield _comment(task_line(bundle, trace)) + "\n"
    for query in sorted(queries, key=lambda each: each.step.arrival):
        facts = [_("Step {id}", id=query.step.id), step_title(query.step), *map(size_words, query.tables[:1])]
        last_line = query.code.rpartition("\n")[2]
        ending = "\n;" if "--" in last_line or "#" in last_line else ";"  # a comment would swallow it
        is_ended = ending == ";" and last_line.rstrip().endswith(";")
        yield f"{_comment(' · '.join(facts))}{query.code}{'' if is_ended else ending}\n\n"


def _comment(text: str) -> str:
    return f"-- {one_line(text, 1000)}\n"
