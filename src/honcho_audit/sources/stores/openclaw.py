"""OpenClaw's conversations: in an agent's database, or in the JSON Lines of older releases."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ...honcho import dig
from ...text import stored_time
from .harness import typed_and_injected
from .jsonl import records
from .model import NO_TEXT, Entry, Item, Unreadable, decoded, epoch_time, text_blocks
from .openclaw_prompts import split_prompt
from .sqlite import opened, row_of, tables_in
from .turns import Exchanges

TABLES = {"session_transcript_fts"}
_NO_PERSON = re.compile(r":(?:cron|subagent|hook|active-memory):|:heartbeat$|:dreaming-")
_DIRECTIVE = re.compile(r"\[\[ ?reply_to[^][]*\]\]")
_SILENCE = ("NO_REPLY", "HEARTBEAT_OK")
_EVENT = """
    SELECT e.* FROM transcript_event_identities i JOIN transcript_events e USING (session_id, seq)
    WHERE i.session_id = ? AND i.event_id = ?
"""
_SUBMITTED = """
    SELECT session_id, seq, created_at, json_extract(event_json, '$.data.prompt') AS prompt
    FROM trajectory_runtime_events
    WHERE CASE WHEN instr(event_json, '<active_memory_plugin>') AND json_valid(event_json)
               THEN json_extract(event_json, '$.type') = 'prompt.submitted' END
"""


def is_record(record: dict[str, Any]) -> bool:
    if record.get("type") == "session":
        return {"id", "cwd"} <= record.keys()
    return record.get("type") == "message" and isinstance(dig(record, "message", "role"), str)


def read_session(path: Path) -> Iterator[Item]:
    exchanges = Exchanges()
    for item in records(path):
        if isinstance(item, Unreadable):
            yield item
        elif is_record(record := item[1]):
            message = record["message"] if record["type"] == "message" else {}
            turn = Entry(
                "\n".join(text_blocks(message.get("content"))),
                f"line {item[0]}",
                time=stored_time(record.get("timestamp")),
                role=message.get("role", ""),
                conversation=path.stem,
                record_id=str(record.get("id") or "") or None,
            )
            yield NO_TEXT
            yield from _read(turn, message, exchanges, has_a_person=True)
    yield from exchanges.end_turn()


def read_conversations(path: Path) -> Iterator[Item]:
    """The events themselves may be compressed, but the full-text table has what was said."""
    with opened(path) as database:
        tables = tables_in(database)
        has_events = {"transcript_events", "transcript_event_identities"} <= tables
        rows = database.execute("SELECT * FROM session_transcript_fts ORDER BY session_id, rowid")
        for session_id, its_rows in groupby(rows, lambda row: row["session_id"]):
            key = row_of(database, "session_windows", "session_id", session_id).get("session_key")
            exchanges, has_a_person = Exchanges(), not _NO_PERSON.search(str(key))
            yield NO_TEXT
            for row in its_rows:
                turn = Entry(
                    str(row["text"] or ""),
                    f"message {row['message_id']}",
                    time=epoch_time(row["timestamp"], 1000),
                    role=str(row["role"]),
                    conversation=str(session_id),
                    record_id=str(row["message_id"]),
                )
                message = _message_of(database, row) if has_events else {}
                yield from _read(turn, message, exchanges, has_a_person=has_a_person)
            yield from exchanges.end_turn()
        if "trajectory_runtime_events" in tables:
            yield from _active_memory(database)
        if "session_transcript_index_state" in tables:
            stale = "SELECT count(*) FROM session_transcript_index_state WHERE needs_rebuild"
            if count := database.execute(stale).fetchone()[0]:
                yield Unreadable(path, "sessions that OpenClaw has yet to index again", count)


def _message_of(database: sqlite3.Connection, row: sqlite3.Row) -> dict[str, Any]:
    """A compressed event keeps an outline of itself in plain text."""
    event = dict(database.execute(_EVENT, [row["session_id"], row["message_id"]]).fetchone() or {})
    whole, outline = decoded(event.get("event_json")), decoded(event.get("navigation_json"))
    parts = (dig(whole, "message"), *(dig(outline, k, "message") for k in ("navigation", "model")))
    return {k: v for part in parts if isinstance(part, dict) for k, v in part.items()}


def _read(
    turn: Entry, message: dict[str, Any], exchanges: Exchanges, *, has_a_person: bool
) -> Iterator[Entry]:
    if turn.role == "user" and turn.text:
        relayed = dig(message, "provenance", "kind") in ("inter_session", "internal_system")
        prompt, blocks = split_prompt(turn, by_a_person=has_a_person and not relayed)
        yield from blocks
        if prompt and (sender := dig(message, "__openclaw", "senderName")):
            prompt = replace(prompt, author=f"user {sender}")
        yield from exchanges.prompt(prompt) if prompt else exchanges.end_turn()
    elif turn.role == "assistant":
        text = _DIRECTIVE.sub("", turn.text).strip()
        # A reply that OpenClaw itself provides is a notice, or a copy of what was delivered.
        if text and text not in _SILENCE and message.get("provider") != "openclaw":
            finished = message.get("stopReason") not in ("error", "aborted", "toolUse")
            expected = finished and exchanges.waiting is not None
            yield from exchanges.reply(turn.spoken("assistant", text, expected=expected))


def _active_memory(database: sqlite3.Connection) -> Iterator[Entry]:
    """The conversation keeps a prompt as typed. Only the record of its run has it as sent."""
    for row in database.execute(_SUBMITTED):
        place, time = (
            f"run record {row['seq']} of {row['session_id']}",
            epoch_time(row["created_at"], 1000),
        )
        blocks = typed_and_injected(Entry(str(row["prompt"]), place, time=time))[1]
        yield from (block for block in blocks if block.author == "active_memory_plugin")
