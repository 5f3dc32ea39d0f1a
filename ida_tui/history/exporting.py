"""Gather a task or a session for an export, name its file and write it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from ida_tui.config.account import Account
from ida_tui.config.folders import write_atomically
from ida_tui.history.annotating import annotations
from ida_tui.history.core import History
from ida_tui.history.sessions import cached_session
from ida_tui.history.tasks import cached_tasks
from ida_tui.history.traces import get_trace, read_conversation
from ida_tui.i18n import _, later, plural
from ida_tui.model.errors import NotAllowed, StorageError
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.groups import Annotation
from ida_tui.store import sessions

FROM_FILES = later("Made from saved files, which may hold only part of the session.")
_LONGEST_STEM = 60  # at four bytes a character, still under the 255 bytes that disks allow


@dataclass(frozen=True)
class Bundle:
    session: Session
    traces: list[Trace]  # in turn order
    task_id: str = ""  # where only this task was asked for
    notes: list[Annotation] = field(default_factory=list)
    account: Account | None = None  # for links
    label: str = ""
    caveat: str = ""  # why it may not be the whole session


async def gather(history: History, session_id: str, task_id: str = "", *, notes: bool = False) -> Bundle:
    if task_id:
        traces, caveat = [await get_trace(history, TaskRef(session_id, task_id))], ""
    else:
        versions = read_conversation(history, session_id, thorough=True)
        traces = [version.value async for version in versions][-1]
        caveat = "" if history.online else await _doubt(history, session_id, traces)
    described = Session.from_wire(traces[0].record.session, None) if traces else Session("")
    session = await cached_session(history, session_id) or described._replace(id=session_id)
    own = notes_on(traces, await annotations(history)) if notes else []
    return Bundle(session, traces, task_id, own, history.account, history.options.label, caveat)


def notes_on(traces: list[Trace], notes: list[Annotation]) -> list[Annotation]:
    """A note on a group also names tasks of other sessions, which stay out."""
    refs = {trace.task.ref for trace in traces}
    return [note._replace(tasks=note.tasks & refs) for note in notes if note.tasks & refs]


async def _doubt(history: History, session_id: str, traces: list[Trace]) -> str:
    """Without the service: raises if tasks are known to be missing, and says so if some may be."""
    if history.account is None:
        return _(FROM_FILES)
    held = {trace.task.id for trace in traces}
    listed = await cached_tasks(history, session_id)
    if missing := sum(task.id not in held and not task.absent for task in listed):
        raise NotAllowed(
            plural(
                "{n} task of this session is not in the cache.",
                "{n} tasks of this session are not in the cache.",
                missing,
            ),
            _("Run a sync while online."),
        )
    if await history.cached(sessions.is_synced, session_id):
        return _("Made offline: the session may have grown since the last sync.")
    return _("Made offline from a session that was never synced: tasks may be missing.")


def file_name(bundle: Bundle, format: str) -> str:
    """The prefix keeps it from being a hidden file, an option or a device such as CON."""
    words = re.findall(r"\w+", f"ida {bundle.session.id} {bundle.task_id} {bundle.session.name}")
    return f"{'-'.join(words)[:_LONGEST_STEM].rstrip('-')}.{format}"


def write_export(path: Path, content: bytes, *, overwrite: bool) -> None:
    """Raises FileExistsError rather than overwrite unasked."""
    try:
        if path.exists() and not path.is_file():  # renaming onto a device would replace it
            raise StorageError(_("{path} is not a regular file.", path=path))
        write_atomically(path.resolve(), content, overwrite=overwrite)
    except FileExistsError:
        raise
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageError(_("Could not write {path}: {cause}", path=path, cause=cause)) from None
