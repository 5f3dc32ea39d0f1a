"""A team's history through the commands."""

import threading

import pytest

from ida_tui.config.settings import load_settings
from ida_tui.demo import Fault, session, task

TEAM = ["demo", "finance", "growth@corp.example"]
BEGAN = 1_790_000_000_000


@pytest.fixture
def server(serve, monkeypatch):
    """The credential is `demo`'s. Each user has a failure of the same cause."""

    def own(n, user, word):
        failed = task(n * 10, f"{word}的问题", "failed", reason=f"查询超时 {n}00 秒", created_ms=BEGAN)
        return session(n, f"{word}会话", [failed, task(n * 10 + 1, "共同的问题", report=word)], owner=user)

    server = serve(map(own, (1, 2, 3), TEAM, ("自己", "财务", "增长")), team=TEAM)
    monkeypatch.setenv("IDA_DOMAIN", server.url)
    monkeypatch.setenv("IDA_CLIENT_ID", server.client_id)
    monkeypatch.setenv("IDA_CLIENT_SECRET", server.client_secret)
    monkeypatch.setenv("IDA_TEAM", ", ".join(TEAM))
    return server


def archives(folders):
    return list(folders.data.glob("*.archive.sqlite"))


def on_disk(folders, text):
    files = [path for folder in (folders.data, folders.cache) for path in folder.rglob("*") if path.is_file()]
    return any(text.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("opaque", [False, True])
def test_one_view_spans_separate_archives(cli, server, folders, opaque):
    server.switches.opaque_tokens = opaque
    synced = cli("--team", "sync")
    assert (synced.code, len(archives(folders))) == (0, 3)
    assert "team of 3 @" in synced.out and "6 tasks" in synced.out
    asked = [each.params["metadata"].get("proxyUser") for each in server.calls("jwtToken")]
    assert sorted(filter(None, asked)) == TEAM
    requests = len(server.requests)
    assert {(row["task_id"], row["user"]) for row in cli("--team", "search", "共同", "--json").rows} == {
        ("11", "demo"),
        ("21", "finance"),
        ("31", "growth@corp.example"),
    }
    assert [row["task_id"] for row in cli("--team", "search", "共同 user:Growth", "--json").rows] == ["31"]
    assert [row["users"] for row in cli("--team", "failures", "--json").rows] == [TEAM]
    assert [row["users"] for row in cli("--team", "failures", "user:finance", "--json").rows] == [["finance"]]
    assert cli("--team", "stats", "user:finance,demo", "--json").rows[0]["tasks"] == 4
    exported = cli("--team", "export", "--query", "user:finance,demo", "--format", "jsonl").rows
    assert sorted(row["user"] for row in exported) == ["demo", "demo", "finance", "finance"]
    assert "only finance · 1 session · 2 tasks" in cli("--team", "search", "共同 user:finance").err
    assert len(server.requests) == requests
    refused = cli("--team", "search", "共同 user:nobody")
    assert refused.code == 2 and "not on the team's list" in refused.err


def test_a_digest_covers_the_team_or_some_of_it(cli):
    assert "team of 3 @" in cli("--team", "digest", "--sync").out
    assert "only finance · 1 session" in cli("--team", "digest", "user:finance").out


def test_the_teams_alert_is_apart_from_ones_own(cli, server):
    assert cli("failures", "--new").code == 3
    assert [cli("--team", "failures", "--new").code for _run in range(2)] == [3, 0]
    server.history.add_task(2, task(22, state="failed", reason="没有该数据集的访问权限"))
    assert cli("failures", "--new").code == 0
    assert [row["users"] for row in cli("--team", "failures", "--new", "--json").rows] == [["finance"]]


def test_a_task_opens_by_its_ids_with_nothing_archived(cli):
    (row,) = cli("--team", "show", "2/21", "--json").rows
    assert (row["user"], row["report"]) == ("finance", "财务")
    assert cli("--team", "--offline", "show", "2/21").code == 0
    assert "not found in the team's history" in cli("--team", "show", "9/90").err


def test_sessions_are_listed_together(cli):
    assert [(row["id"], row["user"]) for row in cli("--team", "sessions", "--limit", "2", "--json").rows] == [
        ("3", "growth@corp.example"),
        ("2", "finance"),
    ]
    assert [row["id"] for row in cli("--team", "sessions", "user:demo", "--json").rows] == ["1"]


def test_a_user_who_cannot_be_read_is_named_and_stops_nobody(cli, server):
    assert cli("--team", "sync").code == 0
    server.switches.team = ["demo", "growth@corp.example"]
    server.history.add_task(3, task(32, "后来的问题", report="好"))
    synced = cli("--team", "sync", "--json")
    assert (synced.code, synced.rows[0]["missing_users"]) == (1, ["finance"])
    assert (
        "The history of finance could not be read: The service would not sign in as this user." in synced.err
    )
    assert "passwordNotMatch" in synced.err and "secret" not in synced.err
    later = cli("--team", "search", "后来")
    assert "3/32" in later.out and "missing: finance" in later.err
    server.switches.team = TEAM
    assert "missing" not in cli("--team", "sync").out


@pytest.mark.parametrize("opaque", [False, True])
def test_a_credential_that_cannot_act_for_others_is_refused(cli, server, opaque):
    server.switches.honour_proxy_user, server.switches.opaque_tokens = False, opaque
    refused = cli("--team", "sync")
    assert refused.code == 1 and "cannot act for the team's users" in refused.err
    assert {row["user"] for row in cli("--team", "search", "问题", "--json").rows} == {"demo"}


def test_a_token_that_is_another_users_stores_nothing(cli, server):
    """The reply echoes the name that was asked for, and only the rows show whose the token is."""
    wrong = server.issue_token("demo", opaque=True)
    body = b'{"code": "aeolus/ok", "data": {"jwtToken": "%b", "proxyUser": "finance"}}' % wrong.encode()
    server.fail(
        "jwtToken", Fault.raw(body), None, lambda sent: sent["metadata"].get("proxyUser") == "finance"
    )
    assert "did not honour the proxy user finance" in cli("--team", "sync").err
    assert cli("--team", "show", "1/11", "--json").rows[0]["user"] == "demo"
    assert cli("--team", "search", "问题 user:finance").out == ""


def test_a_wrong_secret_is_tried_once_and_a_pasted_token_never(cli, server, monkeypatch):
    monkeypatch.setenv("IDA_CLIENT_SECRET", "not-the-secret")
    assert (cli("--team", "sync").code, len(server.requests)) == (1, 1)
    monkeypatch.delenv("IDA_CLIENT_SECRET")
    monkeypatch.setenv("JWT_TOKEN", server.token)
    assert "system client id" in cli("--team", "sync").err
    assert len(server.requests) == 1


def test_many_users_share_one_limit_and_a_few_threads(cli, server, monkeypatch):
    server.switches.team = names = [f"user{n}" for n in range(24)]
    server.switches.latency = 0.005
    for n, name in enumerate(names, 10):
        server.history.add_session(session(n, name, [task(n * 10, report="好")], owner=name))
    monkeypatch.setenv("IDA_TEAM", ",".join(names))
    threads = set()
    server.fail(
        "*", 500, when=lambda _sent: threads.update(t for t in threading.enumerate() if "sqlite" in t.name)
    )
    assert "24 tasks" in cli("--team", "sync").out
    assert 1 < server.most_in_flight <= 8
    assert 0 < len(threads) <= 6


@pytest.mark.parametrize(
    "command", ["hide 2/20 --yes", "ask 问题", "ask 问题 --session 1", "retry 2/20 --yes"]
)
def test_it_only_reads(cli, server, command):
    refused = cli("--team", *command.split())
    assert refused.code == 1 and "--team only reads" in refused.err
    assert not server.requests


@pytest.mark.parametrize("spelling", ["demo", "Demo"])
def test_the_operators_own_hide_holds_for_the_team(cli, server, folders, monkeypatch, spelling):
    server.switches.team = [spelling, "finance"]
    monkeypatch.setenv("IDA_TEAM", f"{spelling},finance")
    server.history.session(1).owner = spelling
    cli("--team", "sync")
    assert on_disk(folders, "自己的问题")
    server.history.session(1).owner = "demo"
    assert cli("hide", "1/10", "--yes").code == 0
    assert not on_disk(folders, "自己的问题")
    assert cli("--team", "search", "自己的问题").out == ""


def test_colleagues_show_only_with_team_and_only_while_listed(cli, folders, monkeypatch):
    cli("--team", "sync")
    assert cli("search", "财务").out == ""
    assert cli("--offline", "show", "2/21").code == 1
    assert "add --team" in cli("search", "财务 user:finance").err
    assert "1/11" in cli("search", "共同 user:demo").out

    monkeypatch.setenv("IDA_TEAM", "demo,growth@corp.example")
    assert cli("--team", "search", "财务").out == ""
    assert cli("--team", "--offline", "show", "2/21").code == 1
    assert "财务" not in cli("--team", "export", "--all", "--format", "jsonl").out
    for options in ([], ["--team"]):
        (line,) = [line for line in cli(*options, "cache").out.splitlines() if "finance" in line]
        assert "not on the list" in line

    assert "finance" in cli("logout").out
    assert archives(folders) == [] and not on_disk(folders, "finance") and not on_disk(folders, "财务")


def test_logout_asks_before_it_destroys_a_colleagues_only_copy(cli, server, folders):
    cli("--team", "sync")
    server.history.remove_task(20)
    cli("--team", "sync", "--full")
    refused = cli("logout")
    assert (refused.code, len(archives(folders))) == (2, 3) and "lost for good" in refused.err
    assert cli("cache", "--clear").code == 0 and len(archives(folders)) == 2
    assert cli("logout", "--yes").code == 0 and archives(folders) == []


def test_login_keeps_the_list(cli, server, folders, ring, tmp_path, monkeypatch):
    (tmp_path / "team.csv").write_bytes("姓名,账号\r\n财务部,finance\r\n已离开,left\r\n".encode("gbk"))
    signed_in = cli("login", "--team", "team.csv")
    assert signed_in.code == 0 and "The history of left could not be read" in signed_in.err
    assert cli("login").code == 0
    assert load_settings(folders).profiles["default"].team == ("finance", "left")
    for name in ("IDA_DOMAIN", "IDA_TEAM", "IDA_CLIENT_SECRET"):
        monkeypatch.delenv(name)
    assert "missing: left" in cli("--team", "sync").out


def test_login_refuses_a_list_that_it_cannot_read(cli, server, folders, tmp_path):
    server.switches.honour_proxy_user = False
    (tmp_path / "team.txt").write_text("finance\n")
    assert "cannot act for" in cli("login", "--team", "team.txt").err
    assert not load_settings(folders).profiles


def test_a_teams_backup_is_restored_to_its_owners(cli, server, folders, monkeypatch):
    def found(*options):
        return sorted(
            (row["task_id"], row.get("user")) for row in cli(*options, "search", "共同", "--json").rows
        )

    assert cli("--team", "export", "--all", "--sync", "--format", "json", "-o", "backup").code == 0
    assert cli("--team", "cache", "--clear", "--yes").code == 0
    alone = cli("import", "backup")
    assert alone.code == 1 and "add --team" in alone.err
    assert found() == [("11", None)] and not on_disk(folders, "财务")
    monkeypatch.setenv("IDA_TEAM", "demo,growth@corp.example")
    fewer = cli("--team", "import", "backup")
    assert fewer.code == 1 and "The history of finance was left out" in fewer.err
    monkeypatch.setenv("IDA_TEAM", ",".join(TEAM))
    assert cli("--team", "import", "backup").code == 0
    assert found("--team") == list(zip(("11", "21", "31"), TEAM, strict=True))
    assert found() == [("11", None)]
    assert cli("logout", "--yes").code == 0 and not archives(folders)


def test_check_on_a_terminal_says_whose_report_it_is(terminal, server):
    server.history.add_task(2, task(22, "多少？", report="销售额为 1,234.5 万元。"))
    assert "2/22 finance  多少？" in terminal("--team", "check", "2/22").out
