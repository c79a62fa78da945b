"""The Honcho plugin's entry in openclaw.json."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...honcho import Client, member_flags
from .documents import Layers, read_json
from .host_block import not_understood
from .promises import openclaw_promises

_PLUGIN = "openclaw-honcho"
_INCLUDE = "$include"
_MOST_NESTED_INCLUDES = 10
_ACCESS_NEEDED_SINCE = (2026, 4, 24)


class _Document:
    """The file, with the files that it includes. Only those on the way to a value are read."""

    def __init__(self, path: Path, root: dict[str, Any]) -> None:
        self.path, self.root = path, root

    def at(self, *keys: str) -> Layers:
        return Layers(tuple(_values(self.path, self.root, keys, 0)))

    def keys(self, *keys: str) -> list[str]:
        tables = (table for table in self.at(*keys).tables if isinstance(table, dict))
        return list(dict.fromkeys(key for table in tables for key in table if key != _INCLUDE))


def _values(path: Path, value: Any, keys: Sequence[str], depth: int) -> Iterator[Any]:
    """The one that wins comes first: a file's own, then those of its last include."""
    if not keys:
        yield value
    elif isinstance(value, dict) and keys[0] in value:
        yield from _values(path, value[keys[0]], keys[1:], depth)
    for name in reversed(Layers((value,)).texts(_INCLUDE)):
        if depth == _MOST_NESTED_INCLUDES:
            raise UsageError(f"{path}: its includes go too deep.", "See if it includes itself.")
        included = path.parent / name
        yield from _values(included, read_json(included), keys, depth + 1)


def is_openclaw_config(root: dict[str, Any]) -> bool:
    return "plugins" in root or _INCLUDE in root


def openclaw_clients(path: Path, root: dict[str, Any]) -> Iterator[Client]:
    document = _Document(path, root)
    slot = document.at("plugins", "slots").text("memory") or ""
    for name in dict.fromkeys([*document.keys("plugins", "entries"), slot]):
        if name == _PLUGIN:
            yield from _agents_clients(document)
        elif "honcho" in name.lower() and _is_enabled(document, name):
            workspace = document.at("plugins", "entries", name, "config").text("workspaceId")
            why = f"the only plugin known for OpenClaw is {_PLUGIN}"
            yield not_understood(f"plugins.entries.{name}", path, workspace, why)


def _agents_clients(document: _Document) -> Iterator[Client]:
    config = document.at("plugins", "entries", _PLUGIN, "config")
    workspace = os.path.expandvars(config.text("workspaceId") or "openclaw")
    enabled, milliseconds = _is_enabled(document, _PLUGIN), config.number("timeoutMs")
    access = document.at("plugins", "entries", _PLUGIN, "hooks").value("allowConversationAccess")
    blocked = enabled and access not in (True, False) and _needs_access(document)
    agents = [f"agent-{name}" for name in _agent_ids(document)]
    for agent in agents:
        yield Client(
            f"openclaw {agent}" if len(agents) > 1 else "openclaw",
            "openclaw",
            document.path,
            None if "$" in workspace else workspace,
            agent,
            ("owner",),
            ((agent, None), (None, None)) if enabled else (),
            http_timeout=milliseconds and milliseconds / 1000,
            stores=enabled and not blocked and access is not False,
            flags=member_flags((True, config.flag(False, "ownerObserveOthers")), (True, True)),
            # Senders can be mapped to peers of their own in another file.
            users_from="guess",
            notes=("hooks.allowConversationAccess is false.",) if access is False else (),
            blocked=blocked,
            promises=openclaw_promises(config.table()),
        )


def _is_enabled(document: _Document, plugin: str) -> bool:
    plugins, entry = document.at("plugins"), document.at("plugins", "entries", plugin)
    switched_on = plugins.flag(True, "enabled") and entry.flag(True, "enabled")
    return switched_on and plugin not in plugins.texts("deny")


def _needs_access(document: _Document) -> bool:
    """A file that does not say which release last wrote it is taken for today's."""
    written_by = document.at("meta").text("lastTouchedVersion") or ""
    release = re.match(r"(\d{4})\.(\d\d?)\.(\d\d?)", written_by)
    return not release or tuple(map(int, release.groups())) >= _ACCESS_NEEDED_SINCE


def _agent_ids(document: _Document) -> list[str]:
    """agents.entries took the place of agents.list."""
    listed = document.at("agents").value("list")
    older = [Layers((agent,)).text("id") for agent in listed] if isinstance(listed, list) else []
    ids = ((name or "").strip().lower() for name in document.keys("agents", "entries") or older)
    return list(dict.fromkeys(filter(None, ids))) or ["main"]
