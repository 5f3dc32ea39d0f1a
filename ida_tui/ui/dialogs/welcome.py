"""The first start, with no account: how to connect, and the demo."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from ida_tui.i18n import _
from ida_tui.ui.dialogs.base import Choose, paragraphs
from ida_tui.ui.keyboard import KeyScreen
from ida_tui.ui.spans import Span


class WelcomePage(KeyScreen):
    AUTO_FOCUS = "Button"

    def compose(self) -> ComposeResult:
        how = _(
            "No account is set up yet. Sign in once with a client id and secret, or export what you use with curl and start again:"
        )
        lines = [
            *(Span(_("Browse, review and triage your conversations with IDA."), "bold"), Span("")),
            *(Span(how), Span("")),
            Span("  export IDA_DOMAIN=console.volcengine.com/bi/datawind", "accent"),
            *(Span("  export JWT_TOKEN=…", "accent"), Span("")),
            Span(_("The demo (ida-tui --demo) needs no account: it shows example data.")),
        ]
        labels = {"demo": _("Try the demo"), "login": _("Sign in"), "quit": _("Quit")}
        keys, run = self.keyboard.keys, self.keyboard.run_named
        buttons = [Choose(f"{label} ({keys[name]})", partial(run, name)) for name, label in labels.items()]
        buttons[0].variant = "primary"
        frame = Vertical(paragraphs(lines), Horizontal(*buttons, classes="buttons"), classes="dialog")
        frame.border_title = Content("ida-tui")
        yield frame
