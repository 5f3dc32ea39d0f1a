import json
import re

import pytest

from ida_tui.demo import example_history, shapes
from ida_tui.demo.events import merge_artifacts
from ida_tui.demo.example.failures import CAUSES, RENAMED_COLUMN
from ida_tui.demo.example.outcomes import OUTCOMES
from ida_tui.model.triage.causes.fault import read_fault
from ida_tui.model.triage.causes.learning import Causes
from ida_tui.model.triage.text_signals import apology, complaint

NOW = 1_790_000_000


def step_text(task):
    return "\n".join(each["parts"][0].get("text", "") for each in merge_artifacts(task.content.events))


def test_the_seed_decides_everything():
    def dump(seed):
        return [(each.question, each.content) for each in example_history(20, seed=seed, now=NOW).tasks]

    assert dump(1) == dump(1) != dump(2)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_sixty_sessions_hold_every_outcome_and_cause(seed):
    tasks = example_history(60, seed=seed, now=NOW).tasks
    assert {each.outcome for each in tasks} == {*OUTCOMES, "live"}
    assert {each.cause for each in tasks if each.state == "failed"} >= set(CAUSES)
    assert all(each.active_ms <= NOW * 1000 for each in tasks)
    assert all(each.created_ms < (NOW - 1800) * 1000 for each in tasks if each.outcome == "stalled")


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_cause_comes_in_many_forms_and_is_one_group(seed):
    failed = [each for each in example_history(seed=seed, now=NOW).tasks if each.cause]
    causes = Causes()
    pairs = {(each.cause, causes.add(read_fault(each.content.reason or "")).id) for each in failed}
    assert len(pairs) == len({cause for cause, _ in pairs}) == len({id for _, id in pairs})
    assert len({each.content.reason for each in failed}) > 3 * len(pairs)


def test_the_regression_starts_when_its_agent_was_changed(serve):
    history = example_history(now=NOW)
    new_cause = [each for each in history.tasks if each.cause == "undefined_metric"]
    new_column = [
        each for each in history.tasks if each.cause and RENAMED_COLUMN in (each.content.reason or "")
    ]
    assert min(len(new_cause), len(new_column)) >= 3
    assert {history.session(each.session_id).agent_id for each in new_cause + new_column} == {431}
    assert min(each.created_ms for each in new_cause + new_column) > history.agent_changed_ms[431]
    agents = serve(history).get("getAgentList").json()["data"]["list"]
    assert max((each["mtime"], each["id"]) for each in agents) == ("2026-09-17 22:13:20", 431)


def test_apologies_and_complaints_are_found_where_they_were_put_and_nowhere_else():
    for session in example_history(100, now=NOW, live=False).sessions:
        for task, following in zip(session.tasks, [*session.tasks[1:], None], strict=False):
            assert bool(apology(task.content.report or "")) == (task.outcome == "apology")
            assert bool(following and complaint(following.question)) == (task.outcome == "disputed")


@pytest.mark.parametrize(("sessions", "tasks"), [(0, 0), (1, 1), (7, 3), (3, 200), (120, 240)])
def test_any_size_is_exact_and_found_by_id(sessions, tasks):
    made, fresh = example_history(sessions, tasks), example_history(sessions, tasks)
    assert (len(made.sessions), len({each.id for each in made.tasks})) == (sessions, tasks)
    assert all(fresh.task(each.id).session_id == each.session_id for each in made.tasks)
    with pytest.raises(KeyError):
        fresh.task(1)


def test_the_showcase_is_long_and_links_only_to_example_hosts():
    content = example_history(now=NOW).sessions[0].tasks[-1].content
    text = json.dumps(content.events)
    assert len(merge_artifacts(content.events)) >= 40
    assert "isResultTruncated" in text
    assert all(host.endswith(".example.com") for host in re.findall(r"https?://([\w.]+)", text))


def test_the_live_task_starts_when_read_and_streams_its_report(serve):
    ida = serve(example_history(5))
    live = ida.server.history.sessions[1].tasks[-1]
    ida.rpc("ListTasks", sessionId=live.session_id)
    assert live.started is None
    assert ida.rpc("GetTask", id=live.id)["result"]["task"]["status"]["state"] == "TASK_STATE_WORKING"
    live.started -= 120
    done = ida.rpc("GetTask", id=live.id)["result"]["task"]
    assert done["status"]["state"] == "TASK_STATE_COMPLETED"
    assert done["artifacts"][-1]["parts"][0]["text"] == live.content.report


def test_a_huge_history_pages_from_anywhere(serve):
    assert serve(example_history(100_000)).session_ids(before=50_000, limit=2) == [49_999, 49_998]


def test_shapes_have_the_size_asked_for():
    for shape in (shapes.markdown_report, shapes.long_paragraph, shapes.long_code_block):
        assert 20_000 <= len(shape(20_000).encode()) < 22_000
    assert len(shapes.long_table(30).splitlines()) == 32
    assert len(merge_artifacts(shapes.wide_trace(25))) == len(merge_artifacts(shapes.deep_chain(25))) == 25
    assert merge_artifacts(shapes.many_appends(2))[0]["parts"][0]["text"] == "片段1，片段2，"
    assert len(shapes.long_session(40).tasks) == 40
