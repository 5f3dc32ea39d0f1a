"""What a task stood on: its sources, its queries and the settings that it was asked with."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ida_tui.model.text.cleaning import one_line
from ida_tui.model.traces.trace import Trace
from ida_tui.model.wire.history import Attachment, InputSettings
from ida_tui.model.wire.sessions import SessionRow

InputKind = Literal[
    "file", "dataset", "lark_file", "report", "skill", "link",
    "web_search", "knowledge_qa", "asset_search", "lark_qa", "deep_research",
]  # fmt: skip
_SHORTEST_NAME = 3  # shorter ones turn up in any step by chance


class Evidence(NamedTuple):
    kind: Literal["source", "query", "input"]
    label: str
    text: str
    step_key: str = ""


class TaskInput(NamedTuple):
    kind: InputKind
    value: str | bool  # an attachment's name, or a switch


def sources_and_queries(trace: Trace) -> list[Evidence]:
    sources, queries = [], []
    for step in trace.steps:
        for asset in step.contents.assets:
            if asset.is_source:
                sources.append(Evidence("source", one_line(asset.title or asset.url), asset.url, step.key))
            elif asset.language:
                queries.append(Evidence("query", one_line(step.name), one_line(asset.code), step.key))
    return [*sources, *queries]


def task_inputs(trace: Trace) -> list[TaskInput]:
    return list(dict.fromkeys(_inputs(trace)))


def _inputs(trace: Trace) -> Iterator[TaskInput]:
    given = InputSettings.read(trace.settings)
    attached: dict[InputKind, list[object]] = {
        "file": [*given.files, *SessionRow.read(trace.record.session).files],
        "dataset": [*given.datasets, *given.related_datasets],
        "lark_file": given.lark_files,
        "report": given.reports,
        "skill": given.skills,
        "link": given.links,
    }
    switches: dict[InputKind, bool | None] = {
        "web_search": given.web_search,
        "knowledge_qa": given.knowledge_qa,
        "asset_search": given.asset_search,
        "lark_qa": given.lark_qa,
        "deep_research": given.deep_research,
    }
    yield from (
        TaskInput(kind, Attachment.name_of(item)) for kind, items in attached.items() for item in items
    )
    yield from (TaskInput(kind, on) for kind, on in switches.items() if on is not None)


def first_use(trace: Trace, name: str) -> str:
    """The key of the first step that names a file or a dataset."""
    for step in trace.steps if len(name) >= _SHORTEST_NAME else ():
        if name in step.text or any(name in a.title or name in a.content for a in step.contents.assets):
            return step.key
    return ""
