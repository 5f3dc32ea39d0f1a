"""The command palette: every binding, for those whose input method swallows letters."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from ida_tui.model.matching import match_name
from ida_tui.ui.keys import Command
from ida_tui.ui.screens.base import MainScreen

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser


class Bindings(Provider):
    def _commands(self) -> Iterator[tuple[Command, Content, Callable[[], object]]]:
        app = cast("Browser", self.app)
        every = list(self.screen.commands()) if isinstance(self.screen, MainScreen) else []
        for command in sorted(every, key=lambda command: command.node is self.focused):  # moving comes last
            if command.available and command.name != "palette":
                shown = Content.assemble(command.binding.description, (f"  {command.keys[0]}", "dim"))
                yield command, shown, partial(app.run_command, command)

    async def discover(self) -> Hits:
        for command, shown, run in self._commands():
            yield DiscoveryHit(shown, run, command.binding.description)

    async def search(self, query: str) -> Hits:
        for command, shown, run in self._commands():
            # The name is English in every language.
            if match := match_name(f"{command.binding.description} {command.name}", query.split()):
                start = min(match.places, default=0)
                yield Hit(1 / (1 + match.closeness + start / 1000), shown, run, command.binding.description)
