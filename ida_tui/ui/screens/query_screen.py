"""Screens that answer a query from the cache, and say how much of the history that is."""

from rich.cells import cell_len
from textual.app import ComposeResult

from ida_tui.history.searching import read_coverage
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task
from ida_tui.render.labels import coverage_line
from ida_tui.ui.reader.viewer import Landing
from ida_tui.ui.screens.single_reader import TraceScreen
from ida_tui.ui.screens.task_screen import TaskScreen
from ida_tui.ui.spans import Row, Span
from ida_tui.ui.widgets.bars import whose
from ida_tui.ui.widgets.inked import Lines
from ida_tui.ui.widgets.search_box import SearchBox


class QueryScreen(TaskScreen):
    box: SearchBox

    def __init__(self) -> None:
        super().__init__()
        self.applied = Query()
        self._answered, self._entering = "", False
        self.coverage: Coverage | None = None
        self._extent = Lines(self._draw_extent, classes="extent")

    def query_bar(self) -> ComposeResult:
        self.box.add_class("query")
        yield from (self.box, self._extent)

    async def answer(self, query: Query, *, changed: bool) -> None:
        """Read, and show the result. `changed` means another query, not newer data."""
        raise NotImplementedError

    def clear_answer(self) -> None:
        raise NotImplementedError

    def reload(self) -> None:
        self.work("query", self._read)

    def drop_hidden(self) -> None:
        """At once, without waiting for the cache's new answer."""
        raise NotImplementedError

    def cache_changed(self) -> None:
        if self.history.hidden:
            self.drop_hidden()
        self.reload()

    def on_screen_resume(self) -> None:
        if self.coverage is not None:  # browsing adds to the cache too
            self.reload()

    async def _read(self) -> None:
        typed = self.box.value
        try:
            query = Query.parse(typed)
            await self.answer(query, changed=query != self.applied)
            self.applied = query
            self.panes[0].set_error(None)
            self.coverage = await read_coverage(self.history)
        except IdaError as error:
            self.panes[0].set_error(error)
            self.clear_answer()
        self._answered = typed
        if self._entering:
            self._entering = False
            if self.app.screen is self:
                self.go_in()
        self._extent.redraw()
        self.redraw_bars()

    def redraw_bars(self) -> None:
        super().redraw_bars()
        self._extent.redraw()

    def _draw_extent(self, width: int) -> list[Row]:
        if self.coverage is None:
            return [Row([Span(whose(self.browser), "muted")])]
        if self.history.account is None:
            return [Row([Span(_("Only the opened files"), "muted")])]
        text, advice = f"{whose(self.browser)} · {coverage_line(self.coverage)}", ""
        if not self.coverage.complete and not self.browser.syncing.whole:
            advice = (
                _("{key} syncs the rest", key=self.browser.key_for("sync"))
                if self.history.online
                else _("sync while online for the rest")
            )
        tone = "muted" if self.coverage.complete else "warning"
        if cell_len(text + advice) + 2 < width:
            return [Row([Span(text, tone)], [Span(advice, "key")])]
        return [
            Row([Span(whose(self.browser), "muted")], [Span(advice, "key")]),
            Row([Span(coverage_line(self.coverage), tone)]),
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        outdated = self._answered != self.box.value and action in ("mark", "note", "hide", "cancel")
        return not outdated and super().check_action(action, parameters)

    def offers(self, name: str) -> bool:
        return self.selected is not None if name == "enter" else super().offers(name)

    def open_task(self, task: Task | None, landing: Landing | None = None) -> None:
        if task:
            self.app.push_screen(TraceScreen(task, landing))

    def action_find(self) -> None:
        self.set_focus(self.box)

    def action_enter(self) -> None:
        if self.focused is self.box:
            self.box.tell()
            self.go_to(self.panes[0])
        elif self._answered == self.box.value:
            self.go_in()
        else:  # typed ahead of the results
            self._entering = True

    def action_back(self) -> None:
        if self.task_list and self.task_list.clear_marks():
            return
        if self.focused is self.box or (self.box.value and self.pane is self.panes[0]):
            self.box.set_text("")
            self.go_to(self.panes[0])
        else:
            super().action_back()
