"""Which agents are run by a plugin as its makers ship it."""

import re
from collections.abc import Iterable

from .client import Client
from .routing import SessionGroup

_OPENCLAW_SESSION = re.compile(r"(?:chat|cron|subagent|thread|unknown)-[\w-]+-[0-9a-f]{24}")


def plugins_agents(group: SessionGroup, clients: Iterable[Client]) -> dict[str, bool]:
    """Each with whether its plugin has it observe others.

    They are known by a plugin's file, or by the marks that claude-honcho and OpenClaw leave.
    """
    names = {member.peer for member in group.members}
    agents: dict[str, bool] = {}
    if group.by_claude_plugin:
        agents |= {member.peer: False for member in group.members if member.wrote_as_agent}
    if all(map(_OPENCLAW_SESSION.fullmatch, group.sessions)):
        agents |= {name: True for name in names if name.startswith("agent-")}
    for client in clients:
        if client.is_plugin and client.workspace == group.workspace and client.agent in names:
            agents[client.agent] = client.flags.get(("agent", "observe_others"), False)
    return agents
