"""Whom a question can go to. A deployment may lack any of these calls, and then offers no choice."""

from contextlib import suppress

from ida_tui.history.access import Access
from ida_tui.model.asking import Agent, Scene
from ida_tui.model.errors import BadData, Refused


class Agents:
    def __init__(self, access: Access) -> None:
        self._access = access

    async def usable(self) -> list[Agent]:
        client = (await self._access.remote()).client
        from ida_tui.history.remote.agents import all_agents

        with suppress(Refused, BadData):
            return [each.agent for each in await all_agents(client) if each.usable]
        return []

    async def usual(self) -> Agent | None:
        """The account's, else the last one that was asked from here, else the service's default."""
        account, client = self._access.require_online(), (await self._access.remote()).client
        if agent_id := account.agent_id or await (await self._access.notes()).last_agent():
            return Agent(agent_id)
        with suppress(Refused, BadData):
            if (default := await client.default_agent()) and default.id:
                return default.agent
        return None

    async def described(self, agent_id: str) -> Agent:
        with suppress(Refused, BadData):
            return (await (await self._access.remote()).client.agent_info(agent_id)).agent._replace(
                id=agent_id
            )
        return Agent(agent_id)

    async def scenes(self, agent_id: str) -> list[Scene]:
        with suppress(Refused, BadData):
            return list((await (await self._access.remote()).client.scenes(agent_id)).scenes())
        return []
