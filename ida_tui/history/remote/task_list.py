"""Read ListTasks, which gives a session's tasks quickly and without their questions."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import NamedTuple

from ida_tui.api.client import LARGEST_PAGE, Client
from ida_tui.api.paging import TokenPages
from ida_tui.history.archived import Archived
from ida_tui.history.remote.history_pages import HistoryPages
from ida_tui.model.errors import BadData
from ida_tui.model.task import ENDED, Task, TaskRef
from ida_tui.model.text.jsontext import Json
from ida_tui.model.version import Version
from ida_tui.model.wire.events import TaskObject
from ida_tui.store import writing


class Listing(NamedTuple):
    tasks: dict[TaskRef, Task]  # so far
    sent: dict[TaskRef, Json]
    ended: bool
    whole: bool  # it ended properly, and can show that a task is not there


class TaskListing:
    def __init__(self, client: Client, archived: Archived, history: HistoryPages) -> None:
        self._client, self._archived, self._history = client, archived, history

    async def pages(self, session_id: str) -> AsyncGenerator[Listing, None]:
        pages = TokenPages(
            lambda token, size: self._client.list_tasks(session_id, token, size),
            LARGEST_PAGE,
            lambda sent: TaskObject.read(sent).task_id,
            self._archived.store.hidden,
        )
        listing = Listing({}, {}, ended=False, whole=False)
        async for page in pages:
            for sent in page.entries:
                task = TaskObject.read(sent)
                ref = TaskRef.at(session_id, task.task_id, len(listing.tasks))
                listing.tasks[ref] = task.as_task(*ref)._replace(problem="" if ref.identified else "no_id")
                listing.sent[ref] = sent
            if not pages.complete:
                yield listing
        yield listing._replace(ended=True, whole=pages.complete and not pages.vague)

    async def versions(self, session_id: str, held: list[Task]) -> AsyncGenerator[Version[list[Task]], None]:
        """`held` are the archive's, gone ones included."""
        known = {task.ref: task for task in held}
        async for listing in self.pages(session_id):
            news = [
                ref
                for ref, task in listing.tasks.items()
                if ref.identified and _is_news(task, known.get(ref))
            ]
            if news:
                await self._archived.store.use(writing.keep_listed, {ref: listing.sent[ref] for ref in news})
            known |= {ref: _as_shown(task, known.get(ref)) for ref, task in listing.tasks.items()}
            if listing.whole and len(listing.tasks) == 1:
                self._history.expect_first(*listing.tasks)
            if listing.whole and (missing := [t.ref for t in held if not (t.gone or t.ref in listing.tasks)]):
                with suppress(BadData):  # then they stay
                    for ref in (await self._history.look_again(session_id, missing, unlisted=True)).gone:
                        del known[ref]
            shown = [task for ref, task in known.items() if ref in listing.tasks or not task.gone]
            doubtful = listing.ended and not listing.whole and bool(shown)
            yield Version(self._archived.visible(shown), True, partial=not listing.ended, doubtful=doubtful)


def _is_news(listed: Task, known: Task | None) -> bool:
    return known is None or (
        known.state != listed.state and (known.question is None or known.state not in ENDED)
    )


def _as_shown(listed: Task, known: Task | None) -> Task:
    """A record that has ended knows its state best."""
    if known is None or not _is_news(listed, known):
        return known or listed
    return listed._replace(
        question=known.question, created_ms=listed.created_ms or known.created_ms, gone=known.gone
    )
