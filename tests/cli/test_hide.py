import pytest

from ida_tui.config.settings import Profile, save_profile
from ida_tui.demo import Fault, session, task


def test_it_reports_what_the_server_did(process, server):
    result = process("hide", "1/10", "2/22", "1/10", "--yes")
    assert ["taskCanceled: true" in line for line in result.out.splitlines()] == [False, True]
    assert (result.code, len(server.calls("hide"))) == (0, 2)


@pytest.mark.parametrize(("typed", "hidden"), [("y", True), ("", False)])
def test_it_asks_first_naming_the_user_the_host_and_the_task(terminal, server, typed, hidden):
    result = terminal("hide", "1/10", replies=[("Hide 1 task?", typed)])
    for said in ("demo @ 127.0.0.1", "销售如何？", "cannot be undone"):
        assert said in result.out
    assert (server.history.task(10).hidden, result.code == 0) == (hidden, hidden)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("hide 1/10", 2),
        ("hide 1/10 1 --yes", 2),
        ("--read-only hide 1/10 --yes", 1),
        ("--offline hide 1/10 -y", 1),
    ],
)
def test_what_is_refused_sends_nothing(cli, server, arguments, code):
    assert cli(*arguments.split(), input="y\n").code == code
    assert not server.requests


def test_one_failure_does_not_stop_the_rest(cli, server):
    server.fail("hide", Fault.hide_refused())
    result = cli("hide", "1/10", "1/11", "--yes", "--json")
    assert (result.code, [row["task_id"] for row in result.rows]) == (1, ["11"])
    assert "1/10" in result.err


def test_a_profile_is_used_whole_though_another_account_is_exported(process, server, serve, folders):
    staging = serve([session(1, tasks=[task(2)])])
    save_profile(folders, "staging", Profile(staging.url, staging.client_id))
    result = process("--profile", "staging", "hide", "1/2", "--yes", IDA_CLIENT_SECRET=staging.client_secret)
    assert (result.code, staging.history.task(2).hidden, server.requests) == (0, True, [])
    assert server.token not in staging.calls("hide")[0].headers["authorization"]
