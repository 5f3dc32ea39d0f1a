"""What the service sends that we do not know. Only names and shapes are kept, never content."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from ida_tui.i18n import _, later
from ida_tui.model.task import KNOWN_STATES, state_name
from ida_tui.model.traces.assets import KNOWN_ASSET_TYPES
from ida_tui.model.traces.reducer import EVENT_KINDS
from ida_tui.model.traces.steps import SHORT_TYPES
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.model.values import as_dict, as_id, as_list, dig

_PROGRESS = "version sequence phase planStatus plan_status messageId relativeMessageId timing"
_KNOWN_FIELDS = {
    "sessionList": """agentId agentInfo createTime customTag dataSetId emailPrefix id isExpired isKnowledgeQA
        isMixed lastActiveTime latestTaskStatus name serverTime sessionType""",
    "sessionHistory": "task input events summary",
    "task": "id contextId status metadata artifacts",
    "task.status": "state message timestamp",
    "task.metadata": f"{_PROGRESS} agentId deepResearchTaskId createTime",
    "event": " ".join(EVENT_KINDS),
    "artifactUpdate": "taskId contextId artifact append lastChunk",
    "artifact": "artifactId name description parts metadata",
    "artifact.metadata": f"""{_PROGRESS} kind type status stepAction stepType stepId parentStepId stepStatus
        displayProcess displayTitleWithDescription llmMessageIndex contentType assets""",
    "message": "taskId contextId messageId role parts metadata",
    "message.metadata": f"{_PROGRESS} conversationType kind reportKind contentType",
    "statusUpdate": "taskId contextId status metadata final",
    "statusUpdate.metadata": _PROGRESS,
    "part": "text data file kind mediaType",
    "asset": """type title content result url createTime version contentType iconUrl keywords executeSql
        rewriteSql isResultTruncated originalResultChars""",
}
_FIELDS = later("Fields")
_STATES = later("States")
_STEP_TYPES = later("Step types")
_STEP_STATUSES = later("Step statuses")
_ASSET_TYPES = later("Asset types")
_TAG_SHAPES = later("Tag shapes")
_TOPICS = _FIELDS, _STATES, _STEP_TYPES, _STEP_STATUSES, _ASSET_TYPES, _TAG_SHAPES
# What a programmer would call something. Anything else may be content.
_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]{0,39}\d{0,2}|-?\d{1,3}")
_JSON_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", list: "array", dict: "object"}


class Survey:
    def __init__(self) -> None:
        self._unknown: dict[str, set[str]] = {topic: set() for topic in _TOPICS}
        self.reason_sources: set[str] = set()  # where failed tasks gave their reason
        self.timed_in_history = False

    def unknown(self) -> list[tuple[str, list[str]]]:
        return [(_(topic), sorted(found)) for topic, found in self._unknown.items()]

    def session_row(self, row: object) -> None:
        self._fields("sessionList", row)
        self._state(dig(row, "latestTaskStatus"))
        tags = dig(row, "customTag")
        if tags is not None and not isinstance(tags, list):
            self._unknown[_TAG_SHAPES].add(_shape(tags))
        self._unknown[_TAG_SHAPES].update(f"[{_shape(t)}]" for t in as_list(tags) if not isinstance(t, str))

    def task(self, task: object) -> None:
        self._fields("task", task)
        self._fields("task.status", dig(task, "status"))
        self._fields("task.metadata", dig(task, "metadata"))
        self._state(dig(task, "status", "state"))
        for artifact in as_list(dig(task, "artifacts")):
            self._artifact(artifact)

    def trace(self, trace: Trace) -> None:
        """One that was made from history alone."""
        self._fields("sessionHistory", trace.record.history)
        self.task(dig(trace.record.history, "task"))
        for event in trace.record.events:
            self._event(event)
        self.timed_in_history |= any(step.timing_wire for step in trace.steps)
        if trace.task.state in ("failed", "rejected") and (diagnosis := diagnose(trace)):
            self.reason_sources.add(diagnosis.source or "none")

    def _event(self, event: object) -> None:
        self._fields("event", event)
        self._fields("artifactUpdate", dig(event, "artifactUpdate"))
        self._artifact(dig(event, "artifactUpdate", "artifact"))
        for kind in ("message", "statusUpdate"):
            self._fields(kind, dig(event, kind))
            self._fields(f"{kind}.metadata", dig(event, kind, "metadata"))
        self._state(dig(event, "statusUpdate", "status", "state"))

    def _artifact(self, artifact: object) -> None:
        metadata = dig(artifact, "metadata")
        self._fields("artifact", artifact)
        self._fields("artifact.metadata", metadata)
        self._value(_STEP_TYPES, dig(metadata, "stepType"), SHORT_TYPES)
        self._value(_STEP_STATUSES, dig(metadata, "stepStatus"), ("1",))
        for part in as_list(dig(artifact, "parts")):
            self._fields("part", part)
        for asset in as_list(dig(metadata, "assets")):
            self._fields("asset", asset)
            self._value(_ASSET_TYPES, dig(asset, "type"), KNOWN_ASSET_TYPES)

    def _fields(self, place: str, holder: object) -> None:
        for name in as_dict(holder).keys() - _KNOWN_FIELDS[place].split():
            self._unknown[_FIELDS].add(f"{place}.{_safe(name)} ({_json_type(dig(holder, name))})")

    def _state(self, state: object) -> None:
        if state_name(state) not in KNOWN_STATES:
            self._value(_STATES, state, ())

    def _value(self, topic: str, value: object, known: Collection[str]) -> None:
        if value is not None and as_id(value) not in known:
            self._unknown[topic].add(_safe(value))


def _safe(value: object) -> str:
    return str(value) if _NAME.fullmatch(str(value)) else f"<{_json_type(value)}>"


def _json_type(value: object) -> str:
    return _JSON_TYPES.get(type(value), "null")


def _shape(value: object) -> str:
    if not isinstance(value, dict):
        return _json_type(value)
    return "{" + ", ".join(sorted(f"{_safe(key)}: {_json_type(item)}" for key, item in value.items())) + "}"


def order_of(keys: Sequence[Any]) -> str:
    """Empty where there are too few to tell."""
    if len(set(keys)) < 2:
        return ""
    if all(a <= b for a, b in pairwise(keys)):
        return _("ascending")
    return _("descending") if all(a >= b for a, b in pairwise(keys)) else _("in no order")
