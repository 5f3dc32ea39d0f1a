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
        if not isinstance(event, events.Key):
            await super().on_event(event)
        elif self.screen_stack and not self._exit:  # keys can follow the one that quits
            self.app_focus = True
            self.before_key(event.key)
            await self._press(event.key, event.character or "")

    async def _press(self, key: str, character: str) -> None:
        """A key that nothing wants ends here: passed on, it would come back to whatever had the focus by then."""
        is_text = bool(character) and (character.isprintable() or character in FULL_WIDTH)
        if is_text and isinstance(focused := self.focused, Input):
            focused.replace(character, *focused.selection)
            return
        if not character.isascii():
            typed = FULL_WIDTH.get(character) or normalize("NFKC", character)
            key = "space" if typed == " " else _character_to_key(typed) if len(typed) == 1 else key
        if await self._check_bindings(key, priority=True) or await self._check_bindings(key):
            return
        if is_text and isinstance(field := getattr(self.screen, "takes_stray_letters", None), Input):
            self.screen.set_focus(field)
            field.insert_text_at_cursor(character)
