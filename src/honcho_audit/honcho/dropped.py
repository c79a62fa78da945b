"""Prompts that a host makes up, and that newer clients keep out of Honcho on purpose."""

import re

_HERMES_OPENINGS = (
    *("[ASYNC DELEGATION", "[ASYNC COMPLETE", "[ASYNC BATCH COMPLETE"),
    *("[PRIOR CONTEXT", "[Your active task list", "[IMPORTANT: Background process "),
    *("[Group chat:", "[Discussion:", "[Heartbeat"),
    "A background subagent you dispatched",
)
_HERMES = re.compile(
    "|".join([*map(re.escape, _HERMES_OPENINGS), r"A background fan-out of \d+ subagent"]),
    re.IGNORECASE,
)
_CLAUDE_WAKE_UP = re.compile(r"<<[\w-]+>>")


def hermes_drops(prompt: str) -> bool:
    """The reply is dropped with it."""
    return bool(_HERMES.match(prompt.lstrip()))


def claude_honcho_drops(prompt: str) -> bool:
    """The reply is still saved."""
    return bool(_CLAUDE_WAKE_UP.fullmatch(prompt.strip()))
