"""A dump is data: nothing in it runs, and its size is bounded."""

import bz2
import gzip
import subprocess
from pathlib import Path

import pytest

from honcho_audit.errors import AuditError
from honcho_audit.sources.database import dump_limits
from honcho_audit.sources.database.embedded import install_directory
from tests.clusters import private_folder
from tests.dumps import pg_dump, rows_in, script_of


@pytest.mark.own_server
@pytest.mark.slow
def test_commands_in_a_dump_do_not_run(audit, sample, new_database):
    opening, rest = sample.dump().split(b"\n", 1)
    with private_folder() as folder:
        commands = (
            f"\\! touch {folder}/shell\n"
            f"COPY (SELECT 1) TO PROGRAM 'cat > {folder}/to';\n"
            "CREATE TABLE bait (line text);\n"
            f"COPY bait (line) FROM PROGRAM 'touch {folder}/from';\n"
        ).encode()
        Path("dump.sql").write_bytes(b"\n".join([opening, commands, rest, commands]))
        result = audit("messages", "--dump", "dump.sql", "--json")
        assert (result.code, result.json["total"]) == (0, len(sample.tables["messages"]))
        assert list(folder.iterdir()) == []

        # psql does run these lines, so the empty folder above means something.
        psql = [install_directory() / "bin/psql", "-Xq", "-d", new_database().dsn]
        subprocess.run(psql, input=commands, check=True)
        assert (folder / "shell").exists()


def refusal(audit, script):
    Path("dump.sql.gz").write_bytes(gzip.compress(script, compresslevel=1))
    result = audit("drawers", "--dump", "dump.sql.gz")
    assert (result.code, result.out) == (3, "")
    return result.err


@pytest.mark.slow
def test_a_line_over_the_limit(audit, sample):
    script = sample.dump().replace(b"Noted.", b"x" * dump_limits.MAX_LINE_BYTES)
    assert "limit for one line, 16 MiB" in refusal(audit, script)


@pytest.mark.slow
def test_an_unpacked_size_over_the_limit(audit, sample, monkeypatch):
    monkeypatch.setattr(dump_limits, "MAX_UNPACKED_BYTES", 2**20)
    for _ in range(20):
        sample.say("chat", "ada", "x" * 60_000)
    assert "limit for unpacked size, 1 MiB" in refusal(audit, sample.dump())


@pytest.mark.slow
def test_sql_over_the_limit(audit, sample, monkeypatch):
    monkeypatch.setattr(dump_limits, "MAX_SCRIPT_BYTES", 2**20)
    assert "limit for SQL, 1 MiB" in refusal(audit, sample.dump() + b"SELECT 1;\n" * 2**17)


@pytest.mark.parametrize("options", [["-Fp"], ["-Fc"], ["-Ft"]])
@pytest.mark.slow
def test_the_ratio_counts_every_layer(sample, load, monkeypatch, options):
    monkeypatch.setattr(dump_limits, "ANY_RATIO_BYTES", 2**20)
    database = load(sample)
    database.sql("UPDATE messages SET content = repeat('x', 9000000)")
    path = pg_dump(database, *options)
    path.write_bytes(bz2.compress(gzip.compress(path.read_bytes())))
    with pytest.raises(AuditError, match="1,000 times its own"):
        script_of(path)


@pytest.mark.parametrize("rest", [b"('" + b"x\n" * 2**20, b"\n" * 2**21], ids=["text", "space"])
def test_an_insert_over_the_limit(sample, monkeypatch, rest):
    monkeypatch.setattr(dump_limits, "MAX_LINE_BYTES", 2**20)
    with pytest.raises(AuditError, match="limit for one row or statement"):
        rows_in(sample.dump() + b"INSERT INTO app.notes VALUES " + rest)


def test_tables_over_the_limit(sample):
    flood = b"COPY public.queue (id) FROM stdin;\n\\.\n" * (dump_limits.MAX_TABLES + 1)
    with pytest.raises(AuditError, match="limit for tables and partitions, 20,000"):
        rows_in(flood)
