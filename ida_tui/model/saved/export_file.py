"""Our JSON export: all that the service said about some tasks of one session, in a versioned envelope."""

import json
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ida_tui.i18n import _
from ida_tui.model import clock
from ida_tui.model.errors import BadData
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.text import jsontext
from ida_tui.model.traces.record import Record
from ida_tui.model.triage.groups import Annotation
from ida_tui.model.values import Json, as_ms

FORMAT = "ida-tui"
VERSION = 1


class Export(NamedTuple):
    session: Session
    records: Sequence[Record]
    notes: Sequence[Annotation] = ()
    caveat: str = ""  # why it may not be the whole session


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Session(_Part):
    id: str = Field(min_length=1)
    agent_id: str = ""
    # The row's dates have no zone, and only the live service's clock told us which.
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


class _Note(_Part):
    kind: Literal["resolved", "reopened", "note"]
    on_group: bool
    task_ids: list[str]
    text: str
    through_ms: int
    made_ms: int


class _Envelope(_Part):
    version: Literal[1]
    caveat: str = ""
    session: _Session
    tasks: list[_Task]
    notes: list[_Note] = []


def dump_export(export: Export) -> bytes:
    session = export.session
    envelope = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": clock.local(clock.now_ms()).isoformat(timespec="seconds"),
        "caveat": export.caveat,
        "session": {
            "id": session.id,
            "agent_id": session.agent_id,
            "created_ms": session.created_ms,
            "active_ms": session.active_ms,
            "row": json.loads(session.raw),
        },
        "tasks": [record.to_json() for record in export.records],
        "notes": [_note_json(note) for note in export.notes],
    }
    return jsontext.dump(envelope, indent=2) + b"\n"


def _note_json(note: Annotation) -> Json:
    return _Note(**note._asdict(), task_ids=sorted(ref.task_id for ref in note.tasks)).model_dump()


def read_export(wire: Json) -> Export:
    if isinstance(version := wire.get("version"), int) and version > VERSION:
        raise BadData(
            _("This export is of version {version}, from a later ida-tui.", version=version),
            _("Upgrade ida-tui."),
        )
    try:
        envelope = _Envelope.model_validate(wire)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadData(_("This export is damaged: “{field}” is missing or wrong.", field=field)) from None
    saved = envelope.session
    session = Session.from_wire(saved.row, None)._replace(
        id=saved.id,
        agent_id=saved.agent_id,
        created_ms=as_ms(saved.created_ms),
        active_ms=as_ms(saved.active_ms),
    )
    records = [Record.from_json(dict(task)) for task in envelope.tasks]
    return Export(session, records, [_annotation(note, saved.id) for note in envelope.notes], envelope.caveat)


def _annotation(note: _Note, session_id: str) -> Annotation:
    tasks = frozenset(TaskRef(session_id, task_id) for task_id in note.task_ids)
    through, made = as_ms(note.through_ms) or 0, as_ms(note.made_ms) or 0
    return Annotation(0, note.kind, note.on_group, tasks, note.text, through, made)
