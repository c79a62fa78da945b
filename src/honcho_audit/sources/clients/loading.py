"""Which files to read, and which reader each one needs."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import UsageError
from ...files import expanded
from ...honcho import Client
from ...settings.file_kinds import server_file_kind
from ...settings.files import read_text
from .claude_layers import enabled_plugins, is_settings, merged_settings, user_folder
from .claude_settings import hook_clients
from .documents import read_json
from .hook_script import hook_client
from .openclaw import is_openclaw_config, openclaw_clients
from .plugins import is_shared_config, shared_config_clients

_IN_A_FOLDER = (
    "honcho.json", "profiles/*/honcho.json", ".hermes/honcho.json", ".honcho/config.json",
    "openclaw.json", ".openclaw/openclaw.json", "config.json", "settings.json",
    "settings.local.json", ".claude/settings.json", ".claude/settings.local.json", "*.sh",
    "hooks/hooks.json", "hooks.json",
)  # fmt: skip
_NOT_CODE = re.compile(
    r"(?i)(?:\.(?:ya?ml|md|rst|log|ini|cfg|conf|csv|sql|html|xml|plist|service)|^dockerfile)"
    r"(?:[.-](?:example|sample|template|dist|bak))?$"
)
_READ_BY = {
    "env": "Give it as --env-file.",
    "toml": "Give it as --honcho-config.",
    "compose": "Give it to `audit clients` or `audit why --from`.",
}


@dataclass
class Loaded:
    clients: list[Client] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    without_client: list[Path] = field(default_factory=list)

    @property
    def warnings(self) -> list[str]:
        return [_warning(client) for client in self.clients if client.may_read_anything]


def _warning(client: Client) -> str:
    if client.understood:
        why = f"{client.name} is only partly read. {client.notes[0]}"
    else:
        why = f"{client.name} in {client.path} is not understood, so what it reads is unknown."
        why = " ".join([why, *client.notes[1:2]]) if client.likely_workspaces else why
    return f"{why} Name its drawers with --reader."


def usual_places() -> list[Path]:
    def folder(variable: str, name: str) -> Path:
        return Path(os.getenv(variable) or expanded("~") / name)

    hermes = [
        folder("HERMES_HOME", ".hermes") / "honcho.json",
        expanded("~/.hermes/honcho.json"),
    ]
    shared = folder("HONCHO_CONFIG_DIR", ".honcho") / "config.json"
    # OpenClaw takes this for a file, and its Honcho plugin for a folder.
    openclaw = Path(os.getenv("OPENCLAW_CONFIG_PATH") or folder("OPENCLAW_STATE_DIR", ".openclaw"))
    places = [
        *[path for path in hermes if path.is_file()][:1],
        *sorted(hermes[1].parent.glob("profiles/*/honcho.json")),
        expanded("~/.honcho/config.json"),
        shared,
        Path(os.getenv("HONCHO_CONFIG_PATH") or shared),
        openclaw / "openclaw.json" if openclaw.is_dir() else openclaw,
        user_folder() / "settings.json",
        Path(".claude/settings.json"),
        Path(".claude/settings.local.json"),
    ]
    return [path for path in places if path.is_file()]


def load_clients(paths: Iterable[Path]) -> Loaded:
    loaded = Loaded()
    files = list({path.resolve(): path for given in paths for path in _files(given)}.values())
    for path in files:
        try:
            found = list(_read(path, files))
        except UsageError as error:
            found = [error]
        loaded.problems += [str(item) for item in found if isinstance(item, UsageError)]
        loaded.clients += [item for item in found if isinstance(item, Client)]
        if not found:
            loaded.without_client.append(path)
    loaded.problems = list(dict.fromkeys(loaded.problems))
    # Settings without hooks still count, for the hooks of the file beside them.
    folders = {f.parent for f in files if is_settings(f) and f not in loaded.without_client}
    loaded.without_client = [
        f for f in loaded.without_client if not (is_settings(f) and f.parent in folders)
    ]
    loaded.clients = _distinct(loaded.clients)
    return loaded


def client_files_in(folder: Path) -> list[Path]:
    return [file for pattern in _IN_A_FOLDER for file in sorted(folder.glob(pattern))]


def _files(path: Path) -> list[Path]:
    return client_files_in(path) or [path]


def _read(path: Path, files: list[Path]) -> Iterator[Client | UsageError]:
    if path.is_dir():
        raise UsageError(
            f"The folder {path} has no client's settings or hooks under a usual name.",
            "Name the file itself.",
        )
    text = read_text(path)
    if path.suffix not in (".json", ".json5", ".jsonc") and not text.lstrip().startswith("{"):
        yield from _as_a_script(path, text)
        return
    root = read_json(path)
    if is_openclaw_config(root):
        yield from openclaw_clients(path, root)
    elif "hooks" in root or "enabledPlugins" in root or path.name == "hooks.json":
        merged = merged_settings(path, root, files)
        yield from enabled_plugins(path, root, merged[0])
        yield from hook_clients(path, root, merged)
    elif is_shared_config(root) or path.name == "honcho.json":
        yield from shared_config_clients(path, root)


def _as_a_script(path: Path, text: str) -> Iterator[Client]:
    """Any text parses as shell, and one that mentions Honcho would pass for an unknown reader."""
    if kind := server_file_kind(path, text):
        raise UsageError(f"{path} looks like a server's settings, not a client's.", _READ_BY[kind])
    if _NOT_CODE.search(path.name) and not text.startswith("#!"):
        raise UsageError(
            f"{path} is neither a hook script nor a client's JSON settings.",
            "Name honcho.json, config.json, openclaw.json, settings.json or the script.",
        )
    yield from filter(None, [hook_client(path, text)])


def _distinct(clients: list[Client]) -> list[Client]:
    # Hermes reads the shared file only when it has none of its own.
    own_file = {c.name for c in clients if c.kind == "hermes" and c.path.name == "honcho.json"}
    # A profile that has moved to schema 2 leaves its old block behind in the default one's file.
    moved = {c.name for c in clients if c.schema > 1 and c.name == f"hermes_{c.path.parent.name}"}
    has_plugin_config = any(client.name == "claude-honcho" for client in clients)
    kept: dict[tuple[Path, str], Client] = {}
    for client in clients:
        if client.name in own_file and client.path.name == "config.json":
            continue
        if client.name in moved and client.schema == 1:
            continue
        if has_plugin_config and not client.understood and client.name.startswith("plugin "):
            continue
        # A script that is named twice counts once, with its shortest timeout.
        earlier = kept.setdefault((client.path.resolve(), client.name), client)
        if (client.hook_timeout or 1e9) < (earlier.hook_timeout or 1e9):
            kept[client.path.resolve(), client.name] = client
    names = [client.name for client in kept.values()]
    return [
        replace(client, name=f"{client.name} ({client.path})")
        if names.count(client.name) > 1
        else client
        for client in kept.values()
    ]
