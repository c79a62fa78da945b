"""What the checks on wrong memory read from the wording of observations and cards."""

from typing import Any


def unscoped(workspace: str) -> dict[str, Any]:
    """Query values that lift -s, -p, --since and --until, which must not hide a trace's finding."""
    return {"workspace": workspace} | dict.fromkeys(("session", "peer", "since", "until"))
