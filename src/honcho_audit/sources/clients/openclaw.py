"""The Honcho plugin's entry in openclaw.json."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...honcho import Client, dig, member_flags
from .documents import Layers


def openclaw_clients(path: Path, root: dict[str, Any]) -> Iterator[Client]:
    entry = dig(root, "plugins", "entries", "openclaw-honcho")
    if entry is None:
        return
    config, enabled = Layers((dig(entry, "config"),)), Layers((entry,)).flag(True, "enabled")
    workspace = os.path.expandvars(config.text("workspaceId") or "openclaw")
    listed = dig(root, "agents", "list")
    ids = [Layers((agent,)).text("id") for agent in listed] if isinstance(listed, list) else []
    agents = [f"agent-{name}" for name in ids if name] or ["agent-main"]
    milliseconds = config.number("timeoutMs")
    for agent in agents:
        yield Client(
            f"openclaw {agent}" if len(agents) > 1 else "openclaw",
            "openclaw",
            path,
            None if "$" in workspace else workspace,
            agent,
            ("owner",),
            ((agent, None), (None, None)) if enabled else (),
            http_timeout=milliseconds and milliseconds / 1000,
            stores=enabled,
            flags=member_flags((True, config.flag(False, "ownerObserveOthers")), (True, True)),
            # Senders can be mapped to peers of their own in another file.
            users_from="guess",
        )
