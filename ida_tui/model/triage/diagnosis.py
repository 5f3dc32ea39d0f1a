"""Why a task went wrong, in the service's own words."""

from collections.abc import Iterator
from typing import NamedTuple

from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.model.traces.steps import THINKING, Step
from ida_tui.model.traces.trace import Trace

_FAILURE_WORDS = lazy_pattern(
    r"(?i)失败|错误|出错|报错|超时|不存在|无权|没有权限|无法|抱歉|权限|限流|超过|超出|繁忙"
    r"|\b(?:error|exception|failed|timed out|timeout|denied|unable to|not found|exceeded|cannot|refused|invalid|does(?: not|n't) exist)\b"
)
_LONGEST_GUESS = 300


class Diagnosis(NamedTuple):
    reason: str = ""  # empty where the service gave none
    source: str = ""  # status, event, metadata, message, step or step_text; or the name of a signal
    step_key: str = ""
    step_type: str = ""
    step_name: str = ""
    step_failed: bool = False  # otherwise it is only the last step
    answer_checked: bool = True


RATED_BAD = Diagnosis(source="rated_bad")


def diagnose(trace: Trace) -> Diagnosis | None:
    """None for a task that answered. One that still runs gets its last step."""
    state = trace.task.state
    if state == "completed" and trace.answer:
        return None
    ended_badly = state in ("failed", "rejected")
    step = _failing_step(trace) if ended_badly else None
    reasons = _reasons(trace, step) if ended_badly else trace.stated_reasons if state == "canceled" else ()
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


def _reasons(trace: Trace, step: Step | None) -> Iterator[tuple[str, str]]:
    yield from trace.stated_reasons
    last = trace.last_message
    said, is_report = last.text.strip(), last.is_report
    # A message from before the last step may be a mere greeting.
    if not is_report and (last.after_last_step or _sounds_like_failure(said)):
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
