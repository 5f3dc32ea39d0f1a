"""A titled part of a screen, with a line for what went wrong."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Region
from textual.widget import Widget

from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, ServiceError
from ida_tui.ui.spans import Row, wrapped
from ida_tui.ui.widgets.inked import Lines
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList

if TYPE_CHECKING:
    from textual.worker import WorkType

    from ida_tui.ui.app import Browser


class InBrowser(Widget):
    @property
    def browser(self) -> "Browser":
        return cast("Browser", self.app)

    @property
    def history(self) -> History:
        return self.browser.history

    def work(self, group: str, job: Callable[..., Coroutine[Any, Any, None]], *args: object) -> None:
        """Start a job in place of the group's last one, whose late result would no longer be wanted."""
        self.run_worker(cast("WorkType[None]", partial(job, *args)), group=group, exclusive=True)


class Pane(InBrowser):
    box: SearchBox | None = None

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.error: IdaError | None = None
        self.notice = Lines(self._draw_error, classes="notice")
        self._labels = ("", "")

    @property
    def target(self) -> Widget:
        """What takes the focus."""
        raise NotImplementedError

    @property
    def crumb(self) -> str:
        """Its part of the breadcrumb."""
        return self._labels[0]

    def label(self, title: str, subtitle: str = "") -> None:
        """Setting `border_title` would repaint the whole pane, and these change with every key."""
        width, height = self.outer_size
        if title != self._labels[0]:
            self._border_title = Content(title)
            self.refresh(Region(-1, -1, width, 1))
        if subtitle != self._labels[1]:
            self._border_subtitle = Content(subtitle) if subtitle else None
            self.refresh(Region(-1, height - 2, width, 1))
        self._labels = title, subtitle

    def set_error(self, error: IdaError | None) -> None:
        if error is not self.error:
            self.error = error
            self.notice.redraw()
            if error:
                self.browser.service.failed(error)

    def _draw_error(self, width: int) -> list[Row]:
        if self.error is None:
            return []
        error = self.error
        retry = _("Press {key} to try again.", key=self.browser.key_for("refresh"))
        rows = wrapped(f"! {error.message}", width, "error", most=5)
        advice = " ".join(filter(None, (error.advice, retry if isinstance(error, ServiceError) else "")))
        rows += wrapped(advice, width, "muted", most=4) if advice else []
        return rows + (
            wrapped(_("Request id: {id}", id=error.request_id), width, "muted") if error.request_id else []
        )

    def start_search(self) -> None:
        if self.box is not None:
            self.box.display = True
            self.screen.set_focus(self.box)
            if not self.box.has_class("query"):  # a query is refined, a find is typed anew
                self.box.select_all()

    def enter(self) -> bool:
        """True if Enter did something here; otherwise the screen goes in."""
        if self.box is not None and self.screen.focused is self.box:
            self.box.tell()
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
        """Where the search filters, every row matches."""
        move = getattr(self.target, "action_cursor_down" if direction > 0 else "action_cursor_up")
        move()


class ListPane(Pane):
    """A pane around one list, with perhaps something below it."""

    def __init__(self, rows: VirtualList[Any], *below: Widget, id: str) -> None:
        super().__init__(id=id)
        self._rows, self._below = rows, below

    def compose(self) -> ComposeResult:
        yield from (self.notice, self._rows, *self._below)

    @property
    def target(self) -> Widget:
        return self._rows


def freshness(history: History, *, fresh: bool, checking: bool) -> str:
    if fresh or history.account is None:
        return ""
    return _("cached, checking…") if checking else _("cached")
