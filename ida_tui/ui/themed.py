"""The look and the manners that the browser and the welcome page share."""

import asyncio
import os
import signal
import sys
from pathlib import Path
from typing import TypeVar

from textual.app import App
from textual.theme import Theme

from ida_tui.config.settings import Settings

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


class ThemedApp(App[T]):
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

    def on_load(self) -> None:
        # From Python 3.12 Textual starts tasks eagerly, which mounts a mode's widgets before its screen is on the stack.
        asyncio.get_running_loop().set_task_factory(None)

    def on_mount(self) -> None:
        """Closing the window still ends the program in good order, so that hidden text is scrubbed."""
        if sys.platform == "win32" or self.is_headless:
            return
        loop = asyncio.get_running_loop()

        def hang_up(*_signal: object) -> None:
            signal.signal(
                signal.SIGCONT, lambda *_signal: None
            )  # it follows, and would restart the input thread
            nowhere = os.open(os.devnull, os.O_WRONLY)
            for stream in (1, 2):
                os.dup2(nowhere, stream)
            loop.call_soon_threadsafe(self.exit)

        signal.signal(signal.SIGHUP, hang_up)
        loop.add_signal_handler(signal.SIGTERM, self.exit)

    def _print_error_renderables(self) -> None:
        """Textual's crash report shows local variables, which can hold a token."""

    def _fatal_error(self) -> None:
        self._close_messages_no_wait()

    def run_or_raise(self) -> T | None:
        """A crash reaches the caller once the terminal is restored."""
        result = self.run()
        if self._exception:
            raise getattr(self._exception, "error", self._exception)  # a worker's comes wrapped
        return result
