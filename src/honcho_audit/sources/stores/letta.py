"""Letta's agent files, in the current shape and the legacy one."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...honcho import dig
from ...text import stored_time
from .harness import injected, typed_and_injected
from .model import Entry, Item, Unreadable, decoded, text_blocks

MAX_FILE_BYTES = 16 * 2**20
_AUTOMATIC = "[This is an automated system message"


def read_agent_file(path: Path) -> Iterator[Item]:
    if path.stat().st_size > MAX_FILE_BYTES:
        yield Unreadable(path, f"an agent file over {MAX_FILE_BYTES >> 20} MiB")
        return
    document = decoded(json.loads(path.read_bytes()))
    if not isinstance(document, dict) or document.keys().isdisjoint(("agents", "core_memory")):
        yield Unreadable(path, "not a Letta agent file")
        return
    for block in (*_objects(document, "blocks"), *_objects(document, "core_memory")):
        yield from _notes(document, block, "value", f"block {block.get('label')}")
    for file in _objects(document, "files"):
        yield from _notes(document, file, "content", f"attached file {file.get('file_name')}")
    for agent in _objects(document, "agents") or [document]:
        for number, message in enumerate(_objects(agent, "messages"), 1):
            role, time = str(message.get("role")), stored_time(message.get("created_at"))
            author = str(message.get("name") or role)
            if role in ("user", "assistant"):
                for text in _speech(message):
                    turn = Entry(text, f"message {number}", author, time, kind="speech", role=role)
                    yield from _prompt(turn) if role == "user" else [turn]


def _notes(document: dict[str, Any], part: dict[str, Any], key: str, place: str) -> Iterator[Entry]:
    own = stored_time(part.get("updated_at") or part.get("created_at"))
    time, source = own or stored_time(document.get("created_at")), "record" if own else "export"
    for text in text_blocks(part.get(key)):
        yield Entry(text, place, None, time, time_from=source)


def _prompt(turn: Entry) -> Iterator[Entry]:
    typed, blocks = typed_and_injected(turn)
    yield from blocks
    if typed.startswith(_AUTOMATIC):
        yield injected(turn, typed, "Letta")
    elif typed:
        yield replace(turn, text=typed)


def _objects(parent: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = parent.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _speech(message: dict[str, Any]) -> Iterator[str]:
    for text in text_blocks(message.get("content") or message.get("text")):
        kind = dig(wrapped := decoded(text), "type")
        if kind == "user_message":
            yield from text_blocks(dig(wrapped, "message"))
        elif kind not in ("heartbeat", "login", "system_alert"):
            yield text
    for call in _objects(message, "tool_calls"):
        if dig(call, "function", "name") == "send_message":
            yield from text_blocks(dig(decoded(dig(call, "function", "arguments")), "message"))
