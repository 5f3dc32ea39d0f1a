"""The query, the tasks that contain it, and a preview of the one under the cursor."""

from rich.cells import cell_len
from textual.app import ComposeResult

from ida_tui.i18n import _, later, plural
from ida_tui.model.queries.passages import Hit
from ida_tui.model.task import Task
from ida_tui.model.text.folding import find_all
from ida_tui.model.traces.trace import Trace
from ida_tui.render.labels import (
    agent_label,
    duration,
    hit_place,
    hit_session,
    state_look,
    task_title,
    tidy_snippet,
    with_match_in_sight,
)
from ida_tui.render.sections import Label, Section
from ida_tui.render.step_detail import step_sections, step_title
from ida_tui.render.task_detail import answer_sections, diagnosis_sections
from ida_tui.ui.query_screen import QueryScreen
from ida_tui.ui.spans import (
    Row,
    Span,
    age_cell,
    dotted,
    fit,
    glyph,
    owner_cell,
    padded,
    width_of,
    with_matches,
)
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.item_list import selected_words
from ida_tui.ui.state.queries import SearchState
from ida_tui.ui.state.subject import Landing, Subject
from ida_tui.ui.widgets.document_view import DocumentView
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.virtual_list import VirtualList

_HOW = later(
    "Type any text: one Chinese character, part of a table's name, a phrase in quotes. Filters such as status:failed, tag: and since:7d narrow it."
)


class SearchScreen(QueryScreen):
    PLACEHOLDER = later('search questions, reports, steps, SQL and sources: 退款 "group by" since:7d')
    FIRST_HINTS = ("enter", "back", "find", "select")

    loader: SearchState

    def __init__(self, state: AppState) -> None:
        loader = SearchState(state)
        super().__init__(loader, loader.tasks)
        self.tasks, self.preview = loader.tasks, DocumentView()
        self.preview.can_focus = self.preview.visible = False
        self._shown: tuple[Trace, str, str] | None = None  # in the preview: with the step, and the word
        view = VirtualList(self.tasks, self._draw, self.go_in, self._empty, row_height=2)
        self.panes = [ListPane(view, self.preview, loader=loader, id="hits")]

    def body(self) -> ComposeResult:
        yield from (*self.query_bar(), *self.panes)

    def first_focus(self) -> None:
        super().first_focus()
        self.set_focus(self.box)

    def pointed_at(self) -> Subject:
        return Subject.of(self.tasks.current, self.tasks)

    @property
    def _needle(self) -> str:
        return next(iter(self.loader.query.words), "")

    def show_answer(self) -> None:
        count = len(self.tasks.items)
        found = plural("{n} task", "{n} tasks", count)
        found = _("{n}+ tasks, newest first", n=f"{count:,}") if self.loader.has_more else found
        title = found if self.loader.query and not self.loader.error else _("Results")
        self.pane.label(title, selected_words(self.tasks))
        self._show_preview()

    def _show_preview(self) -> None:
        trace = self.loader.previewed
        if not (trace and (hit := self.loader.hits.get(trace.task.ref))):
            if self._shown:
                self.preview.show([])
            self._shown, self.preview.visible = None, self.preview.visible and bool(self.tasks.items)
        elif self._shown != (shown := (trace, hit.step_key, self._needle)):
            self._shown, self.preview.visible = shown, True
            self.preview.show(self._around(hit, trace), (hit.task.ref, *shown[1:]))
            if self.preview.find(self._needle) and hit.where != "question":
                self.call_after_refresh(self.preview.go_to_match, 0)  # by then it knows its size

    def _around(self, hit: Hit, trace: Trace) -> list[Section]:
        if hit.step_key in trace.step_index:
            step = trace.steps[trace.step_index[hit.step_key]]
            return [Label(step_title(step), "muted"), *step_sections(step)]
        return [*diagnosis_sections(trace), *answer_sections(trace, self.state.account)]

    def go_in(self) -> None:
        if task := self.tasks.current:
            self.open_task(task, Landing(self.loader.hits[task.ref].step_key, self._needle))

    def _draw(self, task: Task, width: int) -> list[Row]:
        hit, words, title = self.loader.hits[task.ref], self.loader.query.words, task_title(task)
        right = [*owner_cell(task), age_cell(task.created_ms)]
        head = Row([glyph(task.state), *with_matches(title, words, "bold")], right)
        match_end = next((end for _start, end in find_all(title, self._needle)), None) if words else 0
        title_shows_it = match_end is not None and cell_len(title[:match_end]) + 4 < width - width_of(right)
        if hit.where == "question" and title_shows_it:
            agent = agent_label(task.agent_id, self.state.agents.get(task.agent_id, ""))
            facts = dotted(
                hit_session(hit)[:200], agent, state_look(task.state).word, duration(task.duration_ms)
            )
            return [head, Row([Span(f"  {facts}", "muted")])]
        place = [Span("  "), padded(hit_place(hit.where), 9, "tag")]
        snippet = with_match_in_sight(tidy_snippet(hit.snippet, words), words, width - width_of(place))
        session = [Span(hit_session(hit)[:200], "muted")]
        head = head._replace(right=[*fit(session, min(width_of(session), width // 5)), *right])
        return [head, Row([*place, *with_matches(snippet[:width], words, "muted")])]

    def _empty(self) -> Span:
        loader, key = self.loader, self.state.keys["browse"]
        if loader.error or not loader.query:
            return Span("" if loader.error else _(_HOW), "muted")
        if self.state.account is None or (loader.coverage and loader.coverage.complete):
            return Span(
                _("No task contains this. Session names are searched on screen {key}.", key=key), "muted"
            )
        if self.state.syncing.whole:
            return Span(
                _("Nothing so far. The rest of the history is being synced, and searched as it comes."),
                "muted",
            )
        words = _("No synced task contains this. Part of the history is not synced, and was not searched.")
        return Span(words, "warning")
