"""Set one period of the history beside another."""

import asyncio
from contextlib import suppress

from ida_tui.history.search import Search
from ida_tui.history.team import Team
from ida_tui.history.triage import Triage
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.triage.digest import AgentChange, Digest, compare
from ida_tui.store import reading
from ida_tui.store.index import failures

_PATIENCE_SECONDS = 3


class Digests:
    def __init__(self, team: Team, search: Search, triage: Triage) -> None:
        self._team, self._search, self._triage = team, search, triage

    async def make(self, query: Query, split_ms: int | None = None) -> Digest:
        """The query's `since:` and `until:` give the later period, or with a split, both."""
        whenever = query.at_any_time()
        outcomes = [
            row for rows in (await self._search.ask(failures.outcomes, whenever)).values() for row in rows
        ]
        groups = await self._triage.failures(whenever, also=frozenset({"doubtful"}))
        changes = await self._agent_changes(whenever)
        return await asyncio.to_thread(compare, query, split_ms, outcomes, groups, changes)

    async def _agent_changes(self, query: Query) -> list[AgentChange]:
        """From the list of agents, or else from what an archived session says of its agent."""
        from ida_tui.model.wire.sessions import agent_changed_ms

        sessions: list[Session] = []
        for member, ids in (await self._search.ask(failures.latest_sessions, query)).items():
            sessions += filter(None, [await member.archived.store.use(reading.session, id) for id in ids])
        listed = await self._listed_changes() if sessions else {}
        changes = [
            AgentChange(session.agent_id, session.agent_name, ms)
            for session in sessions
            if (ms := agent_changed_ms(session, listed.get(session.agent_id, "")))
        ]
        return list({each.id: each for each in sorted(changes, key=lambda each: each.changed_ms)}.values())

    async def _listed_changes(self) -> dict[str, str]:
        """A digest comes from the archive, so it does not depend on this answer."""
        operator = self._team.operator
        with suppress(IdaError, TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                client = (await operator.remote()).client
                from ida_tui.history.remote.agents import all_agents

                return {agent.id: agent.mtime for agent in await all_agents(client)}
        return {}
