"""Builders for the events of a task, in the shapes that the service sends."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

Json = dict[str, Any]

THINK = "executor_think"
SEARCH = "use_ai_search_tool"
SQL = "sql_sandbox"
PYTHON = "python_sandbox"
INSIGHT = "table_insight"
MARKDOWN_REPORT = "deep_research_markdown_report"


def text_part(text: str) -> Json:
    return {"text": text, "mediaType": "text/plain"}


def artifact(
    id: str,
    parts: str | list[Json],
    *,
    name: str | None = None,
    metadata: Json | None = None,
    append: bool = False,
    last: bool = True,
) -> Json:
    """Any `artifactUpdate` event. A string stands for one text part."""
    body: Json = {"artifactId": id, "parts": [text_part(parts)] if isinstance(parts, str) else parts}
    if name is not None:
        body |= {"name": name, "description": name}
    if metadata is not None:
        body["metadata"] = metadata
    return {"artifactUpdate": {"artifact": body, "append": append, "lastChunk": last}}


def step(
    id: int | str,
    parent: int | str = 0,
    type: str = THINK,
    name: str = "思考推理",
    text: str = "",
    *,
    assets: Sequence[Json] = (),
    start_ms: int | None = None,
    duration_ms: int | None = None,
    tool: str | None = None,
    display: bool = True,
    status: int = 1,
    action: str = "add_step",
    description: str | None = None,
    last: bool = True,
) -> Json:
    """A step, as the artifact `step-ID`. Its assets go both in the metadata and in `data` parts.

    It has timing if `duration_ms` is given, with a start and an end if `start_ms` is given too.
    """
    metadata: Json = {
        "version": "v5",
        "phase": "running",
        "planStatus": "running",
        "kind": "step",
        "type": "deep_research_running_step",
        "stepAction": action,
        "stepType": type,
        "stepId": id,
        "parentStepId": parent,
        "stepStatus": status,
        "displayProcess": display,
        "assets": list(assets),
    }
    if duration_ms is not None:
        metadata["timing"] = {"toolName": tool or type, "durationMs": duration_ms}
        if start_ms is not None:
            metadata["timing"] |= {"startTime": start_ms, "endTime": start_ms + duration_ms}
    parts = [text_part(text), *({"data": each, "mediaType": "application/json"} for each in assets)]
    event = artifact(f"step-{id}", parts, name=name, metadata=metadata, last=last)
    if description is not None:
        event["artifactUpdate"]["artifact"]["description"] = description
    return event


def chunk(step_id: int | str, text: str, *, last: bool = False) -> Json:
    """More text for a step, with no name or metadata."""
    return artifact(f"step-{step_id}", text, append=True, last=last)


def asset(type: str, **fields: Any) -> Json:
    """An asset such as `knowledge`, `execute_sql` or `python_sandbox`; fields not given are null."""
    return {"type": type, "title": None, "content": None, "result": None, "url": None, **fields}


def message(text: str, *, kind: str | None = "report") -> Json:
    """An agent message: a report, or with `kind=None` a plain reply."""
    metadata: Json = {"version": "v5", "conversationType": "research"}
    if kind is not None:
        metadata |= {"kind": kind, "reportKind": "markdown", "contentType": "markdown"}
    return {"message": {"role": "ROLE_AGENT", "parts": [text_part(text)], "metadata": metadata}}


def wire_state(state: str) -> str:
    return f"TASK_STATE_{state.upper()}"


def status(state: str, *, final: bool = False, **metadata: Any) -> Json:
    return {"statusUpdate": {"status": {"state": wire_state(state)}, "metadata": metadata, "final": final}}


def fallback_report(text: str) -> Json:
    """An answer that arrives as a `final-fallback-*` artifact."""
    return artifact("final-fallback-1", text, name="最终回答", metadata={"contentType": "markdown"})


def html_report(key: str) -> Json:
    """An HTML report, of which only the key arrives."""
    metadata = {"type": "deep_research_html_report_key"}
    return artifact(f"html-{key}", key, name="HTML 报告", metadata=metadata)


def file_answer(name: str, uri: str, mime_type: str = "application/pdf") -> Json:
    """An answer that is a file."""
    return artifact(f"file-{name}", [{"file": {"name": name, "mimeType": mime_type, "uri": uri}}], name=name)


def artifact_of(event: Any) -> Json | None:
    """The artifact in an event, if it is well formed. Tests put anything at all among the events."""
    match event:
        case {"artifactUpdate": {"artifact": {"artifactId": str(), "parts": list()} as found}}:
            return dict(found)
    return None


def merge_artifacts(events: Iterable[Any]) -> list[Json]:
    """What the updates add up to, as GetTask gives it."""
    merged: dict[str, Json] = {}
    for event in events:
        if (update := artifact_of(event)) is None:
            continue
        known = merged.setdefault(update["artifactId"], {})
        parts = known.get("parts", []) if event["artifactUpdate"].get("append") else []
        parts += update["parts"]
        known |= update | {"parts": parts}
    return [each | {"parts": _join_texts(each["parts"])} for each in merged.values()]


def _is_text(part: Any) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str)


def _join_texts(parts: list[Any]) -> list[Any]:
    joined = []
    for is_text, run in groupby(parts, _is_text):
        if is_text:
            joined.append(text_part("".join(part["text"] for part in run)))
        else:
            joined.extend(run)
    return joined
