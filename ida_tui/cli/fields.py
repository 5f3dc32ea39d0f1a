"""The JSON that several commands print."""

from ida_tui.model.clock import local
from ida_tui.model.task import Task
from ida_tui.model.values import Json


def instant(ms: int | None) -> str | None:
    return local(ms).isoformat(timespec="seconds") if ms else None


def ref_json(task: Task) -> Json:
    return {"session_id": task.session_id, "task_id": task.id}


def task_json(task: Task) -> Json:
    return {
        "id": task.id,
        "session_id": task.session_id,
        "state": task.state,
        "duration_ms": task.duration_ms,
        "started": instant(task.began_ms),
        "agent_id": task.agent_id or None,
        "question": task.question,
        "problem": task.problem or None,
        "in_history": not task.absent,
    }
