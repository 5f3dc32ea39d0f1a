import pytest

from ida_tui.demo import asset, session, step, task

RESULT = "|区域|gmv|\n|--|--|\n|华东|988000|\n|华南|312000|"


@pytest.fixture(autouse=True)
def reports(server):
    query = step(
        7, 0, "sql_sandbox", "各区", assets=[asset("execute_sql", content="SELECT 1", result=RESULT)]
    )
    turns = [
        task(40, report="华南 31.2万，华东 89.8万。", events=[query], created_ms=1_786_500_000_000),
        task(41, report="华东是 98.8万，复购率 43.21%。", created_ms=1_786_500_001_000),
    ]
    server.history.add_session(session(4, "核对", turns))


def test_a_line_is_a_figure_and_flagged_ones_come_first(cli):
    result = cli("check", "4/40", "--json")
    assert (result.code, [row["verdict"] for row in result.rows]) == (0, ["conflict", "found"])
    assert result.rows[0] == {
        "session_id": "4",
        "task_id": "40",
        "text": "89.8万",
        "verdict": "conflict",
        "step_id": "7",
        "row": "华东",
        "column": "gmv",
        "formula": None,
        "expected": "988000",
    }
    assert "1 report · 2 figures · 1 flagged" in result.err
    assert cli("check", "4/40", "--flagged").out == "4\t40\t89.8万\tconflict\t7\t华东\tgmv\t\t988000\n"


@pytest.mark.parametrize(
    "tasks", [["4/41"], ["4"], ["saved.json"], ["--all", "--sync"], ["--query", "复购率", "--sync"]]
)
def test_earlier_turns_count_however_the_task_is_named(cli, tasks):
    if tasks == ["saved.json"]:
        cli("export", "4", "-o", "saved.json")
    rows = [row for row in cli("check", *tasks, "--json").rows if row["task_id"] == "41"]
    assert [(row["text"], row["verdict"]) for row in rows] == [("43.21%", "unsupported"), ("98.8万", "given")]


def test_sessions_with_no_data_get_no_workbook(cli, tmp_path):
    result = cli("export", "2", "4", "--format", "xlsx", "-o", "out/")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["ida-4-核对.xlsx"]
    assert (result.code, "1 session had nothing" in result.err) == (0, True)
    assert cli("export", "2", "-o", "none.xlsx").code == 1 and not (tmp_path / "none.xlsx").exists()


@pytest.mark.parametrize("options", ["--report-only -o a.json", "--step 7 -o a.md", "--step 8 -o a.csv"])
def test_options_that_do_not_fit_are_refused(cli, options):
    assert cli("export", "4/40", *options.split()).code == 2


def test_a_check_that_stops_at_the_limit_says_so(cli, monkeypatch):
    monkeypatch.setattr("ida_tui.model.results.check.MOST_FIGURES", 1)
    result = cli("check", "4/40", "--flagged", "--json")
    assert [(row["text"], row["verdict"]) for row in result.rows] == [("89.8万", "unchecked")]
    assert "Only partly checked: 1 figure · none flagged" in result.err
    monkeypatch.setattr("ida_tui.model.results.check.MOST_FIGURES", 2)
    assert "1 report · 2 figures · 1 flagged" in cli("check", "4/40").err
