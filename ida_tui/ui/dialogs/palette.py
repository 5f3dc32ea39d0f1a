"""The command palette: every binding, for those whose input method swallows letters."""

from functools import partial

from textual.widget import Widget

from ida_tui.i18n import _
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.screens.base import MainScreen


class Palette(Picker):
    def __init__(self, screen: MainScreen) -> None:
        app = screen.browser
        commands = [
            command for command in screen.commands() if command.available and command.name != "palette"
        ]
        commands.sort(key=lambda command: command.node is screen.focused or command.owner == "MainScreen")
        choices = [
            Choice(
                c.binding.description,
                partial(app.call_next, app.run_command, c),
                note=c.keys[0],
                alias=c.name,
            )
            for c in commands
        ]
        super().__init__(_("Command palette"), choices)

    def first_focus(self) -> Widget:
        return self.box
