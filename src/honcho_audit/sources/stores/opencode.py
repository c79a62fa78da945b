"""OpenCode's opencode.db."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from .harness import injected, typed_and_injected
from .model import NO_TEXT, Entry, Item, Unreadable, decoded, epoch_time, text_blocks
from .sqlite import opened, row_of
from .turns import Replies

TABLES = {"message", "part"}
# Tool output and diffs can be megabytes long, so they are left behind before the sort.
_TEXT_PARTS = """
    SELECT m.id, m.session_id, m.time_created, p.data AS part,
           CASE WHEN json_valid(m.data) THEN json_remove(m.data, '$.summary.diffs') END AS message
    FROM part p JOIN message m ON m.id = p.message_id
    WHERE CASE WHEN json_valid(p.data) THEN json_extract(p.data, '$.type') = 'text' ELSE 1 END
    ORDER BY m.session_id, m.time_created, m.id, p.rowid
"""


def read_database(path: Path) -> Iterator[Item]:
    damaged = 0
    with opened(path) as database:
        for session_id, rows in groupby(database.execute(_TEXT_PARTS), lambda r: r["session_id"]):
            session, replies = row_of(database, "session", "id", session_id), Replies()
            for _, group in groupby(rows, lambda row: row["id"]):
                its_rows = list(group)
                message = decoded(its_rows[0]["message"])
                parts = [p for row in its_rows if isinstance(p := decoded(row["part"]), dict)]
                damaged += len(its_rows) - len(parts) * isinstance(message, dict)
                if isinstance(message, dict) and message.get("role") in ("user", "assistant"):
                    yield NO_TEXT
                    # A subagent's session, whose prompts are another agent's.
                    if not session.get("parent_id"):
                        yield from _message(message, parts, _blank(its_rows[0], session), replies)
            yield from replies.end_turn()
    if damaged:
        yield Unreadable(path, "parts that are not JSON", damaged)


def _blank(row: sqlite3.Row, session: dict[str, Any]) -> Entry:
    time, start = (epoch_time(t, 1000) for t in (row["time_created"], session.get("time_created")))
    return Entry(
        "",
        f"message {row['id']}",
        time=time,
        conversation=str(row["session_id"]),
        # A fork copies the earlier messages under new ids, with their old times.
        record_id=f"{row['time_created']} {hash(row['part'])}",
        expected=not (time and start and time < start),
    )


def _message(
    message: dict[str, Any], parts: list[dict[str, Any]], blank: Entry, replies: Replies
) -> Iterator[Entry]:
    own = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
    text = "\n".join(text_blocks(own)).strip()
    if message["role"] == "assistant":
        # A prompt has a summary too, but that is an object.
        if text and message.get("summary") is not True:
            finished = blank.expected and not message.get("error")
            yield from replies.add(blank.spoken("assistant", text, expected=finished))
        return
    added = text_blocks([part for part in parts if part.get("synthetic")])
    typed, blocks = typed_and_injected(replace(blank, text=text))
    yield from (*(injected(blank, block, "OpenCode") for block in added), *blocks)
    yield from replies.end_turn()
    if typed:
        prompt = blank.spoken("user", typed, expected=blank.expected and not typed.startswith("/"))
        yield prompt.sent_as("\n".join(text_blocks(parts)))
