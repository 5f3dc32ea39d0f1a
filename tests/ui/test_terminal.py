"""The browser as a real process on a real terminal."""

import os
import re
import select
import signal
import subprocess
import sys

import pytest

from ida_tui.demo import session

pty = pytest.importorskip("pty", reason="needs a Unix terminal", exc_type=ImportError)


class Terminal:
    def __init__(self, *arguments, first="pass", **environment):
        self.keyboard, tty = pty.openpty()
        # Opening the terminal by name makes it the new session's own, so that closing it hangs up.
        start = f"import os, runpy; os.close(os.open({os.ttyname(tty)!r}, os.O_RDWR)); {first}; runpy.run_module('ida_tui', run_name='__main__')"
        environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "160", "LINES": "45", **environment}
        self.process = subprocess.Popen(
            [sys.executable, "-c", start, *arguments],
            stdin=tty,
            stdout=tty,
            stderr=tty,
            env=environment,
            start_new_session=True,
        )
        self._tty, self.output = tty, b""

    def sees(self, text):
        while text.encode() not in self.output:
            assert select.select([self.keyboard], [], [], 60)[0], self.output[-2000:]
            self.output += os.read(self.keyboard, 65536)

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def ends(self):
        while self.process.poll() is None:
            if select.select([self.keyboard], [], [], 0.05)[0]:
                self.output += os.read(self.keyboard, 65536)
        return self.process.returncode


@pytest.fixture
def start():
    started = []
    yield lambda *arguments, **environment: started.append(Terminal(*arguments, **environment)) or started[-1]
    for terminal in started:
        terminal.process.kill()
        terminal.process.wait()


def test_the_first_start_explains_and_offers_the_demo(start):
    terminal = start()
    terminal.sees("export JWT_TOKEN")
    terminal.type("d")
    terminal.sees("核心结论")
    terminal.type("q" + "wx" * 50)
    assert terminal.ends() == 0
    assert not re.search(
        rb"\x1b\[>\d+u", terminal.output
    )  # the Kitty keyboard mode loses an input method's text


def test_ctrl_z_gives_the_terminal_back_and_stops_the_whole_job(start):
    terminal = start(
        "--demo", first="os.killpg = lambda *job: os.write(1, f'stopping {job[1].name}'.encode())"
    )
    terminal.sees("核心结论")
    terminal.type("\x1a")
    terminal.sees("stopping SIGTSTP")
    before, _word, terminal.output = terminal.output.partition(b"stopping")
    assert b"\x1b[?1049l" in before
    terminal.sees("核心结论")
    terminal.type("q")
    assert terminal.ends() == 0


@pytest.mark.parametrize("how", ["window closed", "terminated"])
def test_it_ends_and_leaves_nothing_behind(start, tmp_path, how):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    terminal = start("--demo", TMPDIR=str(scratch))
    terminal.sees("核心结论")
    assert list(scratch.iterdir())
    if how == "terminated":
        terminal.process.send_signal(signal.SIGTERM)
        terminal.ends()
    else:
        os.close(terminal.keyboard)
        terminal.process.wait(60)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    "broken", ["ui.browse.tags.TagPicker.__init__ = f", "ui.state.browse.BrowseState._follow_cursor = g"]
)  # in a key's handler, and in a job
def test_a_crash_restores_the_terminal_and_prints_no_token(start, serve, broken):
    server = serve([session(1, "会话")])
    fault = "lambda *_: (lambda token: int(token))(os.environ['JWT_TOKEN'])"
    first = f"import ida_tui.ui.app; from ida_tui import ui; f = {fault}; exec('async def g(self): f()'); {broken}"
    terminal = start(first=first, IDA_DOMAIN=server.url, JWT_TOKEN=server.token)
    terminal.sees("会话")
    terminal.type("t")
    assert terminal.ends() == 1
    terminal.sees("Please report it")
    assert b"\x1b[?1049l" in terminal.output and b"ValueError" in terminal.output
    assert not any(part.encode() in terminal.output for part in server.token.split(".")[1:])
