"""What differs on Windows: its shells, encodings, clock and settings."""

import locale
import os
from pathlib import Path

import pytest

from ida_tui import i18n
from ida_tui.api import connection
from ida_tui.demo import session, task


def test_patterns_and_the_home_folder_are_expanded(cli):
    folder = Path.home() / "报告[1]"
    cli("export", "1", "2", "--format", "json", "-o", str(folder))
    assert len(cli("export", "~/报告[1]/*.json", "--format", "jsonl").rows) == 5
    assert "nothing*.json" in cli("export", "nothing*.json").err


@pytest.mark.parametrize("arguments", [("sessions",), ("sessions", "--json"), ("export", "1")])
def test_a_pipe_gets_utf_8_and_line_feeds(process, arguments):
    out = process(*arguments, PYTHONIOENCODING="gbk").out
    assert "销量" in out and "\n" in out and "\r" not in out


def test_the_null_device_is_no_terminal_to_ask_on(process, server):
    result = process("hide", "1/10")
    assert (result.code, "--yes" in result.err) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_a_question_from_a_file_that_windows_saved(start, finish, encoding):
    Path("question.txt").write_bytes("上周销售额\r\n如何？\r\n".encode(encoding))
    with open("question.txt", "rb") as file:
        (row,) = finish(start("ask", "-", "--json", stdin=file)).rows
    assert row["question"] == "上周销售额\n如何？"


def test_times_at_the_ends_of_the_calendar(cli, server):
    server.history.add_session(session(9, tasks=[task(90, report="早", created_ms=1000)]))
    assert cli("sync").code == 0
    assert len(cli("search", "since:1970-01-01 until:9000-01-01 早", "--json").rows) == 1
    assert "1970-01-01 08:00:01" in cli("export", "9").out
    assert "1970-01-01" in cli("stats", "until:1970-01-02", "--json").out


def test_a_name_that_cannot_be_written_leaves_nothing(cli, tmp_path):
    for name in ["Q:/no/such/drive/", "at 10:30.md", "why?.md", "NUL"] if os.name == "nt" else ["x" * 300]:
        result = cli("export", "1", "--format", "md", "-o", name)
        assert (result.code, "Traceback" in result.err) == (1, False), name
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_the_language_follows_the_system_where_no_variable_names_one(monkeypatch):
    for name in ("IDA_LANG", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(locale, "setlocale", lambda _category: "Chinese (Simplified)_China.936")
    i18n.language.cache_clear()
    assert i18n.language() == "zh"


def test_a_proxy_from_the_system_is_not_blamed_on_a_variable(monkeypatch):
    monkeypatch.setattr(connection, "getproxies", lambda: {"https": "http://proxy.invalid"})
    monkeypatch.setattr(connection, "proxy_bypass", lambda _host: False)
    assert connection.proxy_for("https://ida.invalid")[0] == "the system's settings"
