"""Search, Failures and Stats."""

import pytest

from ida_tui.demo import asset, session, step, task
from ida_tui.model.clock import DAY_MS, now_ms
from tests.ui.driver import browsing


def timeout(number, **fields):
    events = [step(1, 0, name="计划"), step(-1, 1, "sql_sandbox", "取数", "SELECT 1")]
    return task(
        number, f"问{number}", "failed", events=events, reason=f"查询超时：扫描 {number}000 行", **fields
    )


@pytest.fixture
def server(serve):
    query = step(
        -5, 4, "sql_sandbox", "查退款", assets=[asset("execute_sql", content="SELECT * FROM dwd_refunds")]
    )
    long_ago = now_ms() - 30 * DAY_MS
    return serve(
        [
            session(
                1,
                "很久以前",
                [task(1, "旧问", "failed", reason="没有权限", created_ms=long_ago)],
                created_ms=long_ago,
            ),
            session(
                2,
                "最近",
                [
                    timeout(2),
                    timeout(3),
                    task(4, "好问", report="好答", events=[step(4, 0), query], duration_ms=90_000),
                ],
            ),
            session(3, "最新"),
        ]
    )


async def test_search_syncs_by_itself_and_lands_on_the_hit(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("2", *"没有权限")
        await ui.sees("all 3 sessions", "旧问")
        await ui.press("enter", "escape", "/", *"d_REFUND")
        await ui.sees("好问", "SQL")
        await ui.press("enter", "enter")
        await ui.sees("match 1 of 1", "SELECT * FROM dwd_refunds", "sql_sandbox")
        await ui.press("x", "y")
        await ui.sees("No task contains this.")


async def test_a_term_that_needs_the_server_is_an_error(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("2", *"app:1")
        await ui.sees("needs the server's session list")


async def test_failures_syncs_a_week_then_leads_to_the_failing_step(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("3")
        await ui.sees("1 open cause · 2 tasks", "2 of 3 sessions", "查询超时", "demo @ 127.0.0.1")
        await ui.rest()
        await ui.press("S")
        await ui.sees("2 open causes · 3 tasks")
        await ui.press("B")
        await ui.until(lambda: "Task: 2/3" in ui.app.clipboard)
        assert all(text in ui.app.clipboard for text in ("问3", "扫描 3000 行", "取数", "sessionId=2"))
        await ui.press("enter", "enter")
        await ui.sees("From the task's status message", "SELECT 1")


async def test_a_mark_and_a_note_last_and_a_newer_failure_reopens(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("3")
        await ui.sees("1 open cause · 2 tasks")
        await ui.press("m")
        await ui.sees("0 open causes")
        await ui.press("u")
        await ui.sees("1 open cause")
        await ui.press("m", "a", *"已找[b]平台", "enter")
        await ui.sees("Note on this cause", "已找[b]平台", "0 open causes")
    server.history.add_task(2, timeout(9, created_ms=now_ms()))
    async with browsing(connect(server)) as ui:
        await ui.press("3")
        await ui.sees("reopened", "已找[b]平台", "1 open cause · 1 task")
        await ui.press("u")
        await ui.sees("Remove this earlier mark or note?")
        await ui.press("y")
        await ui.sees("Removed the note")


async def test_the_counts_follow_a_hide_while_its_outcome_is_still_showing(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("3")
        await ui.sees("1 open cause · 2 tasks")
        await ui.press("enter", "v", "v", "x", "y")
        await ui.sees("2 of 2 done, 2 hidden", "0 open causes")


async def test_stats_lead_to_the_slowest_trace_and_the_cache_can_be_cleared(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("S", "4")
        await ui.sees("4 tasks · 3 failed (75.0%)", "1m30s", "all 3 sessions")
        await ui.press("tab", "enter")
        await ui.sees("好答")
        await ui.press("escape", "K")
        await ui.sees("Clear the archive?", "B  ")
        await ui.press("y")
        await ui.sees("No tasks to count.")


async def test_a_trace_that_was_hidden_behind_a_dialog_does_not_come_back(server, connect):
    slow = server.hold("hide")
    async with browsing(connect(server)) as ui:
        await ui.press("S", "4")
        await ui.sees("all 3 sessions")
        await ui.press("tab", "enter")
        await ui.sees("好答")
        await ui.press("x", "y", "?")
        slow.release()
        await ui.sees("is hidden")
        await ui.press("escape")
        await ui.sees("Slowest tasks", "3 tasks · 3 failed")
        assert "好问" not in ui.text


async def test_the_keys_on_a_group_cover_all_of_it_and_the_cursor_stays(server, connect, tmp_path):
    async with browsing(connect(server)) as ui:
        await ui.press("S", "3")
        await ui.sees("2 open causes · 3 tasks")
        for key, text in (("m", "1 open cause"), ("u", "2 open causes")):
            await ui.press(key)
            await ui.sees(text)
            assert len(ui.screen.groups.current.failures) == 2
        for key in "yB":
            await ui.press(key)
            assert "2/2" in ui.app.clipboard and "2/3" in ui.app.clipboard
        await ui.press("s", *str(tmp_path / "all.md"), "enter")
        await ui.sees("Saved")
    assert all(text in (tmp_path / "all.md").read_text(encoding="utf-8") for text in ("问2", "问3"))


async def test_stats_lead_to_the_digest_and_to_a_day_where_an_answer_is_rated(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("S", "4")
        await ui.sees("4 tasks · 3 failed")
        await ui.press("d")
        await ui.sees("Failure rate", "Copy as Markdown")
        await ui.press("y")
        assert "| Tasks | 0 | 3 |" in ui.app.clipboard
        await ui.press("escape", "enter")
        await ui.sees("since:", "好问", "问2")
        assert "旧问" not in ui.text
        await ui.rest()
        await ui.press("L", "down", "enter")
        await ui.sees("Rated bad.")
        await ui.press("escape")
        await ui.sees("1 doubtful")
        await ui.press("3")
        await ui.sees("open cause")
        await ui.press("d")
        await ui.sees("doubtful · 1 open cause", "From your rating")
