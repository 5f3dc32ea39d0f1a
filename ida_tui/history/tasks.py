"""List a session's tasks."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Collection, Iterable
from dataclasses import replace

from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import NotAllowed
from ida_tui.model.task import Task
from ida_tui.model.values import as_id, dig
from ida_tui.model.version import Version
from ida_tui.store import sessions, tasks
from ida_tui.store.tasks import Gone

_MOST_SESSIONS_WITH_OFFSETS = 200


async def cached_tasks(history: History, session_id: str, *, gone: bool = False) -> list[Task]:
    return _in_turn_order(history, await history.cached(tasks.of_session, session_id, gone=gone))


async def read_tasks(
    history: History, session_id: str, *, gone: bool = False
) -> AsyncGenerator[Version[list[Task]], None]:
    """In turn order. The first version is the cache's, and the server is asked only if the caller goes on."""
    known = await cached_tasks(history, session_id, gone=gone)
    if gone or not history.online:
        if not known and history.account and not await history.cached(sessions.is_synced, session_id):
            raise NotAllowed(
                _("This session's tasks are not in the cache."), _("Open it or run a sync while online.")
            )
        yield Version(known, fresh=False)
        return
    yield Version(known, fresh=False, partial=True)

    listed: dict[str, Task] = {}
    began = now_ms()
    complete = False
    async for page, last in _listed_pages(history, session_id):
        listed.update((task.id, task) for task in page)
        complete = bool(last)
        if last is None:
            yield Version(
                _in_turn_order(history, ({t.id: t for t in known} | listed).values()), True, partial=True
            )

    async def list_again() -> Collection[str]:
        async for page, _last in _listed_pages(history, session_id):
            listed.update((task.id, task) for task in page)
        return listed

    if complete and all(task.identified for task in listed.values()):
        await mark_missing(history, session_id, listed, Gone.LIST_TASKS, began, list_again)
    else:
        listed = {task.id: task for task in known} | listed
    yield Version(
        _in_turn_order(history, listed.values()), fresh=True, doubtful=bool(listed) and not complete
    )


async def list_tasks(history: History, session_id: str) -> list[Task]:
    return [version.value async for version in read_tasks(history, session_id)][-1]


async def _listed_pages(
    history: History, session_id: str
) -> AsyncGenerator[tuple[list[Task], bool | None], None]:
    """Each page, with None if more follow, or else whether the listing was complete."""
    client = await history.client()
    from ida_tui.api.paging import TokenPages

    pages = TokenPages(
        lambda token: client.list_tasks(session_id, token),
        lambda task: as_id(dig(task, "id")),
        history.hidden,
    )
    guesses = offsets_of(history, session_id)
    position = 0
    async for page in pages:
        listed = [Task.from_wire(wire, session_id, position + n) for n, wire in enumerate(page.entries)]
        position += len(listed)
        if len(listed) == position == 1 and pages.complete:
            guesses.setdefault(listed[0].id, 0)
        saved = await history.cached(
            tasks.save_listed, session_id, [task for task in listed if task.identified]
        )
        yield (
            saved + [task for task in listed if not task.identified],
            not pages.vague if pages.complete else None,
        )
    if not pages.complete:
        yield [], False


async def mark_missing(
    history: History,
    session_id: str,
    listed: Collection[str],
    listing: Gone,
    began_ms: int,
    list_again: Callable[[], Awaitable[Collection[str]]],
) -> None:
    """After a complete listing. A hide made elsewhere can shift a task between pages, so we look twice."""
    missing = await history.cached(tasks.lacking, session_id, set(listed), listing, began_ms)
    if missing:
        second = await list_again()
        await history.cached(tasks.mark_gone, [ref for ref in missing if ref.task_id not in second], listing)


def offsets_of(history: History, session_id: str) -> dict[str, int]:
    offsets = history.offsets[session_id] = history.offsets.pop(session_id, {})
    if len(history.offsets) > _MOST_SESSIONS_WITH_OFFSETS:
        del history.offsets[next(iter(history.offsets))]
    return offsets


def _in_turn_order(history: History, listed: Iterable[Task]) -> list[Task]:
    shown = []
    for task in listed:
        if task.question is None and (trace := history.keeper.get(task.ref)):  # read, and not yet written
            task = replace(task, question=trace.task.question, problem=trace.task.problem)
        if task.ref not in history.hidden:
            shown.append(task)
    return sorted(shown, key=lambda task: task.turn_order)
