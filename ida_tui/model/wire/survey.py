"""What the service sends that the models do not know. Only names and shapes are kept, never content."""

import re
from collections.abc import Collection, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import Any, Literal

from ida_tui.model.task import KNOWN_STATES, state_name
from ida_tui.model.traces.assets import KNOWN_ASSET_TYPES
from ida_tui.model.traces.steps import SHORT_TYPES
from ida_tui.model.wire.base import Wire
from ida_tui.model.wire.editing import field
from ida_tui.model.wire.events import Artifact, Event, Metadata, Progress, TaskObject
from ida_tui.model.wire.history import HistoryEntry
from ida_tui.model.wire.parts import AssetObject, Part
from ida_tui.model.wire.sessions import SessionRow

# What a programmer would call something. Anything else may be content.
_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]{0,39}\d{0,2}|-?\d{1,3}")
_JSON_TYPES = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}

Order = Literal["", "ascending", "descending", "unordered"]


class Topic(Enum):
    FIELDS = auto()
    STATES = auto()
    STEP_TYPES = auto()
    STEP_STATUSES = auto()
    ASSET_TYPES = auto()
    TAG_SHAPES = auto()


class Survey:
    def __init__(self) -> None:
        self.unknown: dict[Topic, set[str]] = {topic: set() for topic in Topic}

    def session_row(self, raw: object) -> None:
        row = SessionRow.read(raw)
        self._fields("sessionList", row)
        self._fields("agentInfo", row.agent_info)
        self._state(row.latest_task_status)
        if isinstance(tags := row.custom_tag, list):
            self.unknown[Topic.TAG_SHAPES].update(f"[{_shape(t)}]" for t in tags if not isinstance(t, str))
        elif tags is not None:
            self.unknown[Topic.TAG_SHAPES].add(_shape(tags))

    def task(self, task: TaskObject | None) -> None:
        self._progress("task", task)
        for artifact in task.artifacts if task else ():
            self._artifact(Artifact.read(artifact))

    def history_entry(self, raw: object) -> None:
        entry = HistoryEntry.read(raw)
        self._fields("sessionHistory", entry)
        self.task(entry.task)
        for sent in entry.events:
            event = Event.read(sent)
            self._fields("event", event)
            self._progress("statusUpdate", event.status_update)
            if update := event.artifact_update:
                self._fields("artifactUpdate", update)
                self._artifact(update.artifact)
            if event.message:
                self._fields("message", event.message)
                self._fields("message.metadata", Metadata.read(event.message.metadata))

    def _progress(self, place: str, progress: Progress | None) -> None:
        if progress:
            self._fields(place, progress)
            self._fields(f"{place}.status", progress.status)
            self._fields(f"{place}.metadata", progress.metadata)
            self._state(progress.status.state if progress.status else "")

    def _artifact(self, artifact: Artifact | None) -> None:
        if artifact is None:
            return
        metadata = Metadata.read(artifact.metadata)
        self._fields("artifact", artifact)
        self._fields("artifact.metadata", metadata)
        self._value(Topic.STEP_TYPES, metadata.step_type, SHORT_TYPES)
        self._value(Topic.STEP_STATUSES, metadata.step_status, ("1",))
        for part in artifact.split_parts()[1]:
            self._fields("part", Part.read(part))
        for asset in map(AssetObject.read, metadata.assets or ()):
            self._fields("asset", asset)
            self._value(Topic.ASSET_TYPES, asset.type, KNOWN_ASSET_TYPES)

    def _fields(self, place: str, model: Wire | None) -> None:
        for name, value in model.unknown.items() if model else ():
            self.unknown[Topic.FIELDS].add(f"{place}.{_safe(name)} ({_json_type(value)})")

    def _state(self, state: str) -> None:
        if state_name(state) not in KNOWN_STATES:
            self._value(Topic.STATES, state, ())

    def _value(self, topic: Topic, value: str, known: Collection[str]) -> None:
        if value and value not in known:
            self.unknown[topic].add(_safe(value))


def _safe(name: str) -> str:
    return name if _NAME.fullmatch(name) else "<string>"


def _json_type(value: object) -> str:
    return _JSON_TYPES.get(type(value), "number")


def _shape(value: object) -> str:
    if not isinstance(value, dict):
        return _json_type(value)
    return "{" + ", ".join(sorted(f"{_safe(key)}: {_json_type(item)}" for key, item in value.items())) + "}"


def events_in_bare(entry: object) -> Literal["absent", "empty", "sent"]:
    """What `includeEvents=false` did to an entry."""
    events = field(entry, "events")
    return "absent" if events is None else "sent" if events else "empty"


def order_of(keys: Sequence[Any]) -> Order:
    """Empty where there are too few to tell."""
    if len(set(keys)) < 2:
        return ""
    if all(a <= b for a, b in pairwise(keys)):
        return "ascending"
    return "descending" if all(a >= b for a, b in pairwise(keys)) else "unordered"
