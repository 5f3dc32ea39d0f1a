"""Grow a trace from a stream that may drop, and may repeat itself when it is joined again."""

from dataclasses import replace
from typing import Any

from ida_tui.model.task import ENDED, WAITING, state_name
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.reducer import Reducer, artifact_key, split_parts
from ida_tui.model.traces.trace import Trace
from ida_tui.model.values import Json, as_dict, dig


class LiveTrace:
    """After a snapshot, chunks that repeat known text are held back until they prove old or new."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._events: list[Any] = list(record.events)
        self._state = Reducer(self._events)
        self._task: Json = as_dict(dig(record.history, "task"))
        self._held: dict[str, tuple[int, int]] = {}  # by artifact: where the known text has what is held
        self._as_sent: dict[str, list[str]] = {}  # the text, if no chunk since joining was a replay
        self._last_snapshot: object = None  # while nothing has been added to it
        self.growth = 0  # events that added something
        self._doubted: set[str] = set()
        self.rejoin()

    def rejoin(self) -> None:
        self._held = {key: (0, 0) for key, artifact in self._state.artifacts.items() if artifact.text}
        self._as_sent = {key: [self._state.artifacts[key].text] for key in self._held}

    def doubts(self) -> dict[str, str]:
        """Text can repeat itself. For each artifact whose chunks were just held, its text if they are new."""
        doubted, self._doubted = self._doubted & self._as_sent.keys(), set()
        return {key: "".join(self._as_sent[key]) for key in doubted}

    def settle(self, doubts: dict[str, str], task: Json) -> None:
        """GetTask's `task`, read after the doubts were raised, shows which chunks were new after all."""
        served = Reducer([{"task": task}]).artifacts
        for key, as_sent in doubts.items():
            if key in served and key in self._as_sent and served[key].text.startswith(as_sent):
                self._held.pop(key, None)
                ours = self._state.artifacts[key]
                parts = [{"text": "".join(self._as_sent.pop(key))}, *ours.others]
                self._keep(
                    {
                        "artifactUpdate": {
                            "artifact": {"artifactId": key, "metadata": ours.metadata, "parts": parts}
                        }
                    }
                )

    def apply(self, event: object) -> None:
        wire = as_dict(event)
        if update := as_dict(wire.get("artifactUpdate")):
            event = self._without_replay(update, event)
        elif wire.get("message") in self._state.messages:
            return
        if event is None:
            return
        if not (wire.get("task") and event == self._last_snapshot):
            self._keep(event)
        if "statusUpdate" not in wire:
            self._last_snapshot = event if wire.get("task") else None
        self.growth += "artifactUpdate" in wire or "message" in wire
        if snapshot := as_dict(wire.get("task")):
            self._task = {key: value for key, value in snapshot.items() if key != "artifacts"}
            self.rejoin()
        elif status := as_dict(wire.get("statusUpdate")):
            metadata = {**as_dict(self._task.get("metadata")), **as_dict(status.get("metadata"))}
            self._task = {**self._task, "status": status.get("status"), "metadata": metadata}
            for key in list(self._held) if self.stopped else ():
                self._release(key)

    @property
    def stopped(self) -> bool:
        return state_name(dig(self._task, "status", "state")) in ENDED | WAITING

    @property
    def size(self) -> int:
        return len(self._events)

    def trace(self) -> Trace:
        history = {**as_dict(self._record.history), "task": self._task, "events": list(self._events)}
        return Trace.of(replace(self._record, history=history, snapshot=None), self._state)

    def _keep(self, event: object) -> None:
        self._events.append(event)
        self._state.apply(event)

    def _without_replay(self, update: Json, event: object) -> object:
        artifact = as_dict(update.get("artifact"))
        key = artifact_key(artifact)
        texts, others = split_parts(artifact.get("parts"))
        if update.get("append") is not True:
            self._as_sent.pop(key, None)
        elif key in self._as_sent:
            self._as_sent[key] += texts
        if key not in self._held:
            return event
        known, (start, end), chunk = self._state.artifacts[key].text, self._held[key], "".join(texts)
        if update.get("append") is not True:
            if known.startswith(chunk) and chunk != known and not update.get("lastChunk"):
                self._held[key] = 0, len(chunk)  # a replay from the start
                return None
            del self._held[key]
            return event
        self._doubted.add(key)
        place = start if known.startswith(chunk, end) else known.find(known[start:end] + chunk, start)
        if place >= 0:
            self._held[key] = place, place + end - start + len(chunk)
            if update.get("lastChunk"):
                self._release(key)
            if not (others or artifact.get("metadata")):
                return None
            new = ""
        else:
            del self._held[key]
            held = known[start:end]
            run = held + chunk
            new = run[len(known) :] if run.startswith(known) else chunk if known.endswith(held) else run
            if new == run:  # nothing was left out
                self._as_sent.pop(key, None)
        return {"artifactUpdate": {**update, "artifact": {**artifact, "parts": [{"text": new}, *others]}}}

    def _release(self, key: str) -> None:
        """A replay runs to the end of the known text; a run that stops short of it was new."""
        known = self._state.artifacts[key].text
        held = known[slice(*self._held.pop(key))]
        if not known.endswith(held):
            artifact = {"artifactId": key, "parts": [{"text": held}]}
            self._keep({"artifactUpdate": {"artifact": artifact, "append": True}})
