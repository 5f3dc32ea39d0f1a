"""A pane with tabs, find and an outline."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.widget import Widget

from ida_tui.i18n import _, plural
from ida_tui.ui.reader.tabs import ListTab, Tab
from ida_tui.ui.spans import Row, Span, fit, width_of, wrapped
from ida_tui.ui.widgets.document_view import DocumentView
from ida_tui.ui.widgets.inked import Lines
from ida_tui.ui.widgets.pane import Pane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList


class Reader(Pane):
    box: SearchBox
    tabs: Sequence[Tab]
    tab: Tab

    def __init__(self) -> None:
        super().__init__(id="reader")
        self.subject: Hashable = None  # what is being read; each keeps its own places
        self._jobs: dict[str, tuple[Hashable, Callable[[], Awaitable[None]]]] = {}
        self.rows_owner: Hashable = None
        self.rows = VirtualList[Any](lambda _item, _width: (), lambda item: item)
        self.document = DocumentView()
        self.box = SearchBox(_("Find"), lambda _text: self.find(jump=True))
        self._head = Lines(self._draw_head, classes="head")
        self._caption = Lines(self._draw_caption, classes="caption")
        self.rows.display = self._caption.display = self.box.display = False
        self.rows.when_moved = self._moved
        self.rows.placeholder = self._draw_placeholder

    def compose(self) -> ComposeResult:
        yield from (self._head, self.notice, self.rows, self._caption, self.document, self.box)

    @property
    def target(self) -> Widget:
        return self.rows if self.tab.has_list else self.document

    @property
    def needle(self) -> str:
        return self.box.value

    def heading(self, width: int) -> Sequence[Row]:
        return ()

    def labels(self) -> tuple[str, str]:
        """The title, and a word on freshness."""
        raise NotImplementedError

    def choose_tab(self, tab: Tab) -> None:
        """At the user's wish."""
        self.show_tab(tab)

    def show_tab(self, tab: Tab) -> None:
        """Also to show the same tab's new content."""
        if tab is not self.tab:
            self.stop_working()
        refocus = tab is not self.tab and self.screen.focused in (self.rows, self.document)
        self.tab = tab
        self.rows.display = self._caption.display = tab.has_list
        tab.show()
        if refocus:
            self.screen.set_focus(self.target)
        tab.find(jump=False)
        self.relabel()
        self.browser.redraw_bars()

    def keep_up(self, group: str, key: Hashable, job: Callable[[], Awaitable[None]]) -> None:
        """Run a slow job. A live task asks again sooner than it ends, so for the same key it is not restarted but repeated."""
        running = group in self._jobs and self._jobs[group][0] == key
        self._jobs[group] = key, job

        async def repeat() -> None:
            while True:
                latest = self._jobs[group]
                await latest[1]()
                self.relabel()
                if self._jobs[group] is latest:
                    del self._jobs[group]
                    return

        if not running:
            self.work(group, repeat)

    def stop_working(self, *groups: str) -> None:
        for group in groups or list(self._jobs):
            self._jobs.pop(group, None)
            self.workers.cancel_group(self, group)

    @property
    def heavy(self) -> bool:
        """Whether there is too much text to search between two frames."""
        return False

    def find(self, *, jump: bool) -> None:
        self.tab.find(jump=jump)
        self.relabel()

    def look_for(self, needle: str) -> None:
        """Find from where the reader now is."""
        self.box.display = bool(needle)
        if needle == self.needle:
            self.find(jump=True)
        self.box.set_text(needle)

    def next_match(self, direction: int) -> None:
        self.tab.next_match(direction)
        self.relabel()

    def enter(self) -> bool:
        if not super().enter() and self.tab.has_list:
            self.screen.set_focus(self.document)
        self.box.display = bool(self.needle)
        return True

    def escape(self) -> bool:
        if super().escape():
            return True
        in_details = self.tab.has_list and self.screen.focused is self.document
        if in_details:
            self.screen.set_focus(self.rows)
        return in_details

    def relabel(self) -> None:
        title, status = self.labels()
        place = self.document.position
        if self.tab.has_list and self.screen.focused is not self.document:
            place = f"{self.rows.cursor + 1:,}/{len(self.rows.items):,}" if self.rows.items else ""
        self.label(title, " · ".join(filter(None, (status, self.tab.status, self._match_label(), place))))
        self._head.redraw()
        self._caption.redraw()

    def _match_label(self) -> str:
        index, count = self.tab.matches
        if not self.needle:
            return ""
        if count is None:
            return _("searching…")
        if index is None or not count:
            return plural("{n} match", "{n} matches", count)
        return _("match {n} of {total}", n=f"{index + 1:,}", total=f"{count:,}")

    def _moved(self) -> None:
        if isinstance(self.tab, ListTab):
            self.tab.moved()
        self.relabel()

    def on_document_view_moved(self) -> None:
        self.relabel()

    def on_descendant_focus(self) -> None:
        if self.screen.focused is not self.box:
            self.rows.set_class(self.tab.has_list and self.screen.focused is self.document, "-aside")
        self.relabel()

    def _draw_head(self, width: int) -> list[Row]:
        if self.subject is None or len(self.tabs) == 1:
            return [*self.heading(width)]
        tabs = [
            Span(f" {tab.title} ", "tab" if tab is self.tab else "muted", partial(self.choose_tab, tab))
            for tab in self.tabs
        ]
        rule = Span(" " + "─" * (width - width_of(tabs) - 1), "border")
        return [*self.heading(width), Row([*tabs, rule]), *self.tab.header(width)]

    def _draw_caption(self, width: int) -> list[Row]:
        item = self.rows.current
        caption = self.tab.caption(item) if isinstance(self.tab, ListTab) and item is not None else ""
        reading = self.screen.focused is self.document
        rule, tone = ("━", "accent") if reading else ("─", "border")
        spans = [Span(rule, tone), Span(f" {caption} " if caption else "", "accent" if reading else "muted")]
        return [Row([*fit(spans, min(width, width_of(spans))), Span(rule * (width - width_of(spans)), tone)])]

    def _draw_placeholder(self, width: int) -> list[Row]:
        return wrapped(self.tab.empty_text(), width, "muted") if isinstance(self.tab, ListTab) else []

    def can(self, action: str) -> bool:
        if action == "outline":
            return not self.tab.has_list and self.subject is not None
        return hasattr(self, f"do_{action}") and len(self.tabs) > 1 and self.subject is not None

    def do_next_tab(self, step: int = 1) -> None:
        self.choose_tab(self.tabs[(self.tabs.index(self.tab) + step) % len(self.tabs)])

    def do_previous_tab(self) -> None:
        self.do_next_tab(-1)

    def do_outline(self) -> None:
        from ida_tui.ui.dialogs.picker import Choice, Picker

        headings = self.document.outline()
        top = min((heading.level for heading in headings), default=1)
        choices = [
            Choice(
                "  " * (h.level - top) + h.title,
                partial(self.document.go_to, h.place),
                "bold" if h.level == top else "",
            )
            for h in headings
        ]
        here = sum(heading.place <= self.document.place for heading in headings) - 1
        self.app.push_screen(Picker(_("Outline"), choices, _("There are no headings here."), cursor=here))
