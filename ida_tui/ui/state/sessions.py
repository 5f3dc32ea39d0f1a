"""The session list and its search."""

from collections import Counter
from contextlib import aclosing, suppress

from ida_tui.history.feed import FIRST_ROWS, SessionFeed, SessionList
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.version import Version
from ida_tui.ui.spans import dotted
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import CursorMoved, MarksCleared, Scrolled
from ida_tui.ui.state.item_list import ItemList, selected_words
from ida_tui.ui.state.loader import Loader

GAP = Session("")  # a row that stands for those not yet read, above a session that was opened by its id


class SessionsState(Loader):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.rows = ItemList[Session](lambda session: session.id)
        self.query = Query()  # the one that the rows answer
        self.tags = Counter[str]()  # read ahead, so that the picker opens at once
        self._typed = self._chosen_user = ""
        self._feed: SessionFeed | None = None
        self._version: Version[SessionList] | None = None
        self._pinned: Session | None = None  # opened by its id, so shown whether or not it is listed
        self._has_gap = False
        self._cursor_placed = False  # until it is, the cursor stays on the first row as rows arrive
        self.rows.changed.on(CursorMoved, self._moved)
        self.rows.changed.on(MarksCleared, lambda _change: self.updated())
        self.rows.changed.on(Scrolled, lambda _change: self._read_ahead())

    @property
    def default_query(self) -> Query:
        return self.history.sessions.with_default_agent(Query())

    @property
    def user(self) -> str:
        """Whose sessions these are, in a team's history."""
        return self.query.value("user") or self._usual_user if self.state.team else ""

    @property
    def _usual_user(self) -> str:
        return self._chosen_user or self.history.team.first

    def choose_user(self, name: str) -> None:
        """The search stays, and is put to their sessions."""
        self._chosen_user, self._version, self.tags = name, None, Counter()
        self.rows.set_items([])
        self.search(self._typed)

    @property
    def loading(self) -> bool:
        return self._version is None or self._version.value.loading

    def labels(self) -> tuple[str, str]:
        whose = f" · {self.user}" if self.user else ""
        if not ((version := self._version) and self._feed):
            return f"{_('Sessions')}{whose}", ""
        listing, current = version.value, self.rows.current
        count = f"{len(self.rows.items) - self._has_gap:,}" + (
            "+" if version.partial or listing.doubtful else ""
        )
        status = _("may be incomplete") if listing.doubtful else _("loading…") if listing.loading else ""
        checked = current is None or current is GAP or self._feed.is_checked(current.id)
        stale = self.freshness(
            fresh=checked or (version.fresh and not version.partial), checking=self.loading
        )
        return _("Sessions {count}", count=count) + whose, dotted(selected_words(self.rows), stale or status)

    def pin(self, session_id: str) -> None:
        self._pinned, self._cursor_placed, self._has_gap = Session(session_id), True, False
        self.rows.set_items([self._pinned])

    async def load_around_pinned(self) -> None:
        """In a team's history, the list is that of the pinned session's owner."""
        if self._pinned:
            with suppress(IdaError):  # the task list says so
                self._chosen_user = (await self.history.team.owner(self._pinned.id)).listed_as
        self.load()

    async def name_pinned(self) -> None:
        """A session opened by its id has no name until one of its traces has been read."""
        pinned = self._pinned
        if pinned and not pinned.name and (known := await self.history.sessions.stored(pinned.id)):
            self._pinned = known if self._pinned else None
            self.rows.set_items([known if s.id == known.id and not s.name else s for s in self.rows.items])
            self.updated()

    def keep_cursor(self) -> None:
        """Rows that arrive from now on leave the cursor on its session."""
        self._cursor_placed = self._cursor_placed or bool(self.rows.items)
        self.rows.wants_end = False

    def search(self, typed: str) -> None:
        self._typed, self._pinned, self._cursor_placed, self.rows.wants_end = typed, None, False, False
        self.rows.clear_marks()  # or a key would act on rows that are out of sight
        self.load(typing=True)

    def load(self, *, typing: bool = False) -> None:
        try:
            query = Query.parse(self._typed)
            self._feed = SessionFeed(
                self.history, self._of_one_user(query), delay=self.pace.settle if typing else 0
            )
        except IdaError as error:
            self.jobs.cancel()
            self.set_error(error)
            self.updated()
            return
        if not typing:
            self._read_ahead()
        self.jobs.start(self._follow(self._feed, query, keep_rows=not typing), "sessions")

    def _of_one_user(self, query: Query) -> Query:
        if not self.state.team or query.value("user"):
            return query
        self._chosen_user = self._usual_user
        return query.with_values("user", [self._chosen_user])

    async def _follow(self, feed: SessionFeed, query: Query, *, keep_rows: bool) -> None:
        async with aclosing(feed.versions()) as versions:
            async for version in versions:
                self.query = query
                self._apply(version, keep_rows)
                await self.state.painted()  # what follows, such as connecting, would hold the frame up
                if not (self.tags and version.value.loading):
                    self.tags = await self.history.sessions.tags(self._of_one_user(query))

    def _apply(self, version: Version[SessionList], keep_rows: bool) -> None:
        self._version = version
        listing, sessions = version.value, version.value.sessions
        # On a refresh, the cursor's row may be on a page that has yet to come again.
        waiting = self.rows.current if keep_rows and version.partial and self._cursor_placed else None
        if (held := self._pinned or waiting) and not any(row.id == held.id for row in sessions):
            sessions = sorted([*sessions, held], key=lambda session: -session.rank)
        if sessions or not keep_rows or not (listing.loading or listing.error):
            cursor = None if self._cursor_placed or keep_rows else 0
            self._show(sessions, len(sessions) + 1 if self.rows.wants_end else cursor)
        self.set_error(listing.error)
        if version.fresh and not listing.error:
            self.state.service_answered()
        self.updated()

    def _show(self, sessions: list[Session], cursor: int | None) -> None:
        pinned, feed = self._pinned, self._feed
        at = next((n for n, row in enumerate(sessions) if row.id == pinned.id), 0) if pinned else 0
        self._has_gap = bool(pinned and feed and at and not feed.reaches(pinned))
        if self._has_gap:
            sessions = [*sessions[:at], GAP, *sessions[at:]]
        elif self.rows.current is GAP and cursor is None:
            cursor = at - 1
        self.rows.set_items(sessions, cursor=cursor)
        self._close_gap()

    def _close_gap(self) -> None:
        if self._feed and self.rows.current is GAP:
            self._feed.want(self.rows.cursor + FIRST_ROWS)

    def _moved(self, _change: CursorMoved) -> None:
        self._cursor_placed = True
        self._close_gap()
        self.updated()

    def _read_ahead(self) -> None:
        if self._feed:
            self._feed.want_around(self.rows.on_screen, to_the_end=self.rows.wants_end)
