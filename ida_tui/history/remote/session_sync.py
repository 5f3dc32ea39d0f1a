"""Bring one session's tasks to what the server has, and judge whether its replies can be trusted to last."""

from ida_tui.history.remote.core import Remote
from ida_tui.history.remote.history_pages import Contents, incomplete_history
from ida_tui.history.remote.task_list import Listing
from ida_tui.i18n import plural
from ida_tui.model.errors import BadData, NotFound, Refused, Unsupported
from ida_tui.model.session import Session
from ida_tui.model.task import ENDED, Task, TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.store import writing
from ida_tui.store.index import tasks

_SHORT_SESSION = 20  # tasks, which one page holds


class SessionSync:
    def __init__(self, remote: Remote, session: Session) -> None:
        self.fetched: set[TaskRef] = set()  # whose records are new or changed
        self.served: list[TaskRef] = []
        self.doubtful = False  # see `SyncMark`
        self.answerless = False
        self.marks_changed = False
        self._remote, self._archived, self._session = remote, remote.archived, session
        self._known: dict[TaskRef, Task] = {}

    async def run(self, *, whole: bool, changed: bool) -> None:
        """Unless it is to be read `whole`, or is short and has `changed`, only what differs is fetched."""
        self._known = {task.ref: task for task in await self._archived.tasks(self._session.id)}
        held = [task for task in self._known.values() if task.question is not None]
        try:
            cheaply = held and not whole and (len(held) > _SHORT_SESSION or not changed)
            contents = await (self._read_differences() if cheaply else self._read_all())
        except NotFound:
            if not held:
                raise
            contents = Contents({}, complete=True, stated=True)
        if not contents.complete:
            raise incomplete_history()
        if nameless := sum(not ref.identified for ref in contents.tasks):
            raise BadData(
                plural(
                    "{n} task is malformed and has no id.",
                    "{n} tasks are malformed and have no id.",
                    nameless,
                )
            )
        self.served = list(contents.tasks)
        await self._reconcile(contents, await self._listing())

    async def _read_all(self) -> Contents:
        async for kept, contents in self._remote.history.read_all(self._session.id):  # noqa: B007
            self._took(kept.traces, kept.news)
        return contents

    async def _read_differences(self) -> Contents:
        contents = await self._remote.history.contents(self._session.id)
        unfinished = await self._archived.store.use_index(tasks.unfinished, self._session.id)
        differing = [
            task.ref
            for task in self._archived.visible(contents.tasks.values())
            if task.id in unfinished or _differs(task, self._known.get(task.ref))
        ]
        if len(differing) > max(2, len(contents.tasks) // _SHORT_SESSION) or not contents.proves_absence:
            return await self._read_all()
        for ref in differing:
            self._took(*await self._remote.history.read_one(ref))
        return contents

    def _took(self, traces: list[Trace], news: list[TaskRef]) -> None:
        self.fetched.update(news)
        self.doubtful |= any(trace.task.problem or trace.hollow for trace in traces)
        self.answerless |= any(trace.lacks_answer for trace in traces)

    async def _listing(self) -> Listing | None:
        """A second witness: one reply alone could leave a task out, or misstate it, and nobody would know."""
        try:
            return [listing async for listing in self._remote.tasks.pages(self._session.id)][-1]
        except (Refused, BadData) as error:
            self.doubtful |= not isinstance(error, Unsupported)
            return None

    async def _reconcile(self, contents: Contents, listing: Listing | None) -> None:
        archived, store = self._archived, self._archived.store
        served = {task.ref: task for task in archived.visible(contents.tasks.values())}
        listed = {
            t.ref: t for t in archived.visible(listing.tasks.values() if listing else ()) if t.ref.identified
        }
        missing = [ref for ref in self._known | listed if ref not in served]
        if listing and (strangers := {ref: listing.sent[ref] for ref in missing if ref not in self._known}):
            await store.use(writing.keep_listed, strangers)
        if unmarked := [ref for ref in missing if not (ref in self._known and self._known[ref].gone)]:
            unlisted = bool(listing and listing.whole) and listed.keys().isdisjoint(unmarked)
            absence = await self._remote.history.look_again(self._session.id, unmarked, unlisted=unlisted)
            self.marks_changed = absence.is_news
            for ref in absence.present:
                self._took(*await self._remote.history.read_one(ref))
        if listing and listing.whole and (unseen := [ref for ref in missing if ref not in listed]):
            await store.use(writing.forget_listed, unseen)
        disagree = listing and {r: t.state for r, t in listed.items()} != {
            r: t.state for r, t in served.items()
        }
        all_hidden = any(ref.session_id == self._session.id for ref in store.hidden)
        oddly_empty = self._session.status and not (served or all_hidden)
        self.doubtful |= bool(
            missing or disagree or oddly_empty or any(t.state not in ENDED for t in served.values())
        )


def _differs(served: Task, known: Task | None) -> bool:
    if known is None or not known.question or known.gone or known.problem:
        return True
    return (
        served.state != known.state
        or served.duration_ms not in (None, known.duration_ms)
        or known.state not in ENDED
    )
