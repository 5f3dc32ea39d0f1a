"""A pane with tabs, find and an outline."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from textual.app import ComposeResult
from textual.widget import Widget

from ida_tui.i18n import _, plural
from ida_tui.model.text.cleaning import one_line
from ida_tui.render.sections import Code, Label
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.reader.tabs import Desk, ListTab, Tab
from ida_tui.ui.spans import Row, Span, dotted, fit, width_of
from ida_tui.ui.state.changes import CursorMoved, Updated
from ida_tui.ui.state.loader import Loader
from ida_tui.ui.state.subject import Clip
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.pane import Pane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList

_FEWEST_ROWS = 3


class Reader(Pane):
    box: SearchBox
    tabs: list[Tab]
    tab: Tab

    def __init__(self, loader: Loader, tab_shown: Callable[[], object]) -> None:
        super().__init__(loader, id="reader")
        self.desk = Desk(loader.jobs.branch())
        self.rows, self.document = self.desk.rows, self.desk.document
        self.view = VirtualList(self.rows, self._draw_row, self.double_click, self._empty)
        self.box = SearchBox(_("Find"), self._find)
        self._tab_shown = tab_shown
        self._head = Lines(self._draw_head, classes="head")
        self._caption = Lines(self._draw_caption, classes="caption")
        self.view.display = self._caption.display = self.box.display = False
        self.rows.changed.on(CursorMoved, self._moved)
        self.desk.changed.on(Updated, lambda _change: self.relabel())

    def compose(self) -> ComposeResult:
        yield from (self._head, self.notice, self.view, self._caption, self.document, self.box)

    def on_unmount(self) -> None:
        self.desk.jobs.cancel()

    @property
    def target(self) -> Widget:
        return self.view if self.tab.has_list else self.document

    def is_open(self) -> bool:
        return self.desk.reading is not None

    def redraw(self) -> None:
        super().redraw()
        self.show_tab(self.tab)

    def double_click(self) -> None:
        """On a row of the list."""

    def heading(self, width: int) -> Sequence[Row]:
        return ()

    def badge(self) -> list[Span]:
        """At the end of the line of tabs, where it can come late and move nothing."""
        return []

    def labels(self) -> tuple[str, str]:
        """The title, and a word on freshness."""
        raise NotImplementedError

    def choose_tab(self, tab: Tab) -> None:
        """At the user's wish."""
        self.show_tab(tab)

    def show_tab(self, tab: Tab) -> None:
        """Also to show the same tab's new content."""
        if tab is not self.tab:
            self.desk.jobs.cancel()
        refocus = tab is not self.tab and self.screen.focused in (self.view, self.document)
        self.tab = tab
        self.view.display = self._caption.display = tab.has_list
        tab.show()
        if isinstance(tab, ListTab):  # the details take what a short list leaves
            self.view.styles.max_height = max(_FEWEST_ROWS, tab.most_rows())
        if refocus:
            self.screen.set_focus(self.target)
        tab.find(jump=False)
        self.relabel()
        self._tab_shown()

    def next_tab(self, step: int) -> None:
        """From another pane it leaves the focus there, as long as the reader is in sight."""
        if not self.display:
            self.take_focus()
        self.choose_tab(self.tabs[(self.tabs.index(self.tab) + step) % len(self.tabs)])

    def _find(self, needle: str) -> None:
        self.desk.needle = needle
        self.tab.find(jump=True)
        self.relabel()

    def look_for(self, needle: str) -> None:
        """Find from where the reader now is."""
        self.box.display = bool(needle)
        if needle == self.desk.needle:
            self._find(needle)
        self.box.set_text(needle)

    def next_match(self, direction: int) -> None:
        self.tab.next_match(direction)
        self.relabel()

    def enter(self) -> bool:
        if not super().enter() and self.tab.has_list:
            self.screen.set_focus(self.document)
        self.box.display = bool(self.desk.needle)
        return True

    def escape(self) -> bool:
        if super().escape():
            return True
        in_details = self.tab.has_list and self.screen.focused is self.document
        if in_details:
            self.screen.set_focus(self.view)
        return in_details

    def relabel(self) -> None:
        title, status = self.labels()
        place = self.document.position
        if self.tab.has_list and self.screen.focused is not self.document:
            place = f"{self.rows.cursor + 1:,}/{len(self.rows.items):,}" if self.rows.items else ""
        self.label(title, dotted(status, self.tab.status, self._match_label(), place))
        self._head.redraw()
        self._caption.redraw()

    def _match_label(self) -> str:
        index, count = self.tab.matches
        if not self.desk.needle:
            return ""
        if count is None:
            return _("searching…")
        if index is None or not count:
            return plural("{n} match", "{n} matches", count)
        return _("match {n} of {total}", n=f"{index + 1:,}", total=f"{count:,}")

    def _moved(self, _change: CursorMoved) -> None:
        if isinstance(self.tab, ListTab):
            self.tab.moved()
        self.relabel()

    def on_document_view_moved(self) -> None:
        self.relabel()

    def on_descendant_focus(self) -> None:
        if self.screen.focused is not self.box:
            self.view.set_class(self.tab.has_list and self.screen.focused is self.document, "-aside")
        self.relabel()

    def _draw_head(self, width: int) -> list[Row]:
        if not self.is_open() or len(self.tabs) == 1:
            return [*self.heading(width)]
        tabs = [
            Span(f" {tab.title} ", "tab" if tab is self.tab else "muted", partial(self.choose_tab, tab))
            for tab in self.tabs
        ]
        badge = self.badge()
        rule = Span(" " + "─" * (width - width_of([*tabs, *badge]) - 1), "border")
        return [*self.heading(width), Row([*tabs, rule, *badge]), *self.tab.header(width)]

    def _draw_caption(self, width: int) -> list[Row]:
        item = self.rows.current
        caption = self.tab.caption(item) if isinstance(self.tab, ListTab) and item is not None else ""
        reading = self.screen.focused is self.document
        rule, tone = ("━", "accent") if reading else ("─", "border")
        spans = [Span(rule, tone), Span(f" {caption} " if caption else "", "accent" if reading else "muted")]
        return [Row([*fit(spans, min(width, width_of(spans))), Span(rule * (width - width_of(spans)), tone)])]

    def _draw_row(self, item: object, width: int) -> Sequence[Row]:
        return self.tab.draw(item, width) if isinstance(self.tab, ListTab) else [Row(())]

    def _empty(self) -> Span:
        return Span(self.tab.empty_text() if isinstance(self.tab, ListTab) else "", "muted")

    def main_clips(self) -> list[Clip]:
        """What stands for the whole of a tab that has no list."""
        return [self._whole_clip()]

    def _whole_clip(self) -> Clip:
        sections = self.document.sections
        return Clip(self.tab.title or _("conversation"), lambda: "\n\n".join(part.text for part in sections))

    def clips(self) -> list[Clip]:
        kinds = {"table": _("table as TSV"), "code": _("code"), "link": _("link")}
        parts = self.document.copyables()
        on_screen = [Clip(f"{kinds[p.kind]}: {p.label}", partial(getattr, p, "text")) for p in parts]
        if not self.tab.has_list:
            return [*self.main_clips(), *on_screen]
        code = self._code_clips()
        first = [*code, self._whole_clip()]
        known = {clip.text() for clip in code}
        if self.screen.focused is self.document:  # reading a result
            tables = [clip for clip, part in zip(on_screen, parts, strict=True) if part.kind == "table"]
            first[:0] = tables[:1]
        rest = (c for c, p in zip(on_screen, parts, strict=True) if p.kind != "code" or p.text not in known)
        return list(dict.fromkeys([*first, *rest]))

    def _code_clips(self) -> list[Clip]:
        """All of an item's code, in view or not, each named by its caption."""
        sections, clips = self.document.sections, list[Clip]()
        for before, code in pairwise([None, *sections]):
            if isinstance(code, Code):
                caption = before.text if isinstance(before, Label) else ""
                label = dotted(code.language.upper() or _("code"), caption)
                if any(clip.label == label for clip in clips):
                    label = f"{label}: {one_line(code.text, 48)}"
                clips.append(Clip(label, partial(getattr, code, "text")))
        return clips

    def show_outline(self) -> None:
        headings = self.document.outline()
        top = min((heading.level for heading in headings), default=1)
        choices = []
        for heading in headings:
            depth, go = heading.level - top, partial(self.document.go_to, heading.place)
            choices.append(Choice("  " * depth + heading.title, go, "" if depth else "bold"))
        here = sum(heading.place <= self.document.place for heading in headings) - 1
        self.app.push_screen(Picker(_("Outline"), choices, _("There are no headings here."), cursor=here))
