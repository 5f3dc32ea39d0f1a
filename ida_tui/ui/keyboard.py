"""How a key finds its command. The commands themselves are in `commands.py`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar, cast
from unicodedata import normalize

from textual import events
from textual.keys import format_key, key_to_character
from textual.screen import Screen
from textual.widget import AwaitMount, Widget
from textual.widgets import Input

from ida_tui.config.settings import Settings
from ida_tui.ui.textual_compat import deliver
from ida_tui.ui.themed_app import ThemedApp

T = TypeVar("T")

# What a Chinese input method sends for these keys.
_FULL_WIDTH = {"？": "?", "【": "[", "】": "]", "、": "/", "《": "<", "》": ">", "\u3000": " "}
_KEY_NAMES = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn"} | {
    key: key.title() for key in ("enter", "tab", "space", "delete", "home", "end", "shift", "ctrl")
}


def _always(_target: object) -> bool:
    return True


class Command(NamedTuple, Generic[T]):
    name: str  # as under `[keys]` in the settings
    keys: str  # apart by commas
    words: str  # for help and the palette
    run: Callable[[T], object]
    when: Callable[[T], object] = _always
    hint: str = ""  # for the footer
    hint_when: Callable[[T], object] = _always


class CommandGroup(NamedTuple, Generic[T]):
    """Commands that act on the focused widget, a pane or the screen, whichever is an instance of `on`."""

    on: type[T] | tuple[type[T], ...]
    title: str  # its heading in help
    commands: Sequence[Command[T]]
    where: Callable[[T], object] = _always  # unlike `when`, it also keeps the commands out of help
    before: Callable[[T], object] = _always


class Offer(NamedTuple):
    """A command on the present screen, with what it acts on and its keys after remapping."""

    command: Command[Any]
    group: CommandGroup[Any]
    target: Widget
    keys: Sequence[str]

    @property
    def available(self) -> bool:
        return bool(self.command.when(self.target))

    @property
    def shown_keys(self) -> list[str]:
        return [_shown(key) for key in self.keys]


def _shown(key: str) -> str:
    parts = [_KEY_NAMES.get(part) or format_key(part) for part in key.split("+")] if key != "+" else [key]
    return "+".join([*parts[:-1], parts[-1].upper() if len(parts) > 1 and len(parts[-1]) == 1 else parts[-1]])


def _split(keys: str) -> list[str]:
    return [key.strip() for key in keys.split(",") if key.strip()]


def _plain(key: str) -> str:
    """The same for `?`, `question_mark` and `？`."""
    character = key_to_character(key) or key
    return _FULL_WIDTH.get(character) or normalize("NFKC", character)


class _Printable(str):
    """An input method's wide space, which text fields would otherwise refuse as unprintable."""

    def isprintable(self) -> bool:
        return True


def keyboard_of(widget: Widget) -> "KeyboardApp[Any]":
    return cast("KeyboardApp[Any]", widget.app)


class KeyScreen(Screen[None]):
    AUTO_FOCUS = ""
    panes: Sequence[Widget] = ()  # their commands work wherever the focus is
    takes_stray_letters: Input | None = None

    @property
    def keyboard(self) -> "KeyboardApp[Any]":
        return keyboard_of(self)

    def catch_up(self) -> None:
        """Bring whatever lags the cursor up to date, as a command is about to act on it."""


class KeyboardApp(ThemedApp[T], inherit_bindings=False):
    """It handles each key to the end before it takes the next.

    Textual passes a key through each widget's queue, so keys typed ahead, as over a slow link, can arrive
    before the focus has moved: the `x` of `/xs` would ask to hide a task.
    """

    def __init__(
        self, settings: Settings, table: Sequence[CommandGroup[Any]], remapped: Mapping[str, str]
    ) -> None:
        super().__init__(settings)
        self._table = table
        self._remapped = {name: _split(keys) for name, keys in remapped.items()}
        self._usual = {command.keys: _split(command.keys) for group in table for command in group.commands}
        on_screens = self._first_keys([group for group in table if group.title])
        by_palette = on_screens.get("palette", "")
        # For hints, by a command's name: its first key or, if it has none left, the way through the palette.
        self.keys = self._first_keys([group for group in table if not group.title]) | {
            name: key or (by_palette and f"{by_palette} {name}") for name, key in on_screens.items()
        }

    def _first_keys(self, groups: Sequence[CommandGroup[Any]]) -> dict[str, str]:
        commands = [command for group in groups for command in group.commands]
        first: dict[str, str] = {}
        for command, keys in zip(commands, self._keys_among(commands), strict=True):
            first.setdefault(command.name, _shown(keys[0]) if keys else "")
        return first

    def _keys_among(self, commands: Sequence[Command[Any]]) -> list[list[str]]:
        """A key that the user has given to one command is taken from the others."""
        taken = {_plain(key) for command in commands for key in self._remapped.get(command.name, ())}
        return [
            self._remapped[command.name]
            if command.name in self._remapped
            else [key for key in self._usual[command.keys] if not (taken and _plain(key) in taken)]
            for command in commands
        ]

    def offers(self, screen: Screen[Any]) -> list[Offer]:
        """In the table's order."""
        targets = [screen.focused, *(screen.panes if isinstance(screen, KeyScreen) else ()), screen]
        offered = [
            (command, group, target)
            for group in self._table
            for target in [target for target in targets if isinstance(target, group.on)][:1]
            if target and group.where(target)
            for command in group.commands
        ]
        keys = self._keys_among([command for command, _group, _target in offered])
        return [Offer(*offer, its_keys) for offer, its_keys in zip(offered, keys, strict=True)]

    def run_offer(self, offer: Offer) -> bool:
        """False if it is not available."""
        if isinstance(self.screen, KeyScreen) and offer.target is not self.focused:
            self.screen.catch_up()
        if available := offer.available:
            offer.group.before(offer.target)
            offer.command.run(offer.target)
        return available

    def run_named(self, name: str) -> bool:
        return any(self.run_offer(offer) for offer in self.offers(self.screen) if offer.command.name == name)

    def key_pressed(self) -> None:
        """Before each key is handled."""

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
        elif self.screen_stack and self.return_code is None:  # keys can follow the one that quits
            self.app_focus = True
            self.key_pressed()
            await self._screen_mounted()
            if isinstance(event, events.Key):
                await self._press(event)
            elif self.focused:
                await deliver(self.focused, event)
            await self._screen_mounted()

    async def _screen_mounted(self) -> None:
        while self.screen_stack and not self.screen.is_mounted and self.return_code is None:
            await AwaitMount(self.screen, [self.screen])

    async def _press(self, event: events.Key) -> None:
        """Text goes to a field. Any other key goes to the focused widget, and then to what is around it."""
        screen, focused = self.screen, self.focused
        if event.character == "\u3000":
            event.character = _Printable(event.character)
        if (
            focused
            and focused.check_consume_key(event.key, event.character)
            and await deliver(focused, event)
        ):
            return
        if event.key == "ctrl+q":  # Textual's way out of any app, also from a dialog
            await self.action_quit()
            return
        key = _plain(event.character if event.character and event.is_printable else event.key)
        offers = [offer for offer in self.offers(screen) if key in map(_plain, offer.keys)]
        if any(self.run_offer(offer) for offer in offers if offer.target is focused):
            return
        if event.key == "enter" and isinstance(focused, Input) and self.run_named("enter"):
            return
        stock = screen.active_bindings.get(event.key)
        if focused and await deliver(focused, event):
            return
        stock_first = stock and (stock.node is focused or event.key == "ctrl+c")  # which copies a selection
        if stock and stock_first and await self.run_action(stock.binding.action, stock.node):
            return
        if any(self.run_offer(offer) for offer in offers if offer.target is not focused):
            return
        if stock and not stock_first and await self.run_action(stock.binding.action, stock.node):
            return
        if event.is_printable and isinstance(screen, KeyScreen) and screen.takes_stray_letters:
            screen.set_focus(screen.takes_stray_letters)
            await deliver(screen.takes_stray_letters, event)
