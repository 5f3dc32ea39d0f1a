"""Tasks as the JSON that commands print, and the export that has one a line."""

from ida_tui.history.bundle import Bundle
from ida_tui.model.clock import local
from ida_tui.model.results.outputs import step_outputs
from ida_tui.model.task import Task
from ida_tui.model.text.jsontext import Json, dump
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.render.labels import problem_words


def instant(ms: int | None) -> str | None:
    return local(ms).isoformat(timespec="seconds") if ms else None


def user_json(user: str) -> Json:
    """Only a team's history says whose each thing is."""
    return {"user": user} if user else {}


def ref_json(task: Task) -> Json:
    return {"session_id": task.session_id, "task_id": task.id} | user_json(task.user)


def task_json(task: Task) -> Json:
    return {
        "id": task.id,
        "session_id": task.session_id,
        "state": task.state,
        "duration_ms": task.duration_ms,
        "started": instant(task.began_ms),
        "agent_id": task.agent_id or None,
        "question": task.question,
        "problem": problem_words(task.problem) or None,
        "in_history": not task.gone,
    } | user_json(task.user)


def trace_json(trace: Trace) -> Json:
    diagnosis = diagnose(trace)
    return task_json(trace.task) | {
        "question": trace.question,
        "report": trace.answer.markdown,
        "reason": (diagnosis and diagnosis.reason) or None,
        "html_report_keys": trace.answer.html_keys,
        "files": [{"name": file.name, "url": file.url} for file in trace.answer.files],
        "steps": [_step_json(step, trace) for step in trace.steps],
    }


def judged_json(trace: Trace, bundle: Bundle) -> Json:
    """With the user's rating, and why its answer is doubtful."""
    ref = trace.task.ref
    signals = [{"signal": each.source, "evidence": each.reason or None} for each in bundle.signals(ref)]
    return trace_json(trace) | {"rating": bundle.ratings.get(ref), "signals": signals}


def _step_json(step: Step, trace: Trace) -> Json:
    return {
        "id": step.id,
        "parent_id": None if step.parent is None else trace.steps[step.parent].id,
        "depth": step.depth,
        "type": step.type,
        "name": step.name,
        "text": step.text,
        "started": instant(step.timing.start),
        "duration_ms": step.timing.duration,
        "sql": step.queries,
        "result": _result_json(step),
        "error": step.error._asdict() if step.error else None,
        "broken_link": {"kind": step.broken_link, "parent_id": step.parent_id} if step.broken_link else None,
    }


def _result_json(step: Step) -> Json | None:
    table = next((table for output in step_outputs(step) for table in output.results), None)
    return {"columns": table.columns, "rows": table.rows, "truncated": table.truncated} if table else None


def as_json_lines(bundle: Bundle) -> bytes:
    lines = []
    for trace in bundle.traces:
        notes = [
            {"kind": note.kind, "text": note.text, "made": instant(note.made_ms)}
            for note in bundle.notes
            if trace.task.ref in note.tasks and not note.is_rating
        ]
        lines.append(dump(judged_json(trace, bundle) | ({"notes": notes} if notes else {}), indent=0) + b"\n")
    return b"".join(lines)
