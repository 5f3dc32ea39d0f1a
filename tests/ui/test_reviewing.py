"""Reading a trace."""

import json

import pytest

from ida_tui.demo import asset, chunk, html_report, session, shapes, step, task
from tests.ui.driver import browsing

SQL = "SELECT region, sum(gmv) FROM orders"
RESULT = "共 2 行\n|region|gmv|\n|--|--|\n|华东|12345678.9|\n|=1+1|-5|"
TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 区域'
BEGAN = 1_786_500_000_000


def research(number=1, sql=SQL, **fields):
    query = asset("execute_sql", content=f"```sql\n{sql}\n```", result=RESULT)
    events = [
        step(1, 0, name="找数据"),
        step(
            -1,
            1,
            "use_ai_search_tool",
            "检索",
            assets=[asset("knowledge", title="口径手册", url="https://example.com/a")],
        ),
        step(2, 0, name="算一算"),
        step(
            -2,
            2,
            "sql_sandbox",
            "各区销售",
            f"```sql\n{sql}\n```\n\n{RESULT}",
            assets=[query],
            start_ms=BEGAN,
            duration_ms=2000,
            tool="execute_sql",
        ),
        step(-3, 2, "python_sandbox", "画图", TRACEBACK),
        step(4, 2, name="悄悄想", text="内部", display=False),
    ]
    fields.setdefault(
        "report",
        "# 结论\n\n华东卖了 1,234.6 万元。\n\n" + "很长的一段。\n\n" * 60 + "## 附录\n\n" + "完。\n\n" * 60,
    )
    return task(number, "哪里卖得好？", events=events, created_ms=BEGAN, **fields)


@pytest.fixture
def reading(serve, connect):
    return lambda *tasks, **options: browsing(
        connect(serve([session(1, "会话", tasks)], **options)), f"1/{tasks[-1].id}"
    )


async def test_a_step_shows_each_thing_once_with_timing_from_get_task(reading):
    async with reading(research()) as ui:
        await ui.sees("结论")
        await ui.press("]", "j", "j", "j")
        await ui.sees("2 rows", "▆", "execute_sql 2.0s", "unaccounted 3.0s", "12345678.9")
        assert ui.text.count(SQL) == ui.text.count("12345678.9") == 1


async def test_folds_errors_filters_and_undisplayed_steps(reading):
    async with reading(research()) as ui:
        await ui.sees("结论")
        await ui.press("]", "-")
        await ui.sees("✗ inside")
        assert "画图" not in ui.text
        await ui.press("e")
        await ui.sees("✗ suspected", "KeyError: 区域")
        assert "检索" not in ui.text and "悄悄想" not in ui.text
        await ui.press("+", "H")
        await ui.sees("检索", "悄悄想")
        await ui.press("F", "/", *"orders", "enter")
        await ui.sees("Filter: orders", "算一算", "各区销售")
        assert "找数据" not in ui.text
        await ui.press("escape")
        await ui.sees("找数据")


async def test_find_counts_in_every_tab_and_opens_folds(reading):
    async with reading(research()) as ui:
        await ui.sees("结论")
        await ui.press("/", *"很长", "enter", "n", "n", "N")
        await ui.sees("match 2 of 60")
        await ui.press("escape", "]", "-", "/", *"ＧＭＶ", "enter")
        await ui.sees("match 1 of 2", SQL)
        await ui.press("]")
        await ui.sees("6 matches", "add_step")
        await ui.press("]")
        await ui.sees("6 matches", "sessionHistory")


async def test_the_place_is_kept_across_tabs_tasks_and_resizes(reading):
    async with reading(research(1), research(2)) as ui:
        await ui.sees("结论", "Tasks 2 ")
        await ui.press("O", "j", "enter")
        await ui.sees("附录")
        await ui.press("]", "[", "escape", "k")
        await ui.sees("1/1", "结论")
        await ui.press("j", "enter")
        await ui.pilot.resize_terminal(80, 24)
        await ui.sees("1/2", "附录")


async def test_a_source_leads_to_its_step(reading):
    async with reading(research()) as ui:
        await ui.sees("结论")
        await ui.press("E")
        await ui.sees("口径手册", "Web search")
        await ui.press("enter")
        await ui.sees("https://example.com/a", "use_ai_search_tool")


async def test_y_copies_what_is_in_focus(reading):
    async with reading(research(report="# 答")) as ui:
        await ui.sees("答")
        await ui.press("y")
        assert ui.app.clipboard == "# 答"
        await ui.press("]", "j", "j", "j", "y")
        assert ui.app.clipboard == SQL
        await ui.press("enter", "y")
        assert ui.app.clipboard == "region\tgmv\n华东\t12345678.9\n'=1+1\t-5"
        await ui.press("escape", "escape", "y")
        assert ui.app.clipboard == "1/1"


async def test_a_large_copy_claims_no_receipt_and_points_to_saving(reading):
    async with reading(task(1, report=shapes.markdown_report(200_000))) as ui:
        await ui.sees("销售额按区域拆分")
        await ui.press("y")
        await ui.sees("Sent to the terminal's clipboard", "s saves a file")


async def test_o_opens_an_html_reports_page(reading, monkeypatch):
    opened = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", lambda url: opened.append(url) or True)
    async with reading(task(1, events=[html_report("k1")])) as ui:
        await ui.sees("HTML report")
        await ui.press("o")
        await ui.sees("Opened in your web browser")
    assert len(opened) == 1 and opened[0].endswith("/report/html?reportKey=k1")


async def test_s_saves_and_asks_before_it_overwrites(reading, tmp_path):
    path = tmp_path / "out.json"
    path.write_text("mine")
    async with reading(research()) as ui:
        await ui.sees("结论")
        await ui.press("s", *str(path), "enter")
        await ui.sees("Overwrite this file?")
        assert path.read_text("utf-8") == "mine"
        await ui.press("y")
        await ui.sees("Saved ")
    assert json.loads(path.read_text("utf-8"))["format"] == "ida-tui"


async def test_the_suffix_in_the_save_dialog_chooses_the_format_or_is_refused(reading, tmp_path):
    async with reading(research()) as ui:
        await ui.sees("结论")
        await ui.press("s", *str(tmp_path / "a.docx"), "enter")
        await ui.sees("does not write “.docx”")
        await ui.press(*["backspace"] * 4, *"htm", "enter")
        await ui.sees("Saved ")
    assert [path.read_text("utf-8")[:15] for path in tmp_path.glob("a.*")] == ["<!doctype html>"]


async def test_a_failed_task_opens_at_the_point_of_failure(reading):
    async with reading(research(state="failed", report=None, reason="沙箱崩了")) as ui:
        await ui.sees("沙箱崩了", "Failing step: python 画图", "KeyError: 区域")


async def test_an_answer_that_only_session_info_has(reading):
    async with reading(research(report=None, final_answer="迟到的答案")) as ui:
        await ui.sees("迟到的答案", "from sessionInfo")


async def test_a_chain_5000_deep_keeps_its_names_on_screen(reading):
    async with reading(task(1, events=[step(n, n - 1, name=f"第{n}层") for n in range(1, 5001)])) as ui:
        await ui.sees("5,000 steps")
        await ui.press("G")
        await ui.sees("第5000层", "┊4,999")


async def test_broken_links_unknown_steps_and_huge_data_show(reading):
    events = [
        step(1, 99, name="孤儿"),
        step(2, 2, "brand_new", "怪", json.dumps({"区域": "华东"})),
        step(3, 0, text="data:image/png;base64," + "A" * 5_000_000),
    ]
    async with reading(task(1, events=[*events, {"novel": 1}])) as ui:
        await ui.sees("orphan", "broken link", "brand_new")
        await ui.press("k")
        await ui.sees('"区域": "华东"')
        await ui.press("j")
        await ui.sees("shortened")
        await ui.press("]")
        await ui.sees("unknown", "novel")


async def test_the_whole_conversation_reads_in_order(reading):
    async with reading(task(1, "甲问", report="甲答"), task(2, "乙问", "failed", reason="乙错")) as ui:
        await ui.sees("乙错")
        await ui.press("C")
        await ui.sees("2 turns", "甲答")
        places = [ui.text.index(text) for text in ("甲问", "甲答", "乙问", "乙错")]
        assert places == sorted(places)


async def test_compare_marks_the_first_divergence_and_diffs_the_sql(reading):
    async with reading(research(1), research(2, SQL + " LIMIT 5")) as ui:
        await ui.sees("Tasks 2 ")
        await ui.press("escape", "g", "v", "v", "=")
        await ui.sees("First divergence, at row 4", f"- {SQL}", f"+ {SQL} LIMIT 5")
        await ui.press("]", "]", "]")
        await ui.sees("The same on both sides.", "结论")


@pytest.mark.parametrize(
    "options", [{"replay": "start", "drop_stream_after": 6}, {"missing_calls": ["SubscribeToTask"]}]
)
async def test_a_running_task_grows_in_place(reading, options):
    running = task(1, "跑着", "working", events=[step(1, 0, name="先想", text="甲", last=False)])
    async with reading(running, **options) as ui:
        await ui.sees("先想", "live")
        running.push(chunk(1, "乙"))
        running.push(step(2, 0, name="再想"))
        running.push(chunk(1, "丙"))
        await ui.sees("甲乙丙", "再想")
        assert ui.screen.reader.steps.current.name == "先想"
        running.finish("completed", report="终稿")
        await ui.sees("1 · completed", "甲乙丙")
        await ui.press("[")
        await ui.sees("终稿")


async def test_new_text_that_repeats_the_known_text_is_not_taken_for_a_replay(serve, connect):
    running = task(1, "跑着", "working", events=[step(1, 0, name="先想", text="10", last=False)])
    server = serve([session(1, "会话", [running])])
    async with browsing(connect(server), "1/1") as ui:
        await ui.until(lambda: ui.screen.reader.trace and "task" in ui.screen.reader.trace.events[-1])
        running.push(chunk(1, "10"))
        running.push(chunk(1, "0 元"))
        await ui.sees("10100 元")
        running.finish("completed", report="终稿")
        await ui.sees("#1 · 经营分析师 · completed")


async def test_an_outage_while_following_is_an_error_and_r_goes_on(serve, connect):
    server = serve([session(1, "会话", [task(1, "跑着", "working", events=[step(1, 0, name="先想")])])])
    async with browsing(connect(server), "1/1") as ui:
        await ui.until(lambda: ui.screen.reader.trace and "task" in ui.screen.reader.trace.events[-1])
        server.switches.fault_rate = 1
        server.drop_streams()
        await ui.sees("Press r", "先想")
        server.switches.fault_rate = 0
        await ui.press("r")
        await ui.sees("live")


async def test_letters_narrow_a_picker_and_find_reaches_undisplayed_steps(reading):
    async with reading(research()) as ui:
        await ui.sees("结论")
        await ui.press("F", *"sql", "enter")
        await ui.sees("Filter: sql")
        await ui.press("escape", "/", *"内部")
        await ui.sees("悄悄想", "match 1 of 1")


async def test_find_in_a_long_trace_counts_aside_and_then_jumps(reading):
    async with reading(
        task(1, events=[step(n, 0, text="针" * (n % 100 == 50)) for n in range(1, 601)])
    ) as ui:
        await ui.sees("600 steps")
        await ui.press("g", "/", "针")
        await ui.sees("match 1 of 6", "#50")
        await ui.press("enter", "N")
        await ui.sees("match 6 of 6", "#550")
