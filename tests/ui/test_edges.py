"""Small things that a terminal or a long history would get wrong."""

import pytest
from rich.cells import cell_len

from ida_tui.demo import session, task
from ida_tui.model.clock import DAY_MS, local, now_ms
from ida_tui.render.labels import age, ago
from ida_tui.render.layout.wrapping import with_sure_widths
from tests.ui.driver import browsing


async def test_the_sessions_above_one_opened_by_id_are_shown_as_a_gap_that_closes(serve, connect):
    server = serve([session(n, f"会话{n}号", [task(n, "问", report=f"答{n}")]) for n in range(1, 701)])
    async with browsing(connect(server), "20") as ui:
        await ui.sees("答20", "会话20号", "⋯ more sessions")
        await ui.press("escape", "k")
        await ui.sees("答21", "会话22号", "会话21号")
        assert "⋯" not in ui.text


async def test_there_is_no_gap_above_a_recent_session(serve, connect):
    async with browsing(connect(serve([session(n, f"会话{n}号") for n in range(1, 701)])), "690") as ui:
        await ui.sees("会话691号", "会话689号")
        assert "⋯" not in ui.text


def test_an_age_gives_way_to_the_date_after_a_week():
    days_6, days_8, years_2 = (now_ms() - days * DAY_MS for days in (6, 8, 730))
    assert (age(days_6), ago(days_6)) == ("6d", "6d ago")
    assert age(days_8) == ago(days_8) == local(days_8).strftime("%m-%d")
    assert age(years_2) == local(years_2).strftime("%Y-%m-%d")


@pytest.mark.parametrize(
    ("text", "drawn"),
    [("⚠️ 高", "⚠  高"), ("1️⃣a", "1 a"), ("👍🏽", "👍"), ("👩‍💻", "👩"), ("❤️‍🔥", "❤ "), ("✅ 好", "✅ 好")],
)
def test_an_emoji_is_drawn_at_a_width_that_terminals_agree_on(text, drawn):
    assert with_sure_widths(text) == drawn
    assert cell_len(text) == sum(map(cell_len, drawn))


async def test_an_emoji_is_copied_as_it_was_written(serve, connect):
    report = "| 风险 | 值 |\n|---|---|\n| ⚠️ 高 | 1 |"
    async with browsing(connect(serve([session(1, "⚠️会话", [task(1, "问", report=report)])])), "1/1") as ui:
        await ui.sees("⚠  高", "⚠ 会话")
        assert "\ufe0f" not in ui.text
        await ui.press("y")
        await ui.until(lambda: ui.app.clipboard == report)
