"""Make a trace from a record."""

from collections.abc import Iterator

from ida_tui.model.task import ENDED, RUNNING, Problem, Task
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.traces.answer import find_answer, is_step
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.reducer import MergedArtifact, Reducer
from ida_tui.model.traces.steps import Step, in_tree_order
from ida_tui.model.traces.trace import Answer, LastMessage, StatedReason, Trace
from ida_tui.model.wire.editing import snapshot_event, task_with_artifacts
from ida_tui.model.wire.events import Artifact, Metadata, Progress, StepHeading, TaskObject
from ida_tui.model.wire.history import HistoryEntry, StoredAnswer


def build_trace(record: Record, state: Reducer | None = None, *, gone: bool = False) -> Trace:
    """A live task passes the `state` that it has kept, so that no event is folded twice."""
    entry = HistoryEntry.read(record.history)
    snapshot = TaskObject.read(record.snapshot) if record.snapshot else None
    snapshot_events = [snapshot_event(record.snapshot)] if record.snapshot else []
    if state is None:
        state = Reducer(entry.events)
        if snapshot and snapshot.state in ENDED and entry.state in RUNNING:  # history stops in mid-sentence
            fuller = [sent for sent in snapshot.artifacts if _adds_to(state, Artifact.read(sent))]
            state.apply(snapshot_event(task_with_artifacts(record.snapshot or {}, fuller)))
    # GetTask knows best, then the task object. A cancelled task's events can end in "completed".
    task = _task(record, entry, [told for told in (snapshot, entry.task, state.status) if told], gone)
    steps, answer = _steps_and_answer(state, record, task)
    if snapshot and not (steps and answer):
        rest = snapshot.artifacts_besides({step.key for step in steps if step.id != step.key})
        other = Reducer([snapshot_event(task_with_artifacts(record.snapshot or {}, rest))])
        other_steps, other_answer = _steps_and_answer(other, record, task)
        steps = steps or other_steps
        answer = other_answer if other_answer and answer.source in ("", "sessionInfo") else answer
    if snapshot:
        _borrow_timing(steps, snapshot)
    return Trace(
        record,
        task,
        entry.question,
        entry.settings,
        entry.events or snapshot_events,
        in_tree_order(steps),
        answer,
        [reason for reason in _stated_reasons([snapshot, entry.task], state.status) if reason.text],
        _last_message(state),
        confirmed=snapshot is not None
        and snapshot.state in ENDED
        and entry.state not in ENDED - {snapshot.state},
        hollow=not (entry.input and entry.events),
    )


def _adds_to(state: Reducer, artifact: Artifact) -> bool:
    """A snapshot keeps what an earlier one had of an artifact, which history may have since overtaken."""
    held = state.artifacts.get(artifact.key)
    overtaken = held and held.text != artifact.text and held.text.startswith(artifact.text)
    return bool(artifact.parts) and not overtaken


def _steps_and_answer(state: Reducer, record: Record, task: Task) -> tuple[list[Step], Answer]:
    steps: list[Step] = []
    products: list[MergedArtifact] = []
    for artifact in state.artifacts.values():
        heading = StepHeading.read(artifact.metadata)
        if is_step(artifact, heading):
            steps.append(_step(artifact, heading, len(steps)))
        else:
            products.append(artifact)
    said = [message for message in state.messages if not message.from_user]
    stored = StoredAnswer.read(record.answer)
    return steps, find_answer(said, products, stored, completed=task.state == "completed")


def _step(artifact: MergedArtifact, heading: StepHeading, arrival: int) -> Step:
    return Step(  # by position: names would slow a large trace by a tenth
        artifact.key,
        heading.step_id or artifact.key,
        "" if heading.parent_step_id == "0" else heading.parent_step_id,
        heading.step_type,
        artifact.name,
        artifact.description,
        artifact.text,
        artifact.metadata,
        artifact.others.copy(),
        bool(artifact.others or heading.assets),
        heading.display_process is not False,
        heading.step_timing,
        arrival,
    )


def _task(record: Record, entry: HistoryEntry, accounts: list[Progress], gone: bool) -> Task:
    told = [account.as_task(*record.ref) for account in accounts]
    return Task(
        *record.ref,
        state=next((task.state for task in told if task.state != "unknown"), "unknown"),
        created_ms=next(filter(None, (task.created_ms for task in told)), None),
        started_ms=next(filter(None, (task.started_ms for task in told)), None),
        duration_ms=next((task.duration_ms for task in told if task.duration_ms is not None), None),
        agent_id=next(filter(None, (task.agent_id for task in told)), ""),
        question=one_line(entry.question),
        problem=_problem(record, entry),
        gone=gone,
    )


def _problem(record: Record, entry: HistoryEntry) -> Problem:
    if not isinstance(record.history, dict):
        return "not_an_object"
    return HistoryEntry.wrong_field(record.history) or ("" if entry.task_id or record.snapshot else "no_id")


def _stated_reasons(tasks: list[TaskObject | None], final: Progress | None) -> Iterator[StatedReason]:
    yield from (StatedReason("status", each.status_text) for each in (*tasks, final) if each)
    yield StatedReason("event", final.metadata_reason if final else "")
    yield from (StatedReason("metadata", task.metadata_reason) for task in tasks if task)


def _last_message(state: Reducer) -> LastMessage:
    last = next((message for message in reversed(state.messages) if not message.from_user), None)
    if last is None:
        return LastMessage()
    is_report = Metadata.read(last.metadata).kind == "report"
    return LastMessage(last.text, is_report, len(state.messages) > state.messages_before_last_step)


def _borrow_timing(steps: list[Step], snapshot: TaskObject) -> None:
    """GetTask has the timing that history may lack. It may know a step by another artifact id."""
    by_key, by_id = {step.key: step for step in steps}, {}
    for key, metadata, timing in snapshot.timed_artifacts():
        if (step := by_key.get(key)) is None:
            by_id[StepHeading.read(metadata).step_id] = timing
        elif step.timing.duration is None:
            step.timing = timing
    for step in steps if by_id else ():
        if step.timing.duration is None:
            step.timing = by_id.get(step.id, step.timing)
