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
_SYNC_SECONDS = 5
_NO_USER = (
    "No peerName is set. Unless a gateway names the user, releases after 0.19 then save and recall "
    "nothing, and earlier ones make a user peer of each session key."
)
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
    return replace(client, reads=(), stores=False, opted_out=False, unsettled=())


def _with_peers(host: HostBlock, settings: Layers) -> Client:
    key = host.key.replace("hermes.", "hermes_")
    name = settings.text("peerName")
    pinned = name and settings.flag(settings.flag(False, "pinPeerName"), "pinUserPeer")
    aliases = [] if pinned else list(settings.table("userPeerAliases").values())
    users = [_peer_name(user) for user in (name, *aliases) if isinstance(user, str)]
    opted_out = not host.both.flag(True, "saveMessages")
    return Client(
        name=key,
        kind="hermes",
        path=host.path,
        workspace=settings.text("workspace") or key,
        agent=_peer_name(settings.text("aiPeer") or key),
        users=tuple(dict.fromkeys(users)),
        opted_out=opted_out,
        users_from="file" if pinned else "file and ids" if name else "guess",
        # Aliases show that there is a gateway, which names its users.
        unsettled=() if users else ("recall",) if opted_out else ("store", "recall"),
    )


def _schema_1(host: HostBlock) -> Client:
    settings, client = host.both, _with_peers(host, host.both)
    configured = bool(host.top.table("hosts", host.key)) or host.root.get("enabled") is True
    flags, agent = _flags(settings, configured=configured), client.agent
    chosen, level = _levels(settings)
    notes = []
    if client.users_from == "guess":
        notes.append(_NO_USER)
    if client.opted_out:
        notes.append("saveMessages is false. Hermes 0.19 ignores that; later releases obey it.")
    on_request = settings.text("recallMode") == "tools"
    if on_request:
        notes.append("recallMode is tools, so it recalls only when the model asks.")
    timeout = settings.number("timeout") or settings.number("requestTimeout")
    waits = settings.flag(False, "recallSync") and not on_request
    if waits:
        notes.append("With recallSync, the timeout is for the whole recall; a late one is dropped.")
    return replace(
        client,
        reads=((agent if flags["agent", "observe_others"] else None, None), (agent, agent)),
        reasoning_level=level,
        chosen_level=chosen,
        http_timeout=timeout or 30,
        hook_timeout=(timeout or _SYNC_SECONDS) if waits else None,
        waits_for_chat=waits,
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
