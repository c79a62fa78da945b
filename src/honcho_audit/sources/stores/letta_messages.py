"""What was said in a Letta message, which its agent files, its server and Letta Code share."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...honcho import dig
from .harness import injected, typed_and_injected
from .model import Entry, decoded, text_blocks

SUBAGENT_TAG = "role:subagent"
"""On an agent whose prompts another agent writes."""
_TAGS = ("system-alert", "skill_content", "task-notification")
_AFTER_A_TASK = re.compile(r"(?<=</task-notification>)\s*Full transcript available at:.*")
_AUTOMATIC = re.compile(r'\[This is an automated system message|Scheduled task ".*" is firing\.')


def turns_in(message: dict[str, Any], blank: Entry) -> Iterator[Entry]:
    """`blank` has the message's place and time."""
    role = str(message.get("role"))
    if role not in ("user", "assistant") or not (text := "\n\n".join(_texts(message))):
        return
    turn = replace(blank.spoken(role, text), author=str(message.get("name") or role))
    yield from _prompt(turn) if role == "user" else [turn]


def objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = parent.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _prompt(turn: Entry) -> Iterator[Entry]:
    typed, blocks = typed_and_injected(replace(turn, text=_AFTER_A_TASK.sub("", turn.text)), _TAGS)
    yield from blocks
    if _AUTOMATIC.match(typed):
        yield injected(turn, typed, "Letta")
    elif typed:
        yield replace(turn, text=typed)


def _texts(message: dict[str, Any]) -> Iterator[str]:
    for text in text_blocks(message.get("content") or message.get("text")):
        kind = dig(wrapped := decoded(text), "type")
        if kind == "user_message":
            yield from text_blocks(dig(wrapped, "message"))
        elif kind not in ("heartbeat", "login", "system_alert"):
            yield text
    for call in objects(message, "tool_calls"):
        if dig(call, "function", "name") == "send_message":
            yield from text_blocks(dig(decoded(dig(call, "function", "arguments")), "message"))
