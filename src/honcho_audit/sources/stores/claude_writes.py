"""What Claude Code wrote to its memory files, as its transcripts record it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...honcho import dig
from ...text import stored_time
from .claude_memory import is_memory, memory_path, passages_of
from .jsonl import records
from .model import NO_TEXT, Entry, Item
from .notes import MAX_FILE_BYTES

STORE = "Claude Code memory write"
_TOOLS = ("Write", "Edit", "MultiEdit")
_MAY_NAME_MEMORY = re.compile(rb"memory(?:-local)?[/\\]|memdirStamped")
_MOST_EDITS = 100


def read_writes(path: Path) -> Iterator[Item]:
    """Bad lines are left to the transcript's own reader, which names them."""
    calls: dict[str, dict[str, Any]] = {}
    for item in records(path, lambda line: bool(calls or _MAY_NAME_MEMORY.search(line))):
        if not isinstance(item, tuple):
            continue
        number, record = item
        content = dig(record, "message", "content")
        for block in content if isinstance(content, list) else ():
            if dig(block, "type") == "tool_use" and block.get("name") in _TOOLS:
                if is_memory(dig(block, "input", "file_path")):
                    calls[str(block.get("id"))] = block["input"]
            elif dig(block, "type") == "tool_result":
                call = calls.pop(str(block.get("tool_use_id")), {})
                if not block.get("is_error"):
                    # The record's result belongs to one call, so it is read only once.
                    result = record.pop("toolUseResult", None)
                    write = call | result if isinstance(result, dict) else call
                    yield from _entries(write, record, path, number)


def _entries(
    write: dict[str, Any], record: dict[str, Any], transcript: Path, line: int
) -> Iterator[Entry]:
    """The result has the text as saved. A subagent's record may have only what was asked for."""
    file = write.get("filePath") or write.get("file_path")
    was_written = "structuredPatch" in write or "file_path" in write
    # A staged write waits for review, and has not changed the file.
    if not (was_written and isinstance(file, str)) or write.get("staged"):
        return
    if not (is_memory(file) or write.get("memdirStamped")):
        return
    yield NO_TEXT
    passages, are_whole = _written(write)
    written_to = replace(memory_path(file, transcript), is_a_part=not are_whole)
    for passage in passages:
        yield Entry(
            passage,
            f"line {line}",
            author=None if write.get("userModified") else "assistant",
            time=stored_time(record.get("timestamp")),
            record_id=str(record.get("uuid") or "") or None,
            written_to=written_to,
        )


def _written(write: dict[str, Any]) -> tuple[list[str], bool]:
    """The passages, and whether they are whole. An edit stands for those that it changed."""
    if isinstance(content := write.get("content"), str):
        return passages_of(content), True
    edits = write["edits"] if isinstance(write.get("edits"), list) else [write]
    changes = [_change(edit) for edit in edits if isinstance(edit, dict)]
    before = write.get("originalFile", write.get("originalFileContents"))
    if isinstance(before, str) and (after := _edited(before, changes)) is not None:
        unchanged = set(passages_of(before))
        return [passage for passage in passages_of(after) if passage not in unchanged], True
    return [passage for _, new, _ in changes for passage in passages_of(new)], False


def _change(edit: dict[str, Any]) -> tuple[str, str, bool]:
    old, new = (edit.get(f"{age}String", edit.get(f"{age}_string")) for age in ("old", "new"))
    return str(old or ""), str(new or ""), bool(edit.get("replaceAll", edit.get("replace_all")))


def _edited(text: str, changes: list[tuple[str, str, bool]]) -> str | None:
    """None if the changes do not fit the text, or would make far more of it than was recorded."""
    if len(changes) > _MOST_EDITS:
        return None
    for old, new, everywhere in changes:
        times = text.count(old) if everywhere else 1
        if old not in text or len(text) + times * len(new) > MAX_FILE_BYTES:
            return None
        text = text.replace(old, new, times)
    return text
