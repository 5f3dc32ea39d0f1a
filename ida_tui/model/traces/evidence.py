"""What a task stood on: its sources, its queries and the settings it was asked with."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ida_tui.i18n import _, later
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import dump
from ida_tui.model.traces.trace import Trace
from ida_tui.model.values import as_dict, as_id, as_list, as_text

_INPUT_LISTS = {
    "fileList": later("File"),
    "datasetList": later("Dataset"),
    "larkFileList": later("Lark file"),
    "reportList": later("Report"),
    "relatedQueryDataSetIdList": later("Dataset"),
    "enableSkills": later("Skill"),
    "linkEmbed": later("Link"),
}
_SWITCHES = {
    "enableWebSearch": later("Web search"),
    "enableKnowledgeQA": later("Knowledge Q&A"),
    "enableAeolusAssetSearch": later("Asset search"),
    "enableLarkQA": later("Lark Q&A"),
    "deepResearch": later("Deep research"),
}
_NAME_FIELDS = ("name", "fileName", "file_name", "datasetName", "dataSetName", "title", "url")


class Evidence(NamedTuple):
    kind: Literal["source", "query", "input"]
    label: str
    text: str
    step_key: str = ""


def evidence(trace: Trace) -> list[Evidence]:
    sources, queries = [], []
    for step in trace.steps:
        for asset in step.contents.assets:
            if asset.is_source:
                sources.append(Evidence("source", one_line(asset.title or asset.url), asset.url, step.key))
            elif asset.language:
                queries.append(Evidence("query", one_line(step.name), one_line(asset.code), step.key))
    inputs = [
        Evidence("input", label, text, _first_use(trace, text)) for label, text in input_settings(trace)
    ]
    return [*sources, *queries, *inputs]


def input_settings(trace: Trace) -> list[tuple[str, str]]:
    return list(dict.fromkeys(_settings(trace)))


def _settings(trace: Trace) -> Iterator[tuple[str, str]]:
    settings = {**trace.settings, **as_dict(trace.settings.get("generalAgentInfo"))}
    for key, label in _INPUT_LISTS.items():
        for item in as_list(settings.get(key)):
            yield _(label), _name(item)
    for item in as_list(trace.record.session.get("file_list")):
        yield _("File"), _name(item)
    for key, label in _SWITCHES.items():
        if isinstance(settings.get(key), bool):
            yield _(label), _("on") if settings[key] else _("off")


def _name(item: object) -> str:
    named = (as_text(as_dict(item).get(field)) for field in _NAME_FIELDS)
    return one_line(as_text(item) or as_id(item) or next(filter(None, named), "") or dump(item).decode())


def _first_use(trace: Trace, name: str) -> str:
    """The first step that names a file or a dataset."""
    if len(name) < 3 or name == _("off"):
        return ""
    for step in trace.steps:
        if name in step.text or any(
            name in a.title or name in a.field("content") for a in step.contents.assets
        ):
            return step.key
    return ""
