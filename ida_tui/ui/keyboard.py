"""An app that handles each key to the end before it takes the next."""

from typing import TypeVar
from unicodedata import normalize

from textual import events
from textual.keys import _character_to_key
from textual.widgets import Input

from ida_tui.ui.keys import FULL_WIDTH
from ida_tui.ui.themed import ThemedApp

T = TypeVar("T")


class KeyboardApp(ThemedApp[T]):
    """Textual passes a key through each widget's queue, so keys typed ahead, as over a slow link, can
    arrive before the focus has moved: the `x` of `/xs` would ask to hide a task."""

    def before_key(self, key: str) -> None:
        """Whatever must be up to date before a key acts."""

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.before_key(event.key)
            self.app_focus = True
            focused, key = self.focused, event.key
            if isinstance(focused, Input) and event.is_printable and event.character:
                focused.replace(event.character, *focused.selection)
                return
            if event.character and not event.character.isascii():
                typed = FULL_WIDTH.get(event.character) or normalize("NFKC", event.character)
                key = "space" if typed == " " else _character_to_key(typed) if len(typed) == 1 else key
            if await self._check_bindings(key, priority=True) or await self._check_bindings(key):
                return
            field = getattr(self.screen, "takes_stray_letters", None)
            if isinstance(field, Input) and event.is_printable and event.character:
                self.screen.set_focus(field)
                field.insert_text_at_cursor(event.character)
                return
        await super().on_event(event)
