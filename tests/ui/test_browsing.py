"""The session and task panes."""

import json
from pathlib import Path

import pytest

from ida_tui.config.account import Account
from ida_tui.config.pace import Pace
from ida_tui.config.settings import load_settings
from ida_tui.demo import Fault, session, task
from tests.history.doing import session_ids
from tests.ui.driver import browsing

SAMPLES = Path(__file__).parents[3] / "shared" / "vendor" / "samples"
MARKUP = "销量[/] [b 到 [@click=app.quit]x"


def numbered(count, **fields):
    return [
        session(n, f"会话{n}号", [task(n * 10, f"问题{n}。", report=f"答案{n}。")], **fields)
        for n in range(1, count + 1)
    ]


def of_session(number):
    return lambda params: str(params.get("sessionId")) == str(number)


async def test_the_cursor_previews_the_latest_task(serve, connect):
    turns = [task(21, "第一问", report="第一答"), task(22, "第二问", report="第二答")]
    async with browsing(connect(serve([session(1, "旧的", turns), *numbered(2)[1:]]))) as ui:
        await ui.sees("答案2。", "demo @ 127.0.0.1")
        await ui.press("j")
        await ui.sees("第一问", "第二答")
        assert ui.text.index("第一问") < ui.text.rindex("第二问")


async def test_end_pages_to_the_last_session(serve, connect):
    async with browsing(connect(serve(numbered(450), before="inclusive", limit_cap=70))) as ui:
        await ui.sees("会话450号", "+ ")
        await ui.press("G")
        await ui.sees("Sessions 450 ", "答案1。")


async def test_search_finds_sessions_that_were_never_loaded_by_text_and_pinyin(serve, connect):
    server = serve([session(1, "华东销售"), *numbered(400)[1:]])
    async with browsing(connect(server)) as ui:
        await ui.sees("会话400号")
        await ui.press("/", *"华东")
        await ui.sees("华东销售", "Sessions 1 ")
        assert server.calls("sessionList")[-1].params["fuzzySearch"] == "华东"
        await ui.press("escape")
        await ui.sees("会话400号")
        await ui.press("/", *"xs")
        await ui.sees("华东销售", "Sessions 1 ")


async def test_several_tags_must_all_be_there(serve, connect):
    sessions = [
        session(1, "两个", tags=["周报", "Q3 复盘"]),
        session(2, "一个", tags=["周报"]),
        session(3, "没有"),
    ]
    async with browsing(connect(serve(sessions))) as ui:
        await ui.until(lambda: len(ui.screen.loader.sessions.tags) == 2)
        await ui.press("t", "space", "j", "space", "enter")
        await ui.sees('tag:周报 tag:"Q3 复盘"', "Sessions 1 ", "两个")


async def test_the_form_reaches_the_servers_filters_and_names_a_bad_value(serve, connect):
    server = serve(numbered(2))
    async with browsing(connect(server)) as ui:
        await ui.sees("答案2。")
        await ui.press("f", *["down"] * 8, "x", "enter")
        await ui.sees("must be a number")
        await ui.press("backspace", "7", "down", *"openapi", "enter")
        await ui.until(lambda: server.calls("sessionList")[-1].params.get("source") == "openapi")
        assert server.calls("sessionList")[-1].params["appId"] == "7"


async def test_a_bad_query_says_so_and_leaves_the_list(serve, connect):
    async with browsing(connect(serve(numbered(2)))) as ui:
        await ui.sees("会话2号")
        ui.screen.sessions.box.set_text("since:soon")
        await ui.sees("is not a time", "会话2号")


@pytest.mark.parametrize("call", ["ListTasks", "sessionHistory"])
@pytest.mark.parametrize("fails", [False, True])
async def test_a_late_reply_never_fills_another_sessions_panes(serve, connect, call, fails):
    server = serve(numbered(2))
    slow = server.hold(call, when=of_session(2))
    if fails:
        server.fail(call, 403, when=of_session(2))
    async with browsing(connect(server)) as ui:
        await ui.until(slow.arrived.is_set)
        await ui.press("j")
        await ui.sees("答案1。")
        slow.release()
        await ui.rest()
        assert "答案1。" in ui.text
        assert not any(text in ui.text for text in ("问题2。", "答案2。", "not permitted"))
        await ui.press("k")
        await ui.sees("答案2。")


async def test_holding_a_key_over_200_sessions_asks_for_none_of_them(serve, connect):
    server = serve(numbered(300))
    async with browsing(connect(server, pace=Pace(settle=3600, redraw=0))) as ui:
        await ui.sees("会话300号")
        while ui.screen.sessions.rows.cursor < 200:
            await ui.press(*"jjjj")
        assert {request.call for request in server.requests} == {"sessionList"}
        assert len(server.requests) <= 4


async def test_only_the_visible_tasks_are_downloaded(serve, connect):
    server = serve([session(1, "长", [task(n, f"第{n}问", report="字" * 5000) for n in range(1, 301)])])
    async with browsing(connect(server), "1/250") as ui:
        await ui.sees("第250问", "第249问", "Tasks 300 ")
        await ui.rest()
        assert ui.screen.pane is ui.screen.reader
    whole = [call for call in server.calls("sessionHistory") if call.params["includeEvents"] == "true"]
    assert 0 < len(whole) < 20 and {call.params["pageSize"] for call in whole} == {"1"}


async def test_a_malformed_task_says_so_and_opens_raw(serve, connect):
    tasks = [task(n, f"第{n}问", report="好") for n in (1, 2)] + [
        task(3, mangle=lambda entry: {**entry, "events": "oops"})
    ]
    async with browsing(connect(serve([session(1, "坏", tasks)]))) as ui:
        await ui.sees("第1问", "第2问", "Malformed", '"contextId": 1')


async def test_markup_and_controls_stay_text_everywhere(serve, connect):
    hostile = MARKUP + "\x1b[2J"
    server = serve([session(1, hostile, [task(2, hostile, "failed", reason=hostile)], tags=["[b"])])
    server.fail("hide", Fault.code("llm/oops", MARKUP))
    async with browsing(connect(server)) as ui:
        await ui.until(lambda: ui.text.count(MARKUP) >= 4)
        for keys in (["C"], ["escape", "3"], ["1", "enter", "x"]):
            await ui.press(*keys)
            await ui.sees(MARKUP)
            assert "\x1b" not in ui.text
        await ui.press("y")
        await ui.until(
            lambda: any(MARKUP in note.message and not note.markup for note in ui.app._notifications)
        )
        await ui.press("escape", "/", *MARKUP)
        await ui.until(lambda: ui.screen.sessions.box.value == MARKUP)


async def test_a_failed_read_says_what_to_do_and_r_tries_again(serve, connect):
    server = serve(numbered(1))
    server.fail("sessionList", 502, times=4)
    async with browsing(connect(server)) as ui:
        await ui.sees("HTTP 502", "Press r", "Request id")
        assert server.calls("sessionList")[-1].headers["x-request-id"] in ui.text
        await ui.press("r")
        await ui.sees("答案1。")
        assert "HTTP 502" not in ui.text


async def test_what_was_seen_shows_from_the_cache_when_the_service_is_down_or_offline(serve, connect):
    server = serve(numbered(2))
    async with browsing(connect(server)) as ui:
        await ui.sees("答案2。")
    asked = len(server.calls("sessionList"))
    async with browsing(connect(server, offline=True)) as ui:
        await ui.sees("答案2。", "offline", "cached")
        await ui.press("r", "S", "3")
        await ui.sees("--offline is on")
    assert len(server.calls("sessionList")) == asked
    server.stop()
    async with browsing(connect(server)) as ui:
        await ui.sees("答案2。", "service unreachable", "cached")


async def test_new_sessions_arrive_without_moving_the_cursor(serve, connect):
    server = serve(numbered(3))
    async with browsing(connect(server)) as ui:
        await ui.sees("答案3。")
        await ui.press("j")
        server.history.add_session(session(9, "新来的"))
        await ui.press("r")
        await ui.sees("新来的", "答案2。")
        assert ui.screen.sessions.rows.current.id == "2"


async def test_an_expired_token_is_asked_for_and_the_place_is_kept(serve, connect):
    server = serve(numbered(3))
    first = server.token
    async with browsing(connect(server, Account(server.url, lambda: first))) as ui:
        await ui.sees("答案3。")
        await ui.rest()
        server.expire_tokens()
        await ui.press("G")
        await ui.sees("A new token is needed")
        await ui.press(*server.issue_token("someone-else"), "enter")
        await ui.sees("That token is someone-else's")
        token = server.issue_token()
        await ui.press("ctrl+u", *token)
        assert token[:20] not in ui.text
        await ui.press("enter")
        await ui.sees("答案1。")


async def test_a_narrow_terminal_shows_one_pane_with_a_breadcrumb(serve, connect):
    async with browsing(connect(serve(numbered(2))), size=(80, 24)) as ui:
        await ui.sees("会话1号", "Sessions › 会话2号 › 20")
        assert "答案2。" not in ui.text
        await ui.press("enter", "enter")
        await ui.sees("答案2。")
        assert "会话1号" not in ui.text
        await ui.pilot.resize_terminal(160, 45)
        await ui.sees("答案2。", "会话1号")


async def test_keys_from_an_input_method_and_keys_typed_ahead(serve, connect):
    async with browsing(connect(serve(numbered(1)))) as ui:
        await ui.sees("答案1。")
        await ui.press("】", "】", "】", "【")
        await ui.sees("statusUpdate")
        await ui.press("？")
        await ui.sees("What do you want to do?")
        await ui.press("escape", "/", *"xq\u3000？")
        assert ui.screen.sessions.box.value == "xq\u3000？"


async def test_the_mouse_and_the_palette_reach_actions(serve, connect):
    async with browsing(connect(serve(numbered(2)))) as ui:
        await ui.click("会话1号")
        await ui.sees("答案1。")
        await ui.click("Raw")
        await ui.sees('"contextId"')
        await ui.press("ctrl+p", *"stats", "enter")
        await ui.sees("Slowest tasks")


async def test_keys_can_be_remapped_and_the_theme_is_remembered(serve, connect, folders):
    async with browsing(connect(serve(numbered(1))), keys={"tags": "f2", "nonsense": "f3"}) as ui:
        await ui.sees("f2 tags", "do not exist: nonsense")
        await ui.press("f2")
        await ui.sees("Tags of the sessions")
        await ui.press("escape", "T", "j", "enter")
        await ui.rest()
    assert load_settings(folders).theme == "ida-light"


@pytest.mark.skipif(not SAMPLES.exists(), reason="the vendor's samples are not here")
async def test_the_vendors_three_replies_display(serve, connect):
    server = serve()
    replies = {
        call: (SAMPLES / f"v5-{call}.json").read_bytes()
        for call in ("sessionList", "ListTasks", "sessionHistory")
    }
    for call, body in replies.items():
        server.fail(call, Fault.raw(body), times=1000)
    async with browsing(connect(server)) as ui:
        await ui.sees(
            "分析一下最近的电商平台销售情况", "openApi", "expired", "7103", "57.7s", "perhaps hidden"
        )
    async with browsing(connect(server), "14541/15582") as ui:
        report = json.loads(replies["sessionHistory"])["tasks"][0]["events"][2]["message"]["parts"][0]["text"]
        await ui.sees("15582 · completed · 5.7s · 2 steps", report.splitlines()[0])
        assert "**" not in ui.text


async def test_the_end_of_a_long_cached_list_is_reached_without_the_rows_between(serve, connect):
    server = serve([session(n, f"会话{n}号") for n in range(1, 1501)])
    history = connect(server)
    await session_ids(history)
    async with browsing(history) as ui:
        await ui.sees("会话1500号")
        await ui.press("G")
        await ui.sees("#1 ·", "cached")
        rows = ui.screen.sessions.rows
        assert len(rows.items) <= 300
        for page in range(1, 12):
            await ui.press("pageup")
            await ui.until(
                lambda: int(rows.items[rows.cursor - rows.page].id) == int(rows.current.id) + rows.page
            )
            assert rows.current.id == str(1 + page * rows.page)


async def test_a_later_match_does_not_take_the_session_that_is_being_read(serve, connect):
    server = serve(numbered(2))
    async with browsing(connect(server)) as ui:
        await ui.sees("答案2。")
        server.history.add_session(session(9, "会话9号"))
        slow = server.hold("sessionList", when=lambda params: "fuzzySearch" in params)
        await ui.press("/", *"会话", "enter", "enter")
        await ui.until(slow.arrived.is_set)
        slow.release()
        await ui.sees("会话9号", "答案2。")
        assert ui.screen.sessions.rows.current.id == "2"


async def test_the_lists_show_what_a_sync_brought(serve, connect):
    server = serve(numbered(1))
    async with browsing(connect(server)) as ui:
        await ui.sees("答案1。")
        server.history.add_session(session(9, "新来的"))
        server.history.add_task(1, task(11, "追问", report="好"))
        await ui.press("S")
        await ui.sees("新来的", "追问")
