"""What the browser and the welcome page share: themes, notices, and an orderly end."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter
from textual.notifications import SeverityLevel
from textual.theme import Theme

from ida_tui.config.settings import Settings
from ida_tui.model.text.cleaning import clean
from ida_tui.render.layout.wrapping import with_sure_widths
from ida_tui.ui.textual_compat import QuietCrashApp, notifications, withdraw

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the styles inside the package; a checkout has them beside it.
STYLES = next(folder for folder in (_PACKAGE / "styles", _PACKAGE.parent / "styles") if folder.is_dir())

_DARK = Theme(
    "ida-dark",
    *("#6aa5f8", "#b392f0", "#e3b341", "#f4716b", "#56c28b", "#4fc9d6"),
    foreground="#d5dae3",
    background="#12151c",
    surface="#191d27",
    panel="#222838",
)
_LIGHT = Theme(
    "ida-light",
    *("#2a6fdb", "#8250df", "#c58a00", "#d1342f", "#1a8a4a", "#0a8496"),
    foreground="#22272f",
    background="#fcfcfd",
    surface="#f1f3f6",
    panel="#e4e8ee",
    dark=False,
)


if sys.platform == "win32":

    def _when_console_closes(end: Callable[[], object]) -> object:
        """Returns the handler, which lasts only as long as it is referred to."""
        from ctypes import WINFUNCTYPE, windll, wintypes

        @WINFUNCTYPE(wintypes.BOOL, wintypes.DWORD)
        def handler(event: int) -> bool:
            if event == signal.CTRL_C_EVENT:
                return False
            end()
            threading.Event().wait()  # Windows ends the process as soon as this returns
            return True

        windll.kernel32.SetConsoleCtrlHandler(handler, True)
        return handler


class _SureWidths(LineFilter):
    """One cell more or less than Textual counts would shift the rest of the line, borders and all."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            it if (text := with_sure_widths(it.text)) is it.text else it._replace(text=text)
            for it in segments
        ]


_SURE_WIDTHS = _SureWidths()


class ThemedApp(QuietCrashApp[T]):
    ENABLE_COMMAND_PALETTE = False  # ours has buttons, pinyin and our own words

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.animation_level = "none"
        for theme in (_DARK, _LIGHT):
            self.register_theme(theme)
        self.theme = settings.theme if settings.theme in self.available_themes else _DARK.name
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_as = self.theme

    def refresh_css(self, animate: bool = True) -> None:
        """Choosing the first theme would otherwise parse the styles three times before the first frame."""
        if self._styled_as != self.theme:
            self._styled_as = self.theme
            super().refresh_css(animate)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), _SURE_WIDTHS]

    def suspend_to_shell(self) -> None:
        """Textual's own action stops this process alone, which hangs the terminal under `make` or `uvx`."""
        if sys.platform != "win32" and not self.is_headless:
            with self.suspend():
                textuals = signal.signal(
                    signal.SIGTSTP, signal.SIG_DFL
                )  # ignored where no shell could resume us
                os.killpg(0, signal.SIGTSTP)
                signal.signal(signal.SIGTSTP, textuals)

    def on_load(self) -> None:
        # From Python 3.12 Textual starts tasks eagerly, which mounts a mode's widgets before its screen is on the stack.
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        """Closing the window still ends the program in good order, so that hidden text is scrubbed."""
        if self.is_headless:
            return
        loop = asyncio.get_running_loop()
        if sys.platform == "win32":
            self._console_handler = _when_console_closes(lambda: loop.call_soon_threadsafe(self.exit))
            return

        def hang_up(*_signal: object) -> None:
            # SIGCONT follows, and would restart Textual's input thread.
            signal.signal(signal.SIGCONT, lambda *_signal: None)
            nowhere = os.open(os.devnull, os.O_WRONLY)
            for stream in (1, 2):
                os.dup2(nowhere, stream)
            loop.call_soon_threadsafe(self.exit)

        signal.signal(signal.SIGHUP, hang_up)
        loop.add_signal_handler(signal.SIGTERM, self.exit)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """A new message replaces earlier good news, and an earlier copy of itself."""
        self.drop_good_news(also=message)
        super().notify(clean(message)[:1000], title=title, severity=severity, timeout=timeout, markup=False)

    def drop_good_news(self, also: str = "") -> None:
        for earlier in notifications(self):
            if earlier.severity == "information" or earlier.message == also:
                withdraw(self, earlier)

    def drop_all_but_errors(self) -> None:
        for earlier in notifications(self):
            if earlier.severity != "error":
                withdraw(self, earlier)

    def run_or_raise(self) -> T | None:
        """A crash reaches the caller once the terminal is restored."""
        result = self.run()
        if self.crash:
            raise self.crash
        return result
