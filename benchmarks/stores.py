"""Other stores of a given size: half in one conversation, and most bytes in tool output."""

import json
import random
import sqlite3
from contextlib import closing
from itertools import groupby

from benchmarks.dataset import RARE_NUMBER, sentences
from tests.other_stores import GBRAIN_TABLES

WHEN, MILLISECONDS = "2026-03-10T09:00:00Z", 1773133200000


def _texts(megabytes):
    """Conversation, id, role and text. The role "tool" marks a tool's output."""
    chance = random.Random(3)
    pool = list(sentences(chance))
    for number, size in enumerate([megabytes // 2] + [5] * (megabytes // 10)):
        written = turn = 0
        while written < size * 10**6:
            turn += 1
            for role, length in (("user", 2), ("tool", 30), ("assistant", 6)):
                text = " ".join(chance.choices(pool, k=length))
                text += f" {RARE_NUMBER}" * ((turn, role) == (9, "user"))
                yield str(number), f"{number}-{written}", role, text
                written += len(text.encode()) + 150


def _json(value):
    return json.dumps(value, ensure_ascii=False)


def _write_lines(folder, megabytes, record_of):
    for conversation, texts in groupby(_texts(megabytes), lambda row: row[0]):
        with (folder / f"{conversation}.jsonl").open("w", encoding="utf-8") as file:
            file.writelines(_json(record_of(*row) | {"timestamp": WHEN}) + "\n" for row in texts)


def write_claude_code(folder, megabytes):
    def record(conversation, name, role, text):
        block = {"type": "text", "text": text}
        if role == "tool":
            role, block = "user", {"type": "tool_result", "content": text}
        return {
            "type": role,
            "uuid": name,
            "sessionId": conversation,
            "message": {"content": [block]},
        }

    _write_lines(folder, megabytes, record)


def write_codex(folder, megabytes):
    def record(_, name, role, text):
        said = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
        payload = {"type": "function_call_output", "output": text} if role == "tool" else said
        return {"type": "response_item", "payload": payload | {"id": name}}

    _write_lines(folder, megabytes, record)


def write_opencode(folder, megabytes):
    with closing(sqlite3.connect(folder / "opencode.db")) as database, database:
        database.executescript(
            "CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data);"
            "CREATE TABLE part (message_id, data); CREATE INDEX parts ON part (message_id)"
        )
        for count, (conversation, name, role, text) in enumerate(_texts(megabytes)):
            message = _json({"role": role.replace("tool", "assistant")})
            part = _json({"type": "tool" if role == "tool" else "text", "text": text})
            row = [name, conversation, MILLISECONDS + count, message]
            database.execute("INSERT INTO message VALUES (?, ?, ?, ?)", row)
            database.execute("INSERT INTO part VALUES (?, ?)", [name, part])


def write_openclaw(folder, megabytes):
    with closing(sqlite3.connect(folder / "openclaw-agent.sqlite")) as database, database:
        database.executescript("""
            CREATE TABLE transcript_events (session_id, seq, event_json, UNIQUE (session_id, seq));
            CREATE TABLE transcript_event_identities (
              session_id, event_id, seq, UNIQUE (session_id, event_id));
            CREATE VIRTUAL TABLE session_transcript_fts USING fts5(
              text, session_id UNINDEXED, message_id UNINDEXED, role UNINDEXED, timestamp UNINDEXED)
        """)
        for seq, (conversation, name, role, text) in enumerate(_texts(megabytes)):
            event = _json({"message": {"role": role, "content": text}})
            rows = {
                "transcript_events": [conversation, seq, event],
                "transcript_event_identities": [conversation, name, seq],
                "session_transcript_fts": [text, conversation, name, role, MILLISECONDS + seq],
            }
            for table, row in list(rows.items())[: 2 if role == "tool" else 3]:
                database.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", row)


def fill_gbrain(database, megabytes):
    database.sql(GBRAIN_TABLES)
    with (
        database.connect() as connection,
        connection.cursor().copy("COPY pages (slug, compiled_truth) FROM STDIN") as copy,
    ):
        for _, name, _, text in _texts(megabytes):
            copy.write_row((name, text))


WRITERS = {
    "Claude Code": write_claude_code,
    "Codex": write_codex,
    "OpenCode": write_opencode,
    "OpenClaw": write_openclaw,
}
