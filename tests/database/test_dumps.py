import gzip
import subprocess
from pathlib import Path

import pytest

from honcho_audit.sources.database.embedded import install_directory

pytestmark = pytest.mark.parametrize("sample", [None], indirect=True)


def pg_dump(database, *options):
    command = [install_directory() / "bin/pg_dump", "-d", database.dsn, "-f", "made", *options]
    subprocess.run(command, check=True)
    return Path("made")


@pytest.fixture
def database(sample, load):
    sample.say("chat", "ada", "Line one\r\nline two\t\\. \\N 임계값\n\\.\n")
    database = load(sample)
    database.sql("CREATE SCHEMA app; CREATE TABLE app.messages AS SELECT 'x' AS id")
    return database


def messages(audit, path):
    result = audit("messages", "--dump", path, "--full", "--json")
    assert result.code == 0, result.err
    return [message["excerpt"] for message in result.json["messages"]]


@pytest.mark.parametrize("form", ["custom", "tar", "directory", "plain", "gzip", "crlf", "all"])
def test_every_form_loads_the_same(audit, sample, database, form):
    path = pg_dump(database, f"--format={form if form in ('custom', 'tar', 'directory') else 'p'}")
    changes = {
        "gzip": gzip.compress,
        "crlf": lambda script: script.replace(b"\n", b"\r\n"),
        "all": lambda script: (
            b"-- PostgreSQL database cluster dump\n\\connect one\n"
            + script
            + b"-- PostgreSQL database cluster dump complete\n"
        ),
    }
    if form in changes:
        path.write_bytes(changes[form](path.read_bytes()))
    assert messages(audit, path) == [row["content"] for row in sample.tables["messages"]]


@pytest.mark.parametrize(
    ("options", "change", "words"),
    [
        (["-Fc"], lambda data: data[: len(data) - 300], "truncated"),
        (["-Fc"], lambda data: data.replace(b"\n", b"\r\n"), "without -t"),
        (["-Fp"], lambda data: data[: data.index(b"rye")], "truncated"),
        (["-Fp"], lambda data: data[: data.index(b"COPY public.queue")], "truncated"),
        (["-Fp"], lambda data: gzip.compress(data)[:-200], "truncated"),
        (["-Fp"], lambda data: data.replace(b"\t2026-", b"\tsoon-"), "damaged at row 1"),
        (["-Fp"], lambda data: data.decode().encode("utf-16"), "UTF-16"),
        (["-Fp"], lambda data: data + b"\\connect two\n" + data, "several databases"),
        (["-Fp"], lambda data: b"PK\x03\x04 some zip", "not a Postgres dump"),
        (["-Fp"], lambda data: b"", "not a Postgres dump"),
        (["--inserts"], bytes, "--inserts"),
        (["--schema-only"], bytes, "no Honcho rows"),
        (["--schema=app"], bytes, "no Honcho rows"),
        (["--exclude-table-data=queue"], bytes, "no queue"),
    ],
)
def test_a_bad_dump_is_refused(audit, database, options, change, words):
    path = pg_dump(database, *options)
    path.write_bytes(change(path.read_bytes()))
    result = audit("drawers", "--dump", path)
    assert (result.code, result.out) == (3, "")
    assert words in result.err


def test_libpq_variables_do_not_reach_the_embedded_server(audit, sample, monkeypatch):
    Path("sample.sql").write_bytes(sample.dump())
    monkeypatch.setenv("PGSERVICE", "absent")
    monkeypatch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
    assert len(messages(audit, "sample.sql")) == 2
