"""The fault for which a task failed."""

from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.causes.fault import Fault, read_fault
from ida_tui.model.triage.causes.unwrapping import says_only_that_it_failed
from ida_tui.model.triage.diagnosis import Diagnosis


def fault_of(trace: Trace, diagnosis: Diagnosis) -> Fault:
    """The failing step's whole error counts where the reason is a line of it, retells it, or says too little."""
    stated = read_fault(diagnosis.reason, diagnosis.step_type)
    if not diagnosis.step_failed:
        return stated
    raised = read_fault(trace.steps[trace.step_index[diagnosis.step_key]].whole_error, diagnosis.step_type)
    is_vague = stated.step_type or (not stated.code and says_only_that_it_failed(stated.text))
    is_retold = diagnosis.source == "message" and raised.code and not stated.code
    return raised if diagnosis.source == "step_text" or is_vague or is_retold else stated
