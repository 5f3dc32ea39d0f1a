"""The one reducer: events from history, a snapshot, a stream or a file fold into the same state."""

from collections.abc import Iterable
from typing import Any

from ida_tui.model.text.cleaning import clean
from ida_tui.model.values import Json, as_dict, as_id, as_list, as_text

EVENT_KINDS = ("artifactUpdate", "message", "statusUpdate", "task")


def split_parts(parts: object) -> tuple[list[str], list[Any]]:
    """The texts, and every other part."""
    texts, others = [], []
    for part in parts if isinstance(parts, list) else [parts]:
        text = part.get("text") if isinstance(part, dict) else part
        if isinstance(text, str):
            texts.append(text)
        elif part is not None and not (isinstance(part, dict) and _is_empty_part(part)):
            others.append(part)
    return texts, others


def _is_empty_part(part: Json) -> bool:
    return all(value is None or key in ("kind", "mediaType") for key, value in part.items())


def message_text(message: object) -> str:
    if isinstance(message, str):
        return message
    return "\n\n".join(filter(None, split_parts(as_dict(message).get("parts"))[0]))


class Artifact:
    __slots__ = ("_chunks", "description", "id", "metadata", "name", "others")

    def __init__(self, artifact_id: str) -> None:
        self.id = artifact_id
        self.name = self.description = ""
        self.metadata: Json = {}
        self.others: list[Any] = []
        self._chunks: list[str] = []

    @property
    def text(self) -> str:
        if len(self._chunks) > 1:
            # A credential can straddle two chunks.
            self._chunks = [clean("".join(self._chunks))]
        return self._chunks[0] if self._chunks else ""

    def update(self, wire: Json, *, append: bool) -> None:
        texts, others = split_parts(wire.get("parts"))
        metadata = as_dict(wire.get("metadata"))
        if not self.metadata:
            self.metadata = metadata
        elif metadata or not append:
            given = {key: value for key, value in metadata.items() if value is not None}
            assets = as_list(given.pop("assets", None))
            self.metadata = {**self.metadata, **given, **({} if append else {"assets": assets})}
            others += [{"data": asset} for asset in assets] if append else []
        if append:
            self._chunks += texts
            self.others += others
        else:
            self._chunks, self.others = texts, others
        self.name = as_text(wire.get("name")) or self.name
        self.description = as_text(wire.get("description")) or self.description


class Reducer:
    def __init__(self, events: Iterable[object] = ()) -> None:
        self.artifacts: dict[str, Artifact] = {}
        self.messages: list[Json] = []
        self.status: Json = {}  # the latest status event
        self.messages_before_last_step = 0
        for event in events:
            self.apply(event)

    def apply(self, event: object) -> None:
        """Events that we do not know change nothing; the timeline still shows them."""
        if not isinstance(event, dict):
            return
        if isinstance(update := event.get("artifactUpdate"), dict):
            self._merge(update.get("artifact"), append=update.get("append") is True)
        elif isinstance(message := event.get("message"), dict):
            self.messages.append(message)
        elif isinstance(status := event.get("statusUpdate"), dict):
            self.status = status
        elif isinstance(snapshot := event.get("task"), dict):
            for artifact in as_list(snapshot.get("artifacts")):
                self._merge(artifact, append=False)
            self.messages += [message for message in as_list(snapshot.get("history")) if as_dict(message)]
            self.status = {"status": snapshot.get("status"), "metadata": snapshot.get("metadata")}

    def _merge(self, wire: object, *, append: bool) -> None:
        if not isinstance(wire, dict):
            return
        key = artifact_key(wire) or f"#{len(self.artifacts) + 1}"
        artifact = self.artifacts.get(key)
        if artifact is None:
            artifact = self.artifacts[key] = Artifact(key)
            self.messages_before_last_step = len(self.messages)
        artifact.update(wire, append=append)


def artifact_key(wire: Json) -> str:
    return as_id(wire.get("artifactId")) or as_id(as_dict(wire.get("metadata")).get("stepId"))
