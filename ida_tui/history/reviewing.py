"""Check again, with the turns before them, the tasks whose figures looked wrong by themselves."""

import asyncio
from typing import TYPE_CHECKING

from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.store.index import signals

if TYPE_CHECKING:
    from ida_tui.history.archived import Archived


async def turns_around(archived: "Archived", ref: TaskRef) -> list[Trace]:
    """The task, the turns that can explain its figures and the one that can dispute it, as far as archived."""
    from ida_tui.model.triage.signals import TURNS_BACK

    refs = [task.ref for task in await archived.tasks(ref.session_id)]
    if ref not in refs:
        return []
    at = refs.index(ref)
    return await archived.traces(refs[max(0, at - TURNS_BACK) : at + 2])


async def review(archived: "Archived", ref: TaskRef) -> None:
    from ida_tui.model.triage.signals import figure_signals

    turns = await turns_around(archived, ref)
    at = next((at for at, turn in enumerate(turns) if turn.task.ref == ref), None)
    found = [] if at is None else await asyncio.to_thread(figure_signals, turns[at], turns[:at])
    await archived.store.use_index(signals.put_reviewed, ref, found)
