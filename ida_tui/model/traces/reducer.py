"""The one reducer: events from history, a snapshot, a stream or a file fold into the same state."""

from collections.abc import Iterable
from copy import copy
from typing import Any

from ida_tui.model.text.cleaning import clean
from ida_tui.model.text.jsontext import Json
from ida_tui.model.wire.events import Artifact, Event, Message, Progress, merged_metadata, update_in


class MergedArtifact:
    """What the updates of one artifact add up to."""

    __slots__ = ("_chunks", "description", "key", "metadata", "name", "others")

    def __init__(self, key: str) -> None:
        self.key = key
        self.name = self.description = ""
        self.metadata: Json = {}
        self.others: list[Any] = []  # the parts that are not text
        self._chunks: list[str] = []

    @property
    def text(self) -> str:
        if len(self._chunks) > 1:
            # A credential can straddle two chunks.
            self._chunks = [clean("".join(self._chunks))]
        return self._chunks[0] if self._chunks else ""

    def with_text(self, text: str) -> "MergedArtifact":
        if text is self.text:
            return self
        changed = copy(self)
        changed._chunks = [text]
        return changed

    def update(self, sent: Artifact, *, append: bool) -> None:
        texts, others = sent.split_parts()
        if not self.metadata:
            self.metadata = sent.metadata
        elif sent.metadata or not append:
            self.metadata, added = merged_metadata(self.metadata, sent.metadata, append=append)
            others += added
        if append:
            self._chunks += texts
            self.others += others
        else:
            self._chunks, self.others = texts, others
        self.name = sent.name or self.name
        self.description = sent.description or self.description


class Reducer:
    def __init__(self, events: Iterable[object] = ()) -> None:
        self.artifacts: dict[str, MergedArtifact] = {}
        self.messages: list[Message] = []
        self.status: Progress | None = None  # the latest status event or snapshot
        self.messages_before_last_step = 0
        for event in events:
            self.apply(event)

    def apply(self, sent: object) -> None:
        """Events that we do not know change nothing; the timeline still shows them."""
        if update := update_in(sent):
            self._merge(update[0], append=update[1])
            return
        event = Event.read(sent)
        if event.message:
            self.messages.append(event.message)
        elif event.status_update:
            self.status = event.status_update
        elif event.task:
            for artifact in event.task.artifacts:
                if isinstance(artifact, dict):
                    self._merge(Artifact.read(artifact), append=False)
            self.messages += [message for message in event.task.history if message not in self.messages]
            self.status = event.task

    def with_texts(self, texts: dict[str, str]) -> "Reducer":
        """A copy to read from, in which the artifacts have these texts."""
        changed = copy(self)
        changed.artifacts = {key: artifact.with_text(texts[key]) for key, artifact in self.artifacts.items()}
        return changed

    def _merge(self, sent: Artifact, *, append: bool) -> None:
        key = sent.key or f"#{len(self.artifacts) + 1}"
        artifact = self.artifacts.get(key)
        if artifact is None:
            artifact = self.artifacts[key] = MergedArtifact(key)
            self.messages_before_last_step = len(self.messages)
        artifact.update(sent, append=append)
