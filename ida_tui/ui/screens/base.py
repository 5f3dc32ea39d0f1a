"""What all full screens share: the bars, and panes that show one at a time where room is short."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from ida_tui.i18n import _
from ida_tui.ui.keys import Command, bind, commands_of
from ida_tui.ui.spans import Row, Span, fit, width_of
from ida_tui.ui.widgets.bars import key_bar, top_bar
from ida_tui.ui.widgets.inked import Lines
from ida_tui.ui.widgets.pane import InBrowser, Pane
from ida_tui.ui.widgets.search_box import SearchBox

NARROW = 100
_LONGEST_CRUMB = 30


class MainScreen(InBrowser, Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS = [
        bind("tab", "next_pane", "Next pane"),
        bind("shift+tab", "previous_pane", "Previous pane"),
        bind("enter", "enter", "Go in", footer="open"),
        bind("escape", "back", "Clear, then go back", footer="back"),
        bind("slash", "find", "Search in this pane", footer="search"),
        bind("n", "next_match", "Next match"),
        bind("N", "previous_match", "Previous match"),
        bind("z", "zoom", "Zoom this pane", footer="zoom"),
    ]
    # Which hints come first in the footer; the rest follow in the order of their bindings.
    FIRST_HINTS: Sequence[str] = ("enter", "back", "find")

    panes: Sequence[Pane]

    def __init__(self) -> None:
        super().__init__()
        self._top = Lines(lambda width: [top_bar(self.browser, width)], classes="bar")
        self._crumbs = Lines(self._draw_crumbs, classes="crumbs")
        self._keys = Lines(self._draw_keys, classes="bar")
        self._pane: Pane | None = None
        self._zoomed = False
        self._seen_changes = 0

    def body(self) -> ComposeResult:
        yield from self.panes

    def compose(self) -> ComposeResult:
        self._arrange(self.app.size.width)
        self._seen_changes = self.browser.changes
        yield from (self._top, self._crumbs, *self.body(), self._keys)

    @property
    def pane(self) -> Pane:
        return self._pane or self.panes[0]

    def on_mount(self) -> None:
        self.first_focus()
        self.work("begin", self._begin)

    def first_focus(self) -> None:
        self.go_to(self.pane)

    async def _begin(self) -> None:
        await self.browser.prepared.wait()
        self.begin()

    def begin(self) -> None:
        self.reload()

    def reload(self) -> None:
        """Ask again for what is shown, keeping the user's place."""
        raise NotImplementedError

    def refresh_data(self) -> None:
        """At the user's wish."""
        self.reload()

    def cache_changed(self) -> None:
        """A sync, a hide or a note has changed what the cache would answer."""

    def settle(self) -> None:
        """Bring every pane up to the cursor now, as a key is about to act on them."""

    def on_screen_resume(self) -> None:
        self.catch_up()

    def catch_up(self) -> None:
        """With what changed while another screen was in front."""
        if self._seen_changes != self.browser.changes:
            self._seen_changes = self.browser.changes
            self.cache_changed()
        self.redraw_bars()

    def go_to(self, pane: Pane) -> None:
        self._make_current(pane)
        self.set_focus(pane.target, scroll_visible=False)

    def _make_current(self, pane: Pane) -> None:
        self._pane = pane
        for other in self.panes:
            other.set_class(other is pane, "-current")
        self.entered(pane)

    def entered(self, pane: Pane) -> None:
        """The focus has come to a pane."""

    def watch_focused(self, focused: Widget | None) -> None:
        pane = next((pane for pane in self.panes if focused and pane in focused.ancestors), None)
        if pane is not None and pane is not self._pane:
            self._make_current(pane)
        self.redraw_bars()

    def on_resize(self) -> None:
        self._arrange(self.size.width)

    def _arrange(self, width: int) -> None:
        self.set_class(self._zoomed or width < NARROW, "-single")

    def redraw_bars(self) -> None:
        for bar in (self._top, self._crumbs, self._keys):
            bar.redraw()

    def crumbs(self) -> list[tuple[str, Pane]]:
        return [(pane.crumb, pane) for pane in self.panes] if len(self.panes) > 1 else []

    def _draw_crumbs(self, width: int) -> list[Row]:
        spans: list[Span] = []
        for text, pane in self.crumbs():
            crumb = [Span(text, "bold accent" if pane is self.pane else "muted", partial(self.go_to, pane))]
            spans += [
                Span(" › " if spans else " ", "muted"),
                *fit(crumb, min(width_of(crumb), _LONGEST_CRUMB)),
            ]
        return [Row(spans)] if spans else []

    def commands(self) -> Iterator[Command]:
        for node in (*([self.focused] if self.focused else []), self, self.app):
            yield from commands_of(node, self.browser.settings.keys)

    def offers(self, name: str) -> bool:
        """Whether the footer hints at an action that is available."""
        if name == "enter":
            return self.pane is not self.panes[-1] and self.has_class("-single")
        if name == "back":
            return len(self.app.screen_stack) > 1 or (
                self.pane is not self.panes[0] and self.has_class("-single")
            )
        return name != "zoom" or (self.size.width >= NARROW and len(self.panes) > 1)

    def _draw_keys(self, width: int) -> list[Row]:
        if isinstance(self.focused, SearchBox):
            hints = {"enter": _("done"), "back": _("clear")}
            shown = [
                c._replace(binding=replace(c.binding, tooltip=hints[c.name]))
                for c in self.commands()
                if c.name in hints
            ]
        else:
            shown = [c for c in self.commands() if c.binding.show and c.available and self.offers(c.name)]
            first = list(self.FIRST_HINTS)
            shown.sort(key=lambda command: first.index(command.name) if command.name in first else len(first))
        return [key_bar(self.browser, shown, width)]

    def action_next_pane(self, step: int = 1) -> None:
        self.go_to(self.panes[(self.panes.index(self.pane) + step) % len(self.panes)])

    def action_previous_pane(self) -> None:
        self.action_next_pane(-1)

    def action_enter(self) -> None:
        if not self.pane.enter():
            self.go_in()

    def go_in(self) -> None:
        if self.pane is not self.panes[-1]:
            self.action_next_pane()

    def action_back(self) -> None:
        if self.selections:
            self.clear_selection()
        elif self.pane.escape():
            return
        elif self._zoomed:
            self.action_zoom()
        elif self.pane is not self.panes[0]:
            self.action_previous_pane()
        elif len(self.app.screen_stack) > 1:
            self.app.pop_screen()

    def action_find(self) -> None:
        self.pane.start_search()

    def action_next_match(self) -> None:
        self.pane.next_match(1)

    def action_previous_match(self) -> None:
        self.pane.next_match(-1)

    def action_zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._arrange(self.size.width)
