"""Keys as data. Bindings, the footer, help, the palette and remapping all start from `bind`."""

from textual.binding import Binding

from ida_tui.i18n import _


def bind(keys: str, action: str, english: str, *, footer: bool = False, priority: bool = False) -> Binding:
    """The action's name is also the binding's name under `[keys]` in the settings file."""
    return Binding(keys, action, _(english), show=footer, priority=priority, id=action.rpartition(".")[2])
