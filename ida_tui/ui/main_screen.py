"""What all full screens share: the bars, and panes that show one at a time where room is short."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.events import ScreenResume
from textual.widget import Widget

from ida_tui.i18n import _
from ida_tui.render.group_detail import group_summary
from ida_tui.ui.keyboard import KeyScreen, Offer
from ida_tui.ui.spans import Row, Span, fit, width_of
from ida_tui.ui.state.changes import Change, StatusChanged, StoredChanged, Updated
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.loader import Loader
from ida_tui.ui.state.subject import Clip, Subject
from ida_tui.ui.widgets.bars import Hint, key_bar, top_bar
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.pane import Pane
from ida_tui.ui.widgets.search_box import SearchBox

_NARROW = 100
_LONGEST_CRUMB = 30
_MOST_HINTS_NARROW = 6  # besides help and quit
_ALWAYS_HINTED = ("help", "quit")
_SELECTION_HINTS = ("save", "hide")


class MainScreen(KeyScreen):
    # The commands whose hints come first in the footer. The rest follow in the table's order.
    FIRST_HINTS: Sequence[str] = ("enter", "back", "find")
    # What its `subject` can hold. The table of commands goes by these.
    HAS_SESSION = HAS_TASK = HAS_TASK_LIST = True

    panes: Sequence[Pane]

    def __init__(self, loader: Loader) -> None:
        super().__init__()
        self.loader, self.state = loader, loader.state
        self._top = Lines(self._draw_top, classes="bar")
        self._crumbs = Lines(self._draw_crumbs, classes="crumbs")
        self._footer = Lines(self._draw_footer, classes="bar")
        self._pane: Pane | None = None
        self._zoomed = self._resumed = False
        loader.changed.on(Updated, lambda _change: self.redraw())

    def body(self) -> ComposeResult:
        yield from self.panes

    def compose(self) -> ComposeResult:
        self.loader.jobs.start(self._begin(), "begin")
        self._arrange(self.app.size.width)
        self._make_current(self.pane)  # once mounted, a change of class would style the pane again
        yield from (self._top, self._crumbs, *self.body(), self._footer)

    def on_mount(self) -> None:
        self.state.changed.on(Change, self.hear)
        self.first_focus()

    def on_unmount(self) -> None:
        self.state.changed.off(self.hear)
        self.loader.close()

    async def _begin(self) -> None:
        await self.state.prepared.wait()
        self.begin()

    def begin(self) -> None:
        self.loader.load()

    def hear(self, change: Change) -> None:
        """A change to the app's state."""
        if isinstance(change, StatusChanged | StoredChanged):
            self.redraw()

    def on_screen_resume(self, event: ScreenResume) -> None:
        event.refresh_styles &= self._resumed  # the first time, they have only just been applied
        self._resumed = True
        self.redraw()

    def refresh_data(self) -> None:
        self.state.may_ask_for_token = True
        self.loader.refresh()

    @property
    def subject(self) -> Subject:
        return Subject()

    @property
    def selectable(self) -> ItemList[Any] | None:
        """The list in focus, if its rows can be marked."""
        return self.subject.rows

    def link(self) -> str:
        account, subject = self.state.account, self.subject
        session_page = account.session_url(subject.session_id, subject.agent_id) if account else ""
        return self.pane.link() or session_page

    def clips(self) -> list[Clip]:
        """What can be copied, the likeliest first."""
        subject, clips = self.subject, self.pane.clips()
        if (group := subject.group) and subject.on_group:
            clips.append(Clip(_("cause and its tasks"), lambda: group_summary(group)))
        if subject.task:
            clips.append(Clip(_("task id"), lambda: "\n".join(str(task.ref) for task in subject.chosen)))
        if subject.session_id:
            clips.append(Clip(_("session id"), lambda: subject.session_id))
        return [*clips, Clip(_("link"), self.link)] if subject.session_id and self.link() else clips

    # The panes and the focus

    @property
    def pane(self) -> Pane:
        return self._pane or self.panes[0]

    @property
    def one_at_a_time(self) -> bool:
        return self.has_class("-single")

    def first_focus(self) -> None:
        self.go_to(self.pane)

    def go_to(self, pane: Pane) -> None:
        self._make_current(pane)
        self.set_focus(pane.target, scroll_visible=False)

    def _make_current(self, pane: Pane) -> None:
        self._pane = pane
        for other in self.panes:
            other.set_class(other is pane, "-current")
        self.arranged()

    def arranged(self) -> None:
        """The current pane has changed, or how many are in sight."""

    def watch_focused(self, focused: Widget | None) -> None:
        pane = next((pane for pane in self.panes if focused and pane in focused.ancestors), None)
        if pane is not None and pane is not self._pane:
            self._make_current(pane)
        self.redraw()

    def on_resize(self) -> None:
        self._arrange(self.size.width)

    def _arrange(self, width: int) -> None:
        self.set_class(self._zoomed or width < _NARROW, "-single")
        self.arranged()

    def next_pane(self, step: int) -> None:
        self.go_to(self.panes[(self.panes.index(self.pane) + step) % len(self.panes)])

    def find(self) -> None:
        self.pane.start_search()

    def enter(self) -> None:
        if not self.pane.enter():
            self.go_in()

    def go_in(self) -> None:
        if self.pane is not self.panes[-1]:
            self.next_pane(1)

    def back(self) -> None:
        if self.selections:
            self.clear_selection()
        elif self.pane.escape():
            return
        elif self._zoomed:
            self.zoom()
        elif self.pane is not self.panes[0]:
            self.next_pane(-1)
        elif len(self.app.screen_stack) > 1:
            self.app.pop_screen()

    def zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._arrange(self.size.width)

    def hints_enter(self) -> bool:
        return self.pane is not self.panes[-1] and self.one_at_a_time

    def hints_back(self) -> bool:
        return len(self.app.screen_stack) > 1 or (self.pane is not self.panes[0] and self.one_at_a_time)

    def hints_zoom(self) -> bool:
        return self.size.width >= _NARROW and len(self.panes) > 1

    # The bars

    def redraw(self) -> None:
        if self.is_attached and self.is_current:
            for bar in (self._top, self._crumbs, self._footer):
                bar.redraw()

    def crumbs(self) -> list[tuple[str, Pane]]:
        return [(pane.crumb, pane) for pane in self.panes] if len(self.panes) > 1 else []

    def _draw_top(self, width: int) -> list[Row]:
        return [top_bar(self.state, self.app.current_mode, self.keyboard.run_named, width)]

    def _draw_crumbs(self, width: int) -> list[Row]:
        spans: list[Span] = []
        for text, pane in self.crumbs():
            crumb = [Span(text, "bold accent" if pane is self.pane else "muted", partial(self.go_to, pane))]
            spans.append(Span(" › " if spans else " ", "muted"))
            spans += fit(crumb, min(width_of(crumb), _LONGEST_CRUMB))
        return [Row(spans)] if spans else []

    def _draw_footer(self, width: int) -> list[Row]:
        def hint(offer: Offer, label: str) -> Hint:
            return Hint(offer.shown_keys[0], label, partial(self.keyboard.run_offer, offer))

        offers = {o.command.name: o for o in self.keyboard.offers(self) if o.command.hint and o.keys}
        if isinstance(self.focused, SearchBox):
            labels = {"enter": _("done"), "back": _("clear")}
            hints = {name: hint(offers[name], label) for name, label in labels.items() if name in offers}
        else:
            first = _SELECTION_HINTS if (rows := self.selectable) and rows.marked else ()
            ordered = (offers[n] for n in dict.fromkeys((*first, *self.FIRST_HINTS, *offers)) if n in offers)
            shown = (offer for offer in ordered if offer.command.hint_when(offer.target) and offer.available)
            hints = {offer.command.name: hint(offer, _(offer.command.hint)) for offer in shown}
        always = [hints.pop(name) for name in _ALWAYS_HINTED if name in hints]
        most = _MOST_HINTS_NARROW if width < _NARROW else len(hints)
        return [key_bar(list(hints.values())[:most], always, self.state.status, width)]
