"""An event in a few words, for the list of all of them."""

from typing import Literal, NamedTuple

from ida_tui.model.wire.events import Event, Metadata


class EventSummary(NamedTuple):
    kind: Literal["artifact", "message", "status", "unknown"]
    action: str  # in the service's word
    subject: str
    text: str


def summarise_event(sent: object) -> EventSummary:
    event = Event.read(sent)
    if update := event.artifact_update:
        if (artifact := update.artifact) is None:
            return EventSummary("artifact", "artifact", "", "")
        action = "append" if update.append else Metadata.read(artifact.metadata).step_action or "artifact"
        return EventSummary("artifact", action, artifact.name or artifact.artifact_id, artifact.text)
    if message := event.message:
        return EventSummary(
            "message", "message", Metadata.read(message.metadata).kind or message.role, message.text
        )
    if (progress := event.status_update or event.task) and progress.status:
        action = "task" if progress is event.task else "statusUpdate"
        return EventSummary("status", action, progress.status.state, progress.status_text)
    return EventSummary("unknown", "", " ".join(sent) if isinstance(sent, dict) else "", "")
