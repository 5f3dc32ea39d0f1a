"""Why a task went wrong, in the service's own words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ida_tui.model.text.jsontext import pretty
from ida_tui.model.traces.reducer import message_text, split_parts
from ida_tui.model.traces.steps import ERROR_FIELDS, THINKING, Step, stated_reason
from ida_tui.model.traces.trace import Trace
from ida_tui.model.values import as_dict, dig

_REASON_FIELDS = (
    *ERROR_FIELDS,
    *("failReason", "failureReason", "failedReason", "fail_reason", "failure_reason", "errorReason"),
    *("cancelReason", "reason", "message", "msg"),
)
_FAILURE_WORDS = re.compile(
    r"(?i)失败|错误|出错|报错|超时|不存在|无权|没有权限|无法|抱歉"
    r"|\b(?:error|exception|failed|timed out|timeout|denied|unable to|not found|does(?: not|n't) exist)\b"
)
_LONGEST_GUESS = 300


class Diagnosis(NamedTuple):
    reason: str = ""  # empty where the service gave none
    source: str = ""  # status, event, metadata, message, step or step_text
    step_key: str = ""
    step_type: str = ""
    step_name: str = ""
    step_failed: bool = False  # otherwise it is only the last step
    answer_checked: bool = True


def diagnose(trace: Trace) -> Diagnosis | None:
    """None for a task that answered. One that still runs gets its last step."""
    state = trace.task.state
    if state == "completed" and trace.answer:
        return None
    ended_badly = state in ("failed", "rejected")
    step = _failing_step(trace) if ended_badly else None
    reasons = _reasons(trace, step) if ended_badly else _stated_reasons(trace) if state == "canceled" else ()
    source, reason = next(((source, text.strip()) for source, text in reasons if text.strip()), ("", ""))
    shown = step or max(trace.steps, key=lambda step: step.arrival, default=None)
    checked = state != "completed" or trace.record.answer is not None
    if shown is None:
        return Diagnosis(reason, source, answer_checked=checked)
    return Diagnosis(reason, source, shown.key, shown.type, shown.name, step is not None, checked)


def _failing_step(trace: Trace) -> Step | None:
    """An error that a later tool step got past is not the cause."""
    for step in sorted(trace.steps, key=lambda step: step.arrival, reverse=True):
        if step.error:
            return step
        if step.type != THINKING:
            break
    return None


def _status_text(message: object) -> str:
    data = [dig(part, "data") for part in split_parts(dig(message, "parts"))[1]]
    stated = (stated_reason(as_dict(item), _REASON_FIELDS) or pretty(item) for item in data if item)
    return message_text(message) or next(stated, "")


def _stated_reasons(trace: Trace) -> Iterator[tuple[str, str]]:
    tasks = (trace.record.snapshot, dig(trace.record.history, "task"))
    for holder in (*tasks, trace.final_status):
        yield "status", _status_text(dig(holder, "status", "message"))
    yield "event", stated_reason(as_dict(trace.final_status.get("metadata")), _REASON_FIELDS)
    for holder in tasks:
        yield "metadata", stated_reason(as_dict(dig(holder, "metadata")), _REASON_FIELDS)


def _reasons(trace: Trace, step: Step | None) -> Iterator[tuple[str, str]]:
    yield from _stated_reasons(trace)
    last = trace.agent_messages[-1] if trace.agent_messages else None
    said, is_report = message_text(last).strip(), dig(last, "metadata", "kind") == "report"
    # A message from before the last step may be a mere greeting.
    if not is_report and (trace.ends_in_message or _sounds_like_failure(said)):
        yield "message", said
    if step and step.error:
        yield "step_text" if step.error.suspected else "step", step.error.text
    if is_report and "\n" not in said:  # a whole report is not a reason
        yield "message", said
    for final in sorted(trace.steps, key=lambda step: step.arrival)[-1:]:
        texts = (*(asset.result for asset in final.contents.assets if asset.language), final.prose)
        yield from (("step_text", text) for text in texts if _sounds_like_failure(text))


def _sounds_like_failure(text: str) -> bool:
    return (
        len(text) <= _LONGEST_GUESS
        and not text.lstrip().startswith("|")
        and bool(_FAILURE_WORDS.search(text))
    )
