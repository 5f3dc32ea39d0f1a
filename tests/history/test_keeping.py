"""One odd reply, or an error about one task, loses nothing and switches nothing off."""

import asyncio
from contextlib import aclosing

import pytest

from ida_tui.config.pace import Pace
from ida_tui.demo import Fault, asset, chunk, session, step, task
from ida_tui.model.errors import RateLimited, TokenRejected, Transient
from ida_tui.model.queries.query import Query
from tests.history.doing import (
    found,
    ref,
    session_ids,
    several,
    synced,
    task_ids,
    turns,
    with_secret,
    with_token,
)

NO_TASKS = Fault.raw({"session": {"contextId": 1}, "tasks": []})


def asked(server):
    return sorted(int(call.params["id"]) for call in server.calls("GetTask"))


async def test_an_ended_task_that_comes_with_no_events_keeps_its_report(serve, connect):
    server = serve([turns(1, 1)], missing_calls=["sessionInfo"])
    history = connect(server)
    await synced(history)
    server.history.task(1000).mangle = lambda entry: {"task": entry["task"], "events": []}
    await synced(history, full=True)
    trace = await history.traces.get(ref(1, 1000))
    assert (trace.question, trace.answer.markdown, await found(history, "status:no_answer")) == (
        "问题0",
        "答案0",
        [],
    )


@pytest.mark.parametrize("task_ids", [[], ["1000"]])
async def test_one_empty_reply_marks_nothing(serve, connect, task_ids):
    server = serve([turns(1, 2)])
    await synced(connect(server))
    server.fail("sessionHistory", NO_TASKS)
    history = connect(server)
    assert (await history.exports.of_session("1", task_ids)).traces[0].answer.markdown == "答案0"
    assert ((await synced(history, prune=True)).pruned, await found(history)) == (0, [1000, 1001])


async def test_a_task_that_only_list_tasks_lacks_stays(serve, connect):
    server = serve([turns(1, 2)])
    history = connect(server)
    await synced(history)
    server.fail("ListTasks", Fault.raw({"result": {"tasks": []}}), times=None)
    assert (await task_ids(history, 1), (await synced(history, prune=True)).pruned) == ([1000, 1001], 0)


async def test_a_sync_repairs_a_wrong_mark_and_at_last_accepts_a_right_one(serve, connect):
    server = serve([turns(1, 2)])
    history = connect(server)
    await synced(history)
    rule = server.fail("sessionHistory", NO_TASKS, times=None)
    await history.exports.of_session("1")
    assert await found(history, "status:gone") == [1000, 1001]
    rule.clear()
    server.history.remove_task(1001)
    await synced(history)
    assert (await found(history), await found(history, "status:gone")) == ([1000], [1001])
    assert [(await synced(history)).due for _ in range(7)] == [1, 1, 1, 1, 0, 0, 0]


async def test_pruning_finds_a_purge_that_the_list_does_not_show(serve, connect):
    server = serve([turns(1, 2)])
    history = connect(server)
    await synced(history)
    server.history.remove_task(1001)
    assert ((await synced(history, prune=True)).pruned, await found(history)) == (1, [1000])


@pytest.mark.parametrize("fault", [Fault.html(), Fault.redirect("/login"), Fault.code("llm/novel")])
async def test_an_expired_session_is_tried_and_reported_until_it_is_read(serve, connect, fault):
    server = serve([turns(1, 1, expired=True)])
    history, rule = connect(server), server.fail("sessionHistory", fault, times=None)
    assert [len((await synced(history)).failed) for _ in range(8)] == [1] * 8
    rule.clear()
    assert ((await synced(history)).failed, await found(history)) == ([], [1000])


@pytest.mark.parametrize("count", [20, 21, 150])
async def test_a_failed_task_that_completes_is_updated_in_a_session_of_any_length(serve, connect, count):
    served = turns(1, count - 1)
    served.tasks.insert(0, task(1, state="failed", reason="超时"))
    server = serve([served], missing_calls=["GetTask"])
    history = connect(server)
    await synced(history)
    served.tasks[0].finish(report="好了")
    await synced(history)
    assert (await found(history, "status:failed"), await found(history, "好了")) == ([], [1])


async def test_get_task_is_asked_once_after_the_traces_and_its_state_holds(serve, connect):
    misreported = task(
        1, state="failed", listed_state="completed", report="像是答案", events=[step(1, duration_ms=7)]
    )
    server = serve([session(9, tasks=[misreported]), *several(3)])
    history = connect(server)
    await synced(history)
    calls = [request.call for request in server.requests]
    assert set(calls[calls.index("GetTask") :]) == {"GetTask"}
    await synced(history)
    await connect(server).traces.get(ref(1, 1000))
    assert asked(server) == [1, 1000, 2000, 3000]
    await connect(server).traces.get(ref(9, 1))  # where the two calls disagree, opening asks again
    assert asked(server) == [1, 1, 1000, 2000, 3000]
    for full in (False, True):
        await synced(history, full=full)
        assert await found(history, "status:failed") == [1]
        assert (await history.traces.stored(ref(9, 1))).steps[0].timing.duration == 7


async def test_get_task_is_only_sampled_once_fifty_in_a_row_have_added_nothing(serve, connect):
    server = serve([turns(2, 300), session(1, tasks=[task(1, state="failed")])])
    history = connect(server)
    await synced(history)
    assert 60 <= len(asked(server)) <= 80
    assert asked(server)[0] == 1
    server.requests.clear()
    await synced(history)
    assert {request.call for request in server.requests} == {"sessionList"}


async def test_a_sample_that_adds_something_ends_the_sampling(serve, connect):
    timed = [task(n, report="答", events=[step(1, duration_ms=5)]) for n in range(1, 61)]
    server = serve([session(1, tasks=timed), turns(2, 100)])
    await synced(connect(server))
    assert asked(server) == sorted(each.id for each in server.history.tasks)


async def test_a_plain_404_for_some_tasks_affects_only_them_and_only_for_now(serve, connect):
    tasks = [task(n, state="failed", listed_state="completed", report="答") for n in range(1, 31)]
    server = serve([session(1, tasks=tasks)])
    rule = server.fail("GetTask", Fault.html(404), times=None, when=lambda params: int(params["id"]) > 10)
    history = connect(server)
    assert ((await synced(history)).failed, await found(history, "status:failed")) == ([], [*range(1, 11)])
    rule.clear()
    await synced(history)
    assert await found(history, "status:failed") == [*range(1, 31)]


async def followed(history, running, *, until):
    """Ends the task once `until` holds. Returns its last trace."""
    trace = await history.traces.get(ref(running.session_id, running.id))
    async with asyncio.timeout(20), aclosing(history.traces.follow(trace)) as versions:
        async for version in versions:  # noqa: B007
            if running.running and until():
                running.finish(report="完")
    return version.value


async def test_a_stream_that_is_refused_for_one_task_is_tried_for_the_next(serve, connect):
    tasks = [task(n, state="working") for n in range(1, 6)]
    server = serve([session(1, tasks=tasks)])
    server.fail("SubscribeToTask", Fault.rpc_error(-32004), times=None)
    history = connect(server)
    for each in tasks:
        await followed(history, each, until=lambda: True)
    assert {call.params["taskId"] for call in server.calls("SubscribeToTask")} == set("12345")


async def test_blocked_calls_get_the_fallback_for_missing_ones(serve, connect):
    running = task(1, state="working")
    server = serve([session(1, tasks=[running])])
    for call in ("GetTask", "SubscribeToTask"):
        server.fail(call, Fault.code("blocked"), times=None)
    trace = await followed(connect(server), running, until=lambda: len(server.calls("sessionHistory")) > 20)
    assert (trace.answer.markdown, len(server.calls("GetTask")), len(server.calls("SubscribeToTask"))) == (
        "完",
        3,
        3,
    )


async def test_a_stream_that_only_replays_and_closes_gives_way_to_polling(serve, connect):
    running = task(1, state="working", events=[step(1, last=False), chunk(1, "甲"), chunk(1, "乙")])
    server = serve([session(1, tasks=[running])], replay="start", drop_stream_after=3)
    history = connect(server, pace=Pace(backoff=0, poll=0, redraw=0))
    trace = await followed(history, running, until=lambda: len(server.calls("sessionHistory")) > 40)
    assert (trace.steps[0].text, trace.answer.markdown) == ("甲乙", "完")
    assert len(server.calls("SubscribeToTask")) <= 7


@pytest.mark.parametrize(
    ("fault", "error"), [(Fault.code("tokenExpired"), TokenRejected), (429, RateLimited), (500, Transient)]
)
async def test_an_export_never_passes_with_an_answer_missing(serve, connect, fault, error):
    server = serve([session(1, tasks=[task(1, final_answer="答")])])
    rules = [server.fail(call, fault, times=None) for call in ("GetTask", "sessionInfo")]
    with pytest.raises(error):
        await connect(server).exports.of_session("1")
    for rule in rules:
        rule.clear()
    server.fail("GetTask", fault)
    bundle = await connect(server, with_secret(server)).exports.of_session("1")
    assert (bundle.traces[0].answer.markdown, bundle.traces[0].confirmed) == ("答", True)


@pytest.mark.parametrize("claimed", ["alice", "shared"])
async def test_two_users_whose_tokens_claim_one_name_are_kept_apart(serve, connect, claimed):
    server = serve([turns(1, 1, owner="alice"), turns(2, 1, owner="bob")])
    alice, bob = (with_token(server, server.issue_token(user, claims=claimed)) for user in ("alice", "bob"))
    await synced(connect(server, alice))
    assert await found(connect(server, bob)) == []
    await synced(connect(server, bob))
    assert [await found(connect(server, each, offline=True)) for each in (alice, bob)] == [[1000], [2000]]


@pytest.mark.parametrize("order", ["id", "activity"])
@pytest.mark.parametrize("text", ["gmv", "tag:q3", "xs"])
async def test_a_session_that_was_renamed_or_untagged_matches_no_more(serve, connect, text, order):
    server = serve([session(n, "GMV销售", tags=["Q3"]) for n in (1, 5, 9)], limit_cap=2, session_order=order)
    await session_ids(connect(server))
    server.history.session(5).name, server.history.session(5).tags = "库存", []
    assert sorted(await session_ids(connect(server), text)) == [1, 9]


async def test_a_page_that_is_too_large_is_asked_for_in_smaller_ones(serve, connect, monkeypatch):
    monkeypatch.setattr("ida_tui.model.text.jsontext.MAX_BYTES", 100_000)
    history = connect(serve([session(1, tasks=[task(n, report="长" * 10_000) for n in range(1, 21)])]))
    assert ((await synced(history)).failed, len(await found(history))) == ([], 20)


async def test_an_older_failure_that_is_synced_later_is_resolved_everywhere(serve, connect):
    server = serve([session(1, tasks=[task(5, state="failed", reason="查询超时")])])
    history = connect(server)
    await synced(history)
    (group,) = await history.triage.failures(Query())
    await history.notes.mark([group.failures[0].task], resolved=True, cause=group.id)
    server.history.add_session(session(2, "更早", [task(2, "独有", "failed", reason="查询超时")]))
    await synced(history)
    assert await history.triage.resolved() == {ref(1, 5), ref(2, 2)}
    assert (await history.triage.failures(Query.parse("独有")))[0].resolved


RESULT = "| 区域 | 销售额 |\n|---|---|\n| 华东 | 120 |\n| 华北 | 98 |"
LONG_REPORT = "华东的销售额是 120 万元，比上月增长一成。" * 20


def studied(report=LONG_REPORT, text="先看各区域。", result=RESULT):
    query = step(2, type="sql_sandbox", assets=[asset("execute_sql", content="SELECT 1", result=result)])
    return task(10, "问", report=report, events=[step(1, text=text), query], created_ms=10**12)


@pytest.mark.parametrize(
    "emptier",
    [
        {"result": None},
        {"result": RESULT[:20]},
        {"report": " "},
        {"report": LONG_REPORT[:300] + "..."},
        {"report": LONG_REPORT[:200] + "[已截断]" + LONG_REPORT[-50:]},
        {"report": "内容已过期"},
        {"text": "\n" * 30},
    ],
)
async def test_a_cut_or_blanked_reply_takes_nothing_away(serve, connect, emptier):
    server = serve([session(1, "会话", [studied()])])
    history = connect(server)
    await synced(history)
    server.history.remove_task(10)
    server.history.add_task(1, studied(**emptier))
    await synced(history, full=True)
    trace = await history.traces.stored(ref(1, 10))
    assert trace.answer.reports == [LONG_REPORT]
    assert {step.id: step.text for step in trace.steps}["1"] == "先看各区域。"
    assert [it.result for step in trace.steps for it in step.contents.assets] == [RESULT]


async def test_other_words_and_another_task_do_replace_a_record(serve, connect):
    server = serve([session(1, "会话", [studied("增长了 12.5%。")])])
    history = connect(server)
    for served, steps in ((studied("增长了 9%。"), 2), (task(10, "别的", report="答"), 0)):
        await synced(history)
        server.history.remove_task(10)
        server.history.add_task(1, served)
        await synced(history, full=True)
        trace = await history.traces.stored(ref(1, 10))
        assert (trace.answer.reports, len(trace.steps)) == (["增长了 9%。" if steps else "答"], steps)


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        ("sessionHistory", Fault.raw({"tasks": []})),
        ("sessionHistory", 404),
        ("sessionList", Fault.raw({"code": "llm/ok", "data": {"sessionList": []}})),
    ],
)
async def test_pruning_deletes_nothing_on_the_word_of_one_call(serve, connect, call, fault):
    server = serve(several(3))
    history = connect(server)
    await synced(history)
    rule = server.fail(call, fault, times=None)
    progress = await synced(history, prune=True)
    assert (progress.pruned, progress.spared) == (0, 3)
    rule.clear()
    assert (await synced(history, prune=True)).pruned == 0
    assert len(await found(history)) == 3


async def test_a_short_history_with_no_second_witness_is_read_again(serve, connect):
    server = serve([turns(1, 1)])
    history = connect(server)
    server.fail("ListTasks", Fault.html())
    await synced(history)
    server.history.session(1).tasks.append(task(1001, report="答"))  # without moving its activity
    await synced(history)
    assert await found(history) == [1000, 1001]


async def test_a_sync_says_when_get_task_failed(serve, connect):
    server = serve(several(2))
    server.fail("GetTask", Fault.html(), times=None)
    assert (await synced(connect(server))).unconfirmed == 2
