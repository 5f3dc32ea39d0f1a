"""Asking and retrying in the browser."""

import pytest
from textual import events

from ida_tui.demo import Fault, asset, session, settings, step, task
from ida_tui.ui.dialogs.composer import Composer
from tests.history.doing import arrival
from tests.ui.driver import browsing

SEND = "SendStreamingMessage"
SMALL = (80, 24)


@pytest.fixture
def server(serve):
    failed = [
        session(
            n,
            f"失败{n}",
            [task(n * 10, f"问{n}", "failed", reason="查询超时", settings=settings(files=["目标.xlsx"]))],
        )
        for n in range(2, 7)
    ]
    first = session(1, "销售", [task(10, report="旧答案", settings=settings(web_search=True))])
    return serve([first, *failed], answer_pace=None)


def sent(server):
    return [request.params["message"] for request in server.calls(SEND)]


async def started(ui, server, count=1):
    await ui.until(lambda: len(ui.app.state.asking.live) == count)
    return [each for each in server.history.tasks if each.running]


async def test_a_follow_up_grows_live_and_says_when_it_ends(server, connect):
    async with browsing(connect(server), "1/10", SMALL) as ui:
        await ui.sees("旧答案")
        await ui.press("i", *"为何？q\u3000x", "ctrl+j")
        ui.app.post_message(events.Paste("甲\r\n乙[b]"))
        await ui.press("enter", "enter")
        (made,) = await started(ui, server)
        assert made.question == "为何？q\u3000x\n甲\n乙[b]"
        assert sent(server)[0]["metadata"] == {
            "sessionId": "1",
            "version": "v5",
            "enableKnowledgeQA": False,
            "enableWebSearch": True,
        }
        made.push(step(1, name="先看趋势"))
        await ui.sees("先看趋势", "live")
        await ui.press("4")
        made.finish(report="新答案")
        await ui.sees("Task 1/900001: completed")
        await ui.press("1")
        await ui.sees("新答案")
        await ui.press("i")
        await ui.sees("Your question.")
    assert len(sent(server)) == 1 and not server.calls("SubscribeToTask")


async def test_a_new_conversation_with_an_agent_a_scene_and_a_suggestion(server, connect):
    async with browsing(connect(server), size=SMALL) as ui:
        await ui.press("I")
        await ui.click("经营分析师 ▾")
        await ui.press(*"/增长", "enter")
        await ui.until(lambda: ui.screen.writing.scenes and ui.screen.writing.agent.id == "431")
        await ui.click("none")
        await ui.press("down", "enter")
        await ui.click("Suggested")
        await ui.press("enter")
        await ui.click("deep research")
        suggestion = ui.screen.writing.scene.suggestions[0]
        await ui.click("Send ")
        (made,) = await started(ui, server)
        await ui.sees("900001")
    assert (made.question, server.history.session(7).agent_id) == (suggestion, 431)
    assert sent(server)[0]["metadata"] == {
        "sessionId": "7",
        "version": "v5",
        "enableKnowledgeQA": False,
        "enableWebSearch": False,
        "sceneId": 7001,
    }
    assert made.running and "7/900001" in ui.app.state.asking.parting_words[0]


async def test_a_draft_survives_closing_and_quitting(server, connect):
    async with browsing(connect(server), "1/10") as ui:
        await ui.sees("旧答案")
        await ui.press("i", *"草稿", "escape", "i", *"未完", "ctrl+q")
    async with browsing(connect(server), "1/10") as ui:
        await ui.sees("旧答案")
        await ui.press("i")
        await ui.sees("草稿未完")


async def test_a_refusal_keeps_the_draft_and_offers_a_new_session(server, connect):
    server.history.session(1).expired = True
    async with browsing(connect(server), "1/10", SMALL) as ui:
        await ui.sees("旧答案")
        await ui.press("i", *"再问一次", "enter")
        await ui.sees("会话已过期", "再问一次")
        await ui.click("Ask in a new session")
        (made,) = await started(ui, server)
        assert (made.session_id, made.question) == (7, "再问一次")


async def test_an_unsettled_question_needs_a_confirmation_to_go_again(server, connect):
    server.fail(SEND, Fault.reset())
    async with browsing(connect(server), "1/10", SMALL) as ui:
        await ui.sees("旧答案")
        await ui.press("i", *"问", "enter")
        await ui.sees("Whether the question arrived")
        await ui.press("enter", "enter")
        await ui.rest()
        assert len(sent(server)) == 1
        await ui.press("enter", "y")
        await started(ui, server)


async def test_quitting_in_mid_send_leaves_the_doubt_on_record(server, connect):
    gate = server.hold(SEND, stale=True)
    async with browsing(connect(server), "1/10") as ui:
        await ui.sees("旧答案")
        await ui.press("i", *"悬而未决", "enter")
        await arrival(gate)
    async with browsing(connect(server), "1/10") as ui:
        await ui.sees("旧答案")
        await ui.press("i")
        await ui.sees("may have been sent already")
        assert ui.screen.editor.text == "悬而未决"


@pytest.mark.parametrize("key", "iIR")
async def test_read_only_cannot_ask(server, connect, key):
    async with browsing(connect(server, read_only=True), "1/10") as ui:
        await ui.sees("旧答案")
        await ui.press(key)
        await ui.sees("--read-only is on")
        assert not isinstance(ui.screen, Composer)


async def test_a_retry_is_compared_with_its_original(server, connect):
    async with browsing(connect(server), "2/20", SMALL) as ui:
        await ui.sees("查询超时")
        await ui.press("R")
        await ui.sees("1 question, and uses the account's quota", "目标.xlsx")
        await ui.press("y")
        (made,) = await started(ui, server)
        made.finish(report="这次好了")
        await ui.sees("Retried as 2/900001")
        await ui.press("=")
        await ui.until(lambda: getattr(ui.screen.loader, "comparison", None))
        assert (ui.screen.loader.left.id, ui.screen.loader.right.id) == ("20", "900001")


async def test_a_group_is_retried_stopped_and_counted(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("3")
        await ui.sees("5 tasks")
        await ui.press("R")
        await ui.sees("Ask 5 questions again?")
        await ui.press("y")
        first, *others = await started(ui, server, 3)
        await ui.press("R")
        await ui.sees("2 questions have not been sent")
        await ui.press("y")
        first.finish("failed", reason="查询超时")
        for each in others:
            each.finish(report="好")
        await ui.sees("2 of 3 retries succeeded", "not sent 2")
        await ui.press("R")
        await ui.sees("Ask 3 questions again?")
    assert len(sent(server)) == 3


@pytest.mark.parametrize("keys", [["i"], ["enter", "i"]], ids=["in the list", "at the cell"])
async def test_a_flagged_figure_starts_a_draft(serve, connect, keys):
    result = asset(
        "execute_sql", content="SELECT 1", result="|品类|销售额|\n|--|--|\n|家电|988000|\n|母婴|120000|"
    )
    events = [step(-1, 0, "sql_sandbox", "各品类", assets=[result])]
    server = serve(
        [session(1, "销售", [task(10, report="家电销售额为 89.8万。", events=events)])], answer_pace=None
    )
    async with browsing(connect(server), "1/10", SMALL) as ui:
        await ui.sees("1 flagged")
        await ui.press("#", *keys, "enter")
        (made,) = await started(ui, server)
    assert (
        "“家电销售额为 89.8万。”" in made.question and "98.8万" in made.question and "各品类" in made.question
    )


async def test_a_refused_retry_goes_to_a_new_session_by_the_keys_that_show(server, connect):
    server.fail(SEND, Fault.code("llm/sessionExpired", "会话已过期"))
    async with browsing(connect(server), "2/20", SMALL) as ui:
        await ui.sees("查询超时")
        await ui.press("R")
        await ui.sees("← → choose · y confirms")
        await ui.press("y")
        await ui.sees("To try a new session")
        await ui.press("R")
        await ui.sees("Cancel")
        await ui.loses("To try a new session")
        await ui.press("right", "y")
        (made,) = await started(ui, server)
    assert (made.question, made.session_id) == ("问2", 7)
