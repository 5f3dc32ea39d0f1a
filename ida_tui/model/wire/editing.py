"""Copies of raw replies with something changed, for the few places where a record is not simply what was sent."""

from collections.abc import Iterable, Sequence
from typing import Any

from ida_tui.model.task import Task
from ida_tui.model.text.jsontext import Json
from ida_tui.model.wire.events import Artifact, Metadata


def field(raw: object, *path: str) -> Any:
    for name in path:
        raw = raw.get(name) if isinstance(raw, dict) else None
    return raw


def _object(raw: object) -> Json:
    return raw if isinstance(raw, dict) else {}


def entry_with(entry: object, *, task: Json | None = None, events: Sequence[Any] | None = None) -> Json:
    changed = {"task": task, "events": events}
    return {**_object(entry), **{name: value for name, value in changed.items() if value is not None}}


def entry_with_input_of(entry: object, other: object) -> Json:
    return {**_object(entry), "input": field(other, "input")}


def entry_asking(task: Json, question: str) -> Json:
    return {"task": task, "input": {"message": {"parts": [{"text": question}]}}}


def task_of(holder: object) -> Json:
    """The task object of a history entry or of a snapshot event."""
    return _object(field(holder, "task"))


def snapshot_event(task: Json) -> Json:
    return {"task": task}


def task_with_artifacts(task: Json, artifacts: Iterable[object] | None) -> Json:
    rest = {name: value for name, value in task.items() if name != "artifacts"}
    return rest if artifacts is None else {**rest, "artifacts": list(artifacts)}


def task_updated(task: Json, snapshot: Json) -> Json:
    """A new task's first snapshot has no times, and takes none away."""
    metadata = {**_object(task.get("metadata")), **_object(snapshot.get("metadata"))}
    return {**task, **task_with_artifacts(snapshot, None), "metadata": metadata}


def task_without_state(task: Json) -> Json:
    """Its artifacts and their timing still hold."""
    return {name: value for name, value in task.items() if name not in ("status", "metadata")}


def task_after(task: Json, status_event: object) -> Json:
    update = _object(field(status_event, "statusUpdate"))
    metadata = {**_object(task.get("metadata")), **_object(update.get("metadata"))}
    return {**task, "status": update.get("status"), "metadata": metadata}


def task_with_reason_of(task: Json, other: Json) -> Json:
    status = task.get("status")
    status = status if isinstance(status, dict) else {"state": status}
    return {**task, "status": {**status, "message": field(other, "status", "message")}}


def filled_in(new: Any, old: Any) -> Any:
    """`new`, with what it leaves out taken from `old`, at any depth."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {**old, **{name: filled_in(value, old.get(name)) for name, value in new.items()}}
    return old if old and (new is None or new == "" or new == [] or isinstance(old, dict)) else new


def task_object(task: Task) -> Json:
    """For a task of which only our own summary is left."""
    timing = {"startTime": task.started_ms, "durationMs": task.duration_ms}
    metadata = {"agentId": task.agent_id, "createTime": task.created_ms, "timing": timing}
    return {
        "id": task.id,
        "contextId": task.session_id,
        "status": {"state": task.state},
        "metadata": metadata,
    }


def timing_only(artifact: Artifact) -> Json:
    metadata = Metadata.read(artifact.metadata)
    return {"artifactId": artifact.key, "metadata": {"stepId": metadata.step_id, "timing": metadata.timing}}


def replacing_event(key: str, metadata: Json, text: str, other_parts: list[Any]) -> Json:
    artifact = {"artifactId": key, "metadata": metadata, "parts": [{"text": text}, *other_parts]}
    return {"artifactUpdate": {"artifact": artifact}}


def event_with_texts(event: Json, texts: list[str]) -> Json:
    """An artifact update with other words in its text parts."""
    update, remaining = event["artifactUpdate"], iter(texts)

    def reworded(part: Any) -> Any:
        if isinstance(field(part, "text"), str):
            return {**part, "text": next(remaining)}
        return next(remaining) if isinstance(part, str) else part

    parts = update["artifact"].get("parts")
    parts = list(map(reworded, parts)) if isinstance(parts, list) else reworded(parts)
    return {**event, "artifactUpdate": {**update, "artifact": {**update["artifact"], "parts": parts}}}
