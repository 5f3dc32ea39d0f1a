"""Results go to standard output; notes and errors to standard error. Colour is for a terminal only."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TextIO

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.model.text import jsontext
from ida_tui.model.text.cleaning import clean
from ida_tui.render.tsv import tsv_line

_CODES = {"strong": 1, "muted": 2, "match": "1;33", "error": 31, "success": 32, "warning": 33, "accent": 36}


def prepare_streams() -> None:
    """A pipe gets the same bytes on every system, and a Windows console is told to obey escapes."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


@lru_cache(maxsize=8)  # it is asked for every word that could be coloured
def is_terminal(stream: TextIO) -> bool:
    if sys.platform == "win32" and stream.isatty():  # which NUL claims too
        import msvcrt
        from ctypes import byref, windll, wintypes

        handle = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
        return bool(windll.kernel32.GetConsoleMode(handle, byref(wintypes.DWORD())))
    return stream.isatty()


def on_terminal() -> bool:
    return is_terminal(sys.stdout)


def can_ask() -> bool:
    return sys.stdin is not None and is_terminal(sys.stdin)


def width() -> int:
    return shutil.get_terminal_size().columns


def has_colour(stream: TextIO | None = None) -> bool:
    return is_terminal(stream or sys.stdout) and not (
        os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    )


def paint(text: str, tone: str, stream: TextIO | None = None) -> str:
    return f"\x1b[{_CODES[tone]}m{text}\x1b[0m" if text and tone in _CODES and has_colour(stream) else text


@contextmanager
def _flushed() -> Iterator[None]:
    """So that a pipe gets each page as it arrives."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # how Windows says that the reader has gone
            raise BrokenPipeError(errno.EPIPE, error.strerror) from None
        raise


def write(*lines: str) -> None:
    """For text that has been cleaned."""
    with _flushed():
        sys.stdout.write("".join(f"{line}\n" for line in lines))


def write_bytes(content: bytes) -> None:
    with _flushed():
        sys.stdout.buffer.write(content)


def write_fields(rows: Iterable[Iterable[str]]) -> None:
    """The one way to print tab-separated rows, for a pipe."""
    write(*map(tsv_line, rows))


def write_json(*values: object) -> None:
    write(*(jsontext.dump(value, indent=0).decode() for value in values))


def note(text: str, tone: str = "muted") -> None:
    print(paint(clean(text), tone, sys.stderr), file=sys.stderr)


def warn(text: str) -> None:
    note(text, "warning")


def fail(message: str, advice: str = "") -> None:
    note(_("Error: {message}", message=message), "error")
    if advice:
        note(advice, "normal")


def report(error: IdaError) -> None:
    fail(error.message, str(error).removeprefix(error.message).strip())
