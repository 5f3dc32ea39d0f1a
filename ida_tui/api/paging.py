"""Page through listings in a way that is right however the server reads its cursors."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Coroutine, Sized
from contextlib import aclosing
from itertools import pairwise
from typing import Any, NamedTuple

from ida_tui.api.client import LARGEST_PAGE, Client
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import IdaError, Invalid, TooLarge
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.wire.replies import Page
from ida_tui.model.wire.sessions import read_session

_DEFAULT_LIMIT = 20
_FLAG_PARAMETERS = {"mixed": "isMixed", "qa": "isKnowledgeQA", "new-agent": "isNewAgent"}
_MOST_BARREN_PAGES = 20
_MOST_PAGES_AHEAD = 7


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


async def _pages_at_once(
    fetch_at: Callable[[int], Coroutine[Any, Any, Page]], first: Page, identify: Callable[[Any], str]
) -> AsyncGenerator[tuple[Page, bool], None]:
    """The pages after `first`, by offset and several at a time, each with whether it is the last.

    Each must begin with the entry that ended the one before. Where one does not, or fails, this stops short.
    """
    ahead: deque[asyncio.Task[Page]] = deque()
    before, offset, stride, window = first, len(first.entries) - 1, 0, 1
    try:
        while len(before.entries) > 1:
            while len(ahead) < window:
                offset += stride
                ahead.append(asyncio.create_task(fetch_at(offset)))
            page, seam = await ahead.popleft(), identify(before.entries[-1])
            if not (seam and page.entries and identify(page.entries[0]) == seam):
                return
            last = not page.next_token and len(page.entries) <= (stride or len(first.entries) - 1)
            yield page, last
            before, stride = page, stride or len(page.entries) - 1  # the server may cap a page
            window = min(_MOST_PAGES_AHEAD, window * 4) if page.next_token else 1
    except IdaError:
        return
    finally:
        for task in ahead:
            task.cancel()
        await asyncio.gather(*ahead, return_exceptions=True)


class TokenPages:
    """Follows `nextPageToken`. `complete` is set if the server, not a loop, ended the listing."""

    def __init__(
        self,
        fetch: Callable[[str, int], Awaitable[Page]],
        size: int,
        identify: Callable[[Any], str],
        hidden: Sized,
        fetch_at: Callable[[int], Coroutine[Any, Any, Page]] | None = None,
    ) -> None:
        """`fetch` takes a page's token and size. With `fetch_at`, which takes an offset, long listings come faster."""
        self._fetch, self._fetch_at = fetch, fetch_at
        self._seen: set[str] = set()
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

    def _only_new(self, page: Page) -> Page:
        self.vague = self.vague or not page.stated
        keyed = {self._identify(entry) or repr(entry): entry for entry in page.entries}
        new = [entry for key, entry in keyed.items() if key not in self._seen]
        self._seen.update(keyed)
        return page._replace(entries=new)

    async def __aiter__(self) -> AsyncIterator[Page]:
        tokens: set[str] = set()
        token, hides, barren, fetch_at = "", len(self._hidden), 0, self._fetch_at
        while token not in tokens and barren < _MOST_BARREN_PAGES:
            tokens.add(token)
            page = await self._page(token)
            new = self._only_new(page)
            barren = min(0, barren) if new.entries else barren + 1
            if token and hides != len(self._hidden):
                # A hide may have moved a task back onto a page that we have passed, so start over.
                tokens, token, barren = set(), "", min(0, barren) - len(tokens)
                hides = len(self._hidden)
            else:
                token = page.next_token
                self.complete = not token
            yield new
            if fetch_at and not self.complete:
                async with aclosing(_pages_at_once(fetch_at, page, self._identify)) as later:
                    async for each, self.complete in later:
                        barren -= len(each.entries)  # should the tokens have to pass over these again
                        yield self._only_new(each)
                        if self.complete:
                            break
                fetch_at = None
            if self.complete:
                return
