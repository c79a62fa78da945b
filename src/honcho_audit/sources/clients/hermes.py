"""Hermes's honcho.json, or its blocks in the shared config.json."""

import re
from dataclasses import replace

from ...honcho import DEFAULT_LEVEL, LEVELS, Client, member_flags
from .documents import Layers
from .host_block import HostBlock

_PRESETS = {
    "directional": ((True, True), (True, True)),
    "unified": ((True, False), (False, True)),
}
_JSON_NAMES = {
    "user": "user",
    "agent": "ai",
    "observe_me": "observeMe",
    "observe_others": "observeOthers",
}


def hermes_client(host: HostBlock) -> Client:
    client = _schema_1(host) if host.schema < 2 else _schema_2(host)
    if (host.both if host.schema < 2 else host.own).flag(True, "enabled"):
        return client
    return replace(client, reads=(), stores=False, opted_out=False)


def _with_peers(host: HostBlock, settings: Layers) -> Client:
    key = host.key.replace("hermes.", "hermes_")
    name = settings.text("peerName")
    pinned = name and settings.flag(settings.flag(False, "pinPeerName"), "pinUserPeer")
    aliases = [] if pinned else list(settings.table("userPeerAliases").values())
    users = [_peer_name(user) for user in (name, *aliases) if isinstance(user, str)]
    return Client(
        name=key,
        kind="hermes",
        path=host.path,
        workspace=settings.text("workspace") or key,
        agent=_peer_name(settings.text("aiPeer") or key),
        users=tuple(dict.fromkeys(users)),
        opted_out=not host.both.flag(True, "saveMessages"),
        users_from="file" if pinned else "file and ids" if name else "guess",
    )


def _schema_1(host: HostBlock) -> Client:
    settings, client = host.both, _with_peers(host, host.both)
    configured = bool(host.top.table("hosts", host.key)) or host.root.get("enabled") is True
    flags, agent = _flags(settings, configured=configured), client.agent
    chosen, level = _levels(settings)
    notes = []
    if client.users_from == "guess":
        notes.append("No peerName is set, so each session key makes a user peer of its own.")
    if client.opted_out:
        notes.append("saveMessages is false. Hermes 0.19 ignores that; later releases obey it.")
    if settings.text("recallMode") == "tools":
        notes.append("recallMode is tools, so it recalls only when the model asks.")
    return replace(
        client,
        reads=((agent if flags["agent", "observe_others"] else None, None), (agent, agent)),
        reasoning_level=level,
        chosen_level=chosen,
        http_timeout=settings.number("timeout") or settings.number("requestTimeout") or 30,
        stores=not client.opted_out,
        flags=flags,
        notes=tuple(notes),
    )


def _schema_2(host: HostBlock) -> Client:
    client = _with_peers(host, host.own)
    notes = ["It reads its agent's drawer only when the model asks."]
    if client.users_from == "guess":
        notes.append("No peerName is set, so it works only where a gateway names the user.")
    if client.opted_out:
        notes.append("saveMessages is false, but under schema 2 Hermes saves every turn.")
    return replace(
        client,
        reads=((None, None), (client.agent, client.agent)),
        reasoning_level=DEFAULT_LEVEL,
        chosen_level=DEFAULT_LEVEL,
        http_timeout=30,
        notes=tuple(notes),
        schema=2,
    )


def _peer_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "-", name)


def _flags(settings: Layers, *, configured: bool) -> dict[tuple[str, str], bool]:
    mode = settings.text("observationMode") or ("unified" if configured else "directional")
    preset = member_flags(*_PRESETS["unified" if mode in ("unified", "shared") else "directional"])
    overrides = Layers((settings.table("observation"),))
    return {
        (role, setting): overrides.flag(value, _JSON_NAMES[role], _JSON_NAMES[setting])
        for (role, setting), value in preset.items()
    }


def _levels(settings: Layers) -> tuple[str, str]:
    """The level that was chosen, and the one that a short prompt really runs at."""

    def level(value: object, default: str) -> str:
        return str(value) if value in LEVELS else default

    chosen = level(settings.text("dialecticReasoningLevel"), DEFAULT_LEVEL)
    passes = settings.value("dialecticDepthLevels")
    if not settings.flag(True, "dialecticDynamic"):
        return chosen, chosen
    if isinstance(passes, list) and passes:
        last = level(passes[: int(settings.number("dialecticDepth") or 1) or 1][-1], DEFAULT_LEVEL)
        return last, last
    if not settings.flag(True, "reasoningHeuristic"):
        return chosen, chosen
    return chosen, min(chosen, level(settings.text("reasoningLevelCap"), "high"), key=LEVELS.index)
