"""Fetch one task's entry from sessionHistory, which can be asked only by offset."""

from typing import TYPE_CHECKING, Any, NamedTuple

from ida_tui.history.core import History
from ida_tui.history.tasks import offsets_of
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, NotInHistory
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.record import Record, entry_task_id

if TYPE_CHECKING:
    from ida_tui.api.paging import TokenPages

_INDEX_PAGE = 100
_SCAN_PAGE = 10


class Index(NamedTuple):
    entries: dict[str, Any]  # by task id, in the server's order; `?N` where an entry has none
    complete: bool


async def history_pages(
    history: History, session_id: str, *, size: int, events: bool, offset: int = 0
) -> "TokenPages":
    client = await history.client()
    from ida_tui.api.paging import TokenPages

    return TokenPages(
        lambda token: client.session_history(
            session_id, size=size, events=events, offset=offset, page_token=token
        ),
        entry_task_id,
        history.hidden,
    )


def entry_key(entry: object, position: int) -> str:
    return entry_task_id(entry) or f"?{position + 1}"


async def read_index(history: History, session_id: str, *, until: str = "") -> Index:
    """The history without its events, which is cheap. It stops at the page that holds task `until`."""
    pages = await history_pages(history, session_id, size=_INDEX_PAGE, events=False)
    entries: dict[str, Any] = {}
    async for page in pages:
        for entry in page.entries:
            entries[entry_key(entry, len(entries))] = entry
        if until in entries:
            break
    offsets = offsets_of(history, session_id)
    offsets.clear()
    offsets.update((task_id, offset) for offset, task_id in enumerate(entries))
    return Index(entries, pages.complete and not pages.vague)


async def fetch_record(history: History, ref: TaskRef) -> Record:
    offsets = offsets_of(history, ref.session_id)
    if (known := offsets.get(ref.task_id)) is not None and (record := await _at(history, ref, known)):
        return record

    index = await read_index(history, ref.session_id, until=ref.task_id)
    order = list(index.entries)
    if ref.task_id in order:
        offset = order.index(ref.task_id)
        record = None if offset == known else await _at(history, ref, offset)
        # Hidden tasks may keep their offsets, which puts this one further on.
        record = (
            record or await _scan(history, ref, offset) or (offset and await _scan(history, ref, 0)) or None
        )
        if record:
            return record
    for offset, key in enumerate(order):
        if key.startswith("?") and (record := await _at(history, ref, offset, or_nameless=True)):
            return record
    if not index.complete and ref.task_id not in order:
        raise BadData(_("The server's history of this session breaks off before it reaches this task."))
    raise NotInHistory(_("Task {task} is not in history; perhaps hidden.", task=ref))


async def _at(history: History, ref: TaskRef, offset: int, *, or_nameless: bool = False) -> Record | None:
    client = await history.client()
    page = await client.session_history(ref.session_id, size=1, events=True, offset=offset)
    for entry in page.entries:
        if entry_task_id(entry) == ref.task_id or (or_nameless and not entry_task_id(entry)):
            return Record(*ref, entry, session=page.session)
    return None


async def _scan(history: History, ref: TaskRef, offset: int) -> Record | None:
    async for page in await history_pages(
        history, ref.session_id, size=_SCAN_PAGE, events=True, offset=offset
    ):
        for entry in page.entries:
            if entry_task_id(entry) == ref.task_id:
                return Record(*ref, entry, session=page.session)
    return None
