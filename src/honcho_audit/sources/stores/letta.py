"""Letta's agent files, in the current shape and the legacy one."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...honcho import dig
from ...text import stored_time
from .model import Entry, Item, Unreadable, text_blocks

MAX_FILE_BYTES = 16 * 2**20


def read_agent_file(path: Path) -> Iterator[Item]:
    if path.stat().st_size > MAX_FILE_BYTES:
        yield Unreadable(path, f"an agent file over {MAX_FILE_BYTES >> 20} MiB")
        return
    document = _decoded(json.loads(path.read_bytes()))
    if not isinstance(document, dict) or document.keys().isdisjoint(("agents", "core_memory")):
        yield Unreadable(path, "not a Letta agent file")
        return
    for block in (*_objects(document, "blocks"), *_objects(document, "core_memory")):
        own = stored_time(block.get("updated_at") or block.get("created_at"))
        time, source = own or stored_time(document.get("created_at")), "record" if own else "export"
        for text in text_blocks(block.get("value")):
            yield Entry(text, f"block {block.get('label')}", None, time, time_from=source)
    for agent in _objects(document, "agents") or [document]:
        for number, message in enumerate(_objects(agent, "messages"), 1):
            role, time = str(message.get("role")), stored_time(message.get("created_at"))
            author = str(message.get("name") or role)
            for text in _speech(message) if role in ("user", "assistant") else ():
                yield Entry(text, f"message {number}", author, time, kind="speech", role=role)


def _objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = parent.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _decoded(value: object) -> object:
    """Letta often keeps JSON inside a string."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _speech(message: dict[str, Any]) -> Iterator[str]:
    for text in text_blocks(message.get("content") or message.get("text")):
        kind = dig(wrapped := _decoded(text), "type")
        if kind == "user_message":
            yield from text_blocks(dig(wrapped, "message"))
        elif kind not in ("heartbeat", "login", "system_alert"):
            yield text
    for call in _objects(message, "tool_calls"):
        if dig(call, "function", "name") == "send_message":
            yield from text_blocks(dig(_decoded(dig(call, "function", "arguments")), "message"))
