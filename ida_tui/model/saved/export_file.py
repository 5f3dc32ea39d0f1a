"""Our JSON export: all that the service said about some tasks of one session, in a versioned envelope."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ida_tui.i18n import _
from ida_tui.model import clock
from ida_tui.model.errors import BadData
from ida_tui.model.saved.session_json import session_from_json, session_to_json
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.text import jsontext
from ida_tui.model.text.jsontext import Json
from ida_tui.model.traces.record import Record
from ida_tui.model.triage.annotations import Annotation, AnnotationKind

FORMAT = "ida-tui"
VERSION = 1


class Export(NamedTuple):
    session: Session
    records: Sequence[Record]
    notes: Sequence[Annotation] = ()
    caveat: str = ""  # why it may not be the whole session, for a person to read
    gone: frozenset[TaskRef] = frozenset()


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class _Session(_Part):
    id: str = Field(min_length=1)
    agent_id: str = ""
    created_ms: int | None = None
    active_ms: int | None = None
    row: Json


class _Task(_Part):
    session_id: str = Field(min_length=1)
    task_id: str = Field(min_length=1)
    history: Any
    snapshot: Json | None = None
    answer: Json | None = None
    session: Json = {}
    gone: bool = False

    @property
    def record(self) -> Record:
        return Record(self.session_id, self.task_id, self.history, self.snapshot, self.answer, self.session)


class _Note(_Part):
    kind: AnnotationKind
    on_group: bool
    task_ids: list[str]
    text: str
    through_ms: int
    made_ms: int
    cause: str = ""


class _Envelope(_Part):
    version: Literal[1]
    caveat: str = ""
    session: _Session
    tasks: list[_Task]
    notes: list[_Note] = []
    ratings: list[_Note] = []


def dump_export(export: Export) -> bytes:
    envelope = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": clock.local(clock.now_ms()).isoformat(timespec="seconds"),
        "caveat": export.caveat,
        "session": session_to_json(export.session),
        "tasks": [record.to_json() | {"gone": record.ref in export.gone} for record in export.records],
        "notes": [_note_json(note) for note in export.notes if not note.is_rating],
        "ratings": [_note_json(note) for note in export.notes if note.is_rating],
    }
    return jsontext.dump(envelope, indent=2) + b"\n"


def _note_json(note: Annotation) -> Json:
    return _Note(**note._asdict(), task_ids=sorted(ref.task_id for ref in note.tasks)).model_dump()


def is_export(value: object) -> bool:
    return isinstance(value, dict) and value.get("format") == FORMAT


def read_export(value: Json) -> Export:
    if isinstance(version := value.get("version"), int) and version > VERSION:
        raise BadData(
            _("This export is of version {version}, from a later ida-tui.", version=version),
            _("Upgrade ida-tui."),
        )
    try:
        envelope = _Envelope.model_validate(value)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadData(_("This export is damaged: “{field}” is missing or wrong.", field=field)) from None
    session = session_from_json(dict(envelope.session))
    return Export(
        session,
        [task.record for task in envelope.tasks],
        [_annotation(note, session.id) for note in (*envelope.notes, *envelope.ratings)],
        envelope.caveat,
        frozenset(TaskRef(task.session_id, task.task_id) for task in envelope.tasks if task.gone),
    )


def _annotation(note: _Note, session_id: str) -> Annotation:
    tasks = frozenset(TaskRef(session_id, task_id) for task_id in note.task_ids)
    through, made = clock.as_ms(note.through_ms) or 0, clock.as_ms(note.made_ms) or 0
    return Annotation(0, note.kind, note.on_group, tasks, note.text, through, made, note.cause)
