"""The plugins that share ~/.honcho/config.json: claude-honcho, Codex and OpenCode."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...honcho import Client, Read, member_flags
from .documents import Layers
from .hermes import hermes_client

_HERMES_KEYS = {
    *("recallMode", "dialecticReasoningLevel", "reasoningLevelCap", "observation"),
    *("pinUserPeer", "pinPeerName", "defaultHost"),
}
_SHARED_KEYS = {"hosts", "peerName", "workspace", "aiPeer", "claudePeer", "apiKey", "baseUrl"}


def is_shared_config(root: dict[str, Any]) -> bool:
    return not root.keys().isdisjoint(_HERMES_KEYS | _SHARED_KEYS)


def shared_config_clients(path: Path, root: dict[str, Any]) -> Iterator[Client]:
    hosts = Layers((root,)).table("hosts")
    default_host = Layers((root,)).text("defaultHost") or "hermes"
    hermes_keys = [key for key in hosts if key.startswith("hermes") or key == default_host]
    for key in hosts:
        if key in hermes_keys:
            yield hermes_client(path, root, key)
        elif key in _PLUGINS:
            yield _switched(_PLUGINS[key](path, root, hosts[key]), root, hosts[key])
    for_hermes = path.name == "honcho.json" or "hermes" in path.parent.name + path.name
    # Hermes needs no block of its own: it falls back to the root.
    if not hermes_keys and (for_hermes or not _HERMES_KEYS.isdisjoint(root)):
        yield hermes_client(path, root, default_host)
    elif not hosts:
        yield _switched(_claude(path, root, None), root, None)


def _switched(client: Client, root: dict[str, Any], block: Any) -> Client:
    settings = Layers((block, root))
    if not settings.flag(True, "enabled"):
        return replace(client, reads=(), stores=False)
    notes = client.notes
    if not settings.text("apiKey") and client.kind != "opencode":
        notes += ("The file has no API key. Without one in its environment, it does nothing.",)
    if client.users_from == "guess":
        notes += ("No peerName is set, so its user is the login name where it runs.",)
    saves = settings.flag(True, "saveMessages")
    return replace(client, stores=saves, opted_out=not saves, notes=notes)


def _user(root: dict[str, Any]) -> tuple[str, str]:
    """The name and how it is known. A peerName in a host block is ignored."""
    if name := Layers((root,)).text("peerName"):
        return name, "file"
    return os.getenv("HONCHO_PEER_NAME") or os.getenv("USER") or "user", "guess"


def _claude(path: Path, root: dict[str, Any], block: Any) -> Client:
    top, own, both = Layers((root,)), Layers((block,)), Layers((block, root))
    if top.flag(False, "globalOverride"):
        workspace, agent = top.text("workspace"), top.text("aiPeer") or own.text("aiPeer")
    elif block is not None:
        workspace, agent = own.text("workspace"), own.text("aiPeer")
    else:
        workspace, agent = top.text("workspace"), top.text("claudePeer")
    agent, (user, known) = agent or "claude", _user(root)
    directional = both.text("observationMode") == "directional"
    reads: list[Read] = [(agent if directional else None, None)]
    if "assistantContext" in str(both.value("injection", "perTurn")):
        reads.append((agent, agent))
    level = both.text("reasoningLevel") or "medium"
    return Client(
        "claude-honcho",
        "claude-honcho",
        path,
        workspace or "claude_code",
        agent,
        (user,),
        tuple(reads),
        level,
        level,
        http_timeout=120,
        hook_timeout=4,
        flags={("agent", "observe_others"): True} if directional else {},
        users_from=known,
    )


def _codex(path: Path, root: dict[str, Any], block: Any) -> Client:
    both = Layers((block, root))
    names = Layers((root, block)) if Layers((root,)).flag(False, "globalOverride") else both
    user, known = _user(root)
    level = both.text("reasoningLevel") or "low"
    return Client(
        "codex",
        "codex",
        path,
        names.text("workspace") or "codex",
        names.text("aiPeer") or "codex",
        (user,),
        ((None, None),),
        level,
        level,
        http_timeout=8,
        users_from=known,
        notes=("Its MCP tools call the hosted Honcho, even when its hooks call yours.",),
    )


def _opencode(path: Path, root: dict[str, Any], block: Any) -> Client:
    own, (user, known) = Layers((block,)), _user(root)
    agent = own.text("aiPeer") or "opencode"
    return Client(
        "opencode",
        "opencode",
        path,
        own.text("workspace") or "opencode",
        agent,
        (user if own.flag(False, "removeUserPrefix") else f"user-{user.lower()}",),
        # It reads all three when a session starts, whatever its mode.
        ((None, None), (agent, agent), (agent, None)),
        flags=member_flags((True, False), (own.flag(False, "agentObserveMe"), True)),
        users_from=known,
    )


_PLUGINS = {"claude_code": _claude, "claude-code": _claude, "codex": _codex, "opencode": _opencode}
