"""Delete what the server no longer has, but not on the word of one call in one sync."""

from collections.abc import Iterable
from typing import NamedTuple

from ida_tui.history.remote.core import Remote
from ida_tui.model.errors import BadData, NotFound, Refused, Unsupported
from ida_tui.model.task import TaskRef
from ida_tui.store import deleting


class Pruned(NamedTuple):
    deleted: int = 0
    spared: int = 0  # they went missing in this sync, and another call still has them


async def prune(remote: Remote, marked_before: set[TaskRef]) -> Pruned:
    store = remote.archived.store
    by_session: dict[str, list[TaskRef]] = {}
    for mark in await store.use(deleting.gone_marks) - marked_before:
        by_session.setdefault(mark.session_id, []).append(mark)
    spared = {mark for each in by_session.items() for mark in await _disputed(remote, *each)}
    deleted = await store.use(deleting.prune, spared)
    remote.archived.forget_all()
    return Pruned(deleted, await store.use(deleting.only_copies))


async def _disputed(remote: Remote, session_id: str, marks: list[TaskRef]) -> Iterable[TaskRef]:
    """sessionList's word about a session is put to history, and history's about a task to ListTasks."""
    try:
        if TaskRef(session_id, "") in marks:
            return marks if (await remote.history.contents(session_id)).tasks else ()
        listing = [each async for each in remote.tasks.pages(session_id)][-1]
        return listing.tasks.keys() & marks
    except (NotFound, Unsupported):
        return ()
    except (Refused, BadData):
        return marks
