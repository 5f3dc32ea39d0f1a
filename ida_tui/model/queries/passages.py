"""The text of a task that search looks at, and where each piece is shown."""

from collections.abc import Iterator
from typing import NamedTuple

from ida_tui.model.task import Task
from ida_tui.model.text.jsontext import pretty
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose

_EMBEDDED_DATA = lazy_pattern(r"(?<=;base64,)[A-Za-z0-9+/=]{1000,}")


class Passage(NamedTuple):
    where: str  # question, report, reason, sql, source or step
    step_key: str
    text: str


class Hit(NamedTuple):
    task: Task
    session_name: str
    where: str
    step_key: str
    snippet: str


def passages(trace: Trace) -> list[Passage]:
    return [
        Passage(where, key, _EMBEDDED_DATA.sub("…", text) if len(text) > 1000 else text)
        for where, key, text in dict.fromkeys(_pieces(trace))
        if text
    ]


def _pieces(trace: Trace) -> Iterator[tuple[str, str, str]]:
    yield "question", "", trace.question
    for report in trace.answer.reports:
        yield "report", "", report
    for step in trace.steps:
        assets = step.contents.assets
        for asset in assets:
            if asset.language == "sql":
                for sql in (asset.code, asset.executed_sql, asset.rewritten_sql):
                    yield "sql", step.key, sql
            elif asset.is_source:
                yield "source", step.key, asset.title
            else:
                yield "step", step.key, asset.code if asset.language else pretty(asset.raw)
        for text in (step.text, step.name, step.description):
            yield "step", step.key, text
        for asset in assets:
            if asset.language and (result := asset.result) not in step.text:
                yield "step", step.key, result
    if diagnosis := diagnose(trace):
        yield "reason", "", diagnosis.reason
