"""Run the program as a process, on a terminal or not, or in this process. No run may leak a credential."""

import io
import json
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

import keyring
import pytest
from keyring.backend import KeyringBackend

from ida_tui.cli.entry import run_program
from ida_tui.demo import asset, session, step, task

PROGRAM = [sys.executable, "-m", "ida_tui"]
PATIENCE = 60
CTRL_C_ON_ITS_CONSOLE = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
assert system.AttachConsole(int(sys.argv[1]))
system.SetConsoleCtrlHandler(None, True)
assert system.GenerateConsoleCtrlEvent(0, 0)
"""
SQL = asset("execute_sql", content="```sql\nSELECT sum(gmv) FROM refunds\n```", result="共 2 行")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def server(serve, monkeypatch):
    """Three sessions, with the account exported."""
    steps = [step(2, 1, "sql_sandbox", "各省销售额", assets=[SQL], duration_ms=1200), step(1, 0, name="汇总")]
    failed = [task(n, "按渠道拆", "failed", reason=f"查询超时 {n}00 秒") for n in (20, 21)]
    server = serve(
        [
            session(
                1,
                "销量[/]",
                [task(10, "销售如何？", report="**结论：**增长", events=steps), task(11, report="好")],
                tags=["周报"],
            ),
            session(2, "退款归因", [*failed, task(22, state="working")], agent_id=431),
            session(3, "Empty", []),
        ]
    )
    monkeypatch.setenv("IDA_DOMAIN", server.url)
    monkeypatch.setenv("JWT_TOKEN", server.token)
    return server


@pytest.fixture
def with_secret(server, monkeypatch):
    monkeypatch.delenv("JWT_TOKEN")
    monkeypatch.setenv("IDA_CLIENT_ID", server.client_id)
    monkeypatch.setenv("IDA_CLIENT_SECRET", server.client_secret)


@pytest.fixture
def printed(server, tmp_path, monkeypatch):
    """All output. At the end, neither it nor any file holds a credential that the server knows."""
    monkeypatch.chdir(tmp_path)
    texts = []
    yield texts
    sent = {request.headers.get("authorization", "").removeprefix("Bearer ") for request in server.requests}
    written = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    for secret in filter(None, sent | {server.token, server.client_secret}):
        assert not any(secret in text for text in texts)
        assert not any(secret.encode() in content for content in written)


@pytest.fixture
def cli(printed, capsys, monkeypatch):
    def run(*arguments, input=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode())))
        result = Result(run_program(list(arguments)), *capsys.readouterr())
        printed.extend(result[1:])
        return result

    return run


@pytest.fixture
def start(printed):
    """A real process, which is ended with the test."""
    started = []

    def launch(*arguments, env=None, **streams):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),  # a console of its own
        } | streams
        started.append(subprocess.Popen([*PROGRAM, *arguments], env=os.environ | (env or {}), **streams))
        return started[-1]

    yield launch
    for each in started:
        each.kill()
        each.wait()


@pytest.fixture
def ctrl_c():
    def press(running):
        if sys.platform == "win32":
            subprocess.run([sys.executable, "-c", CTRL_C_ON_ITS_CONSOLE, str(running.pid)], check=True)
        else:
            running.send_signal(signal.SIGINT)

    return press


@pytest.fixture
def finish(printed):
    def wait(running):
        out, err = (stream.decode() for stream in running.communicate(timeout=PATIENCE))
        printed.extend((out, err))
        assert "Traceback" not in err
        return Result(running.returncode, out, err)

    return wait


@pytest.fixture
def process(start, finish):
    return lambda *arguments, **env: finish(start(*arguments, env=env))


@pytest.fixture
def terminal(start, printed):
    """A real process on a terminal. Each of `replies` is a prompt to wait for and the line to type."""
    pty = pytest.importorskip("pty", reason="needs a Unix terminal", exc_type=ImportError)

    def run(*arguments, replies=(), **env):
        ours, theirs = pty.openpty()
        env = {"COLUMNS": "80", "TERM": "xterm", "NO_COLOR": "1"} | env
        running = start(
            *arguments, env=env, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True
        )
        os.close(theirs)
        screen, waiting = b"", list(replies)
        with suppress(OSError), open(ours, "r+b", buffering=0) as line:
            while select.select([line], [], [], PATIENCE)[0] and (chunk := line.read(65536)):
                screen += chunk
                if waiting and waiting[0][0].encode() in screen and screen.endswith(b": "):
                    line.write(waiting.pop(0)[1].encode() + b"\n")
        printed.append(screen.decode().replace("\r\n", "\n"))
        return Result(running.wait(PATIENCE), printed[-1], "")

    return run


@pytest.fixture
def ring():
    """A keyring in this process, as a dictionary."""
    secrets = {}

    class Memory(KeyringBackend):
        priority = 0

        def get_password(self, service, username):
            return secrets.get(username)

        def set_password(self, service, username, password):
            secrets[username] = password

        def delete_password(self, service, username):
            del secrets[username]

    before = keyring.get_keyring()
    keyring.set_keyring(Memory())
    yield secrets
    keyring.set_keyring(before)
