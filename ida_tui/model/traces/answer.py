"""Find what a task answered, wherever the service put it."""

from dataclasses import dataclass, field
from typing import Literal

from ida_tui.model.traces.assets import File, as_file
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.reducer import Artifact, Reducer, message_text, split_parts
from ida_tui.model.values import Json, as_dict, as_text, dig

_HTML_KEY = "deep_research_html_report_key"
_NOT_ANSWERS = ("step", "think", "thinking", "error")


@dataclass(frozen=True, slots=True)
class Answer:
    reports: list[str] = field(default_factory=list)
    source: Literal["", "report", "artifact", "message", "sessionInfo"] = ""
    html_keys: list[str] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    on_web_only: bool = False  # sessionInfo refers to a report that no call returns

    def __bool__(self) -> bool:
        return bool(self.reports or self.html_keys or self.files or self.on_web_only)

    @property
    def markdown(self) -> str | None:
        return "\n\n".join(self.reports) or None


def _is_report(artifact: Artifact) -> bool:
    kind = artifact.metadata.get("type")
    return kind == "deep_research_markdown_report" or artifact.id.startswith("final-fallback-")


def _html_key(metadata: Json, text: str, parts: list[object]) -> str:
    holders = [metadata, *(as_dict(dig(part, "data")) for part in parts)]
    keys = [as_text(holder.get(_HTML_KEY)) for holder in holders]
    if metadata.get("type") == _HTML_KEY or metadata.get("reportKind") == "html":
        keys += [as_text(holder.get(name)) for holder in holders for name in ("reportKey", "key")]
        keys += [text.strip()] if len(text.split()) == 1 and "<" not in text else []
    return next(filter(None, keys), "")


def is_step(artifact: Artifact) -> bool:
    """Whatever is not part of the answer is shown as a step, so that nothing is lost."""
    if _is_report(artifact):
        return False
    if artifact.metadata.get("stepId") is not None:
        return True
    parts = artifact.others
    return not (_html_key(artifact.metadata, artifact.text, parts) or any(map(as_file, parts)))


def agent_messages(state: Reducer) -> list[Json]:
    return [m for m in state.messages if as_text(m.get("role")).upper() not in ("ROLE_USER", "USER")]


def find_answer(state: Reducer, products: list[Artifact], record: Record, *, completed: bool) -> Answer:
    """`products` are the artifacts that are not steps."""
    messages = [
        (as_dict(message.get("metadata")), message_text(message), split_parts(message.get("parts"))[1])
        for message in agent_messages(state)
    ]
    holders = messages + [(artifact.metadata, artifact.text, artifact.others) for artifact in products]
    keys = list(dict.fromkeys(filter(None, (_html_key(*holder) for holder in holders))))
    files = list(dict.fromkeys(file for *_, parts in holders for file in filter(None, map(as_file, parts))))
    on_web_only = bool(dig(record.answer, "finalReport")) and not keys

    plain = [
        text
        for metadata, text, _ in messages
        if text.strip() and metadata.get("kind") not in _NOT_ANSWERS and not metadata.get("stepType")
    ]
    candidates: dict[Literal["report", "artifact", "message", "sessionInfo"], list[str]] = {
        "report": [text for metadata, text, _ in messages if metadata.get("kind") == "report"],
        "artifact": [artifact.text for artifact in products if _is_report(artifact)],
        "message": plain[-1:] if completed else [],
        "sessionInfo": record.stored_answers,
    }
    for source, texts in candidates.items():
        if reports := [text for text in dict.fromkeys(texts) if text.strip() and text.strip() not in keys]:
            return Answer(reports, source, keys, files)
    return Answer([], "", keys, files, on_web_only)
