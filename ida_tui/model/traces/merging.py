"""Join two records of one task so that nothing is lost: the later says how things stand, the earlier fills its gaps."""

import re
from collections.abc import Sequence
from dataclasses import replace
from operator import eq
from os.path import commonprefix
from typing import Any, NamedTuple

from ida_tui.model.task import ENDED
from ida_tui.model.text.cleaning import clean_pieces
from ida_tui.model.text.jsontext import Json, dump
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.reducer import Reducer
from ida_tui.model.wire import editing
from ida_tui.model.wire.events import Artifact, Event, Message, Metadata, TaskObject, appends, update_in
from ida_tui.model.wire.history import HistoryEntry


class _Subject(NamedTuple):
    """What an event is about."""

    kind: str  # artifact, report, message or status
    key: str = ""


# What follows the last words that a cut text shares with the whole one.
_CUT_MARK = re.compile(r"[\W_]*\Z|.{0,60}?(?:\.\.\.|…|truncat|截断|省略)", re.DOTALL | re.IGNORECASE)
_WORTH_KEEPING = 200  # characters


class _Holding(NamedTuple):
    text: str
    extras: int = 0  # the size of its assets, files and other parts

    def falls_short_of(self, other: "_Holding") -> bool:
        """Other words are a change. The same with less beside them, their beginning, or a stub are a loss."""
        own, others = self.text.strip(), other.text.strip()
        if len(own) >= len(others):
            return own == others and (self.extras < other.extras or len(self.text) < len(other.text))
        is_stub = len(others) > max(_WORTH_KEEPING, 4 * len(own))
        shared = len(commonprefix([own, others]))  # noqa: RUF071 (these are not paths)
        return is_stub or bool(_CUT_MARK.match(own, shared))


def is_another_task(one: Record, other: Record) -> bool:
    """Another deployment gives the same ids to other tasks."""
    entries = [HistoryEntry.read(record.history) for record in (one, other)]
    times = [entry.task and entry.task.as_task(*one.ref).created_ms for entry in entries]
    shorter, longer = sorted((entry.question for entry in entries), key=len)
    return all(times) and times[0] != times[1] and not longer.startswith(shorter)


def merged(earlier: Record | None, later: Record) -> Record:
    if earlier is None or (earlier.history != later.history and is_another_task(earlier, later)):
        return later
    history = _merged_entry(earlier.history, later.history)
    snapshot = earlier.snapshot
    if snapshot and history != earlier.history:
        snapshot = editing.task_without_state(snapshot)  # GetTask has to be asked again
    return Record(
        *later.ref,
        history,
        _merged_snapshot(snapshot, later.snapshot)
        if snapshot and later.snapshot
        else later.snapshot or snapshot,
        earlier.answer if later.answer is None else editing.filled_in(later.answer, earlier.answer),
        later.session or earlier.session,
    )


def joined(one: Record, other: Record) -> Record:
    """Where nobody knows which is later, `other` is, unless only `one` has ended."""
    return merged(other, one) if _has_ended(one) and not _has_ended(other) else merged(one, other)


def _has_ended(record: Record) -> bool:
    return not ENDED.isdisjoint(
        (HistoryEntry.read(record.history).state, TaskObject.read(record.snapshot).state)
    )


def _merged_entry(old: Any, new: Any) -> Any:
    if old == new or not isinstance(old, dict):
        return new
    if not isinstance(new, dict):
        return old
    before, now = HistoryEntry.read(old), HistoryEntry.read(new)
    entry = new
    if before.task and (task := _merged_task(editing.task_of(old), editing.task_of(new))) != editing.task_of(
        new
    ):
        entry = editing.entry_with(entry, task=task)
    if before.input and (len(now.question) < len(before.question) or (before.settings and not now.settings)):
        entry = editing.entry_with_input_of(entry, old)
    if before.events and (events := _merged_events(before.events, now.events)) is not now.events:
        entry = editing.entry_with(entry, events=events)
    return (
        entry if entry is new else editing.filled_in(entry, {name: old[name] for name in old.keys() - entry})
    )


def _merged_task(old: Json, new: Json) -> Json:
    before, now = TaskObject.read(old), TaskObject.read(new)
    if now.state == "unknown":
        return old if before.state != "unknown" else editing.filled_in(new, old)
    if now.state == before.state:
        return dict(editing.filled_in(new, old))
    if before.state in ENDED and before.status_text and not now.status_text:
        new = editing.task_with_reason_of(new, old)
    return new if now.metadata else {**old, **new}


def _merged_events(old: Sequence[Any], new: Sequence[Any]) -> Sequence[Any]:
    """One reply's events, whole, unless each of the two holds something that the other lacks."""
    if len(old) <= len(new) and all(map(eq, old, new)):
        return new
    before, now = _holdings(old), _holdings(new)
    if not (lost := _lacking(now, before)):
        return new
    if all(before.get(subject) == holding for subject, holding in now.items() if subject not in lost):
        return old
    kept = [event for event in old if _subject(event) in lost | {None}]
    return kept + [event for event in new if _subject(event) not in lost]


def _lacking(holdings: dict[_Subject, _Holding], other: dict[_Subject, _Holding]) -> set[_Subject]:
    return {key for key, held in other.items() if key not in holdings or holdings[key].falls_short_of(held)}


def _holdings(events: Sequence[Any]) -> dict[_Subject, _Holding]:
    state = Reducer(events)
    holdings = {
        _Subject("artifact", key): _Holding(
            each.text, _size([*each.others, *(Metadata.read(each.metadata).assets or ())])
        )
        for key, each in state.artifacts.items()
    }
    for message in state.messages:
        so_far = holdings.get(subject := _message_subject(message), _Holding(""))
        holdings[subject] = _Holding(
            so_far.text + message.text, so_far.extras + _size(message.split_parts()[1])
        )
    if (status := state.status) and status.state in ENDED:
        holdings[_Subject("status")] = _Holding(status.status_text + status.metadata_reason)
    return holdings


def _size(parts: list[Any]) -> int:
    return sum(len(dump(part)) for part in parts)


def _message_subject(message: Message) -> _Subject:
    return _Subject("report" if Metadata.read(message.metadata).kind == "report" else "message")


def _subject(sent: object) -> _Subject | None:
    """None for a snapshot, which is about everything, and for an event that we do not know."""
    event = Event.read(sent)
    if event.artifact_update and event.artifact_update.artifact:
        return _Subject("artifact", event.artifact_update.artifact.key)
    if event.message:
        return _message_subject(event.message)
    return _Subject("status") if event.status_update else None


def _merged_snapshot(old: Json, new: Json) -> Json:
    artifacts = {Artifact.read(sent).key: sent for sent in TaskObject.read(old).artifacts}
    for sent in TaskObject.read(new).artifacts:
        artifact = Artifact.read(sent)
        known = artifacts.get(artifact.key)
        if not _Holding(artifact.text).falls_short_of(_Holding(Artifact.read(known).text)):
            artifacts[artifact.key] = editing.filled_in(sent, known)
    return editing.task_with_artifacts(_merged_task(old, new), artifacts.values())


def with_snapshot(record: Record, task: Json) -> Record:
    """Add GetTask's `task`. Of an artifact that history already holds, only the timing is kept."""
    known = Reducer(HistoryEntry.read(record.history).events).artifacts
    artifacts = []
    for sent in TaskObject.read(task).artifacts:
        artifact = Artifact.read(sent)
        twin, timing = known.get(artifact.key), Metadata.read(artifact.metadata).timing
        if twin is None or twin.text != "".join(artifact.split_parts()[0]):
            artifacts.append(sent)
        elif timing and timing != Metadata.read(twin.metadata).timing:
            artifacts.append(editing.timing_only(artifact))
    return merged(record, replace(record, snapshot=editing.task_with_artifacts(task, artifacts)))


def without_split_secrets(record: Record) -> Record:
    """Each string was cleaned on arrival, but a secret can straddle the chunks of an artifact."""
    events = HistoryEntry.read(record.history).events
    chunks: dict[str, list[str]] = {}
    for artifact, _append in filter(None, map(update_in, events if any(map(appends, events)) else ())):
        chunks.setdefault(artifact.key, []).extend(artifact.split_parts()[0])
    masked = {
        key: iter(cleaned)
        for key, pieces in chunks.items()
        if len(pieces) > 1 and (cleaned := clean_pieces(pieces)) is not pieces
    }
    if not masked:
        return record

    def reworded(event: Any) -> Any:
        if (update := update_in(event)) and (texts := masked.get(update[0].key)):
            return editing.event_with_texts(event, [next(texts) for _ in update[0].split_parts()[0]])
        return event

    return replace(record, history=editing.entry_with(record.history, events=list(map(reworded, events))))
