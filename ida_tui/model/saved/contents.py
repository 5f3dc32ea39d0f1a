"""Sessions and tasks from saved files: our export, sessionHistory and GetTask replies, and stream captures."""

from typing import Any

from ida_tui.i18n import _
from ida_tui.model.errors import BadData
from ida_tui.model.saved.export_file import Export, is_export, read_export
from ida_tui.model.saved.json_values import at_line, values_in
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.live import LiveTrace
from ida_tui.model.traces.merging import joined, without_split_secrets
from ida_tui.model.traces.record import Record
from ida_tui.model.triage.annotations import Annotation
from ida_tui.model.wire import editing
from ida_tui.model.wire.events import Event, TaskObject
from ida_tui.model.wire.history import HistoryEntry, SessionInfo
from ida_tui.model.wire.replies import Envelope, content_of, task_page
from ida_tui.model.wire.saved import ReplyKind, as_event, cut_by_powershell, kind_of
from ida_tui.model.wire.sessions import read_session

NO_ID = "0"  # for what a file does not name


class Saved:
    """What several files say together. Several accounts of one task are joined."""

    def __init__(self) -> None:
        self.notes: list[Annotation] = []
        self.gone: set[TaskRef] = set()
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
            streamed = _from_events(ref, events)
            records[ref] = joined(records[ref], streamed) if ref in records else streamed
        return [without_split_secrets(record) for record in records.values()]

    def session(self, session_id: str) -> Session:
        return self._sessions.get(session_id, Session(session_id))

    def _take(self, value: Any) -> None:
        if isinstance(value, list):
            for item in value:
                self._take(item)
            return
        reply = value if isinstance(value, dict) else {}
        if is_export(reply):
            self._take_export(read_export(reply))
            return
        _refuse_unusable(reply)
        content = content_of(reply)
        match kind := kind_of(content):
            case ReplyKind.HISTORY_PAGE:
                self._take_page(content)
            case ReplyKind.HISTORY_ENTRY:
                self._take_entry(content, {})
            case ReplyKind.SESSION_INFO:
                self._take_session_info(content)
            case ReplyKind.EVENT:
                self._take_event(*as_event(content))
            case _:
                call = "ListTasks" if kind is ReplyKind.TASK_LIST else "sessionList"
                raise BadData(
                    _("This is a {call} reply, which only lists: it holds no trace.", call=call),
                    _what_opens(),
                )

    def _add(self, record: Record) -> None:
        known = self._entries.get(record.ref)
        self._entries[record.ref] = joined(known, record) if known else record
        self._taken += 1

    def _describe(self, row: Json) -> str:
        session = read_session(row, None)
        if session.id:
            self._sessions[session.id] = session
        return session.id

    def _take_export(self, export: Export) -> None:
        self._sessions[export.session.id] = export.session
        for record in export.records:
            self._add(record)
        self.gone |= export.gone
        self.notes += [note for note in export.notes if note not in self.notes]
        self._warnings["caveat"] = export.caveat

    def _take_page(self, content: Json) -> None:
        if (page := task_page(content)) is None:
            return
        session_id = self._describe(page.session)
        for entry in page.entries:
            self._take_entry(entry, page.session, session_id)
        more = _("Session {id} has more pages than this file holds.", id=session_id)
        self._warnings[f"pages {session_id}"] = more if page.next_token else ""

    def _take_entry(self, sent: Any, row: Json, session_id: str = "") -> None:
        entry = HistoryEntry.read(sent)
        session_id = session_id or (entry.task and entry.task.context_id) or NO_ID
        ref = TaskRef.at(session_id, entry.task_id, len(self._entries))
        if entry.task and not (entry.events or entry.input or ref in self._entries):
            self._warnings["bare"] = _("Tasks have no question or events: was includeEvents=false set?")
        self._add(Record(*ref, sent, session=row))

    def _take_session_info(self, content: Json) -> None:
        info = SessionInfo.read(content)
        session_id = self._describe(info.session_info or content) or NO_ID
        tasks = {TaskObject.read(task).task_id: task for task in info.tasks}
        answers, questions = info.answers, info.questions
        for task_id in filter(None, answers | tasks):
            entry = editing.entry_asking(tasks.get(task_id) or {"id": task_id}, questions.get(task_id, ""))
            self._add(Record(session_id, task_id, entry, answer=answers.get(task_id)))

    def _take_event(self, sent: Json, event: Event) -> None:
        body = event.body
        if body is None and self._latest not in self._streams:
            raise BadData(_("This is JSON, but not of a kind that holds a trace."), _what_opens())
        task_id = (body and body.task_id) or self._latest.task_id
        if task_id != self._latest.task_id or self._latest not in self._streams:
            known = (ref for ref in (*self._streams, *self._entries) if ref.task_id == task_id)
            self._latest = next(known, TaskRef((body and body.context_id) or NO_ID, task_id))
        self._streams.setdefault(self._latest, []).append(sent)
        self._taken += 1


def _from_events(ref: TaskRef, events: list[Json]) -> Record:
    if all(map(editing.task_of, events)):  # GetTask's, and not a stream
        snapshot = editing.task_of(events[-1])
        return Record(
            *ref, editing.entry_with({}, task=editing.task_with_artifacts(snapshot, None)), snapshot
        )
    live = LiveTrace(Record(*ref, editing.entry_with({}, task={"id": ref.task_id})))
    for event in events:
        live.apply(event)
    live.conclude()
    return live.record()


def _refuse_unusable(reply: Json) -> None:
    if (envelope := Envelope.read(reply)).failed:
        detail = one_line(" ".join([*envelope.codes[:1], envelope.said]), 300)
        raise BadData(
            _("This is an error from the service, not a trace: {detail}", detail=detail),
            _("Put that right, then save the reply again."),
        )
    if cut_by_powershell(reply):
        raise BadData(
            _("PowerShell's ConvertTo-Json has cut off what lies below its depth."),
            _("Save it again with ConvertTo-Json -Depth 100, or with Invoke-WebRequest -OutFile."),
        )


def _what_opens() -> str:
    return _("ida-tui opens its own JSON exports, sessionHistory and GetTask replies, and SSE captures.")
