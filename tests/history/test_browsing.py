import asyncio
from contextlib import aclosing

import pytest

from ida_tui.demo import Fault, chunk, session, status, step, task
from ida_tui.history.feed import SessionFeed
from ida_tui.model.errors import NotAllowed, NotInHistory, UsageError
from ida_tui.model.queries.query import Query
from tests.history.doing import arrival, found, ref, session_ids, several, synced, task_ids, turns

READINGS = [
    {},
    {"before": "inclusive", "limit_cap": 7, "ids": "ints", "tag_objects": True, "list_order": "shuffled"},
    {
        "limit_cap": 20,
        "over_cap": "refuse",
        "errors_as_200": True,
        "ids": "strings",
        "history_order": "newest",
    },
    {
        "session_order": "activity",
        "limit_cap": 9,
        "utc_offset": -3.5,
        "history_order": "shuffled",
        "without_events": "empty",
    },
]


@pytest.mark.parametrize("switches", READINGS)
async def test_every_reading_of_the_service_gives_the_same_history(serve, connect, switches):
    server = serve(
        [*(turns(n, 1, tags=["周报", f"组{n % 2}"]) for n in range(1, 45)), turns(50, 300)], **switches
    )
    history = connect(server)
    assert sorted(await session_ids(history)) == [*range(1, 45), 50]
    assert sorted(await session_ids(history, "tag:周报 tag:组1 status:completed 会话")) == [*range(1, 45, 2)]
    assert (await history.sessions.stored("1")).created_ms == server.history.session(
        1
    ).created_ms // 1000 * 1000
    assert await task_ids(history, 50) == [*range(50_000, 50_300)]
    assert (await history.traces.get(ref(50, 50_249))).question == "问题249"
    whole = [call.params for call in server.calls("sessionHistory") if call.params["includeEvents"] == "true"]
    assert [params["pageSize"] for params in whole] == ["1"]


async def test_filters_reach_the_server_or_are_refused(serve, connect):
    server = serve(several(1))
    await session_ids(
        connect(server),
        "销售 tag:a agent:430 app:1 type:1 start-date:2026/8/1 source:web mixed:yes qa:no new-agent:yes",
    )
    assert server.requests[0].params == {
        "fuzzySearch": "销售",
        "customTag": "a",
        "agentId": "430",
        "appId": "1",
        "sessionType": "1",
        "limit": "100",
        "startDate": "2026-08-01",
        "source": "web",
        "isMixed": "true",
        "isKnowledgeQA": "false",
        "isNewAgent": "true",
    }
    with pytest.raises(UsageError):
        await session_ids(connect(server, offline=True), "app:1")


async def test_the_cache_answers_session_filters(serve, connect):
    old = session(1, tasks=[task(1, state="failed", created_ms=1_780_000_000_000)])
    server = serve([old, turns(2, 1), session(3)])
    await session_ids(connect(server))
    history = connect(server, offline=True)
    for text, ids in {
        "status:failed": [1],
        "status:failed,completed": [2, 1],
        "since:1d": [3, 2],
        "until:1d": [1],
    }.items():
        assert await session_ids(history, text) == ids


async def fed(history, text):
    feed = SessionFeed(history, Query.parse(text))
    feed.want(10_000)
    return [[int(row.id) for row in version.value.sessions] async for version in feed.versions()]


async def test_the_list_shows_the_cache_and_then_what_the_server_says(serve, connect):
    server = serve(several(3))
    history = connect(server)
    await session_ids(history)
    server.history.remove_session(2)
    server.history.add_session(turns(4, 1))
    versions = await fed(history, "")
    assert (versions[0], versions[-1]) == ([3, 2, 1], [4, 3, 1])


@pytest.mark.parametrize("text", ["xs", "xiaoshou", "ｇｍｖ", "tag:q3"])
async def test_a_known_name_that_the_server_cannot_match_stays(serve, connect, text):
    history = connect(serve([session(1, "GMV销售", tags=["Q3"]), session(2, "库存")]))
    await session_ids(history)
    assert (await fed(history, text))[-1] == await session_ids(history, text) == [1]


async def test_a_malformed_task_costs_only_its_own_row(serve, connect):
    served = turns(1, 20)
    served.tasks[5].mangle = lambda entry: {**entry, "events": "oops"}
    served.tasks[6].mangle = lambda entry: 7
    history = connect(serve([served]))
    traces = [await history.traces.get(each.ref) for each in await history.tasks.get("1")]
    assert [n for n, each in enumerate(traces) if each.task.problem] == [5, 6]
    assert all(each.answer for each in traces)  # theirs come from the other calls


async def test_every_answer_that_only_session_info_has_is_read(serve, connect):
    server = serve(
        [session(1, tasks=[task(n, final_answer=f"答{n}") for n in (1, 2, 3)])], missing_calls=["GetTask"]
    )
    versions = [version async for version in connect(server).traces.conversation("1")]
    assert [each.answer.markdown for each in versions[-1].value] == ["答1", "答2", "答3"]
    assert len(server.calls("sessionInfo")) == 1


async def test_get_task_adds_timing_and_the_true_state(serve, connect):
    cancelled = task(1, state="canceled", listed_state="completed", events=[step(1, duration_ms=40)])
    history = connect(serve([session(1, tasks=[cancelled])]))
    trace = await history.traces.get(ref(1, 1))
    assert (trace.task.state, trace.steps[0].timing.duration) == ("canceled", 40)
    assert await found(history, "status:canceled") == [1]
    assert [each.state for each in await history.tasks.get("1")] == ["canceled"]


async def test_a_listed_task_that_history_lacks_is_said_to_be_so(serve, connect):
    server = serve([turns(1, 3)], hidden_still_listed=True)
    server.history.task(1001).hidden = True
    history = connect(server)
    await task_ids(history, 1)
    with pytest.raises(NotInHistory, match="perhaps hidden"):
        await history.traces.get(ref(1, 1001))
    assert [each.gone for each in await history.tasks.get("1")] == [False, True, False]


async def test_reading_ahead_fetches_only_what_will_show(serve, connect):
    history = connect(serve([turns(1, 5), turns(2, 5)]))
    await history.traces.prefetch(["2", "404"])
    visible = (await history.tasks.get("1"))[:2]
    assert [each.question async for each in history.traces.questions(visible)] == ["问题0", "问题1"]
    assert await found(history) == [1000, 1001, 2004]


async def test_offline_reads_the_cache_and_makes_no_request(serve, connect):
    server = serve(several(1))
    await synced(connect(server))
    server.requests.clear()
    history = connect(server, offline=True)
    assert (await session_ids(history), await task_ids(history, 1)) == ([1], [1000])
    assert (await history.traces.get(ref(1, 1000))).answer.markdown == "答案0"
    with pytest.raises(NotAllowed):
        await synced(history)
    assert server.requests == []


async def test_cancelled_reads_leave_nothing_behind(serve, connect):
    server = serve(several(1))
    history, gate, before = connect(server), server.hold("sessionList"), asyncio.all_tasks()
    for work in (fed(history, ""), synced(history)):
        gate.arrived.clear()
        reading = asyncio.create_task(work)
        await arrival(gate)
        reading.cancel()
        await asyncio.wait([reading])
        assert reading.cancelled()
    assert asyncio.all_tasks() == before


@pytest.mark.parametrize(
    "switches",
    [
        *(
            {"replay": r, "drop_stream_after": d}
            for r in ("none", "start", "last_chunk")
            for d in (None, 0, 2)
        ),
        {"missing_calls": ["SubscribeToTask"]},
        {"missing_calls": ["SubscribeToTask", "GetTask", "sessionInfo"]},
    ],
    ids=str,
)
async def test_a_running_task_grows_with_no_text_repeated_or_missing(serve, connect, switches):
    running = task(1, state="working", events=[step(1, last=False), chunk(1, "零，")])
    history = connect(serve([session(1, tasks=[running])], **switches))
    text, coming = "零，", ["一，", "二，", "三，", "四。"]
    async with asyncio.timeout(20):
        async for version in history.traces.follow(await history.traces.get(ref(1, 1))):
            assert text.startswith(version.value.steps[0].text)
            if version.value.steps[0].text == text and coming:
                text += coming[0]
                running.push(chunk(1, coming.pop(0)))
            elif not coming and running.running:
                running.finish(report="完")
    assert (version.value.steps[0].text, version.value.answer.markdown, version.partial) == (
        text,
        "完",
        False,
    )


async def test_following_goes_on_past_a_replayed_question_and_a_broken_stream(serve, connect):
    running = task(1, state="working", events=[status("input_required"), status("working")])
    server = serve([session(1, tasks=[running])], replay="start")
    server.fail("SubscribeToTask", Fault.raw("data: {oops\n\n", content_type="text/event-stream"))
    history = connect(server)
    async with (
        asyncio.timeout(20),
        aclosing(history.traces.follow(await history.traces.get(ref(1, 1)))) as versions,
    ):
        async for version in versions:  # noqa: B007
            if len(server.calls("GetTask")) > 4 and running.running:
                running.finish(report="完")
    assert version.value.answer.markdown == "完"


@pytest.mark.parametrize(("effective", "state"), [(True, "canceled"), (False, "working")])
async def test_cancelling_reports_the_state_that_follows(serve, connect, effective, state):
    server = serve([session(1, tasks=[task(1, state="working")])], cancel_takes_effect=effective)
    assert (await connect(server).changes.cancel(ref(1, 1))).task.state == state
