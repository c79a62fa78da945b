"""Hermes's state.db."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ...files import note_inputs
from .model import Entry, Item, Unreadable, epoch_time, text_blocks

_MEMORY = re.compile(r"<memory-context>(.*?)(?:</memory-context>|\Z)", re.DOTALL)
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:")
_SCAFFOLDING = ("[IMPORTANT:", "[SYSTEM:", "[System")
_UNSAVED_SOURCES = ("cron", "subagent", "tool")


def read_sqlite(path: Path) -> Iterator[Item]:
    note_inputs(Path(f"{path}-wal"), Path(f"{path}-shm"))
    # Not `immutable`, which would miss the rows that are still in a live WAL.
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        database.row_factory = sqlite3.Row
        database.text_factory = lambda data: data.decode(errors="replace")
        tables = {row[0] for row in database.execute("SELECT name FROM sqlite_master")}
        if "transcript_events" in tables:
            rows = database.execute("SELECT count(*) FROM transcript_events").fetchone()[0]
            yield Unreadable(
                path, "OpenClaw transcript rows, plain or zstd, which have no reader", rows
            )
        elif tables >= {"sessions", "messages"}:
            yield from _messages(database)
        else:
            yield Unreadable(path, "an SQLite database that is not Hermes's")


def _messages(database: sqlite3.Connection) -> Iterator[Entry]:
    # Older databases lack some columns, so rows are read whole.
    rows = map(dict, database.execute("SELECT * FROM messages ORDER BY session_id, id"))
    for session_id, its_rows in groupby(rows, lambda row: row["session_id"]):
        found = database.execute("SELECT * FROM sessions WHERE id = ?", [session_id]).fetchone()
        yield from _session(dict(found or {}), its_rows)


def _session(session: dict[str, Any], rows: Iterator[dict[str, Any]]) -> Iterator[Entry]:
    saved = session.get("source") not in _UNSAVED_SOURCES
    compacted: set[int] = set()
    prompt: Entry | None = None
    for row in rows:
        text, role = _text(row.get("content")), row.get("role")
        if role not in ("user", "assistant") or text.startswith(_SUMMARIES):
            continue
        # Compaction writes the turns that it keeps a second time.
        key = hash((role, text, row.get("timestamp") if len(text) < 20 else None))
        if key in compacted:
            continue
        compacted |= {key} if row.get("compacted") else set()
        user = role == "user" and session.get("user_id")
        undone = row.get("active") == 0 and not row.get("compacted")
        entry = Entry(
            _MEMORY.sub("", text).strip(),
            f"row {row.get('id')}",
            f"user {user}" if user else role,
            epoch_time(row.get("timestamp")),
            kind="speech",
            role=role,
            conversation=str(row["session_id"]),
            expected=saved and not undone and not text.startswith(_SCAFFOLDING),
        )
        for memory in _MEMORY.findall(_text(row.get("api_content")) or text):
            yield replace(entry, text=memory, author="memory-context", kind="injected")
        if not entry.text:
            continue
        if role == "user":
            # Honcho gets a prompt only once its turn has ended in a reply.
            yield from [replace(prompt, expected=False)] if prompt else ()
            prompt = entry
        elif row.get("tool_calls") not in (None, "", "[]") or "interrupt" in str(
            row.get("finish_reason")
        ):
            yield replace(entry, expected=False)
        else:
            yield from [prompt] if prompt else ()
            yield entry if prompt else replace(entry, expected=False)
            prompt = None
    yield from [replace(prompt, expected=False)] if prompt else ()


def _text(content: object) -> str:
    if isinstance(content, str) and content.startswith("\0json:"):
        with suppress(ValueError):
            content = json.loads(content.removeprefix("\0json:"))
    return "\n".join(text_blocks(content))
