"""Screens that answer a query from this machine, and say how much of the history that covers."""

from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.events import ScreenResume

from ida_tui.i18n import _, later
from ida_tui.model.task import Task
from ida_tui.render.labels import coverage_line
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.reader.screens import TraceScreen
from ida_tui.ui.spans import Row, Span
from ida_tui.ui.state.changes import Updated
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.queries import QueryState
from ida_tui.ui.state.subject import Landing, Subject
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.search_box import SearchBox


class QueryScreen(MainScreen):
    PLACEHOLDER = later("filter: words, agent:430, tag:, since:7d, status:stalled")

    loader: QueryState
    panes: Sequence[ListPane]

    def __init__(self, loader: QueryState, results: ItemList[Any] | None = None) -> None:
        super().__init__(loader)
        self.box = SearchBox(_(self.PLACEHOLDER), loader.ask, results).add_class("query")
        self._coverage = Lines(self._draw_coverage, classes="extent")
        self._entering = False  # Enter was typed ahead of the results
        loader.changed.on(Updated, self._updated)

    def query_bar(self) -> ComposeResult:
        self.show_answer()
        yield from (self.box, self._coverage)

    def show_answer(self) -> None:
        """Draw whatever is not a list, such as the titles."""
        raise NotImplementedError

    def pointed_at(self) -> Subject:
        raise NotImplementedError

    @property
    def subject(self) -> Subject:
        return self.pointed_at()._replace(outdated=self.loader.answered != self.box.value)

    def on_screen_resume(self, event: ScreenResume) -> None:
        self.loader.come_into_sight()

    def on_screen_suspend(self) -> None:
        self.loader.in_sight = self.is_current and self.app.screen.is_modal  # it shows behind a dialog

    def _updated(self, _change: Updated) -> None:
        self.show_answer()
        if self._entering and not self.subject.outdated:
            self._entering = False
            if self.is_active:
                self.go_in()

    def redraw(self) -> None:
        super().redraw()
        self._coverage.redraw()

    def _draw_coverage(self, width: int) -> list[Row]:
        state, coverage = self.state, self.loader.coverage
        if coverage is None:
            return [Row([Span(state.whose, "muted")])]
        if state.account is None:
            return [Row([Span(_("Only the opened files"), "muted")])]
        text, advice = f"{state.whose} · {coverage_line(coverage)}", ""
        if not coverage.complete and not state.syncing.whole:
            key = state.keys["sync"]
            if self.focused is self.box:  # where a letter would be typed
                key = _("{first}, then {second}", first=state.keys["enter"], second=key)
            sync = _("{key} syncs the rest", key=key)
            advice = sync if state.online else _("sync while online for the rest")
        tone = "muted" if coverage.complete else "warning"
        if cell_len(text + advice) + 2 < width:
            return [Row([Span(text, tone)], [Span(advice, "key")])]
        whose = Row([Span(state.whose, "muted")], [Span(advice, "key")])
        return [whose, Row([Span(coverage_line(coverage), tone)])]

    def open_task(self, task: Task | None, landing: Landing | None = None) -> None:
        if task:
            self.app.push_screen(TraceScreen(self.state, task, landing))

    def hints_enter(self) -> bool:
        return self.subject.task is not None

    def find(self) -> None:
        self.set_focus(self.box)

    def enter(self) -> None:
        if self.focused is self.box:
            self.go_to(self.panes[0])
        elif self.subject.outdated:
            self._entering = True
        else:
            self.go_in()

    def back(self) -> None:
        if (rows := self.subject.rows) and rows.clear_marks():
            return
        if self.focused is self.box or (self.box.value and self.pane is self.panes[0]):
            self.box.set_text("")
            self.go_to(self.panes[0])
        else:
            super().back()
