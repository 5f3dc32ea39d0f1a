"""The session list, with its search."""

from collections.abc import Callable

from textual.app import ComposeResult

from ida_tui.i18n import _
from ida_tui.model.queries.matching import match_name
from ida_tui.model.session import Session
from ida_tui.render.labels import agent_label, short_moment, state_look
from ida_tui.ui.spans import Row, Span, age_cell, dotted, fit, glyph, highlighted, width_of
from ida_tui.ui.state.sessions import GAP, SessionsState
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList


class SessionPane(ListPane):
    box: SearchBox

    def __init__(self, sessions: SessionsState, chosen: Callable[[], object]) -> None:
        view = VirtualList(sessions.rows, self._draw, chosen, self._empty)
        super().__init__(view, loader=sessions, id="sessions")
        self._sessions = sessions
        self.box = SearchBox(_("search names, pinyin or filters"), sessions.search, self.rows)
        self.box.add_class("query")
        self._facts = Lines(self._draw_facts, classes="facts")

    def compose(self) -> ComposeResult:
        self.redraw()
        yield from (self.box, self.view, self.notice, self._facts)

    def redraw(self) -> None:
        self.label(*self._sessions.labels())
        self._facts.redraw()
        super().redraw()

    def escape(self) -> bool:
        return (self.screen.focused is self.view and self.rows.clear_marks()) or super().escape()

    def _draw(self, session: Session, width: int) -> list[Row]:
        if session is GAP:
            return [Row([Span(_("⋯ more sessions: move here to load"), "warning")])]
        words = self._sessions.query.words
        match = match_name(session.name[:200], words) if words else None
        name = highlighted(session.name[:200] or f"#{session.id}", match.places if match else ())
        tags = [Span(" ".join(session.tags)[:200], "tag")]
        room = max(width // 5, width - 9 - width_of(name))
        right = [*(fit(tags, room) if width_of(tags) > room else tags), age_cell(session.active_ms)]
        return [Row([glyph(session.state), *name], right)]

    def _draw_facts(self, width: int) -> list[Row]:
        session = self.rows.current
        if session is None or session is GAP:
            return []
        agent = agent_label(session.agent_id, session.agent_name)
        facts = dotted(f"#{session.id}", agent, state_look(session.state).word)
        times = " → ".join(filter(None, map(short_moment, (session.created_ms, session.active_ms))))
        expiry = Span(_("expired"), "warning") if session.expired else Span("")
        rule = Row([Span("─" * width, "border")])
        return [rule, Row([Span(facts, "muted")]), Row([Span(times, "muted")], [expiry])]

    def _empty(self) -> Span:
        sessions, state = self._sessions, self._sessions.state
        if sessions.loading:
            words = _("Loading sessions…")
        elif state.account and not state.online:
            words = _("Nothing like this is in the archive. Start without --offline to ask the service.")
        elif sessions.query:
            words = _("No session matches. {back} clears the search; screen {search} searches the full text.")
            words = words.format_map(state.keys)
        else:
            words = _("This user has no sessions yet.")
        return Span("" if sessions.error else words, "muted")
