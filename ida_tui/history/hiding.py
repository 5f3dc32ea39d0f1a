"""The two calls that change the server: hide and cancel."""

from contextlib import suppress
from typing import NamedTuple

from ida_tui.history.core import History
from ida_tui.history.locating import read_index
from ida_tui.history.tasks import cached_tasks
from ida_tui.history.traces import get_trace
from ida_tui.i18n import _
from ida_tui.model.errors import (
    BadData,
    IdaError,
    NotAllowed,
    RateLimited,
    Refused,
    SignInError,
    StorageError,
    Transient,
    Unreachable,
)
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.store import traces


class HideOutcome(NamedTuple):
    ref: TaskRef
    task_canceled: bool | None  # as the server gave it
    confirmed_by_reply: bool  # otherwise the reply was unclear, and history no longer has the task

    def __str__(self) -> str:
        if not self.confirmed_by_reply:
            return _(
                "The reply was unclear, but task {task} is no longer in history. Whether it was cancelled is not known.",
                task=self.ref,
            )
        if self.task_canceled is None:
            return _("Task {task} is hidden. The server did not say whether it was cancelled.", task=self.ref)
        if self.task_canceled:
            return _("Task {task} is hidden, and was cancelled first (taskCanceled: true).", task=self.ref)
        return _("Task {task} is hidden (taskCanceled: false).", task=self.ref)


async def hide_task(history: History, ref: TaskRef) -> HideOutcome:
    """Sends one DELETE. Raises unless the server shows that the task is gone."""
    history.require_writable()
    if not Task(*ref).identified:
        raise NotAllowed(_("This entry has no task id, so it cannot be hidden."))

    async def hide() -> HideOutcome:
        seen = await _was_there(history, ref)
        try:
            reply = await (await history.client()).hide(ref)
        except (Unreachable, RateLimited, SignInError) as error:
            raise error.reworded(
                _("Task {task} was not hidden. {cause}", task=ref, cause=error.message)
            ) from None
        except (Transient, BadData) as unclear:
            await _confirm_gone(history, ref, unclear, seen)
        else:
            if reply.success:
                await _forget(history, ref)
                return HideOutcome(ref, reply.task_canceled, confirmed_by_reply=True)
            failure = Refused(
                _("The server did not hide task {task}.", task=ref), reply.said, request_id=reply.request_id
            )
            if reply.success is False:
                raise failure
            await _confirm_gone(history, ref, failure, seen)
        await _forget(history, ref)
        return HideOutcome(ref, None, confirmed_by_reply=False)

    return await history.finish(hide())


async def _was_there(history: History, ref: TaskRef) -> bool:
    """Absence after an unclear reply proves something only of a task that was there."""
    if any(task.ref == ref for task in await cached_tasks(history, ref.session_id)):
        return True
    with suppress(IdaError):
        return ref.task_id in (await read_index(history, ref.session_id, until=ref.task_id)).entries
    return False


async def _confirm_gone(history: History, ref: TaskRef, unclear: IdaError, seen: bool) -> None:
    verdict = _("Whether task {task} was hidden is not known. Refresh before you try again.", task=ref)
    with suppress(IdaError):
        index = await read_index(history, ref.session_id, until=ref.task_id)
        if ref.task_id in index.entries:
            verdict = _("Task {task} is still in history.", task=ref)
        elif index.complete and not any(key.startswith("?") for key in index.entries):
            if seen:
                return
            verdict = _(
                "Task {task} is not in history, and was not seen there before. Check the ids.", task=ref
            )
    raise Refused(unclear.message, verdict, request_id=unclear.request_id)


async def _forget(history: History, ref: TaskRef) -> None:
    history.hidden.add(ref)
    history.keeper.forget(ref)
    history.offsets.pop(ref.session_id, None)
    with suppress(StorageError):  # the cache has its own list
        await (await history.notes()).hide(ref)
    await history.cached(traces.hide, [ref])


async def cancel_task(history: History, ref: TaskRef) -> Trace:
    """The server only accepts the request, so the task is read again for its state."""
    history.require_writable()
    await (await history.client()).cancel_task(ref.task_id)
    try:
        return await get_trace(history, ref, refresh=True)
    except IdaError as error:
        raise error.reworded(
            _(
                "The cancellation was accepted, but the task's state could not be read. {cause}",
                cause=error.message,
            )
        ) from None
