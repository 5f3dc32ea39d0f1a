"""The three panes side by side, and the filters of the session list."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import Mount

from ida_tui.config.address import Place
from ida_tui.i18n import _
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.ui.browse.session_pane import SessionPane
from ida_tui.ui.browse.tags import TagPicker
from ida_tui.ui.browse.task_pane import TaskPane
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.reader.screens import READING_HINTS
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.browse import BrowseState
from ida_tui.ui.state.changes import Updated
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.subject import Subject
from ida_tui.ui.widgets.pane import Pane

_LONGEST_WAIT_SECONDS = 0.015


class BrowseScreen(MainScreen):
    FIRST_HINTS = ("enter", "back", "find", "user", "tags", "filters", "select", *READING_HINTS)

    loader: BrowseState

    def __init__(self, state: AppState, place: Place | None = None) -> None:
        super().__init__(BrowseState(state))
        self.sessions = SessionPane(self.loader.sessions, self.go_in)
        self.tasks = TaskPane(self.loader.tasks, self.go_in)
        self.reader = Viewer(self.loader.reading, self.redraw)
        self.panes = [self.sessions, self.tasks, self.reader]
        self._place, self._listed = place, asyncio.Event()
        self.loader.sessions.changed.on(Updated, lambda _change: self._listed.set())

    def body(self) -> ComposeResult:
        yield Horizontal(Vertical(self.sessions, self.tasks, id="lists"), self.reader, classes="body")

    @on(Mount)
    async def _wait_for_rows(self) -> None:
        """An archive that answers at once has its rows in the first frame, which saves drawing an empty one."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._listed.wait(), _LONGEST_WAIT_SECONDS)

    def first_focus(self) -> None:
        place = self._place
        self.go_to(self.sessions if place is None else self.reader if place.task_id else self.tasks)

    def begin(self) -> None:
        if place := self._place:
            self.loader.open(place.session_id, place.task_id)
        elif default := self.loader.sessions.default_query:
            self.sessions.box.set_text(f"{default} ")
        else:
            self.loader.load()

    def show_task(self, ref: TaskRef) -> None:
        if ref.session_id == self.loader.tasks.session_id:
            self.loader.tasks.select(ref)
            self.loader.catch_up()
        else:
            self.loader.open(*ref)
        self.go_to(self.reader)

    def catch_up(self) -> None:
        self.loader.catch_up()

    def arranged(self) -> None:
        self.set_class(self.pane is self.reader, "-reading")
        self.loader.viewer_in_sight = self.pane is self.reader or not self.one_at_a_time
        if self.pane is not self.sessions:
            self.loader.sessions.keep_cursor()
            self.loader.tasks.keep_cursor()

    def crumbs(self) -> list[tuple[str, Pane]]:
        session = self.sessions.rows.current
        trail: list[tuple[str, Pane]] = [(self.loader.sessions.user or _("Sessions"), self.sessions)]
        trail += [(session.name or session.id, self.tasks)] if session else []
        return [*trail, (self.reader.crumb, self.reader)] if self.loader.reading.listed else trail

    @property
    def subject(self) -> Subject:
        session = self.sessions.rows.current
        if self.focused is self.sessions.view and session:
            marked = list(self.sessions.rows.marked.values())
            return Subject(None, self.loader.tasks.session_id, session.agent_id, sessions=marked)
        rows = self.tasks.rows if self.focused is self.tasks.view else None
        task = Subject.of(self.loader.reading.task if self.pane is self.reader else None).task
        task = Subject.of(rows.current).task if rows else task
        agent_id = (task and task.agent_id) or (session.agent_id if session else "")
        return Subject(task, self.loader.tasks.session_id, agent_id, rows)

    @property
    def selectable(self) -> ItemList[Any] | None:
        on_session = self.focused is self.sessions.view and self.subject.session_id
        return self.sessions.rows if on_session else super().selectable

    def pick_tags(self) -> None:
        sessions = self.loader.sessions
        self.app.push_screen(TagPicker(sessions.tags, sessions.query, self._set_query))

    def pick_user(self) -> None:
        team, unread, shown = self.state.team, self.state.unread_users, self.loader.sessions.user
        choices = [
            Choice(
                name, partial(self._show_user, name), note=_("could not be read") if name in unread else ""
            )
            for name in team
        ]
        cursor = team.index(shown) if shown in team else 0
        self.app.push_screen(Picker(_("Whose sessions?"), choices, cursor=cursor))

    def _show_user(self, name: str) -> None:
        sessions = self.loader.sessions
        self.go_to(self.sessions)
        if sessions.query.value("user"):
            self._set_query(sessions.query.with_values("user", []))
        sessions.choose_user(name)

    def edit_filters(self) -> None:
        from ida_tui.ui.browse.filters import FilterForm

        self.app.push_screen(FilterForm(self.loader.sessions.query, self._set_query))

    def _set_query(self, query: Query) -> None:
        self.go_to(self.sessions)
        self.sessions.box.set_text(str(query))
