"""Hermes's honcho.json, or its blocks in the shared config.json."""

import re
from pathlib import Path
from typing import Any

from ...honcho import DEFAULT_LEVEL, LEVELS, Client, member_flags
from .documents import Layers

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


def hermes_client(path: Path, root: dict[str, Any], key: str) -> Client:
    block = Layers((root,)).table("hosts", key)
    settings, key = Layers((block, root)), key.replace("hermes.", "hermes_")
    agent = _peer_name(settings.text("aiPeer") or key)
    flags = _flags(settings, configured=bool(block) or root.get("enabled") is True)
    name = settings.text("peerName")
    pinned = name and settings.flag(settings.flag(False, "pinPeerName"), "pinUserPeer")
    aliases = [] if pinned else list(settings.table("userPeerAliases").values())
    users = [_peer_name(user) for user in (name, *aliases) if isinstance(user, str)]
    enabled = settings.flag(True, "enabled")
    about_user = (agent if flags["agent", "observe_others"] else None, None)
    chosen, level = _levels(settings)
    notes = (
        [] if name else ["No peerName is set, so each session key makes a user peer of its own."]
    )
    if not settings.flag(True, "saveMessages"):
        notes.append("saveMessages is false, but Hermes 0.19 saves every turn regardless.")
    if settings.text("recallMode") == "tools":
        notes.append("recallMode is tools, so it recalls only when the model asks.")
    return Client(
        key,
        "hermes",
        path,
        settings.text("workspace") or key,
        agent,
        tuple(dict.fromkeys(users)),
        (about_user, (agent, agent)) if enabled else (),
        level,
        chosen,
        http_timeout=settings.number("timeout") or settings.number("requestTimeout") or 30,
        stores=enabled,
        opted_out=enabled and not settings.flag(True, "saveMessages"),
        flags=flags,
        users_from="file" if pinned else "file and ids" if name else "guess",
        notes=tuple(notes),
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
