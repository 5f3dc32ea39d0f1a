"""The check of figures and the grid, as the user meets them."""

import threading

import pytest

from ida_tui.demo import asset, session, step, task
from ida_tui.model.results import check as checking
from ida_tui.model.results.outputs import results_of
from tests.ui.driver import browsing

FILLER = "很长的一段。\n\n" * 60
STORES = "\n".join(f"|门店{n}号|{n * 1000 + 17}.25|{n % 3}|" for n in range(1, 301))
RESULT = f"|store|gmv|tier|\n|--|--|--|\n{STORES}\n|旗舰店|988000|9|"
REPORT = f"# 结论\n\n门店7号卖了 7,017.25 元。\n\n{FILLER}旗舰店卖了 **89.8**万元。\n\n{FILLER}"


def sql(id, result, name="各店销售", **fields):
    query = asset("execute_sql", content="SELECT * FROM t", result=result, **fields)
    return step(id, 0, "sql_sandbox", name, assets=[query])


def asked(id=1, report=REPORT, events=None, **fields):
    events = [sql(1, RESULT)] if events is None else events
    return task(id, "哪家卖得好？", report=report, events=events, created_ms=1_786_500_000_000 + id, **fields)


@pytest.fixture
def reading(serve, connect):
    return lambda *tasks: browsing(connect(serve([session(1, "会话", tasks)])), f"1/{tasks[-1].id}", (80, 24))


def line_with(ui, text):
    return next(line for line in ui.text.splitlines() if text in line)


async def test_a_flagged_figure_leads_to_its_cell_and_back(reading):
    async with reading(asked()) as ui:
        await ui.sees("2 figures · 1 flagged")
        await ui.press("pagedown", "j")
        before = ui.text
        await ui.press("#")
        await ui.sees("conflict", "旗舰店卖了 89.8万元", "→ 98.8万", "各店销售 › 旗舰店 › gmv")
        assert ui.screen.finding.expected == "988000"
        await ui.press("enter")
        await ui.sees("column 2/3 · 301/301", "store", "gmv")
        await ui.sees("▌301 旗舰店")
        await ui.press("y")
        assert ui.app.clipboard == "988000"
        ui.app.clear_notifications()
        await ui.press("escape")
        await ui.until(lambda: ui.text == before)


async def test_a_flag_shows_without_colour_and_leaves_the_text_alone(reading, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    report = f"门店7号卖了 7,017.25 元。\n\n{FILLER}复购率 43.21%。\n\n{FILLER}"
    async with reading(asked(report=report)) as ui:
        await ui.sees("1 flagged")
        assert "!" not in line_with(ui, "7,017.25")
        await ui.press("#", "enter")  # it has no source, so the report shows it
        await ui.sees("复购率 43.21%。")
        assert "!" in line_with(ui, "43.21%")
        strips = ui.screen._compositor.render_strips()
        assert [it.text for strip in strips for it in strip if it.style.underline] == ["43.21%"]


async def test_a_printed_number_leads_to_its_step_and_one_escape_back(reading):
    printed = step(1, 0, "python_sandbox", "算相关", "corr = 0.8731")
    async with reading(asked(report="相关系数为 0.8731。", events=[printed])) as ui:
        await ui.sees("1 figure · none flagged")
        await ui.press("#", "enter")
        await ui.sees("corr = 0.8731", "match 1 of 1")
        await ui.press("escape")
        await ui.sees("相关系数为")


async def test_a_figure_of_an_earlier_turn_is_given(reading):
    between = [asked(id, "好的。", []) for id in range(2, 8)]
    async with reading(asked(1, "见表。"), *between, asked(9, "旗舰店卖了 98.8万元。", [])) as ui:
        await ui.sees("1 figure · none flagged")
        await ui.press("#")
        await ui.sees("It comes from an earlier turn.")


async def test_the_report_and_its_keys_do_not_wait_for_the_check(reading, monkeypatch):
    go_on, real = threading.Event(), checking.check
    monkeypatch.setattr(checking, "check", lambda *given: go_on.wait(60) and real(*given))
    async with reading(asked()) as ui:
        await ui.sees("门店7号")
        await ui.press("#")
        await ui.sees("Checking…")
        go_on.set()
        await ui.sees("→ 98.8万")


async def test_the_grid_sorts_filters_and_sums(reading):
    async with reading(asked()) as ui:
        await ui.sees("结论")
        await ui.press("D")
        await ui.sees("301 rows", "total 46,143,175.00", "range 1,017.25 ~ 988,000", "distinct 301")
        await ui.press(">")
        await ui.sees("↓gmv", "▌301 旗舰店")
        await ui.press("/", *"<3000", "enter")
        await ui.sees("total 3,034.50", "filtered", "▌  2 门店2号")
        await ui.press("escape", ">", "right")
        await ui.sees("distinct 4")
        await ui.press("F", "end", "enter")
        await ui.sees("▌301 旗舰店", "1/1")


async def test_totals_are_partial_where_cut_and_leave_out_a_total_row(reading):
    whole = "|区域|gmv|\n|--|--|\n|华东|30|\n|华南|-10|\n|合计|20|"
    cut = '共 90 行\n[{"城市": "上海", "n": 1}, {"城市": "北京", "n": 2}]'
    async with reading(asked(report="好", events=[sql(1, whole, "甲"), sql(2, cut, "乙")])) as ui:
        await ui.sees("好")
        await ui.press("]", "j", "D")
        await ui.sees("2 of 90 rows", "partial total 3")
        await ui.press("]", "b")
        await ui.sees("total 20 ", "without the row “合计”", "▆")
        bars = [line_with(ui, label).count("▆") for label in ("华东", "华南", "3 合计")]
        assert bars[0] > 2 * bars[1] > 0 == bars[2]


async def test_a_wide_result_keeps_its_first_column(reading):
    rows = [["店", *(f"metric_{n}" for n in range(30))], ["--"] * 31, ["甲", *(f"{n}.5" for n in range(30))]]
    async with reading(
        asked(report="好", events=[sql(1, "\n".join(f"|{'|'.join(r)}|" for r in rows))])
    ) as ui:
        await ui.sees("好")
        await ui.press("D")
        await ui.sees("metric_0")
        await ui.press(*["right"] * 40)
        await ui.sees("metric_29", "29.5", "甲", "‹")


@pytest.mark.parametrize("events", [[], [sql(1, "|a|b|\n|--|--|")]])
async def test_every_key_of_a_grid_with_no_rows(reading, events):
    async with reading(asked(report="好", events=events)) as ui:
        await ui.sees("好")
        await ui.press("D")
        await ui.sees("no rows" if events else "No step of this task returned a table.")
        for key in ("right", ">", "b", "b", "]", "y", "/", "a", "escape", "F", "escape"):
            await ui.press(key)
            await ui.rest()
        assert ui.app.is_running


async def test_each_form_of_a_query_can_be_copied_without_scrolling_to_it(reading):
    forms = {"executeSql": "SELECT * FROM t LIMIT 1000", "rewriteSql": "SELECT * FROM db.t"}
    async with reading(asked(events=[sql(1, RESULT, **forms)])) as ui:
        await ui.sees("结论")
        await ui.press("]", "Y")
        await ui.sees("SQL · As executed", "SQL · As rewritten")
        await ui.press("j", "j", "enter")
        assert ui.app.clipboard == "SELECT * FROM db.t"


async def test_the_save_dialog_asks_which_result_unless_one_is_in_view(reading, tmp_path):
    async with reading(asked(events=[sql(1, RESULT), sql(2, "|a|\n|--|\n|乙|", "另一个")])) as ui:
        await ui.sees("结论")
        await ui.press("s", *str(tmp_path / "a.csv"), "enter")
        await ui.sees("Which result?")
        await ui.press("j", "enter")
        await ui.sees("Saved")
        await ui.press("D")
        await ui.sees("301 rows")
        await ui.press("]", "s", *str(tmp_path / "b"), "enter")
        await ui.until((tmp_path / "b").exists)
        await ui.loses("Save as a file")
        await ui.press("escape", "s", *str(tmp_path / "c"), "down", "down", "left", "enter")
        await ui.until((tmp_path / "c").exists)
    assert {(tmp_path / name).read_text("utf-8-sig") for name in ("a.csv", "b")} == {"a\n乙\n"}
    assert "<title>结论</title>" in (tmp_path / "c").read_text("utf-8")


async def test_a_check_that_stops_at_the_limit_says_so(reading, monkeypatch):
    monkeypatch.setattr(checking, "MOST_FIGURES", 1)
    async with reading(asked()) as ui:
        await ui.sees("Only partly checked")
        await ui.press("#")
        await ui.sees("Only partly checked: 1 figure · none flagged", "unchecked", "The check stops after")
        assert (ui.screen.finding.text, ui.screen.challenge) == ("89.8**万", "")


async def test_the_grid_opens_at_once_and_fills_when_a_slow_result_is_read(reading, monkeypatch):
    may_read = threading.Event()
    monkeypatch.setattr(
        "ida_tui.ui.state.grid.results_of", lambda trace: may_read.wait() and results_of(trace)
    )
    async with reading(asked()) as ui:
        await ui.sees("2 figures")
        try:
            await ui.press("D")
            await ui.sees("Results")
            assert "门店1号" not in ui.text
        finally:
            may_read.set()
        await ui.sees("门店1号", "column 2/3 · 1/301")
