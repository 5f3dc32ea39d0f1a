"""The first start, with no account: how to connect, and the demo."""

from functools import partial
from typing import Literal

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from ida_tui.config.settings import Settings
from ida_tui.i18n import _
from ida_tui.ui.dialogs.base import Choose, paragraphs
from ida_tui.ui.keys import bind
from ida_tui.ui.themed import STYLES, ThemedApp

Start = Literal["demo", "login"]


class Welcome(ThemedApp[Start]):
    CSS_PATH = [STYLES / "app.tcss", STYLES / "dialogs.tcss"]
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        bind("d", "start('demo')", "Try the demo"),
        bind("l", "start('login')", "Sign in"),
        bind("q,escape,ctrl+c", "quit", "Quit"),
        bind("right", "focus_next", "Next field"),
        bind("left", "focus_previous", "Previous field"),
    ]

    def compose(self) -> ComposeResult:
        self.screen.add_class("welcome")
        lines = [
            (_("Browse, review and triage your conversations with IDA."), "bold"),
            ("", ""),
            (
                _(
                    "No account is set up yet. Sign in once with a client id and secret, or export what you use with curl and start again:"
                ),
                "",
            ),
            ("", ""),
            ("  export IDA_DOMAIN=console.volcengine.com/bi/datawind", "accent"),
            ("  export JWT_TOKEN=…", "accent"),
            ("", ""),
            (_("The demo (ida-tui --demo) needs no account: it shows example data."), ""),
        ]
        buttons = [
            Choose(f"{_('Try the demo')} (d)", partial(self.exit, "demo"), "primary"),
            Choose(f"{_('Sign in')} (l)", partial(self.exit, "login")),
            Choose(f"{_('Quit')} (q)", self.exit),
        ]
        frame = Vertical(paragraphs(lines), Horizontal(*buttons, classes="buttons"), classes="dialog")
        frame.border_title = Content("ida-tui")
        yield frame

    def action_start(self, how: Start) -> None:
        self.exit(how)


def run_welcome(settings: Settings) -> Start | None:
    return Welcome(settings).run_or_raise()
