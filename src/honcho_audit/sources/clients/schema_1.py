"""The plugins of the shared config.json before schema 2, each of which reads it in its own way."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ...honcho import DEFAULT_LEVEL, Client, member_flags
from .documents import Layers
from .dsh import dsh_clients
from .host_block import HostBlock, lower_id, user_or_login
from .kilo import kilo_clients
from .pi import pi_clients


def _claude(host: HostBlock) -> Iterator[Client]:
    client = _with_a_mode(host, "claude-honcho", *host.names("claude_code", "claude"))
    about_agent = "assistantContext" in str(host.both.value("injection", "perTurn"))
    reads = (*client.reads, (client.agent, client.agent)) if about_agent else client.reads
    yield replace(client, reads=reads, hook_timeout=4)


def _grok(host: HostBlock) -> Iterator[Client]:
    client = _with_a_mode(host, "grok", *host.names("default", "grok"))
    yield replace(client, notes=("It reads a drawer only when the model asks.",))


def _with_a_mode(host: HostBlock, kind: str, workspace: str, agent: str) -> Client:
    """observationMode picks the one drawer about the user that is read."""
    user, known = user_or_login(host.top.text("peerName"))
    directional = host.both.text("observationMode") == "directional"
    level = host.both.text("reasoningLevel") or "medium"
    return Client(
        name=kind,
        kind=kind,
        path=host.path,
        workspace=workspace,
        agent=agent,
        users=(user,),
        reads=((agent if directional else None, None),),
        reasoning_level=level,
        chosen_level=level,
        http_timeout=120,
        flags={("agent", "observe_others"): True} if directional else {},
        users_from=known,
    )


def _cursor(host: HostBlock) -> Iterator[Client]:
    workspace, agent = host.names("cursor", "cursor")
    user, known = user_or_login(host.top.text("peerName"))
    linked = [
        host.top.text("hosts", key, "workspace") or key
        for key in host.own.texts("linkedHosts")
        if key in host.hosts
    ]
    yield Client(
        name="cursor",
        kind="cursor",
        path=host.path,
        workspace=workspace,
        agent=agent,
        users=(user,),
        reads=((None, None), (agent, agent)),
        reasoning_level=DEFAULT_LEVEL,
        chosen_level=DEFAULT_LEVEL,
        flags=member_flags((True, False), (False, True)),
        users_from=known,
        linked_workspaces=tuple(dict.fromkeys(name for name in linked if name != workspace)),
    )


def _codex(host: HostBlock) -> Iterator[Client]:
    overridden = host.top.flag(False, "globalOverride")
    names = Layers(host.both.tables[::-1]) if overridden else host.both
    user, known = user_or_login(host.top.text("peerName"))
    level = host.both.text("reasoningLevel") or "low"
    yield Client(
        name="codex",
        kind="codex",
        path=host.path,
        workspace=names.text("workspace") or "codex",
        agent=names.text("aiPeer") or "codex",
        users=(user,),
        reads=((None, None),),
        reasoning_level=level,
        chosen_level=level,
        http_timeout=8,
        users_from=known,
        notes=("Its MCP tools call the hosted Honcho, even when its hooks call yours.",),
    )


def _opencode(host: HostBlock) -> Iterator[Client]:
    def named(key: str) -> str:
        return lower_id((host.own.text(key) or "").strip() or "opencode") or "default"

    agent, given = named("aiPeer"), (host.top.text("peerName") or "").strip()
    name = given or "user"
    # The prefix stays where the user would otherwise be the agent.
    is_bare = host.own.flag(False, "removeUserPrefix") and name != agent
    flags = member_flags((True, False), (host.own.flag(False, "agentObserveMe"), True))
    if host.own.value("agentObserveMe") is None:
        # 0.1.3 lacks the key and observes its agent, which later releases do not.
        del flags["agent", "observe_me"]
    yield Client(
        "opencode",
        "opencode",
        host.path,
        named("workspace"),
        agent,
        (name if is_bare else lower_id(f"user:{name}"),),
        # It reads all three when a session starts, whatever its mode.
        ((None, None), (agent, agent), (agent, None)),
        flags=flags,
        users_from="file" if given else "default",
    )


def _omp(host: HostBlock) -> Iterator[Client]:
    given = host.top.text("peerName")
    user = lower_id(re.sub("^(user|project|ai)-", "", (given or "").strip().lower())) or "user"
    for folder, overrides in {"": None, **host.top.table("directories")}.items():
        settings = Layers((overrides, *host.both.tables))
        agent = "ai-" + (settings.text("aiPeer") or "oh-my-pi").removeprefix("ai-")
        directional = settings.text("observationMode") == "directional"
        level = settings.text("reasoningLevel") or "low"
        saves = settings.flag(True, "saveMessages")
        yield Client(
            name=f"omp {folder}".strip(),
            kind="omp",
            path=host.path,
            workspace=settings.text("workspace") or "oh-my-pi",
            agent=agent,
            users=(f"user-{user}",),
            reads=((None, None), (agent, agent), (agent, None)),
            reasoning_level=level,
            chosen_level=level,
            hook_timeout=4,
            stores=saves,
            opted_out=not saves,
            flags=member_flags((True, False), (True, directional)),
            users_from="file" if given else "default",
        )


def _antigravity(host: HostBlock) -> Iterator[Client]:
    def respelt(name: str | None, default: str) -> str:
        return re.sub("-+", "-", lower_id(name or ""))[:100] or default

    user, known = user_or_login(host.both.text("peerName"))
    yield Client(
        name="antigravity",
        kind="antigravity",
        path=host.path,
        workspace=respelt(host.both.text("workspace"), "antigravity"),
        agent=respelt(host.both.text("aiPeer"), "antigravity"),
        users=(respelt(user, "user"),),
        reads=((None, None),),
        http_timeout=4,
        flags=member_flags((True, False), (False, False)),
        users_from=known,
    )


READERS: dict[str, Callable[[HostBlock], Iterator[Client]]] = {
    "claude_code": _claude,
    "claude-code": _claude,
    "codex": _codex,
    "opencode": _opencode,
    "cursor": _cursor,
    "grok": _grok,
    "omp": _omp,
    "antigravity": _antigravity,
    "pi": pi_clients,
    "kilo": kilo_clients,
    "dsh": dsh_clients,
}
