"""One host's block in honcho.json or the shared config.json."""

import os
import re
from pathlib import Path
from typing import Any

from ...honcho import Client
from ...records import Record
from .documents import Layers

_SCHEMA_2_ROOT = {"$schema", "schemaVersion", "hosts"}


class HostBlock(Record):
    path: Path
    root: dict[str, Any]
    key: str

    @property
    def hosts(self) -> dict[str, Any]:
        return self.top.table("hosts")

    @property
    def top(self) -> Layers:
        return Layers((self.root,))

    @property
    def own(self) -> Layers:
        return Layers((self.hosts.get(self.key),))

    @property
    def both(self) -> Layers:
        return Layers((self.hosts.get(self.key), self.root))

    @property
    def schema(self) -> float:
        """Each plugin marks its own block, so a marked file may still serve older plugins."""
        of_file = self.top.number("schemaVersion") or 1
        no_older_keys = self.root.keys() <= _SCHEMA_2_ROOT and not self.own.text("observationMode")
        return self.own.number("schemaVersion") or (of_file if no_older_keys or of_file > 2 else 1)

    def names(self, default_workspace: str, default_agent: str) -> tuple[str, str]:
        """The workspace and agent by claude-honcho's rules, which its offshoots share."""
        top, own = self.top, self.own
        if top.flag(False, "globalOverride"):
            workspace, agent = top.text("workspace"), top.text("aiPeer") or own.text("aiPeer")
        elif self.key in self.hosts:
            workspace, agent = own.text("workspace"), own.text("aiPeer")
        else:
            workspace, agent = top.text("workspace"), top.text("claudePeer")
        return workspace or default_workspace, agent or default_agent


def lower_id(name: str) -> str:
    return re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-")


def user_or_login(name: str | None) -> tuple[str, str]:
    """The user's name, and how it is known."""
    if name:
        return name, "file"
    return os.getenv("HONCHO_PEER_NAME") or os.getenv("USER") or "user", "guess"


def not_understood(name: str, path: Path, workspace: str | None, why: str) -> Client:
    """No peer is named, since plugins prefix and respell the names in their files."""
    plain = workspace if re.fullmatch(r"[a-z0-9_-]+", workspace or "") else None
    return Client(name, "unknown", path, plain, notes=(f"Not understood: {why}.",))
