"""login, logout, doctor and tokens that expire."""

from pathlib import Path

import pytest
from keyring.errors import KeyringLocked, PasswordSetError

from ida_tui.config.settings import Profile, load_settings
from ida_tui.demo import Fault, session, step, task
from tests.history.doing import on_disk


@pytest.fixture
def unexported(server, monkeypatch):
    monkeypatch.delenv("IDA_DOMAIN")
    monkeypatch.delenv("JWT_TOKEN")


def test_login_on_a_terminal_with_no_keyring(terminal, process, server, unexported, folders):
    replies = [
        ("Address", f"{server.url}/data-agent/pages/session?appId=7&region=cn-beijing&sessionId=1"),
        ("Profile name", "work"),
        ("Client id", server.client_id),
        ("Client secret", server.client_secret),
        ("Proxy user", ""),
    ]
    result = terminal("login", replies=replies)
    assert "as demo" in result.out
    assert "Export it as IDA_CLIENT_SECRET" in result.out
    assert load_settings(folders).profiles == {
        "work": Profile(server.url, server.client_id, region="cn-beijing", app_id="7")
    }
    assert process("sync", IDA_CLIENT_SECRET=server.client_secret).code == 0
    assert process("logout").code == 0
    assert on_disk(folders[1:]) == b""


@pytest.mark.parametrize("pasted", [False, True])
def test_login_lasts_until_logout(cli, server, unexported, ring, folders, pasted):
    secret, options = (
        (server.token, []) if pasted else (server.client_secret, ["--client-id", server.client_id])
    )
    assert (
        cli("login", f"{server.url}/data-agent/x?jwtToken={server.token}", *options, input=secret + "\n").code
        == 0
    )
    assert list(ring.values()) == [secret]
    assert cli("sync").code == 0
    assert "Removed the secret" in cli("logout").out
    assert (ring, on_disk([Path.home()])) == ({}, (folders.config / "config.toml").read_bytes())
    assert cli("sessions").code == 1


def test_a_second_address_does_not_replace_the_first(cli, server, serve, ring, folders):
    other = serve()
    cli("login")
    assert cli("login", other.url).code == 2  # the exported token is not for this address
    assert not other.requests
    assert "--profile" in cli("login", other.url, input=other.token).err
    assert [profile.address for profile in load_settings(folders).profiles.values()] == [
        server.url,
        other.url,
    ]


@pytest.mark.parametrize(
    ("refusal", "said"), [(KeyringLocked(), "is locked"), (PasswordSetError("too long"), "too long")]
)
def test_a_keyring_that_refuses_keeps_the_old_secret_and_is_named(
    cli, server, unexported, ring, folders, monkeypatch, refusal, said
):
    def refuse(*_entry):
        raise refusal

    cli("login", server.url, input=server.token)
    monkeypatch.setattr("keyring.set_password", refuse)
    result = cli("login", server.url, "--client-id", server.client_id, input=server.client_secret)
    assert (result.code, said in result.err, list(ring.values())) == (1, True, [server.token])
    assert cli("sessions").code == 0
    assert said in cli("--profile", "new", "login", server.url, input=server.token).err


def test_a_failed_login_saves_nothing(cli, server, unexported, ring, folders):
    assert cli("login", server.url, "--client-id", server.client_id, input="wrong-secret").code == 1
    server.switches.honour_proxy_user = False
    result = cli(
        "login",
        server.url,
        "--client-id",
        server.client_id,
        "--proxy-user",
        "lin",
        input=server.client_secret,
    )
    assert "did not honour" in result.err
    assert (ring, folders.config.exists()) == ({}, False)


@pytest.mark.parametrize("command", ["login", "logout"])
def test_the_demo_has_no_sign_in(cli, command):
    assert cli("--demo", command).code == 2


def expire_in_mid_run(server, start, finish):
    gate = server.hold("sessionHistory")
    running = start("sync")
    assert gate.arrived.wait(60)
    server.expire_tokens()
    gate.release()
    return finish(running)


def test_a_token_that_expires_in_mid_run_is_renewed_once(server, with_secret, start, finish):
    result = expire_in_mid_run(server, start, finish)
    assert (result.code, len(server.calls("jwtToken"))) == (0, 2)
    assert "5 tasks" in result.out


def test_a_pasted_token_that_expires_says_what_to_do(server, start, finish):
    result = expire_in_mid_run(server, start, finish)
    assert result.code == 1
    for said in ("expired", "ida-tui login", "Request id"):
        assert said in result.err


def test_doctor_names_the_unknown_without_content(process, server):
    events = [
        step(1, 0, "chart_tool", "机密名称", "机密文字", status=3),
        step(2, 0, "机密类型"),
        {"novel": "机密"},
    ]
    tasks = [task(40, "机密问题", "paused", events=events)]
    server.history.add_session(session(4, "机密", tasks, tags=["机密"], extra={"pinned": "机密", "机密": 1}))
    server.switches.tag_objects, server.switches.before = True, "inclusive"
    result = process("doctor")
    assert result.code == 0
    for said in (
        "sessionList.pinned (string)",
        "event.novel",
        "chart_tool",
        "TASK_STATE_PAUSED",
        "[{id: number, name: string}]",
        "includes that id",
    ):
        assert said in result.out
    for private in ("机密", "127.0.0.1", "demo"):
        assert private not in result.out
    assert not server.calls("hide") + server.calls("CancelTask")


@pytest.mark.parametrize(
    ("call", "fault", "line", "code"),
    [
        ("*", Fault.code("tokenExpired", "过期"), "✗ Sign-in", 1),
        ("*", Fault.html(), "✗ sessionList", 1),
        ("ListTasks", 403, "✗ ListTasks", 1),
        ("GetTask", Fault.rpc_error(-32601, "Method not found"), "! GetTask", 0),
    ],
)
def test_doctor_says_which_link_is_broken(cli, server, call, fault, line, code):
    server.fail(call, fault, times=None)
    result = cli("doctor")
    assert (line in result.out, result.code) == (True, code)


def test_doctor_on_a_service_that_is_down(cli, server):
    server.stop()
    assert "✗ Connection       Could not reach HOST" in cli("doctor").out
