"""A question is sent once, whatever breaks where."""

import asyncio
from contextlib import aclosing
from pathlib import Path

import pytest

from ida_tui.demo import Fault, message, session, settings, step, task
from ida_tui.model.asking import Draft, Question, Retry, Switches
from ida_tui.model.errors import NotAllowed, Unsupported
from tests.conftest import NO_WAITING
from tests.history.doing import arrival, ref, with_secret

SEND = "SendStreamingMessage"
TEXT = "上周的销售额是多少？"  # as the session's earlier task asked, which must not be taken for the new one
FOLLOW_UP, FIRST = Question(TEXT, "1"), Question(TEXT)


@pytest.fixture
def server(serve):
    return serve([session(1, TEXT, [task(10, TEXT, report="旧答案")])], answer_pace=0, failing_questions=0)


async def asked(history, question=FOLLOW_UP):
    return [turn async for turn in history.ask.send(question)][-1]


async def retried(history, refs, new_session=False):
    plan = await history.ask.retries.plan(refs)
    turns = history.ask.retries.run(plan.questions(new_session=new_session), asyncio.Event())
    return [turn async for turn in turns if turn.over]


def new_tasks(server):
    return [each for each in server.history.tasks if each.id > 900_000]


def assert_answered_once(server, turn):
    (made,) = new_tasks(server)
    assert (turn.stage, turn.trace.task.ref) == ("ended", ref(made.session_id, made.id))
    assert turn.trace.answer.reports == [made.content.report]


def metadata(server):
    return server.calls(SEND)[-1].params["message"]["metadata"]


async def test_the_bodies_are_those_known_to_work(server, connect):
    history = connect(server)
    assert_answered_once(server, await asked(history, FIRST))
    assert server.calls("createSession")[0].params == {
        "agentId": 430,
        "name": TEXT,
        "source": "openapi",
        "version": "v5",
    }
    quick = {"sessionId": "2", "version": "v5", "enableKnowledgeQA": True, "enableFastMode": True}
    (request,) = server.calls(SEND)
    assert request.params == {"message": {"role": "ROLE_USER", "parts": [{"text": TEXT}], "metadata": quick}}
    assert (request.headers["accept"], request.headers["a2a-version"]) == ("text/event-stream", "1.0")
    assert not server.calls("SubscribeToTask")
    await asked(history, FOLLOW_UP._replace(switches=Switches(research=True, web=True, scene_id="7001")))
    assert metadata(server) == {
        "sessionId": "1",
        "version": "v5",
        "enableKnowledgeQA": False,
        "enableWebSearch": True,
        "sceneId": 7001,
    }


AFTER_ARRIVAL = {
    "lost": Fault.lost_reply(),
    **{f"cut at {n}": Fault.cut_stream(n) for n in (0, 1, 60, 190, 200, 420, 1500, 4000, 9000)},
    **{f"then {n}": Fault.after_serving(Fault.http(n)) for n in (429, 500, 504)},
    "then a page": Fault.after_serving(Fault.html()),
    "then nothing": Fault.after_serving(Fault.raw(b"", content_type="text/event-stream")),
    "then an error": Fault.after_serving(Fault.rpc_error(-32000)),
}


@pytest.mark.parametrize("question", [FOLLOW_UP, FIRST], ids=["follow-up", "first"])
@pytest.mark.parametrize("fault", AFTER_ARRIVAL.values(), ids=AFTER_ARRIVAL)
async def test_a_question_that_arrived_is_found_and_followed(server, connect, question, fault):
    server.fail(SEND, fault)
    assert_answered_once(server, await asked(connect(server), question))
    assert len(server.calls(SEND)) == 1


@pytest.mark.parametrize(
    "switches",
    [
        {"drop_stream_after": 0},
        {"drop_stream_after": 3, "replay": "start"},
        {"drop_stream_after": 2, "missing_calls": ["SubscribeToTask", "GetTask"]},
        {"history_lag": 1000},
        {"history_lag": 1000, "drop_stream_after": 1, "missing_calls": ["SubscribeToTask"]},
        {"stream_says_done": False, "ids": "ints", "errors_as_200": True},
    ],
    ids=str,
)
async def test_each_reading_gives_the_whole_report(server, connect, switches):
    for name, value in (switches | {"answer_pace": 0.02}).items():
        setattr(server.switches, name, value)
    turn = await asked(connect(server))
    assert_answered_once(server, turn)
    assert not turn.trace.task.gone


@pytest.mark.parametrize("fault", [Fault.reset(), Fault.http(502), Fault.html()])
async def test_what_cannot_be_settled_is_left_to_the_user(server, connect, fault):
    server.fail(SEND, fault)
    history = connect(server)
    assert (await asked(history)).stage == "unsettled"
    assert (len(server.calls(SEND)), new_tasks(server)) == (1, [])
    assert_answered_once(server, await asked(history))


async def test_sending_again_first_looks_for_the_earlier_sending(server, connect):
    server.fail(SEND, Fault.lost_reply())
    outage, history = server.fail("ListTasks", 500, times=None, after=1), connect(server)
    assert (await asked(history)).stage == "unsettled"
    outage.clear()
    assert_answered_once(server, await asked(history))


async def test_a_task_asked_elsewhere_meanwhile_is_not_taken_for_ours(server, connect):
    server.fail(SEND, Fault.reset())
    gate = server.hold(SEND)
    asking = asyncio.create_task(asked(connect(server)))
    await arrival(gate)
    server.history.add_task(1, task(11, "别的问题", report="别的答案"))
    gate.release()
    assert (await asking).stage == "unsettled"


async def test_a_silence_past_the_limit_ends_in_a_look(server, connect):
    server.hold(SEND, stale=True)
    assert_answered_once(server, await asked(connect(server, pace=NO_WAITING._replace(silence=0.2))))


@pytest.mark.parametrize("fault", [Fault.lost_reply(), Fault.cut(), Fault.after_serving(Fault.http(502))])
async def test_a_session_whose_reply_was_lost_is_found(server, connect, fault):
    server.fail("createSession", fault)
    assert_answered_once(server, await asked(connect(server), FIRST))
    assert [len(each.tasks) for each in server.history.sessions] == [1, 1]


async def test_an_older_session_of_that_name_is_not_taken_for_the_new_one(server, connect):
    server.fail("createSession", Fault.reset())
    assert (await asked(connect(server), FIRST)).stage == "not_sent"
    assert (len(server.calls("createSession")), server.calls(SEND)) == (1, [])


@pytest.mark.parametrize(
    ("code", "sends"), [("tokenExpired", 2), ("tokenError", 1), ("requestRateExcess", 1)]
)
async def test_only_an_expired_token_sends_again(server, connect, code, sends):
    server.fail(SEND, Fault.code(code), times=None)
    assert not (await asked(connect(server, with_secret(server)))).session_refused
    assert len(server.calls(SEND)) == sends


async def test_a_token_that_expires_in_mid_stream_does_not(server, connect):
    frames = b'data: {"result":{"task":{"id":"900001"}}}\n\ndata: {"code":"aeolus/tokenExpired"}\n\n'
    server.fail(SEND, Fault.after_serving(Fault.raw(frames, content_type="text/event-stream")))
    assert_answered_once(server, await asked(connect(server, with_secret(server))))


async def test_a_refusal_says_why(server, connect):
    server.history.session(1).expired, server.switches.expired_readable = True, False
    turn = await asked(connect(server))
    assert turn.session_refused and "会话已过期，请新建会话" in turn.error.message


@pytest.mark.parametrize("call", [SEND, "createSession"])
async def test_a_deployment_without_the_call_says_so(server, connect, call):
    server.switches.missing_calls = [call]
    turn = await asked(connect(server), FIRST)
    assert isinstance(turn.error, Unsupported) and "takes no questions" in turn.error.message


@pytest.mark.parametrize("option", ["read_only", "offline"])
async def test_some_runs_cannot_ask(server, connect, option):
    with pytest.raises(NotAllowed):
        await asked(connect(server, **{option: True}))
    assert not server.requests


async def test_leaving_does_not_cancel(server, connect):
    server.switches.answer_pace = None
    async with aclosing(connect(server).ask.send(FOLLOW_UP)) as turns:
        async for turn in turns:
            if turn.trace and turn.trace.steps:
                break
            if turn.trace and not new_tasks(server)[0].content.events:
                new_tasks(server)[0].push(step(1, text="想"))
    assert new_tasks(server)[0].running and turn.trace.task.question == TEXT and turn.trace.task.created_ms


@pytest.mark.parametrize("fault", [None, Fault.lost_reply()])
@pytest.mark.parametrize("resumes", [True, False])
async def test_a_task_that_waits_gets_the_answer(server, connect, resumes, fault):
    server.switches.answer_resumes_task = resumes
    server.history.add_task(1, task(11, state="input_required", events=[message("哪个？", kind=None)]))
    if fault:
        server.fail(SEND, fault)
    turn = await asked(connect(server), Question("正式版", "1"))
    assert server.calls(SEND)[0].params["message"]["taskId"] == "11"
    assert turn.succeeded and turn.trace.task.id == ("11" if resumes else "900001")


async def test_what_a_question_starts_from(server, connect):
    history = connect(server)
    assert (await history.ask.blank()).agent_id == "430"
    await asked(history, Question(TEXT, agent_id="431", switches=Switches(research=True, web=True)))
    later = connect(server)
    assert (await later.ask.blank()).agent_id == "431"
    assert await later.ask.blank("2") == Question("", "2", "431", Switches(research=True, web=True))


@pytest.mark.parametrize("spelling", ["agent_id", "agentId"])
async def test_scenes_are_the_enabled_ones(server, connect, spelling):
    server.switches.skills_parameter = spelling
    agents = connect(server).ask.agents
    assert [scene.name for scene in await agents.scenes("430")] == [
        "销售额分析",
        "退款金额分析",
    ]
    server.switches.missing_calls = ["skills", "getAgentList", "getDefaultAgent"]
    assert (await agents.scenes("430"), await agents.usable(), await agents.usual()) == ([], [], None)


async def test_a_draft_outlives_the_run(server, connect):
    draft = Draft(
        Question("第一行\n第二行", "1", switches=Switches(True, inherited=(("enableLarkQA", True),))), True
    )
    history = connect(server)
    await history.ask.blank("1")
    await history.ask.keep_draft("1", draft)
    assert await connect(server).ask.drafts() == {"1": draft}


async def test_a_retry_repeats_what_it_can_and_is_linked(server, connect):
    old = settings(files=["目标.xlsx"], web_search=True) | {
        "enableLarkQA": True,
        "llmModel": False,
        "version": 4,
    }
    server.history.add_task(1, task(11, "第一行\n第二行", "failed", settings=old))
    history = connect(server)
    (repeat,) = (await history.ask.retries.plan([ref(1, 11)])).repeats
    assert (repeat.attachments, repeat.follows_up) == (("目标.xlsx",), True)
    await retried(history, [ref(1, 11)])
    assert new_tasks(server)[0].question == "第一行\n第二行"
    assert metadata(server) == {
        "sessionId": "1",
        "version": "v5",
        "enableKnowledgeQA": False,
        "enableWebSearch": True,
        "enableLarkQA": True,
    }
    assert await connect(server).ask.retries.all() == [Retry(ref(1, 11), ref(1, 900_001), True)]


def failed_pairs(count):
    return [
        session(n, "旧", [task(n * 10 + turn, state="failed") for turn in (0, 1)])
        for n in range(1, count + 1)
    ]


async def test_retries_run_a_few_at_a_time_and_can_be_stopped(serve, connect):
    server, stop, ends = serve(failed_pairs(5), answer_pace=None), asyncio.Event(), []
    retries = connect(server).ask.retries
    plan = await retries.plan([ref(each.session_id, each.id) for each in server.history.tasks])
    started = set()
    async for turn in retries.run(plan.questions(new_session=False), stop):
        ends += [turn.stage] * turn.over
        started |= {turn.trace.task.ref} if turn.trace else set()
        if len(started) == 3 and not stop.is_set():
            stop.set()
            for each in new_tasks(server):
                each.finish(report="好")
    assert len({each.session_id for each in new_tasks(server)}) == len(new_tasks(server)) == 3
    assert sorted(ends) == ["ended"] * 3 + ["not_sent"] * 7


@pytest.mark.parametrize("new_session", [False, True])
async def test_every_retry_is_sent_once_through_lost_replies(serve, connect, new_session):
    server = serve(failed_pairs(3), answer_pace=0.005, failing_questions=0)
    refs = [ref(each.session_id, each.id) for each in server.history.tasks]
    for call in (SEND, "createSession"):
        server.fail(call, Fault.lost_reply(), times=None)
    ends = await retried(connect(server), refs, new_session)
    assert len({turn.trace.task.ref for turn in ends if turn.succeeded}) == len(new_tasks(server)) == 6
    assert len(server.history.sessions) == (9 if new_session else 3)


async def test_a_report_that_only_the_stream_had_is_kept(server, connect):
    server.switches.answer_pace, server.switches.missing_calls = None, ["GetTask", "sessionInfo"]
    history = connect(server)
    async for turn in history.ask.send(FOLLOW_UP):
        if turn.trace and (made := new_tasks(server)[0]).running:
            made.mangle = lambda entry: entry | {"events": []}
            made.finish(report="只在流里")
    assert (
        (await history.traces.stored(ref(1, made.id))).answer.reports
        == turn.trace.answer.reports
        == ["只在流里"]
    )


async def test_the_vendors_stream_and_agents(server, connect):
    samples = Path(__file__).parents[3] / "shared/vendor/samples"
    if not samples.exists():
        pytest.skip("The vendor's samples are not here.")
    for call in ("getAgentList", "getDefaultAgent", "getAgentInfo", "skills"):
        server.fail(call, Fault.raw((samples / f"v5-{call}.json").read_bytes()), times=None)
    stream = (samples / f"v5-{SEND}.sse").read_bytes()
    server.fail(SEND, Fault.raw(stream, content_type="text/event-stream"))
    ask = connect(server).ask
    assert ([each.id for each in await ask.agents.usable()], (await ask.agents.usual()).id) == (
        ["298"],
        "305",
    )
    assert (await ask.agents.described("11")).researches is False
    assert [(scene.id, len(scene.suggestions)) for scene in await ask.agents.scenes("11")] == [("3291", 2)]
    turn = [turn async for turn in ask.send(FOLLOW_UP)][-1]
    assert (turn.trace.task.id, turn.trace.lacks_answer, len(turn.trace.steps)) == ("9105", True, 1)


async def test_refused_retries_do_not_fill_the_history_with_empty_sessions(serve, connect):
    server = serve([session(1, TEXT, [task(n, f"问{n}", "failed") for n in range(10, 22)])])
    server.fail(SEND, Fault.code("llm/quotaExceeded", "额度已用完"), times=None)
    turns = await retried(connect(server), [ref(1, n) for n in range(10, 22)], new_session=True)
    refused = [turn for turn in turns if turn.stage == "refused"]
    assert 3 <= len(refused) == len(server.calls("createSession")) <= 5
    assert [turn.stage for turn in turns].count("not_sent") == 12 - len(refused)
