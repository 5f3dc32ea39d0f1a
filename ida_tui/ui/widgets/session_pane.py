"""The session list, with its search."""

from collections import Counter
from collections.abc import Callable
from contextlib import aclosing

from textual.app import ComposeResult
from textual.widget import Widget

from ida_tui.history.feed import SessionFeed, SessionList
from ida_tui.history.sessions import cached_session, known_tags
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.matching import match_name
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.version import Version
from ida_tui.render.labels import agent_label, short_moment, state_look
from ida_tui.ui.spans import Row, Span, age_cell, fit, glyph, highlighted, width_of, wrapped
from ida_tui.ui.widgets.inked import Lines
from ida_tui.ui.widgets.pane import Pane, freshness
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList


class SessionPane(Pane):
    box: SearchBox

    def __init__(self, selection_changed: Callable[[], object]) -> None:
        super().__init__(id="sessions")
        self.rows = VirtualList[Session](self._draw, lambda session: session.id)
        self.box = SearchBox(_("search names, pinyin or filters"), self._typed, self.rows)
        self.box.add_class("query")
        self.session_query = Query()
        self.tags = Counter[str]()  # at hand, so that the picker opens at once
        self._facts = Lines(self._draw_facts, classes="facts")
        self._selection_changed = selection_changed
        self._feed: SessionFeed | None = None
        self._version: Version[SessionList] | None = None
        self._pinned: Session | None = None  # opened by its id, wherever it stands in the list
        self._cursor_placed = False
        self.rows.when_moved = self._moved
        self.rows.when_scrolled = self._read_ahead
        self.rows.placeholder = self._draw_placeholder

    def compose(self) -> ComposeResult:
        self.label(_("Sessions"))
        yield from (self.box, self.rows, self.notice, self._facts)

    @property
    def target(self) -> Widget:
        return self.rows

    def pin(self, session_id: str) -> None:
        self._pinned, self._cursor_placed = Session(session_id), True
        self.rows.set_items([self._pinned])

    async def name_pinned(self) -> None:
        """Its name comes with its history."""
        if (
            self._pinned
            and not self._pinned.name
            and (known := await cached_session(self.history, self._pinned.id))
        ):
            self._pinned = known
            self.rows.set_items(
                [known if row.id == known.id and not row.name else row for row in self.rows.items]
            )
            self._facts.redraw()

    def keep_cursor(self) -> None:
        self._cursor_placed = self._cursor_placed or bool(self.rows.items)
        self.rows.at_end_by_request = False

    def _typed(self, text: str) -> None:
        self._pinned, self._cursor_placed, self.rows.at_end_by_request = None, False, False
        self.load(typing=True)

    def load(self, *, typing: bool = False) -> None:
        try:
            query = Query.parse(self.box.value)
            self._feed = SessionFeed(
                self.history, query, delay=self.history.options.pace.settle if typing else 0
            )
        except IdaError as error:
            self.workers.cancel_node(self)
            self.set_error(error)
            return
        if not typing:
            self._read_ahead()
        self.work("sessions", self._follow, self._feed, query, not typing)

    async def _follow(self, feed: SessionFeed, query: Query, keep_rows: bool) -> None:
        async with aclosing(feed.versions()) as versions:
            async for version in versions:
                self.session_query = query
                self._apply(version, keep_rows)
                await self.browser.painted()  # what follows, such as connecting, would hold the frame up
                if not (self.tags and version.value.loading):
                    self.tags = await known_tags(self.history)

    def _apply(self, version: Version[SessionList], keep_rows: bool) -> None:
        self._version = version
        listing, sessions = version.value, version.value.sessions
        current = self.rows.current
        # On a refresh, the cursor's row may be on a page that has yet to come again.
        waiting = current if keep_rows and version.partial and self._cursor_placed else None
        if (held := self._pinned or waiting) and not any(row.id == held.id for row in sessions):
            sessions = sorted([*sessions, held], key=lambda session: -session.rank)
        if sessions or not keep_rows or not (listing.loading or listing.error):
            cursor = (
                len(sessions)
                if self.rows.at_end_by_request
                else None
                if self._cursor_placed or keep_rows
                else 0
            )
            self.rows.set_items(sessions, cursor=cursor)
        self.set_error(listing.error)
        if version.fresh and not listing.error:
            self.browser.service.answered()
        self._describe()

    def _moved(self) -> None:
        self._cursor_placed = True
        self._describe()

    def _describe(self) -> None:
        if (version := self._version) and self._feed:
            listing, current = version.value, self.rows.current
            count = f"{len(self.rows.items):,}" + ("+" if version.partial or listing.doubtful else "")
            status = _("may be incomplete") if listing.doubtful else _("loading…") if listing.loading else ""
            fresh = (
                current is None
                or self._feed.is_checked(current.id)
                or (version.fresh and not version.partial)
            )
            stale = freshness(self.history, fresh=fresh, checking=listing.loading)
            self.label(_("Sessions {count}", count=count), stale or status)
        self._facts.redraw()
        self._selection_changed()

    def _read_ahead(self) -> None:
        if self._feed:
            self._feed.want_around(self.rows.on_screen, to_the_end=self.rows.at_end_by_request)

    def _draw(self, session: Session, width: int) -> list[Row]:
        match = match_name(session.name[:200], self.session_query.words) if self.session_query.words else None
        name = highlighted(session.name[:200] or f"#{session.id}", match.places if match else ())
        tags = [Span(" ".join(session.tags)[:200], "tag")]
        room = max(width // 5, width - 9 - width_of(name))
        right = [
            *(fit(tags, room) if width_of(tags) > room else tags),
            age_cell(session.active_ms),
        ]
        return [Row([glyph(session.state), *name], right)]

    def _draw_facts(self, width: int) -> list[Row]:
        session = self.rows.current
        if session is None:
            return []
        agent = agent_label(session.agent_id, session.agent_name)
        facts = " · ".join(filter(None, (f"#{session.id}", agent, state_look(session.state).word)))
        times = " → ".join(filter(None, map(short_moment, (session.created_ms, session.active_ms))))
        expiry = Span(_("expired"), "warning") if session.expired else Span("")
        return [
            Row([Span("─" * width, "border")]),
            Row([Span(facts, "muted")]),
            Row([Span(times, "muted")], [expiry]),
        ]

    def _draw_placeholder(self, width: int) -> list[Row]:
        if self.error:
            return []
        if self._version is None or self._version.value.loading:
            return wrapped(_("Loading sessions…"), width, "muted")
        if self.history.account and not self.history.online:
            return wrapped(
                _("Nothing like this is in the cache. Start without --offline to ask the service."),
                width,
                "muted",
            )
        if self.session_query:
            return wrapped(
                _("No session matches. Esc clears the search; screen 2 searches the full text."),
                width,
                "muted",
            )
        return wrapped(_("This user has no sessions yet."), width, "muted")
