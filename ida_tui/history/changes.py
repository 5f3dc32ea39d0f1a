"""Hide and cancel, and the guard that every change to the server passes."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Literal, NamedTuple

from ida_tui.history.access import Access
from ida_tui.history.traces import Traces
from ida_tui.i18n import _
from ida_tui.model import errors
from ida_tui.model.errors import IdaError, NotAllowed, Refused
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.store import owed_hides

if TYPE_CHECKING:
    from ida_tui.history.remote.core import Remote

_NOT_SENT = (errors.Unreachable, errors.Untrusted, errors.SignInError)  # nor would the next be
_SESSIONS_AT_ONCE = 6


class HideOutcome(NamedTuple):
    ref: TaskRef
    # `inferred`: the reply did not say so, but history no longer has the task.
    result: Literal["hidden", "inferred", "failed", "not_tried"]
    task_canceled: bool | None = None  # as the server gave it
    error: IdaError | None = None
    # Where the disk would not take the hide: whether the next run will remove the text by itself.
    text_remains: Literal["", "until_next_run", "until_hidden_again"] = ""

    @property
    def hidden(self) -> bool:
        return self.result in ("hidden", "inferred")


class SessionTasks(NamedTuple):
    """What there is to hide in a session."""

    session_id: str
    tasks: list[Task]
    left: IdaError | None = None  # why it may hold others, which cannot be hidden


class Changes:
    def __init__(self, access: Access, traces: Traces) -> None:
        self._access, self._traces = access, traces
        self._under_way: set[asyncio.Task[HideOutcome]] = set()

    def require_allowed(self) -> None:
        if self._access.options.team:
            raise NotAllowed(
                _("--team only reads: nothing is done in anyone's name."),
                _("For your own tasks, start again without --team."),
            )
        self._access.require_online()
        if self._access.options.read_only:
            raise NotAllowed(_("This would change the server, and --read-only is on."))

    async def finish(self) -> None:
        await asyncio.gather(*self._under_way, return_exceptions=True)

    async def tasks_of(self, session_ids: Sequence[str]) -> AsyncGenerator[SessionTasks, None]:
        """As history has them now. The archive may lack some, and ListTasks may go on listing hidden ones."""
        self.require_allowed()
        remote = await self._access.remote()
        for start in range(0, len(session_ids), _SESSIONS_AT_ONCE):
            some = session_ids[start : start + _SESSIONS_AT_ONCE]
            for found in await asyncio.gather(*(_tasks_of(remote, each) for each in some)):
                if isinstance(found.left, _NOT_SENT):
                    raise found.left
                yield found

    async def hide(self, refs: Sequence[TaskRef]) -> AsyncGenerator[HideOutcome, None]:
        """One DELETE and one outcome for each. One that was begun is finished even if nobody waits for it."""
        self.require_allowed()
        hopeless = False
        for ref in refs:
            if hopeless:
                yield HideOutcome(ref, "not_tried")
                continue
            hiding = asyncio.create_task(self._try_to_hide(ref))
            self._under_way.add(hiding)
            hiding.add_done_callback(self._under_way.discard)
            outcome = await asyncio.shield(hiding)
            hopeless = isinstance(outcome.error, _NOT_SENT)
            yield outcome

    async def _try_to_hide(self, ref: TaskRef) -> HideOutcome:
        try:
            if not ref.identified:
                raise _no_task_id()
            outcome = await self._send_hide(await self._access.remote(), ref)
        except (*_NOT_SENT, errors.RateLimited) as error:
            told = error.reworded(_("Task {task} was not hidden. {cause}", task=ref, cause=error.message))
            return HideOutcome(ref, "failed", error=told)
        except IdaError as error:
            return HideOutcome(ref, "failed", error=error)
        return await self._forget(outcome)

    async def _send_hide(self, remote: "Remote", ref: TaskRef) -> HideOutcome:
        """Raises unless the server shows that the task is gone."""
        seen = await _was_there(remote, ref)
        try:
            reply = await remote.client.hide(ref)
        except (errors.Unreachable, errors.RateLimited):
            raise
        except (errors.Transient, errors.BadData, errors.NotFound) as unclear:
            await _confirm_gone(remote, ref, unclear, seen)
            return HideOutcome(ref, "inferred")
        if reply.success:
            return HideOutcome(ref, "hidden", reply.task_canceled)
        failure = Refused(
            _("The server did not hide task {task}.", task=ref), reply.said, request_id=reply.request_id
        )
        if reply.success is False:
            raise failure
        await _confirm_gone(remote, ref, failure, seen)
        return HideOutcome(ref, "inferred")

    async def _forget(self, outcome: HideOutcome) -> HideOutcome:
        access, ref = self._access, outcome.ref
        await access.archived.hide(ref)
        if access.files is None:
            return outcome
        try:
            await (await access.notes()).hide([ref])
            remembered = True
        except errors.StorageError:
            remembered = await asyncio.to_thread(owed_hides.owe, access.files, ref)
        if (await access.store()).trouble:
            return outcome._replace(text_remains="until_next_run" if remembered else "until_hidden_again")
        return outcome

    async def cancel(self, ref: TaskRef) -> Trace:
        """The server only accepts the request, so the task is read again for its state."""
        self.require_allowed()
        await (await self._access.remote()).client.cancel_task(ref.task_id)
        try:
            return await self._traces.get(ref, refresh=True)
        except IdaError as error:
            raise error.reworded(
                _(
                    "The cancellation was accepted, but the task's state could not be read. {cause}",
                    cause=error.message,
                )
            ) from None


async def _tasks_of(remote: "Remote", session_id: str) -> SessionTasks:
    from ida_tui.history.remote.history_pages import incomplete_history

    try:
        contents = await remote.history.contents(session_id)
    except IdaError as error:
        return SessionTasks(session_id, [], error)
    tasks = remote.archived.visible(task for ref, task in contents.tasks.items() if ref.identified)
    if not all(ref.identified for ref in contents.tasks):
        return SessionTasks(session_id, tasks, _no_task_id())
    return SessionTasks(session_id, tasks, None if contents.complete else incomplete_history())


def _no_task_id() -> NotAllowed:
    return NotAllowed(_("This entry has no task id, so it cannot be hidden."))


async def _was_there(remote: "Remote", ref: TaskRef) -> bool:
    """Absence after an unclear reply proves something only of a task that was there."""
    if any(task.ref == ref for task in await remote.archived.tasks(ref.session_id)):
        return True
    with suppress(IdaError):
        return ref in (await remote.history.contents(ref.session_id, until=ref)).tasks
    return False


async def _confirm_gone(remote: "Remote", ref: TaskRef, unclear: IdaError, seen: bool) -> None:
    """Its text is about to be deleted, so history has to lack the task twice."""
    verdict = _("Whether task {task} was hidden is not known. Refresh before you try again.", task=ref)
    with suppress(IdaError):
        looks = [await remote.history.contents(ref.session_id, until=ref) for _look in range(2)]
        if any(ref in contents.tasks for contents in looks):
            verdict = _("Task {task} is still in history.", task=ref)
        elif all(contents.proves_absence for contents in looks):
            if seen:
                return
            verdict = _(
                "Task {task} is not in history, and was not seen there before. Check the ids.", task=ref
            )
    raise Refused(unclear.message, verdict, request_id=unclear.request_id)
