"""Find what a task answered, wherever the service put it."""

from typing import Any, NamedTuple

from ida_tui.model.traces.reducer import MergedArtifact
from ida_tui.model.traces.trace import Answer, AnswerSource
from ida_tui.model.wire.events import Message, Metadata, StepHeading
from ida_tui.model.wire.history import StoredAnswer
from ida_tui.model.wire.parts import files_in, html_report_key

_NOT_ANSWERS = ("step", "think", "thinking", "error")


class _Candidate(NamedTuple):
    """A message or an artifact that may hold the answer."""

    metadata: Metadata
    text: str
    parts: list[Any]


def _is_report(artifact: MergedArtifact, heading: StepHeading) -> bool:
    return heading.is_markdown_report or artifact.key.startswith("final-fallback-")


def is_step(artifact: MergedArtifact, heading: StepHeading) -> bool:
    """Whatever is not part of the answer is shown as a step, so that nothing is lost."""
    if _is_report(artifact, heading):
        return False
    parts = artifact.others
    return bool(heading.step_id) or not (
        html_report_key(Metadata.read(artifact.metadata), artifact.text, parts) or files_in(parts)
    )


def find_answer(
    agent_messages: list[Message], products: list[MergedArtifact], stored: StoredAnswer, *, completed: bool
) -> Answer:
    """`products` are the artifacts that are not steps."""
    messages = [_Candidate(Metadata.read(m.metadata), m.text, m.split_parts()[1]) for m in agent_messages]
    artifacts = [_Candidate(Metadata.read(each.metadata), each.text, each.others) for each in products]
    keys = list(dict.fromkeys(filter(None, (html_report_key(*each) for each in messages + artifacts))))
    files = list(dict.fromkeys(file for each in messages + artifacts for file in files_in(each.parts)))
    plain = [
        message.text
        for message in messages
        if message.text.strip()
        and message.metadata.kind not in _NOT_ANSWERS
        and not message.metadata.step_type
    ]
    sources: dict[AnswerSource, list[str]] = {
        "report": [message.text for message in messages if message.metadata.kind == "report"],
        "artifact": [
            read.text
            for each, read in zip(products, artifacts, strict=True)
            if _is_report(each, read.metadata)
        ],
        "message": plain[-1:] if completed else [],
        "sessionInfo": stored.texts,
    }
    for source, texts in sources.items():
        if reports := [text for text in dict.fromkeys(texts) if text.strip() and text.strip() not in keys]:
            return Answer(reports, source, keys, files)
    return Answer([], "", keys, files, on_web_only=bool(stored.final_report) and not keys)
