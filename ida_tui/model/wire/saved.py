"""Tell which call a saved reply came from."""

import re
from enum import Enum, auto

from ida_tui.model.text.jsontext import Json
from ida_tui.model.wire.editing import field
from ida_tui.model.wire.events import Event

_OLDER_KINDS = {"artifact-update": "artifactUpdate", "status-update": "statusUpdate", "message": "message"}
_STRUCTURE = """session sessionInfo messageList task tasks input events status artifactUpdate statusUpdate message
    artifact artifacts parts metadata history""".split()  # noqa: SIM905
_POWERSHELL_OBJECT = re.compile(r"@\{\w+=.*\}|System\.(?:Object\[\]|Collections\.[\w.]+)", re.DOTALL)
_DEEPEST_CUT = 10


class ReplyKind(Enum):
    HISTORY_PAGE = auto()
    HISTORY_ENTRY = auto()
    SESSION_INFO = auto()
    TASK_LIST = auto()
    SESSION_LIST = auto()
    EVENT = auto()  # also GetTask's reply, which reads like a stream's first event


def kind_of(content: Json) -> ReplyKind:
    tasks = content.get("tasks")
    if "messageList" in content or "sessionInfo" in content:
        return ReplyKind.SESSION_INFO
    if "session" in content or (isinstance(tasks, list) and any(field(entry, "task") for entry in tasks)):
        return ReplyKind.HISTORY_PAGE
    if "tasks" in content or "sessionList" in content:
        return ReplyKind.TASK_LIST if "tasks" in content else ReplyKind.SESSION_LIST
    is_entry = "task" in content and ("events" in content or "input" in content)
    return ReplyKind.HISTORY_ENTRY if is_entry else ReplyKind.EVENT


def as_event(content: Json) -> tuple[Json, Event]:
    """The older API sends events bare, and A2A sends a task so."""
    if kind := _OLDER_KINDS.get(str(content.get("kind"))):
        content = {kind: content}
    elif "id" in content and "status" in content:
        content = {"task": content}
    return content, Event.read(content)


def cut_by_powershell(value: object, name: str = "", depth: int = 0) -> bool:
    """`ConvertTo-Json` writes whatever lies below its depth as a string such as `@{id=1}`."""
    if isinstance(value, str):
        return name in _STRUCTURE and bool(_POWERSHELL_OBJECT.fullmatch(value))
    if depth > _DEEPEST_CUT:
        return False
    if isinstance(value, list):  # all of a list's items are cut alike
        return any(cut_by_powershell(item, name, depth + 1) for item in value[:3])
    return isinstance(value, dict) and any(cut_by_powershell(v, k, depth + 1) for k, v in value.items())
