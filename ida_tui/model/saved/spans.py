"""A task as an OpenTelemetry trace: a root span, and a span for each step."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from ida_tui.model.session import Session
from ida_tui.model.task import Timing
from ida_tui.model.text import jsontext
from ida_tui.model.traces.steps import THINKING, Step
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.model.triage.groups import ANSWERED_KINDS, Group

Value = str | int | bool | list[str]

LONGEST_TEXT = 100_000  # characters; no span can then outgrow a request
_LONGEST_LABEL = 2000
_TEXTS = ("input.value", "output.value", "gen_ai.tool.call.arguments", "gen_ai.tool.call.result")
_LATEST_MS = 2**63 // 1_000_000  # that a span's nanoseconds can hold
_SPAN_BYTES, _ATTRIBUTE_BYTES = 128, 24  # more than protobuf adds to each


class TraceSpan(NamedTuple):
    trace_id: int
    span_id: int
    parent_id: int | None
    name: str
    start_ms: int
    end_ms: int
    attributes: dict[str, Value]
    error: str | None  # empty where it failed for no stated reason
    succeeded: bool = False  # neither this nor an error: nobody has said

    @property
    def most_bytes(self) -> int:
        texts = [self.name, self.error or ""]
        for key, value in self.attributes.items():
            texts += [key, *value] if isinstance(value, list) else [key, str(value)]
        return _SPAN_BYTES + sum(len(text.encode()) + _ATTRIBUTE_BYTES for text in texts)


class Origin(NamedTuple):
    deployment: str  # another one gives the same ids to other tasks
    user: str
    session: Session


def spans_of(trace: Trace, origin: Origin, groups: Sequence[Group]) -> list[TraceSpan]:
    """The root comes last, so that a receiver that has it has the whole trace."""
    task, session = trace.task, origin.session
    trace_id = _derived_id(16, origin.deployment, *task.ref)
    root_id = _derived_id(8, origin.deployment, *task.ref)
    ids = [_derived_id(8, origin.deployment, *task.ref, step.key) for step in trace.steps]
    shared: dict[str, Value] = {
        "session.id": task.session_id,
        "user.id": origin.user,
        "gen_ai.conversation.id": task.session_id,
        "ida.task.id": task.id,
    }
    starts = [task.began_ms, *(step.timing.start for step in trace.steps), session.active_ms]
    began = next((ms for ms in starts if ms and 0 < ms < _LATEST_MS), 1)
    diagnosis = diagnose(trace)
    failed = task.state in ("failed", "rejected")

    spans, reached = list[TraceSpan](), began
    for step, span_id in zip(trace.steps, ids, strict=True):
        start, end, marks = _placed(step.timing, reached)
        reached = start if step.end > len(spans) + 1 else end
        attributes = _fitted(shared | _step_attributes(step) | marks)
        parent_id = root_id if step.parent is None else ids[step.parent]
        name = step.name or step.tool or step.id or "step"
        error = step.error.text[:_LONGEST_LABEL] if step.error else None
        spans.append(TraceSpan(trace_id, span_id, parent_id, name[:200], start, end, attributes, error))

    own: dict[str, Value] = {
        "openinference.span.kind": "AGENT",
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.id": task.agent_id or session.agent_id,
        "gen_ai.agent.name": session.agent_name,
        "input.value": trace.question,
        "output.value": trace.answer.markdown or "",
        "error.type": task.state if failed else "",
        "tag.tags": list(session.tags),
        "ida.task.state": task.state,
        "ida.session.name": session.name,
    }
    start, end, marks = _placed(Timing(task.began_ms, None, task.duration_ms), began)
    root = TraceSpan(
        trace_id,
        root_id,
        None,
        f"invoke_agent {session.agent_name}".strip()[:200],
        start,
        end,
        _fitted(shared | own | _triage_attributes(groups) | marks),
        (diagnosis.reason[:_LONGEST_LABEL] if diagnosis else "") if failed else None,
        succeeded=diagnosis is None,
    )
    return [*spans, root]


def _derived_id(size: int, *parts: str) -> int:
    return int.from_bytes(sha256(jsontext.dump([size, *parts], indent=0)).digest()[:size]) or 1


def _placed(timing: Timing, after_ms: int) -> tuple[int, int, dict[str, Value]]:
    """A span must have a start and an end, so what the service did not give is marked.

    With no start it follows the step before it, which keeps the steps in order.
    """
    start, end, length, _tool = timing
    length = end - start if length is None and start and end else length
    start = start or (end - length if end and length is not None else None)
    start = start if start and 0 < start < _LATEST_MS else None
    at = start or after_ms
    if length is None or not 0 <= length < _LATEST_MS - at:
        return at, at, {"ida.timing.missing": True}
    return at, at + length, {} if start else {"ida.timing.start_missing": True}


def _triage_attributes(groups: Sequence[Group]) -> dict[str, Value]:
    """From the groups that Failures shows the task in."""
    signals = {
        each.id if each.kind == "doubtful" else each.kind for each in groups if each.kind in ANSWERED_KINDS
    }
    attributes: dict[str, Value] = {"ida.signals": sorted(signals)}
    for group in groups:
        if group.kind not in ANSWERED_KINDS:
            name = group.name
            attributes |= {
                "ida.cause.kind": name.kind,
                "ida.cause.id": name.id,
                "ida.cause.title": name.title,
            }
    return attributes


def _step_attributes(step: Step) -> dict[str, Value]:
    assets = step.contents.assets
    runs = [asset for asset in assets if asset.language]
    given = "\n\n".join(asset.code for asset in runs) or step.description
    result = "\n\n".join(filter(None, [*(asset.result for asset in runs), step.prose]))
    attributes: dict[str, Value] = {
        "openinference.span.kind": "CHAIN",
        "input.value": given,
        "output.value": result,
        "ida.step.id": step.id,
        "ida.step.type": step.type,
        "ida.step.sources": [asset.title for asset in assets if asset.is_source],
    }
    if step.error:
        attributes |= {"error.type": "step_error", "ida.error.suspected": step.error.suspected}
    if step.type and step.type != THINKING:
        tool = step.timing.tool or step.type
        attributes |= {
            "openinference.span.kind": "TOOL",
            "tool.name": tool,
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.call.id": step.id,
            "gen_ai.tool.call.arguments": given,
            "gen_ai.tool.call.result": result,
        }
    return attributes


def _fitted(attributes: Mapping[str, Value]) -> dict[str, Value]:
    """Without what is empty, and with what is too long cut and named in `ida.truncated`."""
    fitted: dict[str, Value] = {}
    for key, value in attributes.items():
        if isinstance(value, list):
            value = [item[:_LONGEST_LABEL] for item in value[:100]]
        elif isinstance(value, str):
            value = value[: LONGEST_TEXT if key in _TEXTS else _LONGEST_LABEL]
        if value not in ("", []):
            fitted[key] = value
    cut = [key for key, value in fitted.items() if value != attributes[key]]
    return fitted | {"ida.truncated": cut} if cut else fitted
