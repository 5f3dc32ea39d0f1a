"""Read sessionHistory, which can be asked for a task only by its offset, and notice the tasks that it lacks."""

from collections.abc import AsyncGenerator, Collection
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from ida_tui.api.client import LARGEST_PAGE, Client
from ida_tui.api.paging import TokenPages
from ida_tui.history.archived import Archived, Kept
from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import BadData, NotFound, NotInHistory
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.record import Record
from ida_tui.model.wire.events import TaskObject
from ida_tui.model.wire.history import HistoryEntry
from ida_tui.model.wire.replies import Page
from ida_tui.model.wire.sessions import read_session, without_clock
from ida_tui.store import writing

_PAGE = 20
_LATER_PAGE = 50
_SCAN_PAGE = 10
_MOST_SESSIONS_WITH_OFFSETS = 200


class Contents(NamedTuple):
    """What a session's history lists."""

    tasks: dict[TaskRef, Task]  # in the server's order, as its task objects alone describe them
    complete: bool  # it was read to its end
    stated: bool  # and no page left its list out

    @property
    def proves_absence(self) -> bool:
        return self.complete and self.stated and all(ref.identified for ref in self.tasks)


class Absence(NamedTuple):
    gone: list[TaskRef]
    present: list[TaskRef]
    is_news: bool  # a mark changed


def incomplete_history() -> BadData:
    return BadData(_("The server's history of this session did not end properly, so it may be incomplete."))


def _entry_id(entry: object) -> str:
    return HistoryEntry.read(entry).task_id


def _note(tasks: dict[TaskRef, Task], session_id: str, sent: object) -> TaskRef:
    entry = HistoryEntry.read(sent)
    ref = TaskRef.at(session_id, entry.task_id, len(tasks))
    tasks[ref] = (entry.task or TaskObject.read({})).as_task(*ref)
    return ref


class HistoryPages:
    def __init__(self, client: Client, archived: Archived) -> None:
        self._client, self._archived = client, archived
        # Where each task last stood in its session's history.
        self._offsets: LRUCache[str, dict[str, int]] = LRUCache(_MOST_SESSIONS_WITH_OFFSETS)

    def expect_first(self, ref: TaskRef) -> None:
        self._offsets.setdefault(ref.session_id, {}).setdefault(ref.task_id, 0)

    def _pages(
        self, session_id: str, size: int, *, events: bool, offset: int = 0, whole: bool = False
    ) -> TokenPages:
        history = partial(self._client.session_history, session_id, events=events)
        return TokenPages(
            lambda token, size: history(size=size, offset=offset, page_token=token),
            size,
            _entry_id,
            self._archived.store.hidden,
            (lambda at: history(size=max(size, _LATER_PAGE), offset=at)) if whole else None,
        )

    async def contents(self, session_id: str, *, until: TaskRef | None = None) -> Contents:
        """Without events, which is cheap. It stops at the page that holds task `until`."""
        pages, tasks = (
            self._pages(session_id, LARGEST_PAGE, events=False, whole=not until),
            dict[TaskRef, Task](),
        )
        async for page in pages:
            for entry in page.entries:
                _note(tasks, session_id, entry)
            if until in tasks:
                break
        self._offsets[session_id] = {ref.task_id: offset for offset, ref in enumerate(tasks)}
        return Contents(tasks, pages.complete, not pages.vague)

    async def read_all(self, session_id: str) -> AsyncGenerator[tuple[Kept, Contents], None]:
        """Archives each page, and yields it with the contents so far."""
        pages, tasks = self._pages(session_id, _PAGE, events=True, whole=True), dict[TaskRef, Task]()
        async for page in pages:
            first, row = not tasks, without_clock(page.session)
            records = [Record(*_note(tasks, session_id, entry), entry, session=row) for entry in page.entries]
            kept = await self._archived.keep(records)
            if first and kept.traces:
                await self._describe(page, kept.traces[0].task)
            yield kept, Contents(tasks, pages.complete, not pages.vague)

    async def _describe(self, page: Page, task: Task) -> None:
        """A session that was opened by its id has no row of the list yet."""
        session = read_session(page.session, now_ms())._replace(id=task.session_id, agent_id=task.agent_id)
        await self._archived.store.use(writing.keep_sessions, [session], listed=False)

    async def look_again(
        self, session_id: str, missing: Collection[TaskRef], *, unlisted: bool = False
    ) -> Absence:
        """One reply lacked these tasks. They are marked gone only if this one lacks them too.

        `unlisted` means that ListTasks has stated that they are not there.
        """
        try:
            contents = await self.contents(session_id)
        except NotFound:
            contents = Contents({}, complete=True, stated=True)
        present = [ref for ref in missing if ref in contents.tasks]
        gone = [ref for ref in missing if ref not in contents.tasks]
        if gone and not contents._replace(stated=contents.stated or unlisted).proves_absence:
            raise incomplete_history()
        changed = await self._archived.mark_gone(gone), await self._archived.mark_gone(present, gone=False)
        return Absence(gone, present, any(changed))

    async def read_one(self, ref: TaskRef) -> Kept:
        """Archives the task, or raises NotInHistory."""
        try:
            found = await self._find(ref)
        except NotFound:
            if not await self._archived.trace(ref):
                raise
            found = None
        if found is None and (await self.look_again(ref.session_id, [ref])).present:
            found = await self._find(ref)
            if found is None:
                raise incomplete_history()
        if found is None:
            raise NotInHistory(_("Task {task} is not in history; perhaps hidden.", task=ref))
        kept = await self._archived.keep(
            [Record(*ref, found.entries[0], session=without_clock(found.session))]
        )
        self._archived.require_visible(ref)
        if kept.news:
            await self._describe(found, kept.traces[0].task)
        return kept

    async def _find(self, ref: TaskRef) -> Page | None:
        """A page that holds only the task's entry."""
        known = self._offsets.get(ref.session_id, {}).get(ref.task_id)
        if known is not None and (page := await self._at(ref, known)):
            return page
        order = list((await self.contents(ref.session_id, until=ref)).tasks)
        if ref in order:
            offset = order.index(ref)
            page = None if offset == known else await self._at(ref, offset)
            # Hidden tasks may keep their offsets, which puts this one further on.
            if (
                page := page
                or await self._scan(ref, offset)
                or (await self._scan(ref, 0) if offset else None)
            ):
                return page
        for offset, other in enumerate(order):
            if not other.identified and (page := await self._at(ref, offset, or_nameless=True)):
                return page
        return None

    async def _at(self, ref: TaskRef, offset: int, *, or_nameless: bool = False) -> Page | None:
        page = await self._client.session_history(ref.session_id, size=1, events=True, offset=offset)
        return _only(page, (ref.task_id, "") if or_nameless else (ref.task_id,))

    async def _scan(self, ref: TaskRef, offset: int) -> Page | None:
        async for page in self._pages(ref.session_id, _SCAN_PAGE, events=True, offset=offset):
            if found := _only(page, (ref.task_id,)):
                return found
        return None


def _only(page: Page, task_ids: Collection[str]) -> Page | None:
    return next(
        (page._replace(entries=[entry]) for entry in page.entries if _entry_id(entry) in task_ids), None
    )
