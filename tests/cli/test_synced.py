"""sync, search, failures, stats and cache."""

from pathlib import Path

import pytest

from ida_tui.model.queries.query import Query


def test_sync_then_each_answer(process):
    assert "all 3 sessions · 5 tasks" in process("sync").out
    (hit,) = process("search", "REFUNDS", "--json").rows
    assert (hit["session_id"], hit["task_id"], hit["where"]) == ("1", "10", "sql")
    assert "refunds" in hit["snippet"]

    grouped = process("failures", "--json")
    (group,) = grouped.rows
    assert (group["kind"], group["count"], group["resolved"]) == ("failed", 2, False)
    assert group["tasks"] == [{"session_id": "2", "task_id": "21"}, {"session_id": "2", "task_id": "20"}]
    assert "demo @ 127.0.0.1" in grouped.err

    (figures,) = process("stats", "--json").rows
    assert (figures["tasks"], figures["failures"], figures["failure_rate"]) == (5, 2, 0.4)
    (cache,) = process("cache", "--json").rows
    assert Path(cache["path"]).exists()
    assert cache["bytes"] > 0


@pytest.mark.parametrize("arguments", [["search", "refunds"], ["failures"], ["stats"]])
def test_an_answer_without_a_sync_does_not_mislead(cli, arguments):
    result = cli(*arguments)
    assert (result.code, result.out) == (0, "")
    assert "never synced" in result.err
    assert "ida-tui sync" in result.err


def test_search_says_when_it_cut_the_list(cli):
    cut = cli("search", "渠道", "--limit", "1", "--sync")
    assert cut.out == "2/21\tquestion\t按渠道拆\n"
    assert "first 1" in cut.err
    assert len(cli("search", "渠道", "--all", "--json").rows) == 2


def test_a_term_that_needs_the_server_is_an_error(cli, server):
    assert cli("failures", "source:openapi", "--sync").code == 2
    assert not server.requests


def test_the_stall_time_can_be_set(cli):
    groups = cli("failures", "--sync", "--stalled-after", "1", "--json").rows
    assert {group["kind"] for group in groups} == {"failed", "stalled"}


async def test_resolved_groups_are_listed_as_such(process, server, connect):
    process("sync")
    history = connect(server)
    (group,) = await history.triage.failures(Query())
    await history.notes.mark([failure.task for failure in group.failures], resolved=True, cause=group.id)
    assert [row["resolved"] for row in process("failures", "--json").rows] == [True]


def test_an_unreadable_session_fails_the_sync_but_not_the_rest(cli, server):
    server.fail("sessionHistory", 403, times=None, when=lambda params: params["sessionId"] == "2")
    result = cli("sync")
    assert result.code == 1
    assert "Session 2 could not be read" in result.err
    assert "2 of 3 sessions" in result.out


def test_clearing_the_cache(cli, folders):
    cli("sync")
    assert cli("cache", "--clear").code == 0
    assert not any(b"refunds" in path.read_bytes() for path in folders.cache.iterdir())
    assert cli("search", "refunds").out == ""


def test_no_cache_searches_in_memory(cli, folders):
    assert cli("--no-cache", "search", "refunds").out.startswith("1/10")
    assert not list(folders.cache.glob("*.sqlite"))


def test_the_demo_syncs_first_and_touches_nothing_of_the_users(process, server, tmp_path):
    (tmp_path / "scratch").mkdir()
    result = process("--demo", "failures", "--json", TMPDIR=str(tmp_path / "scratch"), ALL_PROXY="junk://")
    assert {row["kind"] for row in result.rows} == {"failed", "canceled", "stalled", "no_answer"}
    assert "example data" in result.err
    assert (server.requests, list(tmp_path.rglob("*"))) == ([], [tmp_path / "scratch"])
