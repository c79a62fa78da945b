"""The promises in a plugin's settings, and the keys that it does not read."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from ...honcho import LEVELS
from ...honcho.promises import Promises, UnreadKey
from .documents import Layers
from .host_block import HostBlock

# Plugins share the file, so a key that any of them reads is no slip.
_KEYS = (
    "agentObserveMe aiPeer apiKey base_url baseUrl claudePeer contextCadence contextTokens "
    "crossSessionSearch defaultHost dialecticCadence dialecticDepth dialecticDepthLevels "
    "dialecticDynamic dialecticMaxChars dialecticMaxInputChars dialecticReasoningLevel enabled "
    "endpoint environment globalOverride hosts initOnSessionStart injection injectionFrequency "
    "injectPerPrompt linkedHosts messageMaxChars noisePatterns observation observationMode "
    "ownerObserveOthers peerName pinPeerName pinUserPeer reasoningHeuristic reasoningLevel "
    "reasoningLevelCap recallMode removeUserPrefix requestTimeout runtimePeerPrefix saveGitEvents "
    "saveMessages saveToolUse schemaVersion sessionPeerPrefix sessions sessionStrategy timeout "
    "timeoutMs userPeerAliases workspace writeFrequency "
    "auth autoConclusions capture environmentUrl messageUpload recallSync sessionPrefix tools"
)
_OPENCLAW_KEYS = (
    "apiKey baseUrl crossSessionSearch noisePatterns ownerObserveOthers timeoutMs workspaceId"
)
_ONLY_AT_THE_TOP = {
    "hermes": ("baseUrl", "base_url", "sessions"),
    "claude-honcho": ("peerName",),
    "codex": ("peerName",),
    "opencode": ("peerName", "baseUrl"),
    "kilo": ("peerName", "baseUrl"),
    "dsh": ("enabled", "baseUrl", "timeoutMs"),
}
_HERMES_CHOICES = {
    "recallMode": ("hybrid", "auto", "context", "tools"),
    "sessionStrategy": ("per-directory", "per-repo", "per-session", "global"),
    "observationMode": ("unified", "directional", "shared", "separate", "cross"),
    "dialecticReasoningLevel": LEVELS,
}
_PRIVATE = re.compile("(?i)key$|token$|secret|password|auth|url|^sessions$|^hosts$")


def promises_in(host: HostBlock, kind: str, by_reader: Promises | None) -> Promises:
    """`by_reader` is what a plugin's own reader found, where the usual keys do not apply."""
    own = host.top.table("hosts", host.key)
    top_only = _ONLY_AT_THE_TOP.get(kind, ()) if host.schema < 2 else ()
    in_effect = {"enabled": True, **host.root}
    misplaced = [key for key in top_only if key in own and own[key] != in_effect.get(key)]
    known = _KEYS.split() + (["workspaceId"] if kind == "pi" else [])
    promises = replace(
        by_reader or _by_the_usual_keys(host, kind),
        settings=dict(_plain_values({**host.root, **own})),
        unread_keys=(
            *(UnreadKey(key, belongs_at_the_top=True) for key in misplaced),
            *_misspelt([*own, *host.root], known),
        ),
    )
    return _of_hermes(host.both, promises) if kind == "hermes" and host.schema < 2 else promises


def _by_the_usual_keys(host: HostBlock, kind: str) -> Promises:
    both = host.both
    address = host.top.text("baseUrl") or host.top.text("base_url")
    if kind in ("claude-honcho", "codex"):
        address = both.text("endpoint", "baseUrl") or both.text("endpoint", "environment")
    return Promises(
        address=address,
        recalls_unasked=both.text("recallMode") != "tools",
        session_strategy=both.text("sessionStrategy") or "per-directory",
    )


def _of_hermes(settings: Layers, promises: Promises) -> Promises:
    def turns(key: str) -> int:
        return int(settings.number(key) or 1) or 1

    unknown_values = (
        UnreadKey(key, choices=choices)
        for key, choices in _HERMES_CHOICES.items()
        if settings.value(key) not in (None, *choices)
    )
    return replace(
        promises,
        chat_every=turns("dialecticCadence"),
        chats_at_once=turns("dialecticDepth"),
        context_every=None if settings.text("injectionFrequency") else turns("contextCadence"),
        context_tokens=int(settings.number("contextTokens") or 0) or None,
        saves_late=not promises.recalls_unasked and not settings.flag(False, "initOnSessionStart"),
        unread_keys=(*promises.unread_keys, *unknown_values),
    )


def openclaw_promises(config: Mapping[str, Any]) -> Promises:
    return Promises(
        address=Layers((config,)).text("baseUrl"),
        context_every=1,
        settings=dict(_plain_values(config)),
        unread_keys=tuple(_misspelt(config, _OPENCLAW_KEYS.split())),
    )


def _misspelt(keys: Collection[str], known: list[str]) -> Iterator[UnreadKey]:
    """A key that resembles none may be a later release's."""
    by_letters = {re.sub("[^a-z]", "", key.lower()): key for key in known}
    for key in dict.fromkeys(key for key in keys if key not in known and len(key) < 60):
        letters = re.sub("[^a-z]", "", key.lower())
        for close in get_close_matches(letters, by_letters, n=1, cutoff=0.88):
            if by_letters[close] not in keys:
                yield UnreadKey(key, meant=by_letters[close])


def _plain_values(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if _PRIVATE.search(key):
            continue
        if isinstance(value, dict) and prefix.count(".") < 2:
            yield from _plain_values(value, f"{prefix}{key}.")
        elif not isinstance(value, dict):
            yield prefix + key, str(value).lower() if isinstance(value, bool) else str(value)
