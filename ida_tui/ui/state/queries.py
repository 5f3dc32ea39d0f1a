"""The answers to a query on Search, Failures and Stats. They come from this machine alone."""

from contextlib import suppress
from functools import partial

from ida_tui.history.search import HitPage
from ida_tui.history.triage import RECENT_MS
from ida_tui.model import clock
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.groups import Failure, Group
from ida_tui.model.triage.stats import AgentStats, Stats, Tally
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import Change, CursorMoved, MarksCleared, Scrolled, StoredChanged, TaskHidden
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.loader import Loader

_SHORTEST_TREND_MS = 7 * clock.DAY_MS
_FEWEST_HITS = 30
_RECHECK_MS = clock.MINUTE_MS
_NO_STATS = Stats(Tally(0, 0, 0), [], [], [])


class QueryState(Loader):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.typed = self.answered = ""
        self.query = Query()  # the one that the rows answer
        self.coverage: Coverage | None = None
        self.in_sight = True
        self._hides = 0

    async def answer(self, query: Query, cursor: int | None) -> None:
        """Fill the lists. `cursor` is 0 for another query, and None for newer data."""
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError

    def drop(self, ref: TaskRef) -> None:
        """Take a hidden task off the screen at once, without waiting for the new answer."""
        raise NotImplementedError

    def ask(self, typed: str) -> None:
        self.typed = typed
        self.load()

    def load(self) -> None:
        """A sync asks for this sooner than an answer may come, so the same query is left to finish."""
        self.jobs.keep_up("query", (self.typed, self._hides), partial(self._read, self.typed))

    def come_into_sight(self) -> None:
        """Syncs and browsing have added to what is stored meanwhile."""
        if not self.in_sight:
            self.in_sight = True
            self.load()

    def hear(self, change: Change) -> None:
        if isinstance(change, TaskHidden):
            self._hides += 1
            self.drop(change.ref)
            self.updated()
        elif isinstance(change, StoredChanged) and self.in_sight:
            self.load()

    async def _read(self, typed: str) -> None:
        try:
            query = Query.parse(typed)
            await self.answer(query, None if query == self.query else 0)
            self.query, self.error = query, None
            self.updated()
            self.coverage = await self.history.search.coverage(query)
        except IdaError as error:
            self.set_error(error)
            self.clear()
        self.answered = typed
        self.updated()


class SearchState(QueryState):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.tasks = ItemList[Task](lambda task: task.ref)
        self.hits: dict[TaskRef, Hit] = {}
        self.previewed: Trace | None = None  # it may lag the cursor
        self._page = HitPage([], None)
        self._extending: HitPage | None = None
        self.tasks.changed.on(CursorMoved, self._moved)
        self.tasks.changed.on(MarksCleared, lambda _change: self.updated())
        self.tasks.changed.on(Scrolled, self._read_ahead)

    @property
    def _page_size(self) -> int:
        """Little more than a screenful, since each key waits for all its snippets."""
        return max(_FEWEST_HITS, 10 * (self.tasks.page // 10 + 1))

    @property
    def has_more(self) -> bool:
        return self._page.next is not None

    async def _read(self, typed: str) -> None:
        await super()._read(typed)
        if self.query and not self.error and self.coverage and not self.coverage.complete:
            self.state.syncing.start_unasked()
            self.updated()

    async def answer(self, query: Query, cursor: int | None) -> None:
        limit = max(self._page_size, len(self.hits) if cursor is None else 0)
        self._show(await self.history.search.hits(query, limit) if query else HitPage([], None), cursor)

    def clear(self) -> None:
        self._show(HitPage([], None))

    def drop(self, ref: TaskRef) -> None:
        self.previewed = None
        self._show(self._page._replace(hits=[hit for hit in self._page.hits if hit.task.ref != ref]))

    def _show(self, page: HitPage, cursor: int | None = None) -> None:
        self._page, self.hits = page, {hit.task.ref: hit for hit in page.hits}
        self.tasks.set_items([hit.task for hit in page.hits], cursor=cursor)
        self.tasks.marked = {ref: task for ref, task in self.tasks.marked.items() if ref in self.hits}
        self.jobs.start(self._preview(), "preview")

    def _moved(self, change: CursorMoved) -> None:
        self._read_ahead(change)
        self.jobs.start(self._preview(), "preview")

    async def _preview(self) -> None:
        await self.state.painted()  # the list first
        task, trace = self.tasks.current, None
        with suppress(IdaError):  # opening the task says what is wrong
            trace = await self.history.traces.stored(task.ref) if task else None
        self.previewed = trace
        self.updated()

    def _read_ahead(self, _change: Change) -> None:
        page = self._page
        if (
            page.next
            and page is not self._extending
            and self.tasks.on_screen.stop + self._page_size // 2 > len(page.hits)
        ):
            self._extending = page
            self.jobs.start(self._extend(page), "more")

    async def _extend(self, page: HitPage) -> None:
        more = await self.history.search.hits(self.query, max(self._page_size, len(page.hits)), page.next)
        if self._page is page:
            self._show(HitPage([*page.hits, *more.hits], more.next))
            self.updated()


class FailuresState(QueryState):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.groups = ItemList[Group](lambda group: group.id)
        self.tasks = ItemList[Task](lambda task: task.ref)  # of the selected group
        self.members: dict[TaskRef, Failure] = {}
        self.on_groups = True  # the groups have the focus, not the tasks
        self.open_causes = self.open_tasks = 0
        self.trend_from_ms = self.trend_to_ms = self._synced_ms = 0
        self.groups.changed.on(CursorMoved, lambda _change: self._show_group(cursor=0))
        self.tasks.changed.on(CursorMoved, lambda _change: self.updated())

    def come_into_sight(self) -> None:
        super().come_into_sight()
        if clock.now_ms() - self._synced_ms > _RECHECK_MS:
            self._sync_recent()

    def refresh(self) -> None:
        self.load()
        self._sync_recent()

    def _sync_recent(self) -> None:
        if self.state.online:
            self._synced_ms = clock.now_ms()
            self.state.syncing.start(since_ms=self._synced_ms - RECENT_MS)

    async def answer(self, query: Query, cursor: int | None) -> None:
        groups, now = await self.history.triage.failures(query), clock.now_ms()
        earliest = min(filter(None, (group.first_ms for group in groups)), default=now)
        self.trend_from_ms, self.trend_to_ms = min(earliest, now - _SHORTEST_TREND_MS), now
        pending = [group for group in groups if not group.resolved and group.kind != "canceled"]
        self.open_causes = len(pending)
        unresolved = ({row.task.ref for row in group.failures} - group.resolved_tasks for group in pending)
        self.open_tasks = len(set[TaskRef]().union(*unresolved))
        self.groups.set_items(groups, cursor=cursor)
        self._show_group(cursor)

    def clear(self) -> None:
        self.groups.set_items([])
        self._show_group(cursor=0)

    def drop(self, ref: TaskRef) -> None:
        self.tasks.drop(ref)

    def _show_group(self, cursor: int | None) -> None:
        group = self.groups.current
        self.members = {failure.task.ref: failure for failure in group.failures} if group else {}
        self.tasks.marked = {key: task for key, task in self.tasks.marked.items() if key in self.members}
        self.tasks.set_items([failure.task for failure in self.members.values()], cursor=cursor)
        self.updated()


class StatsState(QueryState):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.stats: Stats | None = None
        self.agents = ItemList[AgentStats](lambda agent: agent.id)
        self.slowest = ItemList[Task](lambda task: task.ref)

    async def answer(self, query: Query, cursor: int | None) -> None:
        self._show(await self.history.triage.stats(query), cursor)

    def clear(self) -> None:
        self._show(_NO_STATS, 0)

    def drop(self, ref: TaskRef) -> None:
        self.slowest.drop(ref)

    def _show(self, figures: Stats, cursor: int | None) -> None:
        self.stats = figures
        self.agents.set_items(figures.agents, cursor=cursor)
        self.slowest.set_items(figures.slowest, cursor=cursor)
