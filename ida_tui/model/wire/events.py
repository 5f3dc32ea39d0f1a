"""A task and its events, as history, GetTask and streams send them."""

from collections.abc import Container, Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, StrictStr
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from ida_tui.model.task import UNTIMED, Task, Timing, state_name
from ida_tui.model.text.jsontext import Json, pretty
from ida_tui.model.wire.base import Duration, Flag, Id, Instant, Many, Maybe, RawList, RawObject, Text, Wire

ERROR_FIELDS = ("errorMessage", "errorMsg", "error_message", "error_msg", "errMsg", "error")
REASON_FIELDS = (
    *ERROR_FIELDS,
    *("failReason", "failureReason", "failedReason", "fail_reason", "failure_reason", "errorReason"),
    *("cancelReason", "reason", "message", "msg"),
)
_MARKDOWN_REPORT = "deep_research_markdown_report"
_PROGRESS = "version sequence phase planStatus plan_status messageId relativeMessageId"


class TimingObject(Wire):
    create_time: Instant = None
    start_time: Instant = None
    end_time: Instant = None
    duration_ms: Duration = None
    tool_name: Text = ""

    @property
    def timing(self) -> Timing:
        start, end, duration = self.start_time, self.end_time, self.duration_ms
        if duration is None and start and end and end >= start:
            duration = end - start
        return Timing(start, end, duration, self.tool_name)


class _TextPart(TypedDict):
    text: StrictStr


def _listed(parts: object) -> list[object]:
    return [parts]


# Text, by far the commonest part, is read as a string. Any other stays as it was sent: see `parts.py`.
_Part = Annotated[
    Annotated[_TextPart, AfterValidator(lambda part: part["text"])] | Any, Field(union_mode="left_to_right")
]
_Parts = Annotated[
    Annotated[list[_Part], Field(strict=True)] | Annotated[list[_Part], BeforeValidator(_listed)],
    Field(union_mode="left_to_right"),
]


class _WithParts(Wire):
    parts: _Parts = Field(default_factory=list)
    metadata: RawObject = Field(default_factory=dict)  # merged over several events before it is read

    def split_parts(self) -> tuple[list[str], list[Any]]:
        """The texts, and every other part as it was sent."""
        texts, others = [], []
        for part in self.parts:
            if isinstance(part, str):
                texts.append(part)
            elif part is not None and not (isinstance(part, dict) and _is_empty(part)):
                others.append(part)
        return texts, others

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, self.split_parts()[0]))


def _is_empty(part: Mapping[str, object]) -> bool:
    return all(value is None or name in ("kind", "mediaType") for name, value in part.items())


class StepHeading(Wire, extra="ignore"):
    """The part of an artifact's metadata that is read for every step of a trace, shown or not."""

    type: Text = ""
    step_id: Id = ""
    parent_step_id: Id = ""
    step_type: Id = ""
    display_process: Flag = None
    timing: Any = None
    assets: Maybe[InstanceOf[list[Any]]] = None

    @property
    def step_timing(self) -> Timing:
        return TimingObject.read(self.timing).timing if self.timing else UNTIMED

    @property
    def is_markdown_report(self) -> bool:
        return self.type == _MARKDOWN_REPORT


class Metadata(StepHeading, extra="allow"):
    """Of an artifact or a message."""

    unused = f"{_PROGRESS} status displayTitleWithDescription llmMessageIndex contentType conversationType"

    kind: Text = ""
    report_kind: Text = ""
    step_action: Id = ""
    step_status: Id = ""


def stated_error(metadata: Json) -> str:
    return "" if metadata.keys().isdisjoint(ERROR_FIELDS) else Wire.read(metadata).first_reason(ERROR_FIELDS)


def merged_metadata(old: Json, new: Json, *, append: bool) -> tuple[Json, list[Json]]:
    """An artifact's metadata after an update, and as parts the assets that a chunk adds."""
    given = {name: value for name, value in new.items() if value is not None}
    assets = given.pop("assets", None)
    if not append:
        return {**old, **given, "assets": assets}, []
    return {**old, **given}, [{"data": asset} for asset in assets] if isinstance(assets, list) else []


class Artifact(_WithParts):
    artifact_id: Id = ""
    name: Text = ""
    description: Text = ""

    @property
    def key(self) -> str:
        return self.artifact_id or StepHeading.read(self.metadata).step_id


class Message(_WithParts):
    unused = "messageId kind"

    task_id: Id = ""
    context_id: Id = ""
    role: Text = ""

    @property
    def from_user(self) -> bool:
        return self.role.upper() in ("ROLE_USER", "USER")


def _as_message(given: object) -> object:
    return {"parts": [given]} if isinstance(given, str) else given


class Status(Wire):
    unused = "timestamp"

    state: Id = ""
    message: Maybe[Annotated[Message, BeforeValidator(_as_message)]] = None


def _as_status(given: object) -> object:
    return given if isinstance(given, dict) else {"state": given}


class TaskMetadata(Wire):
    unused = _PROGRESS

    agent_id: Id = ""
    deep_research_task_id: Id = ""
    create_time: Instant = None
    timing: Maybe[TimingObject] = None


class Progress(Wire):
    """What a task object and a status event share."""

    context_id: Id = ""
    status: Maybe[Annotated[Status, BeforeValidator(_as_status)]] = None
    metadata: Maybe[TaskMetadata] = None

    @property
    def state(self) -> str:
        return state_name(self.status.state if self.status else "")

    @property
    def message(self) -> Message | None:
        return self.status.message if self.status else None

    @property
    def status_text(self) -> str:
        if self.message is None:
            return ""
        data = (part.get("data") for part in self.message.split_parts()[1] if isinstance(part, dict))
        stated = (Wire.read(item).first_reason(REASON_FIELDS) or pretty(item) for item in data if item)
        return self.message.text or next(stated, "")

    @property
    def metadata_reason(self) -> str:
        return self.metadata.first_reason(REASON_FIELDS) if self.metadata else ""

    def as_task(self, session_id: str, task_id: str) -> Task:
        metadata = self.metadata or TaskMetadata.read({})
        timing = metadata.timing.timing if metadata.timing else UNTIMED
        created = metadata.create_time or (metadata.timing and metadata.timing.create_time) or timing.start
        return Task(
            session_id, task_id, self.state, created, timing.start, timing.duration, metadata.agent_id
        )


class TaskObject(Progress):
    unused = "kind"

    id: Id = ""
    artifacts: RawList = Field(default_factory=list)
    history: Many[Message] = ()

    def _outlines(self) -> Iterator[tuple[str, Json, Json]]:
        """Each artifact's id, metadata and whole. Its parts, which are most of it, stay unread."""
        for sent in self.artifacts:
            if isinstance(sent, dict):
                metadata = sent.get("metadata")
                yield str(sent.get("artifactId") or ""), metadata if isinstance(metadata, dict) else {}, sent

    def timed_artifacts(self) -> Iterator[tuple[str, Json, Timing]]:
        for id, metadata, _sent in self._outlines():
            if timing := metadata.get("timing"):
                yield id, metadata, TimingObject.read(timing).timing

    def artifacts_besides(self, step_keys: Container[str]) -> list[Json]:
        """Without those that are known to be steps."""
        return [
            sent
            for id, metadata, sent in self._outlines()
            if id not in step_keys or metadata.get("type") == _MARKDOWN_REPORT
        ]

    @property
    def task_id(self) -> str:
        return self.id or (self.metadata.deep_research_task_id if self.metadata else "")


class StatusUpdate(Progress):
    unused = "final kind"

    task_id: Id = ""


class ArtifactUpdate(Wire):
    unused = "kind"

    task_id: Id = ""
    context_id: Id = ""
    artifact: Maybe[Artifact] = None
    append: Flag = None
    last_chunk: Flag = None


def update_in(event: object) -> tuple[Artifact, bool] | None:
    """An artifact update's artifact, and whether it appends.

    Nearly every event is one, and reading it without its two wrappers halves the time that a large trace takes.
    """
    update = event.get("artifactUpdate") if isinstance(event, dict) else None
    if isinstance(update, dict) and isinstance(artifact := update.get("artifact"), dict):
        return Artifact.read(artifact), update.get("append") in (True, "true")
    return None


def appends(event: object) -> bool:
    """A quick look that saves reading most events twice."""
    update = event.get("artifactUpdate") if isinstance(event, dict) else None
    return isinstance(update, dict) and bool(update.get("append"))


class Event(Wire):
    artifact_update: Maybe[ArtifactUpdate] = None
    message: Maybe[Message] = None
    status_update: Maybe[StatusUpdate] = None
    task: Maybe[TaskObject] = None

    @property
    def body(self) -> ArtifactUpdate | Message | StatusUpdate | TaskObject | None:
        """None for an event of a kind that we do not know."""
        return self.artifact_update or self.message or self.status_update or self.task
