"""Letta's agent files, in the current shape and the legacy one."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...text import stored_time
from .letta_messages import objects, turns_in
from .model import Entry, Item, Unreadable, decoded, text_blocks

MAX_FILE_BYTES = 16 * 2**20


def read_agent_file(path: Path) -> Iterator[Item]:
    if path.stat().st_size > MAX_FILE_BYTES:
        yield Unreadable(path, f"an agent file over {MAX_FILE_BYTES >> 20} MiB")
        return
    document = decoded(json.loads(path.read_bytes()))
    if not isinstance(document, dict) or document.keys().isdisjoint(("agents", "core_memory")):
        yield Unreadable(path, "not a Letta agent file")
        return
    for block in (*objects(document, "blocks"), *objects(document, "core_memory")):
        yield from _notes(document, block, "value", f"block {block.get('label')}")
    for file in objects(document, "files"):
        yield from _notes(document, file, "content", f"attached file {file.get('file_name')}")
    for agent in objects(document, "agents") or [document]:
        for number, message in enumerate(objects(agent, "messages"), 1):
            time = stored_time(message.get("created_at"))
            yield from turns_in(message, Entry("", f"message {number}", time=time))


def _notes(document: dict[str, Any], part: dict[str, Any], key: str, place: str) -> Iterator[Entry]:
    own = stored_time(part.get("updated_at") or part.get("created_at"))
    time, source = own or stored_time(document.get("created_at")), "record" if own else "export"
    for text in text_blocks(part.get(key)):
        yield Entry(text, place, None, time, time_from=source)
