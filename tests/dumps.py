"""Dumps made by the real pg_dump, and what the audit reads from them."""

import io
import re
import subprocess
from pathlib import Path

from honcho_audit.sources.database.dump_file import open_dump
from honcho_audit.sources.database.dump_reader import DumpReader
from honcho_audit.sources.database.embedded import install_directory

AWKWARD = (
    "Line one\r\nline two\t\\. \\N 임계값\n\\.\n",
    "it's (1, 'two');\nINSERT INTO public.messages VALUES (1);\n\n\\unrestrict x\n$$ \"",
    "NULL",
    "",
)


def prepare(sample, load):
    """With awkward text, a key and a sequence, and another application's table and function."""
    for text in AWKWARD:
        sample.say("chat", "ada", text)
    database = load(sample)
    database.sql(
        "ALTER TABLE messages ADD UNIQUE (id); CREATE SEQUENCE counter;"
        "INSERT INTO queue (id, work_unit_key, processed) VALUES (1, 'webhook:home', true);"
        "CREATE SCHEMA app; CREATE TABLE app.messages AS SELECT 'x' AS id;"
        "CREATE FUNCTION app.add() RETURNS void LANGUAGE sql AS $$\n"
        "INSERT INTO public.messages (content) VALUES ('never said');\n$$"
    )
    return database


def pg_dump(database, *options, binaries=None):
    program = (binaries or install_directory() / "bin") / "pg_dump"
    subprocess.run([program, "-d", database.dsn, "-f", "made", *options], check=True)
    return Path("made")


def without_comments(script):
    """Also without the lines that pg_dump has put around a dump since 17.6."""
    return re.sub(rb"(?m)^(--.*|\\(un)?restrict \w{9,})\n", b"", script)


def said(sample):
    return [row["content"] for row in sample.tables["messages"]]


def messages(audit, path):
    result = audit("messages", "--dump", path, "--full", "--json")
    assert result.code == 0, result.err
    return [message["excerpt"] for message in result.json["messages"]]


def refusal(audit, path):
    result = audit("drawers", "--dump", path)
    assert (result.code, result.out) == (3, "")
    return result.err


def script_of(path):
    """Unpacks without a server, for tests that try many files."""
    with open_dump(Path(path)) as stream:
        return stream.read()


def rows_in(script):
    blocks = DumpReader(io.BytesIO(script)).blocks()
    return [(block.table, b"".join(block.chunks)) for block in blocks]
