"""Find the earlier turns that the check of a report's figures draws on."""

import asyncio
from collections.abc import Sequence

from ida_tui.history.tasks import Tasks
from ida_tui.history.team import Team
from ida_tui.history.traces import Traces
from ida_tui.model.errors import NotInHistory
from ida_tui.model.task import Task, turns_before
from ida_tui.model.traces.trace import Trace


class EarlierTurns:
    """Gone turns count, since the agent saw them. Hidden ones are no longer there to be read."""

    def __init__(self, team: Team, tasks: Tasks, traces: Traces) -> None:
        self._team, self._tasks, self._traces = team, tasks, traces
        self._listed: set[str] = set()  # sessions whose tasks the server was asked for, in this run

    async def of(self, tasks: Sequence[Task], *, fetch: bool) -> list[Trace]:
        """Those before any of these tasks of one session. With `fetch`, also those that the archive lacks."""
        if not tasks:
            return []
        session_id = tasks[0].session_id
        access = await self._team.owner(session_id)
        archived = await access.local()
        fetch = fetch and access.online and not any(task.gone for task in tasks)
        if fetch and session_id not in self._listed:
            await self._tasks.get(session_id)
            self._listed.add(session_id)
        turns = await self._tasks.stored(session_id, gone=True)
        wanted = {turn.ref for task in tasks for turn in turns_before(task, turns)}
        wanted -= {task.ref for task in tasks}
        traces = await archived.traces(list(wanted))
        missing = wanted - {trace.task.ref for trace in traces} if fetch else ()
        reads = (self._traces.get(ref, thorough=False) for ref in missing)
        for outcome in await asyncio.gather(*reads, return_exceptions=True):
            if isinstance(outcome, Trace):
                traces.append(outcome)
            elif not isinstance(outcome, NotInHistory):
                raise outcome
        return archived.visible(traces)
