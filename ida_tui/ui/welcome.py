"""The app that shows the welcome page. Its keys cannot be remapped."""

from typing import Literal

from ida_tui.config.settings import Settings
from ida_tui.ui.commands import COMMANDS
from ida_tui.ui.dialogs.welcome import WelcomePage
from ida_tui.ui.keyboard import KeyboardApp
from ida_tui.ui.themed_app import STYLES

Start = Literal["demo", "login"]


class Welcome(KeyboardApp[Start]):
    CSS_PATH = [STYLES / "app.tcss", STYLES / "dialogs.tcss"]

    def get_default_screen(self) -> WelcomePage:
        return WelcomePage()


def run_welcome(settings: Settings) -> Start | None:
    return Welcome(settings, COMMANDS, {}).run_or_raise()
