"""Grow a trace from a stream that may drop, and may repeat itself when it is joined again."""

from dataclasses import replace
from typing import Any

from ida_tui.model.task import ENDED, WAITING
from ida_tui.model.text.cleaning import mask_unfinished
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.reducer import Reducer
from ida_tui.model.traces.replay import Overlap
from ida_tui.model.traces.trace import Trace
from ida_tui.model.wire import editing
from ida_tui.model.wire.events import Artifact, ArtifactUpdate, Event, Message, TaskObject
from ida_tui.model.wire.history import HistoryEntry


class LiveTrace:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._events: list[Any] = list(HistoryEntry.read(record.history).events)
        self._state = Reducer(self._events)
        self._task: Json = editing.task_of(record.history)
        self._overlaps: dict[str, Overlap] = {}  # by artifact, while its chunks may be a replay
        self._restarted: dict[str, str] = {}  # the text that an artifact had before it was sent anew
        self._unexplained: set[str] = set()  # artifacts in doubt that the server has not been asked about
        self._messages_before: list[Message] = []
        self._last_snapshot: object = None  # while nothing has been added to it
        self.rejoin()

    def rejoin(self) -> None:
        self.conclude()
        self._overlaps = {key: Overlap(each.text) for key, each in self._state.artifacts.items() if each.text}
        self._messages_before = list(self._state.messages)

    def apply(self, sent: object) -> None:
        event = Event.read(sent)
        if event.message and event.message in self._messages_before:
            self._messages_before.remove(event.message)
            return
        if event.task:
            self._weigh(Reducer([sent]))
            self.conclude()
        if not (event.task and sent == self._last_snapshot):
            self._events.append(sent)
            self._state.apply(sent)
        if not event.status_update:
            self._last_snapshot = sent if event.task else None
        if event.artifact_update and event.artifact_update.artifact:
            self._follow(event.artifact_update, event.artifact_update.artifact)
        elif event.task:
            self._task = editing.task_updated(self._task, editing.task_of(sent))
            self.rejoin()
        elif event.status_update:
            self._task = editing.task_after(self._task, sent)

    def _follow(self, update: ArtifactUpdate, artifact: Artifact) -> None:
        if (overlap := self._overlaps.get(key := artifact.key)) is None:
            return
        if update.append:
            overlap.add("".join(artifact.split_parts()[0]))
            self._unexplained.add(key)
            if not overlap.is_open:
                self._settle(key, overlap.certain_text)
            return
        # What replaces the text needs no interpreting. It only should not blink away while it is sent again.
        self._restarted[key] = "" if update.last_chunk else overlap.certain_text
        del self._overlaps[key]

    def _settle(self, key: str, text: str) -> None:
        """An event of our own says so, since the record must give the same text when it is read again."""
        del self._overlaps[key]
        if (artifact := self._state.artifacts[key]).text != text:
            self._events.append(editing.replacing_event(key, artifact.metadata, text, artifact.others))
            self._state.apply(self._events[-1])

    def doubts(self) -> set[str]:
        """The artifacts whose latest chunks are held back until the server is asked."""
        return {key for key in self._unexplained if key in self._overlaps and self._overlaps[key].in_doubt}

    def learn(self, doubts: set[str], served: Record) -> None:
        """`served` was read after the `doubts` arose."""
        events = HistoryEntry.read(served.history).events
        state = Reducer([*events, *([editing.snapshot_event(served.snapshot)] if served.snapshot else [])])
        self._weigh(state)
        for key in doubts & self._overlaps.keys() & state.artifacts.keys():
            if self._overlaps[key].explains(state.artifacts[key].text):
                self._unexplained.discard(key)

    def _weigh(self, served: Reducer) -> None:
        for key in self._overlaps.keys() & served.artifacts.keys():
            (overlap := self._overlaps[key]).weigh(served.artifacts[key].text)
            if not overlap.is_open:
                self._settle(key, overlap.certain_text)

    def conclude(self) -> None:
        """No more evidence will come."""
        for key, overlap in list(self._overlaps.items()):
            self._settle(key, overlap.likeliest_text)
        self._unexplained.clear()

    @property
    def stopped(self) -> bool:
        return TaskObject.read(self._task).state in ENDED | WAITING

    @property
    def extent(self) -> int:
        """Grows with what is new, and not with a replay."""
        lengths = (len(self._shown_text(key)) + 1 for key in self._state.artifacts)
        return sum(lengths) + len(self._state.messages)

    def _shown_text(self, key: str) -> str:
        if overlap := self._overlaps.get(key):
            return overlap.certain_text
        text, earlier = self._state.artifacts[key].text, self._restarted.get(key, "")
        return earlier if earlier.startswith(text) else text

    def record(self) -> Record:
        history = editing.entry_with(self._record.history, task=self._task, events=list(self._events))
        return replace(self._record, history=history, snapshot=None)

    def trace(self) -> Trace:
        """Only what is certain."""
        shown = {key: self._shown_text(key) for key in self._state.artifacts}
        if not self.stopped:
            shown = {key: mask_unfinished(text) for key, text in shown.items()}
        trace = build_trace(self.record(), self._state.with_texts(shown))
        trace.catching_up = bool(self.doubts())
        return trace
