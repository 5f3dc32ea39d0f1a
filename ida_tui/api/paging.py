"""Page through listings in a way that is right however the server reads its cursors."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Sized
from itertools import pairwise
from typing import Any, NamedTuple

from ida_tui.api.client import LARGEST_PAGE, Client
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import Invalid, TooLarge
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.wire.replies import Page
from ida_tui.model.wire.sessions import read_session

_DEFAULT_LIMIT = 20
_FLAG_PARAMETERS = {"mixed": "isMixed", "qa": "isKnowledgeQA", "new-agent": "isNewAgent"}
_MOST_BARREN_PAGES = 20


class SessionPage(NamedTuple):
    sessions: list[Session]
    last: bool = False
    complete: bool = False  # on the last page: nothing can have been left out
    vague: bool = False  # but for that page itself, which proves little


def server_filters(query: Query) -> dict[str, str]:
    """The part of a query that sessionList can apply. It takes one word and one tag."""
    flags = {name: query.flag(key) for key, name in _FLAG_PARAMETERS.items()}
    filters = {
        "fuzzySearch": max(query.words, key=len, default=""),
        "customTag": query.value("tag"),
        "agentId": query.number("agent"),
        "appId": query.number("app"),
        "sessionType": query.number("type"),
        "startDate": query.start_date,
        "source": query.value("source"),
        **{name: str(flag).lower() for name, flag in flags.items() if flag is not None},
    }
    return {name: value for name, value in filters.items() if value}


async def session_pages(
    client: Client, filters: dict[str, str], below: str = ""
) -> AsyncGenerator[SessionPage, None]:
    """Ends only on a page with no new id: a short page may be the server's own cap."""
    seen: set[str] = set()
    limit, before, orderly = LARGEST_PAGE, Session(below) if below else None, True
    while True:
        try:
            page = await client.session_list(
                {**filters, "limit": str(limit)} | ({"before": before.id} if before else {})
            )
        except Invalid:
            if limit == _DEFAULT_LIMIT:
                raise
            limit = _DEFAULT_LIMIT  # nobody says how large a page may be
            continue
        now, rows = now_ms(), page.entries
        sessions = [session for row in rows if (session := read_session(row, now)).id]
        ranks = [session.rank for session in ([before] if before else []) + sessions]
        orderly = orderly and len(sessions) == len(rows) and all(a >= b > 0 for a, b in pairwise(ranks))
        new = list({session.id: session for session in sessions if session.id not in seen}.values())
        if not new:
            # With pages of one row and a cursor that includes its own id, the list would seem to end at once.
            vague = not page.stated or (len(seen) == 1 and bool(rows))
            yield SessionPage([], last=True, complete=orderly, vague=vague)
            return
        seen.update(session.id for session in new)
        before = sessions[-1]
        yield SessionPage(new)


class TokenPages:
    """Follows `nextPageToken`. `complete` is set if the server, not a loop, ended the listing."""

    def __init__(
        self,
        fetch: Callable[[str, int], Awaitable[Page]],
        size: int,
        identify: Callable[[Any], str],
        hidden: Sized,
    ) -> None:
        """`fetch` takes a page's token and size."""
        self._fetch = fetch
        self._size = size
        self._identify = identify
        self._hidden = hidden
        self.complete = False
        self.vague = False  # a page left its list out

    async def _page(self, token: str) -> Page:
        while True:
            try:
                return await self._fetch(token, self._size)
            except TooLarge:
                if self._size == 1:
                    raise
                self._size = max(1, self._size // 4)

    async def __aiter__(self) -> AsyncIterator[Page]:
        seen: set[str] = set()
        tokens: set[str] = set()
        token, hides, barren = "", len(self._hidden), 0
        while token not in tokens and barren < _MOST_BARREN_PAGES:
            tokens.add(token)
            page = await self._page(token)
            self.vague = self.vague or not page.stated
            keyed = {self._identify(entry) or repr(entry): entry for entry in page.entries}
            new = [entry for key, entry in keyed.items() if key not in seen]
            seen.update(keyed)
            barren = min(0, barren) if new else barren + 1
            if token and hides != len(self._hidden):
                # A hide may have moved a task back onto a page that we have passed, so start over.
                tokens, token, barren = set(), "", -len(tokens)
                hides = len(self._hidden)
            else:
                token = page.next_token
                self.complete = not token
            yield page._replace(entries=new)
            if self.complete:
                return
