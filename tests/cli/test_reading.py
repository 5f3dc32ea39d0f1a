"""sessions, tasks, show and export."""

import json
from datetime import datetime
from pathlib import Path

import pytest
from rich.cells import cell_len

from ida_tui.demo import session, step, task

HOSTILE = "a\x1b]52;c;aGk=\x1b\\b\x1b[2J\x9b31m"


def test_sessions_as_json_lines_in_any_locale(process):
    result = process("sessions", "--json", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert [(row["id"], row["status"], row["tags"]) for row in result.rows] == [
        ("3", None, []),
        ("2", "working", []),
        ("1", "completed", ["周报"]),
    ]
    assert "销量[/]" in result.out
    assert datetime.fromisoformat(result.rows[0]["last_active"]).tzinfo
    assert (result.code, result.err) == (0, "")


def test_a_query_may_be_several_arguments(cli):
    assert cli("sessions", "销量", "tag:周报").out.split("\t")[:2] == ["1", "completed"]
    assert "No session matches" in cli("sessions", "销量", "status:failed").err


def test_a_cut_list_says_so_and_a_whole_one_does_not(cli):
    cut, whole = cli("sessions", "--limit", "2"), cli("sessions", "--limit", "3")
    assert (len(cut.out.splitlines()), len(whole.out.splitlines())) == (2, 3)
    assert "first 2" in cut.err
    assert whole.err == ""


def test_the_default_agent_is_applied_and_named(cli, monkeypatch):
    monkeypatch.setenv("IDA_AGENT_ID", "431")
    result = cli("sessions", "--json")
    assert [row["id"] for row in result.rows] == ["2"]
    assert "agent 431" in result.err


def test_offline_reads_the_cache_and_says_so(cli, server):
    cli("sessions", "--all")
    before = len(server.requests)
    result = cli("--offline", "sessions", "--json")
    assert (len(result.rows), len(server.requests)) == (3, before)
    assert "from the archive" in result.err


def test_a_list_out_of_order_is_not_passed_as_whole(cli, server):
    server.switches.before = "ignored"
    assert "may be missing" in cli("sessions").err


def test_tasks(process):
    rows = process("tasks", "2", "--json").rows
    assert [(row["id"], row["session_id"], row["state"], row["duration_ms"]) for row in rows] == [
        ("20", "2", "failed", 5000),
        ("21", "2", "failed", 5000),
        ("22", "2", "working", None),
    ]


def test_tasks_downloads_questions_only_when_asked(cli, server):
    cli("tasks", server.url + "/data-agent/x?sessionId=1")
    assert not server.calls("sessionHistory")
    assert cli("tasks", "1", "--questions", "--json").rows[0]["question"] == "销售如何？"


def test_show(process):
    (shown,) = process("show", "1/10", "--json").rows
    assert (shown["question"], shown["report"]) == ("销售如何？", "**结论：**增长")
    assert [(s["id"], s["parent_id"], s["depth"], s["name"]) for s in shown["steps"]] == [
        ("1", None, 0, "汇总"),
        ("2", "1", 1, "各省销售额"),
    ]


def test_show_in_a_pipe_is_plain_text(cli):
    out = cli("show", "1/10", "--steps").out
    assert "└ sql 各省销售额  2 rows  1.2s" in out
    assert "SELECT sum(gmv) FROM refunds" in out
    assert out.endswith("Report:\n**结论：**增长\n")
    assert "查询超时 2000 秒" in cli("show", "2/20").out
    assert cli("show", "2/20", "--json").rows[0]["report"] is None


def test_a_deep_chain_keeps_its_names_in_view(cli, server):
    server.history.add_task(3, task(30, events=[step(n + 1, n, name=f"s{n}") for n in range(5000)]))
    lines = cli("show", "3/30").out.splitlines()
    assert any(line.endswith("[4999] think s4999") for line in lines)
    assert max(map(len, lines)) < 80


@pytest.mark.parametrize(
    "arguments",
    ["sessions", "tasks 4", "show 4/40 --steps", "search aGk --sync", "failures --sync", "stats --sync"],
)
def test_a_terminal_gets_no_control_sequence_and_no_long_line(terminal, server, arguments):
    long = HOSTILE + "华东区销售" * 30
    events = [step(1, 0, name=long, text=long)]
    server.history.add_session(
        session(
            4, long, [task(40, long, "failed", reason=long, events=events, report="&#27;[2J")], tags=[long]
        )
    )
    result = terminal(*arguments.split())
    out = result.out.rpartition("\r\x1b[K")[2]  # after the progress bar
    assert result.code == 0
    assert "aGk" in out
    assert not {"\x1b", "\x9b"} & set(out)
    assert max(map(cell_len, out.splitlines())) <= 80


def test_a_terminal_gets_rendered_markdown_in_colour(terminal):
    assert "\x1b[1m结论：\x1b[0m增长" in terminal("show", "1/10", NO_COLOR="").out


def test_an_export_reopens_as_the_same_traces_with_no_account(process, cli, monkeypatch):
    assert process("export", "1", "--format", "json", "-o", "saved.json").code == 0
    live = cli("show", "1", "--json").rows
    monkeypatch.delenv("IDA_DOMAIN")
    assert cli("show", "saved.json", "--json").rows == live
    assert cli("show", "-", "--json", input=Path("saved.json").read_text("utf-8")).rows == live
    assert len(live) == 2


def test_an_export_never_overwrites_unasked(cli, terminal):
    Path("a.html").write_text("mine")
    refused = cli("export", "1/10", "-o", "a.html")
    assert (refused.code, Path("a.html").read_text("utf-8")) == (1, "mine")
    assert "--force" in refused.err
    assert terminal("export", "1/10", "-o", "a.html", replies=[("Overwrite", "y")]).code == 0
    assert Path("a.html").read_text("utf-8").startswith("<!doctype html>")
    cli("export", "1/10", "-o", "a.html", "--format", "json", "--force")
    assert json.loads(Path("a.html").read_text("utf-8"))["version"] == 1


def test_an_export_into_a_folder_is_named_for_its_session(cli):
    cli("export", "1/10", "-o", ".")
    assert "**结论：**增长" in Path("ida-1-10-销量.md").read_text("utf-8")


def test_a_session_that_cannot_be_read_whole_leaves_no_file(cli, server):
    server.fail("sessionHistory", 403)
    assert cli("export", "1", "-o", "a.md").code == 1
    assert not Path("a.md").exists()
