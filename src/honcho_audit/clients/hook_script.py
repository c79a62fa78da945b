"""What a hand-written hook asks Honcho, guessed from its text."""

import re
from pathlib import Path

from honcho_audit.clients.script_text import Script
from honcho_audit.honcho.client import DEFAULT_LEVEL, LEVELS, Client

_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]*"
_QUOTES = r"""[\\"'`]*"""
_ROUTE = re.compile(
    r"""peers/([^/\s]+)/(chat|representation|context|card)\b"""
    r"""|\.peer\(\s*([^()]+?)\s*\)\)?\s*\.(chat|representation|context|card)\("""
)
_TARGET = re.compile(rf"\btarget{_QUOTES}\]?\s*[:=]\s*({_QUOTES})([^\s,&\\\"'`}})]*)")
_WORKSPACE = re.compile(
    rf"workspaces/{_QUOTES}({_NAME}){_QUOTES}(?=[/\s]|$)|workspace_?[iI]d\s*[:=]\s*[\"']({_NAME})"
)
_LEVEL = re.compile(rf"reasoning_?[lL]evel{_QUOTES}\]?\s*[:=]\s*{_QUOTES}(\$?\{{?\w*)")
_AUTHOR = re.compile(rf"peer_(?:id|name){_QUOTES}\s*:\s*{_QUOTES}({_NAME})")
_SECONDS = r"""["']?(\d+(?:\.\d+)?)"""
_TIMEOUT = re.compile(
    rf"(?:--max-time[ =]\s*|\s-[a-zA-Z]*m\s*|(?<![\w-])g?timeout\s+|(?<![\w-])timeout\s*=\s*"
    rf"|--timeout[ =]){_SECONDS}|AbortSignal\.timeout\({_SECONDS}"
)
_CODE = re.compile(r"\A#!.*(python|node|bun|deno|uv )")


def hook_client(
    path: Path, text: str, name: str, hook_timeout: float | None = None
) -> Client | None:
    """None if the text does not call Honcho."""
    is_code = path.suffix in (".py", ".js", ".mjs", ".cjs", ".ts") or _CODE.match(text)
    expanded = list(Script(text, "code" if is_code else "shell").expanded())
    acting = [statement for statement, plain in expanded if not plain]
    everything = [statement for statement, _ in expanded]
    calls = list(filter(_ROUTE.search, acting)) or list(filter(_ROUTE.search, everything))
    posts = [
        s
        for s in everything
        if re.search(r"sessions/\S+/messages\b(?!/list)|add_?[mM]essages\(", s)
    ]
    if not calls and not posts:
        return None
    pairs = _asked(calls, acting)
    reads = [pair for pair in pairs if all(re.fullmatch(_NAME, name) for name in pair)]
    workspaces = [a or b for s in (*calls, *posts, *everything) for a, b in _WORKSPACE.findall(s)]
    level = None
    if any("chat" in route for call in calls for route in _ROUTE.findall(call)):
        stated = _LEVEL.findall("\n".join([*calls, *acting, *everything]))
        level = next(
            (value for value in stated if value in LEVELS), None if stated else DEFAULT_LEVEL
        )
    timeouts = _TIMEOUT.findall("\n".join(calls or posts)) or _TIMEOUT.findall("\n".join(acting))
    return Client(
        name,
        "hook",
        path,
        next(iter(workspaces), None),
        reads=tuple(reads),
        reasoning_level=level,
        chosen_level=level,
        http_timeout=min((float(s) if s else float(ms) / 1000 for s, ms in timeouts), default=None),
        hook_timeout=hook_timeout,
        stores=bool(posts),
        writes_as=tuple(dict.fromkeys(_AUTHOR.findall("\n".join(acting)) if posts else ())),
        partly_read=len(reads) < len(pairs),
        notes=() if workspaces else ("Its workspace is not plain, so every one is assumed.",),
    )


def _asked(calls: list[str], acting: list[str]) -> list[tuple[str, str]]:
    asked = [
        (re.sub(r"""["'`]""", "", by_url or by_sdk), _target(call))
        for call in calls
        for by_url, _, by_sdk, _ in _ROUTE.findall(call)
    ]
    if len({peer for peer, _ in asked}) == 1 and not any(target for _, target in asked):
        # With one call, a target anywhere in the script can only be meant for it.
        asked = [
            (asked[0][0], _target("\n".join(s for s in acting if '"target' in s or "'target" in s)))
        ]
    return list(dict.fromkeys((peer, target or peer) for peer, target in asked))


def _target(text: str) -> str | None:
    values = [value for _, value in _TARGET.findall(text) if value not in ("", "None", "null")]
    return values[0] if values else None
