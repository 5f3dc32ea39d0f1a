"""Every private part of Textual that we touch. tests/ui/test_textual_compat.py fails when one changes."""

from typing import Any, TypeVar

from textual import events
from textual.app import App
from textual.content import Content
from textual.geometry import Region
from textual.notifications import Notification
from textual.widget import Widget

T = TypeVar("T")


class QuietCrashApp(App[T]):
    """Textual's crash report shows local variables, which can hold a token. This app prints none."""

    def _print_error_renderables(self) -> None:
        pass

    def _fatal_error(self) -> None:
        self._close_messages_no_wait()

    @property
    def crash(self) -> Exception | None:
        return self._exception


async def deliver(widget: Widget, event: events.Key | events.Paste) -> bool:
    """Run the widget's handlers now, not through its queue, and without bubbling. True if one took the event."""
    vars(event)["bubble"] = False
    await widget._on_message(event)
    return event._stop_propagation


def notifications(app: App[Any]) -> list[Notification]:
    return list(app._notifications)


def withdraw(app: App[Any], notification: Notification) -> None:
    app._unnotify(notification)


def set_border_title(widget: Widget, title: str) -> None:
    """Repaints one line, where setting `border_title` repaints the whole widget."""
    widget._border_title = Content(title)
    widget.refresh(Region(-1, -1, widget.outer_size.width, 1))


def set_border_subtitle(widget: Widget, subtitle: str) -> None:
    widget._border_subtitle = Content(subtitle) if subtitle else None
    widget.refresh(Region(-1, widget.outer_size.height - 2, widget.outer_size.width, 1))
