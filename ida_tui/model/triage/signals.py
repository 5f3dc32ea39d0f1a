"""What a completed task shows of trouble. A signal is a `Diagnosis`: `source` names it, `reason` is its evidence."""

from collections.abc import Iterable, Sequence

from ida_tui.model.results.check import check, unfounded
from ida_tui.model.results.outputs import dead_ends, outputs_of
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.causes.fault import Fault, read_fault
from ida_tui.model.triage.diagnosis import Diagnosis
from ida_tui.model.triage.text_signals import apology, complaint

TURNS_BACK = 10
_MOST_FIGURES = 5
_MOST_SETBACKS = 50


def answered(trace: Trace) -> bool:
    return trace.task.state == "completed" and bool(trace.answer)


def figure_signals(trace: Trace, earlier: Sequence[Trace] = ()) -> list[Diagnosis]:
    """`earlier` turns can only explain a figure, so a task with no signal without them has none."""
    if not answered(trace) or not any(output.language or output.tables for output in outputs_of(trace)):
        return []
    findings, signals = check(trace, earlier), []
    if conflicts := [each for each in findings if each.verdict == "conflict"]:
        pairs = (f"{each.text} ≠ {each.correction or each.expected}" for each in conflicts)
        signals.append(Diagnosis(_listed(pairs), "conflict"))
    if baseless := unfounded(trace, findings):
        evidence = _listed(each.text for each in baseless)
        signals.append(_at_step(evidence, "unfounded", dead_ends(trace)[-1].step))
    return signals


def own_signals(trace: Trace, earlier: Sequence[Trace] = ()) -> list[Diagnosis]:
    sentence = apology(trace.answer.markdown or "") if answered(trace) else ""
    return [Diagnosis(sentence, "apology")] if sentence else figure_signals(trace, earlier)


def dispute(trace: Trace) -> list[Diagnosis]:
    """The signal that this task's question gives the turn before it."""
    sentence = complaint(trace.question)
    return [Diagnosis(sentence, "disputed")] if sentence else []


def signals_among(turns: Sequence[Trace], wanted: set[TaskRef]) -> dict[TaskRef, list[Diagnosis]]:
    """For turns of one session, in order, that no index holds."""
    return {
        trace.task.ref: own_signals(trace, turns[max(0, at - TURNS_BACK) : at])
        + [signal for following in turns[at + 1 : at + 2] for signal in dispute(following)]
        for at, trace in enumerate(turns)
        if trace.task.ref in wanted and answered(trace)
    }


def setbacks(trace: Trace) -> list[tuple[Diagnosis, Fault]]:
    """The step errors that a task got past."""
    if not answered(trace) or apology(trace.answer.markdown or ""):
        return []
    failed = [(step, error) for step in trace.steps if (error := step.error)][:_MOST_SETBACKS]
    return [
        (
            _at_step(error.text, "step_text" if error.suspected else "step", step),
            read_fault(step.whole_error, step.type),
        )
        for step, error in failed
    ]


def _at_step(evidence: str, source: str, step: Step) -> Diagnosis:
    return Diagnosis(evidence, source, step.key, step.type, step.name, step.error is not None)


def _listed(figures: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(figures))
    return "; ".join(distinct[:_MOST_FIGURES]) + "; …" * (len(distinct) > _MOST_FIGURES)
