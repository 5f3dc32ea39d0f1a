"""Replies that could pass for "there is nothing", and reasons that could pass for none."""

import pytest

from ida_tui.demo import Fault, asset, message, session, step, task
from ida_tui.model.queries.query import Query
from tests.history.doing import found, several, synced, turns


@pytest.mark.parametrize(
    ("data", "times", "after"),
    [("{}", 100, 0), ("null", 100, 0), ("{}", 1, 1), ('{"sessionList": []}', 1, 1)],
)
async def test_a_session_list_that_breaks_off_deletes_nothing_and_is_not_whole(
    serve, connect, data, times, after
):
    server = serve(several(6), limit_cap=3)
    history = connect(server)
    await synced(history)
    server.fail(
        "sessionList", Fault.raw(f'{{"code": "llm/ok", "data": {data}}}'.encode()), times=times, after=after
    )
    progress = await synced(history, prune=True)
    assert (progress.pruned, progress.list_complete) == (0, False)
    assert len(await found(history)) == 6
    assert not (await history.search.coverage()).complete


async def test_a_server_that_leaves_out_empty_lists_can_still_be_synced_whole(serve, connect):
    server = serve([turns(1, 1), session(2)])
    server.fail(
        "sessionList", Fault.raw(b'{"code": "llm/ok", "data": {}}'), times=9, when=lambda p: "before" in p
    )
    server.fail(
        "sessionHistory", Fault.raw(b'{"session": {}}'), times=9, when=lambda p: p["sessionId"] == "2"
    )
    history = connect(server)
    await synced(history)
    assert (await history.search.coverage()).complete


async def test_a_history_without_its_tasks_deletes_nothing(serve, connect):
    server = serve(several(2))
    history = connect(server)
    await synced(history)
    server.fail("sessionHistory", Fault.raw(b'{"session": {}}'), times=100)
    progress = await synced(history, full=True, prune=True)
    assert (progress.pruned, len(progress.unreadable)) == (0, 2)


async def test_a_task_list_that_loops_is_doubted(serve, connect):
    history = connect(serve([turns(1, 250)], repeat_page_token=True))
    assert [version async for version in history.tasks.read("1")][-1].doubtful


async def test_a_greeting_is_no_reason_and_a_last_steps_complaint_is(serve, connect):
    def failing(number, result):
        query = step(2, 0, "sql_sandbox", assets=[asset("execute_sql", content="SELECT 1", result=result)])
        return task(number, state="failed", events=[message("好的，我来分析", kind="chat"), query])

    results = ["Code: 241. DB::Exception: Memory limit", "查询超时，请稍后重试", "|a|\n|-|\n|失败|"]
    history = connect(serve([session(1, "会话", [failing(n, text) for n, text in enumerate(results, 1)])]))
    await synced(history)
    reasons = {group.failures[0].diagnosis.reason for group in await history.triage.failures(Query())}
    assert reasons == {*results[:2], ""}
