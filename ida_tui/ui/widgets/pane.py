"""A titled part of a screen, with a line for what went wrong."""

from typing import Any

from textual.app import ComposeResult
from textual.widget import Widget

from ida_tui.i18n import _
from ida_tui.model.errors import ServiceError
from ida_tui.ui.spans import Row, wrapped
from ida_tui.ui.state.changes import Updated
from ida_tui.ui.state.loader import Loader
from ida_tui.ui.state.subject import Clip
from ida_tui.ui.textual_compat import set_border_subtitle, set_border_title
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList


class Pane(Widget):
    """It shows its loader's error, and calls `redraw` when the loader has something new."""

    box: SearchBox | None = None

    def __init__(self, loader: Loader | None, *, id: str) -> None:
        super().__init__(id=id)
        self.notice = Lines(self._draw_error, classes="notice")
        self._loader = loader
        self._title = self._subtitle = ""
        if loader:
            loader.changed.on(Updated, lambda _change: self.redraw())

    def redraw(self) -> None:
        self.notice.redraw()

    def on_unmount(self) -> None:
        if self._loader:
            self._loader.close()

    @property
    def target(self) -> Widget:
        """What takes the focus."""
        raise NotImplementedError

    @property
    def is_current(self) -> bool:
        return self.has_class("-current")

    @property
    def crumb(self) -> str:
        """Its part of the breadcrumb."""
        return self._title

    def take_focus(self) -> None:
        if not self.is_current:
            self.screen.set_focus(self.target, scroll_visible=False)

    def clips(self) -> list[Clip]:
        """What can be copied from it, the likeliest first."""
        return []

    def link(self) -> str:
        """The web page of what it shows, if that is not the session's."""
        return ""

    def label(self, title: str, subtitle: str = "") -> None:
        if title != self._title:
            set_border_title(self, title)
        if subtitle != self._subtitle:
            set_border_subtitle(self, subtitle)
        self._title, self._subtitle = title, subtitle

    def _draw_error(self, width: int) -> list[Row]:
        if self._loader is None or (error := self._loader.error) is None:
            return []
        retry = _("Press {key} to try again.", key=self._loader.state.keys["refresh"])
        rows = wrapped(f"! {error.message}", width, "error", most=5)
        advice = " ".join(filter(None, (error.advice, retry if isinstance(error, ServiceError) else "")))
        rows += wrapped(advice, width, "muted", most=4) if advice else []
        request = _("Request id: {id}", id=error.request_id)
        return rows + (wrapped(request, width, "muted") if error.request_id else [])

    def start_search(self) -> None:
        if self.box is not None:
            self.box.display = True
            self.screen.set_focus(self.box)
            if not self.box.has_class("query"):  # a query is refined, a find is typed anew
                self.box.select_all()

    def enter(self) -> bool:
        """True if Enter did something here; otherwise the screen goes in."""
        if self.box is not None and self.screen.focused is self.box:
            self.screen.set_focus(self.target)
            return True
        return False

    def escape(self) -> bool:
        """True if there was something to clear; otherwise the screen goes back."""
        if self.box is None or not (self.box.value or self.screen.focused is self.box):
            return False
        self.screen.set_focus(self.target)
        self.box.set_text("")
        self.box.display = self.box.has_class("query")
        return True

    def next_match(self, direction: int) -> None:
        raise NotImplementedError


class ListPane(Pane):
    """A pane around one list, with perhaps something below it."""

    def __init__(self, view: VirtualList[Any], *below: Widget, loader: Loader | None = None, id: str) -> None:
        super().__init__(loader, id=id)
        self.view, self.rows, self._below = view, view.rows, below

    def redraw(self) -> None:
        super().redraw()
        if not self.rows.items:  # the reason may have changed
            self.view.redraw()

    def compose(self) -> ComposeResult:
        yield from (self.notice, self.view, *self._below)

    @property
    def target(self) -> Widget:
        return self.view

    def next_match(self, direction: int) -> None:
        """Where the search filters, every row matches."""
        self.view.move(direction)
