"""Screen 2: search to the last word."""

from textual.app import ComposeResult

from ida_tui.history.searching import PAGE, HitPage, search
from ida_tui.i18n import _, plural
from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task
from ida_tui.render.labels import hit_place, task_title, tidy_snippet
from ida_tui.ui.reader.viewer import Landing
from ida_tui.ui.screens.query_screen import QueryScreen
from ida_tui.ui.spans import Row, Span, age_cell, fit, glyph, padded, width_of, with_matches, wrapped
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList


class SearchScreen(QueryScreen):
    def __init__(self) -> None:
        super().__init__()
        self.hits = VirtualList[Hit](self._draw, lambda hit: hit.task.ref, row_height=2)
        self.box = SearchBox(
            _('search questions, reports, steps, SQL and sources: 退款 "group by" since:7d'),
            lambda _text: self.reload(),
            self.hits,
        )
        self.panes = [ListPane(self.hits, id="hits")]
        self._page: HitPage | None = None
        self._reading_more = False
        self.hits.when_chosen = self.go_in
        self.hits.when_moved = self.hits.when_scrolled = self._read_ahead
        self.hits.placeholder = self._draw_placeholder

    def body(self) -> ComposeResult:
        self.pane.label(_("Results"))
        yield from (*self.query_bar(), *self.panes)

    def first_focus(self) -> None:
        super().first_focus()
        self.set_focus(self.box)

    @property
    def selected(self) -> Task | None:
        return self.hits.current.task if self.hits.current else None

    async def answer(self, query: Query, *, changed: bool) -> None:
        limit = PAGE if changed else max(PAGE, len(self.hits.items))
        page = await search(self.history, query, limit) if query else HitPage([], None)
        self.applied = query
        self._show(page, cursor=0 if changed else None)

    def drop_hidden(self) -> None:
        if self._page:
            self._show(self._page)

    def clear_answer(self) -> None:
        self._show(HitPage([], None), cursor=0)

    def _show(self, page: HitPage, cursor: int | None = None) -> None:
        self._page = page
        self.hits.set_items(
            [hit for hit in page.hits if hit.task.ref not in self.history.hidden], cursor=cursor
        )
        count = len(self.hits.items)
        found = (
            _("{n}+ tasks, newest first", n=f"{count:,}")
            if page.next
            else plural("{n} task", "{n} tasks", count)
        )
        self.pane.label(found if self.applied and not self.pane.error else _("Results"))

    def _read_ahead(self) -> None:
        page = self._page
        if (
            page
            and page.next
            and not self._reading_more
            and self.hits.on_screen.stop + PAGE // 2 > len(page.hits)
        ):
            self._reading_more = True
            self.browser.attempt(self._read_more(page))

    async def _read_more(self, page: HitPage) -> None:
        try:
            more = await search(self.history, self.applied, max(PAGE, len(page.hits)), page.next)
        finally:
            self._reading_more = False
        if self._page is page:
            self._show(HitPage([*page.hits, *more.hits], more.next))

    def go_in(self) -> None:
        if hit := self.hits.current:
            self.open_task(hit.task, Landing(hit.step_key, next(iter(self.applied.words), "")))

    def _draw(self, hit: Hit, width: int) -> list[Row]:
        words, session = self.applied.words, [Span(hit.session_name[:200], "muted")]
        right = [
            *fit(session, min(width_of(session), width // 4)),
            age_cell(hit.task.created_ms),
        ]
        return [
            Row([glyph(hit.task.state), *with_matches(task_title(hit.task), words, "bold")], right),
            Row(
                [
                    Span("  "),
                    padded(hit_place(hit.where), 9, "tag"),
                    *with_matches(tidy_snippet(hit.snippet, words), words, "muted"),
                ]
            ),
        ]

    def _draw_placeholder(self, width: int) -> list[Row]:
        if self.pane.error:
            return []
        if not self.applied:
            return wrapped(
                _(
                    "Type any text: one Chinese character, part of a table's name, a phrase in quotes. Filters such as status:failed, tag: and since:7d narrow it."
                ),
                width,
                "muted",
            )
        if self.history.account is None or (self.coverage and self.coverage.complete):
            return wrapped(
                _("No task contains this. Session names are searched on screen 1."), width, "muted"
            )
        return wrapped(
            _("No synced task contains this. Part of the history is not synced, and was not searched."),
            width,
            "warning",
        )
