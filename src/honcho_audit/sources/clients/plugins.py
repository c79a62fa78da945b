"""honcho.json and the shared ~/.honcho/config.json: which plugin each host's block is for."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...honcho import Client
from ...text import listed
from . import schema_1, schema_2
from .documents import Layers
from .hermes import hermes_client
from .host_block import HostBlock, not_understood
from .promises import promises_in

_HERMES_KEYS = {
    "recallMode", "dialecticReasoningLevel", "reasoningLevelCap", "observation",
    "pinUserPeer", "pinPeerName", "defaultHost",
}  # fmt: skip
_NAMES = ("workspace", "aiPeer", "peerName")
_SHARED_KEYS = {"hosts", *_NAMES, "claudePeer", "apiKey", "baseUrl"}
_SIGN_IN_ONLY = "honcho-cli"
_WORK_WITHOUT_A_KEY = ("opencode", "antigravity", "kilo")
_ENABLED_AT_THE_TOP = ("cursor", "omp", "dsh")
# These have no saveMessages, or one in a place of their own, which their reader has looked at.
_OWN_WAY_OF_SAVING = ("omp", "antigravity", "kilo", "dsh")


def is_shared_config(root: dict[str, Any]) -> bool:
    return not root.keys().isdisjoint(_HERMES_KEYS | _SHARED_KEYS)


def shared_config_clients(path: Path, root: dict[str, Any]) -> Iterator[Client]:
    if not isinstance(root.get("hosts"), dict | None):
        raise UsageError(f"{path}: hosts is not a JSON object.", "Give each host a block by name.")
    hosts, top = root.get("hosts") or {}, Layers((root,))
    default_host = top.text("defaultHost") or "hermes"
    hermes_keys = [key for key in hosts if key.startswith("hermes") or key == default_host]
    unused = {_SIGN_IN_ONLY}
    if "claude_code" in hosts:
        unused.add("claude-code")
    for key in (key for key in hosts if key not in unused):
        yield from _clients(HostBlock(path, root, key), is_hermes=key in hermes_keys)
    for_hermes = path.name == "honcho.json" or "hermes" in path.parent.name + path.name
    # Hermes needs no block of its own: it falls back to the root.
    if not hermes_keys and (for_hermes or not _HERMES_KEYS.isdisjoint(root)):
        yield from _clients(HostBlock(path, root, default_host), is_hermes=True)
    elif not hosts and not _is_only_a_sign_in(root):
        yield from _clients(HostBlock(path, root, "claude_code"), is_hermes=False)


def _is_only_a_sign_in(root: dict[str, Any]) -> bool:
    """As Honcho's own command line writes it. No plugin has these two keys."""
    is_marked = "environmentUrl" in root or "oauth" in root
    return is_marked and root.keys().isdisjoint([*_NAMES, "claudePeer"])


def _clients(host: HostBlock, *, is_hermes: bool) -> Iterator[Client]:
    reader = (schema_1 if host.schema < 2 else schema_2).READERS.get(host.key)
    if why := _obstacle(host, has_reader=is_hermes or bool(reader)):
        # Plugins differ on whether the top level or the block names the workspace.
        overridden = host.top.flag(False, "globalOverride")
        workspace = None if overridden else host.own.text("workspace")
        client = not_understood(f"hosts.{host.key}", host.path, workspace, why)
        is_new = not is_hermes and host.key not in schema_1.READERS
        yield _with_likely_workspaces(client, host) if is_new else client
    elif is_hermes:
        yield _completed(hermes_client(host), host)
    elif reader:
        yield from (_completed(_switched(client, host), host) for client in reader(host))


def _with_likely_workspaces(client: Client, host: HostBlock) -> Client:
    """No known plugin falls back to another's workspace, only to the top level's or its own."""
    shared = host.top.value("workspace") or host.top.value("workspaceId")
    names_one = "workspace" in str(host.hosts[host.key]).lower()
    if names_one or not _is_plain(shared):
        return client
    likely = tuple(dict.fromkeys(filter(None, (shared, host.key, "default"))))
    note = f"Its block names no workspace, so it is taken to use one of {listed(likely)}."
    return replace(client, likely_workspaces=likely, notes=(*client.notes, note))


def _obstacle(host: HostBlock, *, has_reader: bool) -> str:
    if not isinstance(host.hosts.get(host.key, {}), dict):
        return "its block is not a JSON object"
    if host.own.value("schemaVersion") is not None and not host.own.number("schemaVersion"):
        return "its schemaVersion is not a number"
    if host.schema > 2:
        return f"schemaVersion {host.schema:g} is newer than this audit"
    if not has_reader:
        return f"no plugin is known for this host{' under schema 2' if host.schema == 2 else ''}"
    values = {key: (host.both if host.schema < 2 else host.own).value(key) for key in _NAMES}
    odd = [key for key, value in values.items() if not _is_plain(value)]
    return f"it has no plain name for {listed(odd)}" if odd else ""


def _is_plain(name: object) -> bool:
    """A variable would be filled in from the client's environment, which is not the audit's."""
    return name is None or (isinstance(name, str) and "${" not in name)


def _switched(client: Client, host: HostBlock) -> Client:
    only_top = client.schema == 1 and client.kind in _ENABLED_AT_THE_TOP
    switches = host.top if only_top else host.both
    # Kilo's plugin has no such switch.
    if client.kind != "kilo" and not switches.flag(client.kind != "omp", "enabled"):
        off = ("enabled is not true.",)
        return replace(client, reads=(), cards=(), stores=False, opted_out=False, notes=off)
    notes = client.notes
    if not (_has_a_key(client, host) or client.kind in _WORK_WITHOUT_A_KEY):
        notes += ("The file has no API key. Without one in its environment, it does nothing.",)
    if client.users_from == "guess":
        notes += ("No peerName is set, so its user is the login name where it runs.",)
    elif client.users_from == "default":
        notes += (f"No peerName is set, so its user is {client.users[0]}.",)
    if client.kind in _OWN_WAY_OF_SAVING or (client.kind, client.schema) == ("opencode", 2):
        return replace(client, notes=notes)
    saves = switches.flag(True, "saveMessages")
    return replace(client, stores=saves, opted_out=not saves, notes=notes)


def _has_a_key(client: Client, host: HostBlock) -> bool:
    keys = host.both if client.schema == 1 else host.own
    under_auth = client.kind in ("pi", "dsh") and keys.table("auth")
    return bool(keys.text("apiKey") or keys.table("oauth") or under_auth)


def _completed(client: Client, host: HostBlock) -> Client:
    promises = promises_in(host, client.kind, client.promises)
    notes = ["Config schema 2: each peer observes only itself."] if client.schema > 1 else []
    if client.linked_workspaces:
        notes.append(f"It also reads its user's own drawer in {listed(client.linked_workspaces)}.")
    names = filter(None, (client.workspace, client.agent, *client.users))
    if refused := [repr(name) for name in names if not re.fullmatch(r"[A-Za-z0-9_-]+", name)]:
        notes.append(f"Honcho refuses {listed(refused)}: a name has only A-Z, a-z, 0-9, _ and -.")
    if promises.saves_late and client.stores:
        notes.append(
            "It saves nothing of a conversation before the model first uses a Honcho tool, unless "
            "initOnSessionStart is true."
        )
    return replace(client, notes=(*notes, *client.notes), promises=promises)
