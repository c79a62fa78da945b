"""Claude Code merges its settings: the user's, then a project's, then the project's local ones."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...files import expanded
from ...honcho import Client
from .documents import Layers, read_json

_STRONGEST_FIRST = ("settings.local.json", "settings.json")


def is_settings(path: Path) -> bool:
    return path.name in _STRONGEST_FIRST


def user_folder() -> Path:
    return Path(os.getenv("CLAUDE_CONFIG_DIR") or expanded("~/.claude"))


def merged_settings(path: Path, root: dict[str, Any], others: Iterable[Path]) -> list[Layers]:
    """Each way in which the hooks of this file may run: the user's run in every project."""
    if not is_settings(path):
        return [Layers((root,))]
    own, user = path.absolute().parent, user_folder().absolute()
    folders = dict.fromkeys(other.absolute().parent for other in others if is_settings(other))
    if own == user:
        return [_layers(own), *(_layers(folder, own) for folder in folders if folder != own)]
    return [_layers(own, user) if user in folders else _layers(own)]


def _layers(*folders: Path) -> Layers:
    files = (folder / name for folder in folders for name in _STRONGEST_FIRST)
    return Layers(tuple(read_json(file) for file in files if file.is_file()))


def environment_of(settings: Layers) -> dict[str, Any]:
    tables = (Layers((table,)).table("env") for table in reversed(settings.tables))
    return {name: value for table in tables for name, value in table.items()}


def enabled_plugins(path: Path, root: dict[str, Any], settings: Layers) -> Iterator[Client]:
    """The settings only name a plugin. What it reads is in Honcho's config.json."""
    for name in Layers((root,)).table("enabledPlugins"):
        if "honcho" in name.partition("@")[0] and settings.flag(False, "enabledPlugins", name):
            note = "It is enabled here. Name its config.json, usually in ~/.honcho, as well."
            yield Client(f"plugin {name}", "unknown", path, None, notes=(note,))
