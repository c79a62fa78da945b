"""What a hand-written hook asks Honcho, guessed from its text."""

import re
from pathlib import Path

from ...honcho import DEFAULT_LEVEL, LEVELS, Client
from .hook_reads import PEER_ROUTE, QUOTES, drawers_asked, is_read
from .hook_timeouts import shortest_timeout
from .script_text import Script

_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]*"
_WORKSPACE = re.compile(
    rf"workspaces/{QUOTES}({_NAME}){QUOTES}(?=[/\s]|$)|workspace_?[iI]d\s*[:=]\s*[\"']({_NAME})"
)
_LEVEL = re.compile(rf"reasoning_?[lL]evel{QUOTES}\]?\s*[:=]\s*{QUOTES}(\$?\{{?\w*)")
_AUTHOR = re.compile(rf"peer_(?:id|name){QUOTES}\s*:\s*{QUOTES}({_NAME})")
_CODE = re.compile(r"\A#!.*(python|node|bun|deno|uv )")


def hook_client(
    path: Path, text: str, name: str, hook_timeout: float | None = None
) -> Client | None:
    """None if the text does not call Honcho."""
    is_code = path.suffix in (".py", ".js", ".mjs", ".cjs", ".ts") or _CODE.match(text)
    expanded = list(Script(text, "code" if is_code else "shell").expanded())
    actions = [statement for statement in expanded if not statement.plain]
    reading = list(filter(is_read, actions)) or list(filter(is_read, expanded))
    acting, everything, calls = ([s.text for s in group] for group in (actions, expanded, reading))
    posts = [
        s
        for s in everything
        if re.search(r"sessions/\S+/messages\b(?!/list)|add_?[mM]essages\(", s)
    ]
    if not calls and not posts:
        return None
    pairs = drawers_asked(reading, actions)
    reads = [pair for pair in pairs if all(re.fullmatch(_NAME, name) for name in pair)]
    workspaces = [a or b for s in (*calls, *posts, *everything) for a, b in _WORKSPACE.findall(s)]
    level = None
    if any("chat" in route for call in calls for route in PEER_ROUTE.findall(call)):
        stated = _LEVEL.findall("\n".join([*calls, *acting, *everything]))
        level = next(
            (value for value in stated if value in LEVELS), None if stated else DEFAULT_LEVEL
        )
    return Client(
        name,
        "hook",
        path,
        next(iter(workspaces), None),
        reads=tuple(reads),
        reasoning_level=level,
        chosen_level=level,
        http_timeout=shortest_timeout(calls or posts) or shortest_timeout(acting),
        hook_timeout=hook_timeout,
        stores=bool(posts),
        writes_as=tuple(dict.fromkeys(_AUTHOR.findall("\n".join(acting)) if posts else ())),
        partly_read=len(reads) < len(pairs),
        notes=() if workspaces else ("Its workspace is not plain, so every one is assumed.",),
    )
