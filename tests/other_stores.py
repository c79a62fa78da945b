"""Small files in the formats of other memory stores."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

OLD_GBRAIN_TABLES = """
    CREATE TABLE pages (id serial, slug text, title text, compiled_truth text, timeline text,
                        updated_at timestamptz);
    CREATE TABLE timeline_entries (page_id int, date date, source text, summary text, detail text)
"""
GBRAIN_TABLES = f"""{OLD_GBRAIN_TABLES};
    ALTER TABLE pages ADD frontmatter jsonb, ADD deleted_at timestamptz;
    ALTER TABLE timeline_entries ADD event_page_id int;
    CREATE TABLE facts (id int, entity_slug text, fact text, created_at timestamptz,
                        expired_at timestamptz)
"""
LETTA_TABLES = """
    CREATE TABLE agents (id text, name text, agent_type text, is_deleted bool DEFAULT false);
    CREATE TABLE agents_tags (agent_id text, tag text);
    CREATE TABLE archives (id text, is_deleted bool DEFAULT false);
    CREATE TABLE archives_agents (archive_id text, agent_id text);
    CREATE TABLE archival_passages (id text, archive_id text, text text, created_at timestamptz,
                                    is_deleted bool DEFAULT false);
    CREATE TABLE block (id text, label text, value text, updated_at timestamptz,
                        is_deleted bool DEFAULT false);
    CREATE TABLE blocks_agents (block_id text, agent_id text);
    CREATE TABLE messages (id text, agent_id text, role text, content json, created_at timestamptz,
                           is_deleted bool DEFAULT false, text text, tool_calls json, name text,
                           sequence_id bigserial)
"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def write_transcript(path, turns, session="s1"):
    """A turn is (role, content, time), or a whole record."""
    lines = []
    for number, turn in enumerate(turns):
        if isinstance(turn, tuple):
            role, content, time = turn
            turn = {"type": role, "timestamp": str(time), "message": {"content": content}}
        lines.append(json.dumps({"uuid": f"{session}-{number}", "sessionId": session} | turn))
    write(path, "\n".join(lines) + "\n")


def write_lines(path, records):
    write(path, "".join(json.dumps(record) + "\n" for record in records))


def write_sqlite(path, **tables):
    """Each table is a list of rows, and has their keys as its columns. Objects become JSON."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        for table, rows in tables.items():
            columns = list({column: None for row in rows for column in row})
            database.execute(f"CREATE TABLE {table} ({', '.join(columns)})")
            for row in rows:
                values = [
                    json.dumps(v) if isinstance(v, dict) else v for v in map(row.get, columns)
                ]
                database.execute(
                    f"INSERT INTO {table} VALUES ({','.join('?' * len(values))})", values
                )


def open_hermes(path, rows, source="cli"):
    """An old schema in WAL mode. Its rows stay in the WAL until the connection closes."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        "PRAGMA journal_mode = WAL; CREATE TABLE sessions (id, source, user_id);"
        "CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id DEFAULT 'h1', role, content, "
        "timestamp, tool_calls, compacted, api_content, display_kind, _compressed_summary)"
    )
    database.execute("INSERT INTO sessions VALUES ('h1', ?, '42')", [source])
    for row in rows:
        slots = ", ".join(f":{name}" for name in row)
        database.execute(f"INSERT INTO messages ({', '.join(row)}) VALUES ({slots})", row)
    return closing(database)


def plant_everywhere(root, fact):
    """Returns the label of each store."""
    said, when = f"The cut-off is {fact}.", "2026-07-15T01:18:00Z"
    write_transcript(root / ".claude/projects/p/s1.jsonl", [("user", said, when)])
    with open_hermes(
        root / ".hermes/state.db", [{"role": "user", "content": said, "timestamp": 1784078400}]
    ):
        pass
    wrapped = json.dumps({"type": "user_message", "message": said})
    agent = {"messages": [{"role": "user", "content": [{"text": wrapped}], "created_at": when}]}
    files = {
        "Claude Code auto memory": (
            ".claude/projects/p/memory/a.md",
            f"---\nname: a: b\nmetadata:\n  modified: {when}\n---\n{said}",
        ),
        "Hermes memory": (".hermes/memories/USER.md", f"Likes rye\n§\n{said}"),
        "OpenClaw memory": ("workspace/MEMORY.md", f"- {said}"),
        "OpenClaw daily note": ("workspace/memory/2026-07-16-work.md", said),
        "Letta Code memory": (".letta/agents/a/memory/system/human.md", said),
        "GBrain page": (
            "brain/a.md",
            f"<!-- timeline -->\n- **2026-07-14** | {said} [Source: Ada, chat]",
        ),
        "Denote note": ("notes/20260717T101500--기준__x.org", f"#+author: Ada\n\n{said}"),
        "beads": (
            ".beads/issues.jsonl",
            json.dumps(
                {"id": "b-1", "comments": [{"author": "bo", "text": said, "created_at": when}]}
            ),
        ),
        "Letta agent file": ("agent.af", json.dumps({"agents": [agent]})),
    }
    for name, text in files.values():
        write(root / name, text)
    return {*files, "Claude Code transcript", "Hermes state.db"}
