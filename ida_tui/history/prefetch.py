"""Read ahead of the cursor. Failures are left for the moment when the user really asks."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import suppress
from dataclasses import replace

from ida_tui.history.core import History
from ida_tui.history.tasks import cached_tasks, list_tasks
from ida_tui.history.traces import cached_trace, get_trace
from ida_tui.model.errors import BadData, IdaError, NotInHistory, Refused
from ida_tui.model.task import Task


async def _step_back(history: History) -> None:
    """The calling asyncio task's requests queue behind the user's from here on."""
    await history.client()
    from ida_tui.api.gate import in_background

    in_background.set(True)


async def read_questions(history: History, tasks: Iterable[Task]) -> AsyncGenerator[Task, None]:
    """Questions come only with whole traces. Yields each task once it is known."""
    with suppress(IdaError):
        await _step_back(history)
        for task in tasks:
            try:
                trace = await cached_trace(history, task.ref) or await get_trace(
                    history, task.ref, thorough=False
                )
                yield trace.task
            except NotInHistory:
                yield replace(task, absent=True)
            except (Refused, BadData) as error:
                yield replace(task, problem=error.message)


async def prefetch_sessions(history: History, session_ids: Iterable[str]) -> None:
    """What each would show first: its tasks, and the latest one's trace."""
    with suppress(IdaError):
        await _step_back(history)
        for session_id in session_ids:
            tasks = await cached_tasks(history, session_id) or await list_tasks(history, session_id)
            if tasks and tasks[-1].question is None:
                await get_trace(history, tasks[-1].ref, thorough=False)
