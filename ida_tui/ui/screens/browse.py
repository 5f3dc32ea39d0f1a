"""Screen 1: sessions, their tasks, and the viewer."""

import asyncio
from contextlib import suppress

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from ida_tui.config.address import Place
from ida_tui.history.prefetch import prefetch_sessions
from ida_tui.history.sessions import with_default_agent
from ida_tui.history.tasks import cached_tasks
from ida_tui.history.traces import cached_trace
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.query import Query
from ida_tui.model.task import RUNNING, Task
from ida_tui.ui.keys import bind
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.screens.reading import ViewerScreen
from ida_tui.ui.widgets.pane import Pane
from ida_tui.ui.widgets.session_pane import SessionPane
from ida_tui.ui.widgets.task_pane import TaskPane

# How long the panes may lag the cursor, so that they can change together and not blink empty first.
_WARM_UP_SECONDS = 0.05


class BrowseScreen(ViewerScreen):
    BINDINGS = [
        bind("t", "tags", "Filter by tags…", footer="tags"),
        bind("f", "filters", "All filters…", footer="filters"),
    ]

    def __init__(self, place: Place | None = None) -> None:
        super().__init__()
        self.sessions = SessionPane(self._cursor_moved)
        self.tasks = TaskPane(self._cursor_moved, self._tasks_listed)
        self.reader = Viewer(self._learnt)
        self.panes = [self.sessions, self.tasks, self.reader]
        self.sessions.rows.when_chosen = self.tasks.rows.when_chosen = self.go_in
        self._place = place
        self._seen_news = 0

    def body(self) -> ComposeResult:
        yield Horizontal(Vertical(self.sessions, self.tasks, id="lists"), self.reader, classes="body")

    def begin(self) -> None:
        if place := self._place:
            self.sessions.pin(place.session_id)
            self.tasks.show_session(place.session_id, place.task_id)
            self._show_task(wait=False)
            self.go_to(self.reader if place.task_id else self.tasks)
        elif default := with_default_agent(self.history, Query()):
            self.sessions.box.set_text(f"{default} ")
            return
        self.sessions.load()

    def reload(self) -> None:
        self._load_lists()
        self.reader.load(refresh=True)

    def _load_lists(self) -> None:
        self.sessions.load()
        self.tasks.forget_learnt()
        self.tasks.load(gone=self.sessions.session_query.wants_gone)

    def cache_changed(self) -> None:
        self.tasks.drop_hidden()
        self.tasks.work("synced", self.tasks.read_cached_questions)
        if self._seen_news != self.browser.news:
            self._seen_news = self.browser.news
            self._load_lists()
        self._tasks_listed(fresh=True)
        super().cache_changed()

    def entered(self, pane: Pane) -> None:
        self.set_class(pane is self.reader, "-reading")
        if pane is not self.sessions:
            self.sessions.keep_cursor()
            self.tasks.keep_cursor()

    def crumbs(self) -> list[tuple[str, Pane]]:
        session = self.sessions.rows.current
        trail: list[tuple[str, Pane]] = [(_("Sessions"), self.sessions)]
        trail += [(session.name or session.id, self.tasks)] if session else []
        return [*trail, (self.reader.crumb, self.reader)] if self.reader.listed else trail

    @property
    def session_id(self) -> str:
        return self.tasks.session_id

    def link(self) -> str:
        session, account = self.sessions.rows.current, self.history.account
        if account and session and not (self.selected and self.selected.agent_id):
            return account.session_url(session.id, session.agent_id)
        return super().link()

    def _cursor_moved(self) -> None:
        session, task = self.sessions.rows.current, self.tasks.rows.current
        if session and session.agent_name:
            self.browser.agents[session.agent_id] = session.agent_name
        if (session.id if session else "") != self.tasks.session_id or (
            task and task.ref
        ) != self.reader.subject:
            self.workers.cancel_group(self, "neighbours")
            self.work("cursor", self._follow_cursor)
        self.redraw_bars()

    async def _follow_cursor(self) -> None:
        await self.browser.painted()
        session, task, known = self.sessions.rows.current, self.tasks.rows.current, list[Task]()
        with suppress(TimeoutError, IdaError):
            async with asyncio.timeout(_WARM_UP_SECONDS):
                if session and session.id != self.tasks.session_id:
                    known = await cached_tasks(self.history, session.id)
                    task = known[-1] if known else None
                if task and self._viewer_in_sight:
                    await cached_trace(self.history, task.ref)
        self._show_session(known if session is self.sessions.rows.current else [])

    @property
    def _viewer_in_sight(self) -> bool:
        return self.pane is self.reader or not self.has_class("-single")

    def settle(self) -> None:
        self._show_session([])

    def _show_session(self, known: list[Task]) -> None:
        session = self.sessions.rows.current
        if (session_id := session.id if session else "") != self.tasks.session_id:
            self.tasks.show_session(session_id, known=known, gone=self.sessions.session_query.wants_gone)
        self._show_task(wait=True)

    def _tasks_listed(self, fresh: bool) -> None:
        self._show_task(wait=not fresh)
        self.reader.set_idle(not self.tasks.loading_tasks)
        if fresh and not self.tasks.rows.items:
            self._prefetch()

    def _show_task(self, *, wait: bool) -> None:
        task = self.tasks.rows.current
        if (task and task.ref) != self.reader.subject:
            self.tasks.allow_prefetch(False)
            self.reader.set_idle(False)
            self.reader.open(task, wait=wait)
            self.redraw_bars()

    def _learnt(self, task: Task, done: bool) -> None:
        listed = self.tasks.rows.current
        if listed and listed.ref == task.ref and listed.state in RUNNING and task.state not in RUNNING:
            self.sessions.load()  # its row shows the latest task's state
        self.tasks.learn(task)
        if done:
            self.tasks.allow_prefetch(True)
            self._prefetch()
            self.work("name", self.sessions.name_pinned)
        self.redraw_bars()

    def _prefetch(self) -> None:
        rows = self.sessions.rows
        neighbours = [
            rows.items[n].id for n in (rows.cursor + 1, rows.cursor - 1) if 0 <= n < len(rows.items)
        ]

        async def read() -> None:
            await asyncio.sleep(2 * self.history.options.pace.settle)
            await prefetch_sessions(self.history, neighbours)

        if self.history.online:
            self.work("neighbours", read)

    def offers(self, name: str) -> bool:
        return self.pane is not self.reader if name in ("tags", "filters") else super().offers(name)

    def _set_query(self, query: Query) -> None:
        self.go_to(self.sessions)
        self.sessions.box.set_text(str(query))

    async def action_tags(self) -> None:
        from ida_tui.ui.dialogs.tags import TagPicker

        await self.app.push_screen(
            TagPicker(self.sessions.tags, self.sessions.session_query, self._set_query)
        )

    async def action_filters(self) -> None:
        from ida_tui.ui.dialogs.filters import FilterForm

        await self.app.push_screen(FilterForm(self.sessions.session_query, self._set_query))
