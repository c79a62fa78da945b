"""What OpenClaw records about its memory: whose it is, and how it was recalled and promoted."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...honcho import dig
from ...text import stored_time
from .jsonl import records
from .model import NO_TEXT, Entry, Item, Unreadable, decoded, epoch_time, text_blocks
from .passages import entries_in
from .sqlite import opened, row_of

INDEX_TABLES = {"memory_index_chunks"}
RECALL_TABLES = {"plugin_state_entries"}
RECALLS = "OpenClaw recall record"
LEGACY_FILE = "short-term-recall.json"
MAX_FILE_BYTES = 16 * 2**20


def read_index(path: Path) -> Iterator[Item]:
    with opened(path) as database:
        for chunk in database.execute("SELECT id, path, start_line, text FROM memory_index_chunks"):
            known = row_of(database, "memory_index_chunk_provenance", "chunk_id", chunk["id"])
            time, origin = epoch_time(known.get("observed_at"), 1000), known.get("origin_class")
            whole = Entry("", "", time=time, time_from="index", origin=origin and str(origin))
            yield NO_TEXT
            for entry in entries_in(str(chunk["text"]), whole):
                place = f"{chunk['path']} line {int(chunk['start_line'] or 1) + entry.line - 1}"
                # Chunks overlap.
                yield replace(entry, place=place, line=0, record_id=f"{path} {place}")


def read_recalls(path: Path) -> Iterator[Item]:
    with opened(path) as database:
        for row in database.execute(
            "SELECT value_json FROM plugin_state_entries WHERE (plugin_id, namespace) = (?, ?)",
            ["memory-core", "short-term-recall"],
        ):
            stored = decoded(row["value_json"])
            yield from _recall(dig(stored, "value") or stored)


def read_legacy_recalls(path: Path) -> Iterator[Item]:
    if path.stat().st_size > MAX_FILE_BYTES:
        yield Unreadable(path, f"a recall file over {MAX_FILE_BYTES >> 20} MiB")
        return
    entries = dig(json.loads(path.read_bytes()), "entries")
    if isinstance(entries, dict):
        for value in entries.values():
            yield from _recall(value)


def _recall(value: object) -> Iterator[Entry]:
    count, origin = dig(value, "recallCount"), dig(value, "provenance", "originClass")
    # Dreaming also notes passages here that no search has ever returned.
    recalled = count != 0
    for text in text_blocks(dig(value, "snippet")):
        yield Entry(
            text,
            f"{dig(value, 'path')} line {dig(value, 'startLine')}",
            time=stored_time(dig(value, "firstRecalledAt")),
            kind="recalled" if recalled else "note",
            origin=str(origin) if origin else None,
            recalls=count if isinstance(count, int) else None,
            last_recalled_at=stored_time(dig(value, "lastRecalledAt")) if recalled else None,
            promoted_at=stored_time(dig(value, "promotedAt")),
        )


def is_search_record(record: dict[str, Any]) -> bool:
    return record.get("type") == "session" and str(record.get("id")).startswith("active-memory-")


def read_search(path: Path) -> Iterator[Item]:
    """Active Memory's own transcript has what it found, but not whether that was injected."""
    for item in records(path):
        yield item if isinstance(item, Unreadable) else NO_TEXT
        if not isinstance(item, Unreadable) and dig(item[1], "message", "role") == "assistant":
            place, time = f"line {item[0]}", stored_time(item[1].get("timestamp"))
            for text in text_blocks(dig(item[1], "message", "content")):
                if text.strip() not in ("NONE", "NO_REPLY"):
                    yield Entry(text, place, "Active Memory", time, kind="recalled")
