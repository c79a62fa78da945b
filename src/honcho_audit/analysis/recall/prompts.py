"""The stored messages that a replay takes for prompts, and the drawers that each one asks."""

from collections.abc import Collection

from ...honcho import DEFAULT_LEVEL, DEFAULT_REFERENCE, Client, Drawer, SessionGroup
from ...honcho.prompting import NEVER_ASKED, agents_in, prompters
from ...honcho.retrieval import prefetch_size
from ...records import Record, by_workspace, columns
from ...settings.scope import UNSCOPED
from ..audit import Audit, require
from ..readers import readers_of
from ..rows import Message
from ..session_groups import load_session_groups, session_groups_of

Routes = dict[tuple[str, str, str], list[Drawer]]
"""By workspace, session and speaker."""


class Prompt(Message):
    total: int
    imported: bool


class Prompts(Record):
    newest: list[Prompt]
    routes: Routes
    readers_assumed: bool

    @property
    def total(self) -> int:
        return self.newest[0].total if self.newest else 0

    def drawers_of(self, prompt: Prompt) -> list[Drawer]:
        return self.routes[prompt.workspace, prompt.session, prompt.peer]


def newest_prompts(audit: Audit, limit: int | None) -> Prompts:
    drawers, agents = sorted(readers_of(audit).drawers), _agents(audit)
    if drawers:
        # A reader that joined no session may still ask, but then nothing says in which.
        routes = _routes(audit, drawers, agents) or _routes(audit, drawers, agents, anywhere=True)
    else:
        routes = _own_routes(audit, agents)
    bound = columns(routes, "route_workspaces", "route_sessions", "route_speakers")
    newest = audit.db.rows(
        "recall/prompts", Prompt, **bound, never_asked=list(NEVER_ASKED), limit=limit
    )
    return Prompts(newest, routes, readers_assumed=not drawers)


def level_of(audit: Audit, drawer: Drawer) -> str:
    """Of the client that retrieves most from it."""
    levels = [client.reasoning_level or DEFAULT_LEVEL for client in _clients(audit, drawer)]
    return max(levels, key=prefetch_size, default=DEFAULT_LEVEL)


def _clients(audit: Audit, drawer: Drawer) -> list[Client]:
    names = readers_of(audit).clients([drawer])
    return [client for client in audit.settings.clients if client.name in names]


def _agents(audit: Audit) -> dict[str, set[str]]:
    """By workspace. The peer in -p is never one, so that a wrong guess can be overruled."""
    settings, groups = audit.settings, session_groups_of(audit).by_workspace
    for name in settings.agents:
        require(audit, "peer", name)
    if audit.scope.narrowed:
        # The signs of a role may lie outside the scope.
        groups = by_workspace(load_session_groups(audit, talk=True, **UNSCOPED))
    reference = (settings.reference or DEFAULT_REFERENCE).rpartition("/")[2]
    found = {name: agents_in(groups[name], reference, settings.agents) for name in groups}
    for client in settings.clients:
        if client.agent and client.workspace in found:
            found[client.workspace].add(client.agent)
    return {workspace: names - {audit.scope.peer} for workspace, names in found.items()}


def _routes(
    audit: Audit, drawers: list[Drawer], agents: dict[str, set[str]], *, anywhere: bool = False
) -> Routes:
    routes: Routes = {}
    for drawer in drawers:
        hosts = _hosts(audit, drawer)
        for group in session_groups_of(audit).by_workspace.get(drawer.workspace, ()):
            if anywhere or (group.member(drawer.observed) and any(map(group.member, hosts))):
                for speaker in prompters(drawer, group, agents[drawer.workspace]):
                    _add(routes, group, speaker, drawer)
    return routes


def _hosts(audit: Audit, drawer: Drawer) -> Collection[str]:
    """The peers in whose sessions it is asked. A person is in other clients' sessions too."""
    agent_of = {client.name: client.agent for client in audit.settings.clients}
    readers = readers_of(audit).drawers[drawer]
    return {agent_of.get(reader.client or "") or drawer.observer for reader in readers}


def _own_routes(audit: Audit, agents: dict[str, set[str]]) -> Routes:
    """What chat reads when it is given no target."""
    routes: Routes = {}
    for group in session_groups_of(audit).all:
        for member in group.members:
            drawer = Drawer(group.workspace, member.peer, member.peer)
            if member.peer in prompters(drawer, group, agents[group.workspace]):
                _add(routes, group, member.peer, drawer)
    return routes


def _add(routes: Routes, group: SessionGroup, speaker: str, drawer: Drawer) -> None:
    for session in group.sessions:
        routes.setdefault((group.workspace, session, speaker), []).append(drawer)
