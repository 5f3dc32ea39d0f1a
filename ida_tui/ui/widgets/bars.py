"""The lines above and below every screen."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ida_tui.i18n import _, later
from ida_tui.ui.keys import Command
from ida_tui.ui.spans import Row, Span, width_of

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser

SCREENS = {
    "browse": later("Browse"),
    "search": later("Search"),
    "failures": later("Failures"),
    "stats": later("Stats"),
}


def whose(app: "Browser") -> str:
    account = app.history.account
    if account is None:
        return _("opened files")
    return f"{app.history.user} @ {account.host}" if app.history.user else account.host


def top_bar(app: "Browser", width: int) -> Row:
    options = app.history.options
    flags = [options.label, options.offline and _("offline"), options.read_only and _("read-only")]
    left = [Span(" ida-tui", "bold accent"), *(Span(f"  {flag}", "warning") for flag in flags if flag)]
    left.append(Span(f"  {whose(app)}", "muted"))

    def tabs(named: Callable[[str], bool]) -> list[Span]:
        return [
            Span(
                f" {app.key_for(mode)} {_(title)} " if named(mode) else f" {app.key_for(mode)} ",
                "tab" if mode == app.current_mode else "muted",
                partial(app.call_later, app.action_screen, mode),
            )
            for mode, title in SCREENS.items()
        ]

    every = tabs(lambda _mode: True)
    return Row(left, every if width_of(left) + width_of(every) < width else tabs(app.current_mode.__eq__))


def key_bar(app: "Browser", commands: list[Command], width: int) -> Row:
    """Help and quit always show; the others give way from the right."""

    def hint(command: Command) -> list[Span]:
        run = partial(app.call_later, app.run_command, command)
        return [Span(f" {command.keys[0]}", "key", run), Span(f" {command.binding.tooltip} ", "muted", run)]

    status = (
        [Span(f"{app.service.status.text} ", app.service.status.style)] if app.service.status.text else []
    )
    always = [span for command in commands if command.node is app for span in hint(command)]
    hints: list[Span] = []
    for command in commands:
        if command.node is not app and width_of([*hints, *hint(command), *always, *status]) < width:
            hints += hint(command)
    return Row([*hints, *always], status)
