"""The query, and the tasks that contain it."""

from textual.app import ComposeResult

from ida_tui.i18n import _, later, plural
from ida_tui.model.queries.passages import Hit
from ida_tui.render.labels import hit_place, task_title, tidy_snippet
from ida_tui.ui.query_screen import QueryScreen
from ida_tui.ui.spans import Row, Span, age_cell, fit, glyph, owner_cell, padded, width_of, with_matches
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.queries import SearchState
from ida_tui.ui.state.subject import Landing, Subject
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.virtual_list import VirtualList

_HOW = later(
    "Type any text: one Chinese character, part of a table's name, a phrase in quotes. Filters such as status:failed, tag: and since:7d narrow it."
)


class SearchScreen(QueryScreen):
    PLACEHOLDER = later('search questions, reports, steps, SQL and sources: 退款 "group by" since:7d')
    HAS_TASK_LIST = False

    loader: SearchState

    def __init__(self, state: AppState) -> None:
        loader = SearchState(state)
        super().__init__(loader, loader.hits)
        self.hits = loader.hits
        view = VirtualList(self.hits, self._draw, self.go_in, self._empty, row_height=2)
        self.panes = [ListPane(view, loader=loader, id="hits")]

    def body(self) -> ComposeResult:
        yield from (*self.query_bar(), *self.panes)

    def first_focus(self) -> None:
        super().first_focus()
        self.set_focus(self.box)

    def pointed_at(self) -> Subject:
        return Subject.of(self.hits.current.task if self.hits.current else None)

    def show_answer(self) -> None:
        count = len(self.hits.items)
        found = plural("{n} task", "{n} tasks", count)
        found = _("{n}+ tasks, newest first", n=f"{count:,}") if self.loader.has_more else found
        self.pane.label(found if self.loader.query and not self.loader.error else _("Results"))

    def go_in(self) -> None:
        if hit := self.hits.current:
            self.open_task(hit.task, Landing(hit.step_key, next(iter(self.loader.query.words), "")))

    def _draw(self, hit: Hit, width: int) -> list[Row]:
        words, session = self.loader.query.words, [Span(hit.session_name[:200], "muted")]
        right = [
            *fit(session, min(width_of(session), width // 4)),
            *owner_cell(hit.task),
            age_cell(hit.task.created_ms),
        ]
        title = Row([glyph(hit.task.state), *with_matches(task_title(hit.task), words, "bold")], right)
        snippet = with_matches(tidy_snippet(hit.snippet, words), words, "muted")
        return [title, Row([Span("  "), padded(hit_place(hit.where), 9, "tag"), *snippet])]

    def _empty(self) -> Span:
        loader, key = self.loader, self.state.keys["browse"]
        if loader.error or not loader.query:
            return Span("" if loader.error else _(_HOW), "muted")
        if self.state.account is None or (loader.coverage and loader.coverage.complete):
            return Span(
                _("No task contains this. Session names are searched on screen {key}.", key=key), "muted"
            )
        words = _("No synced task contains this. Part of the history is not synced, and was not searched.")
        return Span(words, "warning")
