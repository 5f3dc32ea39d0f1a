"""A program in a real pseudo-terminal. No terminal query is answered, whoever asks."""

import codecs
import os
import re
import select
import signal
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

import psutil
from rich.cells import cell_len

from bench.environments import WORK
from bench.sampling import Failed, Figure

COLUMNS, LINES = 160, 45
ENTER, HOME, END, CLEAR_LINE = "\r", "\x1b[H", "\x1b[F", "\x15"
PATIENCE = 60
# Longer than any pause after which the browser starts work of its own accord.
_QUIET_SECONDS = 0.35
_MOVE = re.compile(r"\x1b\[[\d;]*H")
_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b(?:\(B|[=>])|\r")

Expected = str | Callable[[str], object]  # a regular expression, or a test of the text


def paste(text: str) -> str:
    """One edit, as when an input method commits a word."""
    return f"\x1b[200~{text}\x1b[201~"


class Terminal:
    def __init__(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (LINES, COLUMNS))
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._unfinished = ""
        self.written: list[tuple[float, str]] = []  # since the last input, without escapes
        self._began = time.monotonic()
        self._process = psutil.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
            cwd=environment["HOME"],
            start_new_session=True,
        )
        self.pid = self._process.pid
        os.close(slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.written)

    @property
    def memory(self) -> Figure:
        return Figure(self._process.memory_info().rss / 2**20, "MB")

    def send(self, keys: str) -> None:
        self._begin()
        os.write(self._master, keys.encode())

    def press(self, keys: str, expected: Expected) -> Figure:
        self.send(keys)
        return self.wait_for(expected)

    def step(self, keys: str, expected: Expected) -> Figure:
        """A key pressed once the program has nothing left to do."""
        self.settle()
        return self.press(keys, expected)

    def prepare(self, *keys: str) -> None:
        """Keys that are not timed."""
        for each in keys:
            self.send(each)
            self.settle(0.1)

    def resize(self, columns: int, expected: str) -> Figure:
        """Until `expected` is drawn below a frame of the new width."""

        def redrawn(text: str) -> bool:
            tops = (top for top in re.finditer(r"(?m)^╭.*╮$", text) if cell_len(top[0]) == columns)
            return any(re.search(expected, text[top.end() :]) for top in tops)

        self.settle()
        self._begin()
        termios.tcsetwinsize(self._master, (LINES, columns))
        self._process.send_signal(signal.SIGWINCH)
        return self.wait_for(redrawn)

    def wait_for(self, expected: Expected) -> Figure:
        """The time from the launch or the last input until the piece that completes it arrived."""
        shows = re.compile(expected).search if isinstance(expected, str) else expected
        while not shows(self.text):
            if not self._read(self._began + PATIENCE - time.monotonic()):
                name = expected if isinstance(expected, str) else expected.__name__
                raise self._failure(f"`{name}` never showed")
        return Figure(self.written[-1][0] - self._began)

    def watch(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._read(deadline - time.monotonic()):
            pass

    def settle(self, quiet: float = _QUIET_SECONDS) -> None:
        """Wait until the program all but stops using the processor."""
        for _ in range(int(PATIENCE / quiet)):
            before = self._busy_seconds()
            self.watch(quiet)
            if self._busy_seconds() - before < 0.015:
                return
        raise self._failure("it never came to rest")

    def _busy_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

    def _begin(self) -> None:
        while select.select([self._master], [], [], 0)[0]:
            self._read(1)
        self.written = []
        self._began = time.monotonic()

    def _read(self, seconds: float) -> bool:
        if seconds <= 0 or not select.select([self._master], [], [], seconds)[0]:
            return False
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:
            data = b""
        arrived = time.monotonic()
        if not data:
            raise self._failure("the program ended")
        text = _ESCAPE.sub("", _MOVE.sub("\n", self._unfinished + self._decode(data)))
        text, escape, rest = text.partition("\x1b")
        self._unfinished = escape + rest
        self.written.append((arrived, text))
        return True

    def _failure(self, reason: str) -> Failed:
        log = WORK / "failures" / f"{self._process.pid}.txt"
        log.parent.mkdir(exist_ok=True)
        log.write_text(self.text, encoding="utf-8")
        return Failed(f"{reason} (.bench/failures/{log.name})")
