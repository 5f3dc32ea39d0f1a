"""Keys as data. Bindings, the footer, help, the palette and remapping all start from `bind`."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from pkgutil import walk_packages
from typing import NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import format_key

from ida_tui import ui
from ida_tui.i18n import _

# What a Chinese input method sends for these keys.
FULL_WIDTH = {"？": "?", "【": "[", "】": "]", "、": "/", "《": "<", "》": ">", "\u3000": " "}
_KEY_NAMES = {
    "escape": "Esc",
    "enter": "Enter",
    "tab": "Tab",
    "space": "Space",
    "delete": "Delete",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
    "shift": "Shift",
    "ctrl": "Ctrl",
}

_usual_keys: dict[str, str] = {}  # by name, for the modules loaded so far


def bind(keys: str, action: str, english: str, *, footer: str = "") -> Binding:
    """`footer` is its short label there. The action's last word names it under `[keys]` in the settings."""
    name = re.findall(r"\w+", action)[-1]
    _usual_keys.setdefault(name, keys)
    return Binding(keys, action, _(english), show=bool(footer), tooltip=footer and _(footer), id=name)


class Command(NamedTuple):
    node: DOMNode
    binding: Binding
    owner: str  # the class that declares it
    keys: list[str]  # as they are shown, after remapping

    @property
    def name(self) -> str:
        return self.binding.id or ""

    @property
    def available(self) -> bool:
        action, _bracket, argument = self.binding.action.partition("(")
        return bool(self.node.check_action(action, (argument.strip("')"),) if argument else ()))


def commands_of(node: DOMNode, keymap: Mapping[str, str]) -> Iterator[Command]:
    """Our own bindings on a widget, a screen or the app."""
    seen = set()
    for ancestor in type(node).__mro__:
        for binding in (
            vars(ancestor).get("BINDINGS", ()) if ancestor.__module__.startswith("ida_tui") else ()
        ):
            if binding.id not in seen:
                seen.add(binding.id)
                keys = keymap.get(binding.id, binding.key)
                yield Command(
                    node, binding, ancestor.__name__, [_display(key.strip()) for key in keys.split(",")]
                )


def key_for(name: str, keymap: Mapping[str, str]) -> str:
    return _display(keymap.get(name, _usual_keys[name]).split(",")[0].strip())


def every_name() -> dict[str, str]:
    """With its usual keys. It loads the whole interface."""
    for module in walk_packages(ui.__path__, f"{ui.__name__}."):
        import_module(module.name)
    return _usual_keys


def _display(key: str) -> str:
    parts = [_KEY_NAMES.get(part) or format_key(part) for part in key.split("+")] if key != "+" else [key]
    return "+".join([*parts[:-1], parts[-1].upper() if len(parts) > 1 and len(parts[-1]) == 1 else parts[-1]])


MOVING = [
    bind("down,j", "cursor_down", "Down"),
    bind("up,k", "cursor_up", "Up"),
    bind("pagedown", "page_down", "Page down"),
    bind("pageup", "page_up", "Page up"),
    bind("home,g", "first", "First"),
    bind("end,G", "last", "Last"),
]
