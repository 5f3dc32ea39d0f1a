import asyncio

import pytest

from ida_tui.demo import Fault, example_history, session, task
from ida_tui.model.errors import IdaError
from tests.history.doing import (
    arrival,
    found,
    on_disk,
    session_ids,
    several,
    synced,
    task_ids,
    turns,
    with_secret,
)


def fetched(server):
    ids = [int(call.params["sessionId"]) for call in server.calls("sessionHistory")]
    server.requests.clear()
    return ids


async def test_later_syncs_fetch_only_what_changed_or_still_runs(serve, connect):
    server = serve([turns(1, 45), *several(30)[1:]])
    history = connect(server)
    assert (await synced(history)).tasks == 74
    assert server.most_in_flight <= 8
    server.requests.clear()
    await synced(history)
    assert {call.call for call in server.requests} == {"sessionList"}
    running = server.history.add_task(1, task(1999, "新问题", "working"))
    assert ((await synced(history)).tasks, set(fetched(server))) == (1, {1})
    await synced(history)
    assert set(fetched(server)) == {1}
    running.finish(report="新答案")
    await synced(history)
    assert (await found(history, "新答案"), (await history.search.coverage()).complete) == ([1999], True)


async def test_sync_starts_with_the_newest_lets_the_user_by_and_resumes(serve, connect):
    server = serve([session(n, tasks=[task(n * 1000, report="答")]) for n in range(1, 41)])
    history, gate = (
        connect(server),
        server.hold("sessionHistory", lambda params: int(params["sessionId"]) <= 20),
    )
    syncing = asyncio.create_task(synced(history))
    await arrival(gate)
    assert await task_ids(history, 1) == [1000]
    syncing.cancel()
    await asyncio.wait([syncing])
    done = (await history.search.coverage()).synced_sessions
    assert min(fetched(server)) > 8
    gate.release()
    assert 20 <= (await synced(history)).due == 40 - done < 40
    assert len(await found(history)) == 40


async def test_faults_and_an_expiring_token_lose_nothing(serve, connect):
    server = serve(example_history(25, live=False))
    for n, fault in enumerate([429, 502, Fault.reset(), Fault.cut(), Fault.code("tokenExpired")]):
        server.fail("sessionHistory", fault, after=3 * n)
    history = connect(server, with_secret(server))
    assert (await synced(history)).unreadable == []
    assert await found(history) == sorted(each.id for each in server.history.tasks)


async def test_sync_outlasts_a_rate_limit_and_says_that_it_slowed(serve, connect):
    server = serve(several(2))
    server.fail("sessionHistory", Fault.code("requestRateExcess"), times=7)
    progress = await synced(connect(server))
    assert (progress.slowed, progress.tasks) == (True, 2)


async def test_an_unreadable_session_is_reported_and_stops_nothing(serve, connect):
    server = serve([*several(3), turns(4, 1, expired=True)], expired_readable=False)
    server.fail("sessionHistory", 500, times=4, when=lambda params: params["sessionId"] == "2")
    history = connect(server)
    assert sorted(each.session.id for each in (await synced(history)).unreadable) == ["2", "4"]
    assert (await found(history), (await history.search.coverage()).complete) == ([1000, 3000], False)
    assert ((await synced(history)).due, (await history.search.coverage()).complete) == (2, True)
    assert [each.as_before for each in (await synced(history)).unreadable] == [True]


async def test_an_answer_that_could_not_be_checked_is_asked_for_again(serve, connect):
    server = serve([session(1, tasks=[task(1, final_answer="迟到")])])
    server.fail("sessionInfo", 403)
    history = connect(server)
    await synced(history)
    await synced(history)
    assert await found(history, "迟到") == [1]


async def test_what_a_complete_listing_lacks_is_gone_until_pruned(serve, connect, folders):
    server = serve([turns(1, 2), turns(2, 1), session(3, "别名", [task(3000, "独有的话")])])
    history = connect(server)
    await synced(history)
    server.history.remove_task(1001)
    server.history.remove_session(3)
    second = server.history.session(2)
    server.history.remove_session(2)
    await synced(history, full=True)
    assert (await found(history), await found(history, "status:gone")) == ([1000], [1001, 2000, 3000])
    assert await session_ids(history, "status:gone") == [3, 2]
    server.history.add_session(second)
    assert (await synced(history, prune=True)).pruned == 2
    assert (await found(history), await found(history, "status:gone")) == ([1000, 2000], [])
    await history.close()
    assert "独有".encode() not in on_disk(folders)


async def test_a_failed_filtered_or_cut_short_listing_marks_nothing(serve, connect):
    server = serve([*several(11), turns(12, 45)], limit_cap=5)
    history = connect(server)
    await synced(history)
    await session_ids(history, "会话3")
    for fault in (403, Fault.raw({"code": "llm/ok", "data": {"list": [{"id": 1}]}})):
        server.fail("sessionList", fault, after=1)
        with pytest.raises(IdaError):
            await synced(history, prune=True)
    server.switches.before, server.switches.repeat_page_token = "ignored", True
    assert not (await synced(history, full=True, prune=True)).list_complete
    assert len(await found(history)) == 56
