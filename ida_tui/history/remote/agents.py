"""The agents that the user can see."""

from itertools import count

from ida_tui.api.client import Client
from ida_tui.model.wire.asking import AgentInfo


async def all_agents(client: Client) -> list[AgentInfo]:
    """Ends on a page with no new id: a short page may be the server's own cap."""
    found: dict[str, AgentInfo] = {}
    for number in count(1):
        page, known = await client.agent_list(number), len(found)
        found |= {each.id: each for each in page.agents}
        if len(found) in (known, page.total):
            break
    return list(found.values())
