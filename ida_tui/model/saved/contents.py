"""Sessions and tasks from saved files: our export, sessionHistory and GetTask replies, and stream captures."""

from dataclasses import replace
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.errors import BadData
from ida_tui.model.saved.json_values import at_line, values_in
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import pretty
from ida_tui.model.traces.live import LiveTrace
from ida_tui.model.traces.record import Record, entry_task_id
from ida_tui.model.traces.reducer import EVENT_KINDS
from ida_tui.model.triage.groups import Annotation
from ida_tui.model.values import Json, as_dict, as_id, as_list, dig

NO_ID = "0"  # for what a file does not name
_LEGACY_KINDS = {"artifact-update": "artifactUpdate", "status-update": "statusUpdate", "message": "message"}


class Saved:
    """What several files say together. Of two accounts of one task, the later is kept."""

    def __init__(self) -> None:
        self.notes: list[Annotation] = []
        self._sessions: dict[str, Session] = {}
        self._entries: dict[TaskRef, Record] = {}
        self._streams: dict[TaskRef, list[Json]] = {}
        self._latest = TaskRef(NO_ID, NO_ID)
        self._warnings: dict[str, str] = {}  # of the file being read
        self._taken = 0

    def read(self, text: str) -> list[str]:
        """Returns what the user should know about this file. Raises if it holds no task."""
        self._warnings, self._taken, self._latest = {}, 0, TaskRef(NO_ID, NO_ID)
        values = values_in(text)
        for line, value in values.found:
            try:
                self._take(value)
            except BadData as error:
                located = at_line(line, error) if len(values.found) > 1 else error
                if not self._taken:
                    raise located from None
                self._warnings.setdefault("left out", _("Left out. {cause}", cause=located.message))
        if not self._taken:
            raise BadData(_("It holds no task.") if values.found else _("It is empty."), _what_opens())
        if values.cut_at:
            self._warnings["cut"] = _("The capture ends in the middle of line {line}.", line=values.cut_at)
        return [warning for warning in self._warnings.values() if warning]

    def records(self) -> list[Record]:
        records = dict(self._entries)
        for ref, events in self._streams.items():
            record = _from_events(ref, events)
            if ref in records:  # history has the question; GetTask adds the timing
                record = replace(records[ref], snapshot=record.snapshot or records[ref].snapshot)
            records[ref] = record
        return list(records.values())

    def session(self, session_id: str) -> Session:
        return self._sessions.get(session_id, Session(session_id))

    def _take(self, value: Any) -> None:
        if isinstance(value, list):
            for item in value:
                self._take(item)
            return
        wire = as_dict(value)
        _refuse_failure(wire)
        wire = as_dict(wire.get("result")) or as_dict(wire.get("data")) or wire
        if wire.get("format") == "ida-tui":
            self._take_export(wire)
        elif "session" in wire or any("task" in as_dict(entry) for entry in as_list(wire.get("tasks"))):
            self._take_page(wire)
        elif "tasks" in wire or "sessionList" in wire:
            call = "ListTasks" if "tasks" in wire else "sessionList"
            raise BadData(
                _("This is a {call} reply, which only lists: it holds no trace.", call=call), _what_opens()
            )
        elif "task" in wire and ("events" in wire or "input" in wire):
            self._take_entry(wire, {})
        else:
            self._take_event(wire)

    def _take_export(self, wire: Json) -> None:
        from ida_tui.model.saved.export_file import read_export  # pydantic is slow to load

        export = read_export(wire)
        self._sessions[export.session.id] = export.session
        self._entries.update((TaskRef(each.session_id, each.task_id), each) for each in export.records)
        self.notes += [note for note in export.notes if note not in self.notes]
        self._warnings["caveat"] = export.caveat
        self._taken += len(export.records)

    def _take_page(self, wire: Json) -> None:
        row = as_dict(wire.get("session"))
        session = Session.from_wire(row, None)
        entries = as_list(wire.get("tasks"))
        if session.id:
            self._sessions[session.id] = session
        for entry in entries:
            self._take_entry(entry, row, session.id)
        more = _("Session {id} has more pages than this file holds.", id=session.id)
        self._warnings[f"pages {session.id}"] = more if wire.get("nextPageToken") else ""

    def _take_entry(self, entry: Any, row: Json, session_id: str = "") -> None:
        session_id = session_id or as_id(dig(entry, "task", "contextId")) or NO_ID
        ref = TaskRef(session_id, entry_task_id(entry) or f"?{len(self._entries) + 1}")
        self._taken += 1
        if dig(entry, "task") and not (dig(entry, "events") or dig(entry, "input")):
            if ref in self._entries:
                return
            self._warnings["bare"] = _("Tasks have no question or events: was includeEvents=false set?")
        self._entries[ref] = Record(*ref, entry, session=row)

    def _take_event(self, wire: Json) -> None:
        if kind := _LEGACY_KINDS.get(as_id(wire.get("kind"))):
            wire = {kind: wire}
        elif "id" in wire and "status" in wire:
            wire = {"task": wire}
        kind = next((kind for kind in EVENT_KINDS if as_dict(wire.get(kind))), "")
        if not kind and self._latest not in self._streams:
            raise BadData(_("This is JSON, but not of a kind that holds a trace."), _what_opens())
        body = as_dict(wire.get(kind))
        task_id = as_id(body.get("id" if kind == "task" else "taskId")) or self._latest.task_id
        if task_id != self._latest.task_id or self._latest not in self._streams:
            known = (ref for ref in self._streams if ref.task_id == task_id)
            self._latest = next(known, TaskRef(as_id(body.get("contextId")) or NO_ID, task_id))
        self._streams.setdefault(self._latest, []).append(wire)
        self._taken += 1


def _from_events(ref: TaskRef, events: list[Json]) -> Record:
    if all(as_dict(event.get("task")) for event in events):  # GetTask's, and not a stream
        snapshot = events[-1]["task"]
        task = {key: value for key, value in snapshot.items() if key != "artifacts"}
        return Record(*ref, {"task": task}, snapshot)
    live = LiveTrace(Record(*ref, {"task": {"id": ref.task_id, "contextId": ref.session_id}}))
    for event in events:
        live.apply(event)
    return live.trace().record


def _refuse_failure(wire: Json) -> None:
    code = as_id(wire.get("code"))
    if wire.get("error") or (code and not code.endswith("/ok")):
        said = wire.get("error") or wire.get("msg") or wire.get("message") or ""
        detail = one_line(f"{code} {said if isinstance(said, str) else pretty(said)}", 300)
        raise BadData(
            _("This is an error from the service, not a trace: {detail}", detail=detail),
            _("Put that right, then save the reply again."),
        )


def _what_opens() -> str:
    return _("ida-tui opens its own JSON exports, sessionHistory and GetTask replies, and SSE captures.")
