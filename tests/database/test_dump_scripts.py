"""INSERT statements, partitions and dumps without comments load the rows that Postgres holds."""

import re
from pathlib import Path

import pytest

from honcho_audit.errors import AuditError
from honcho_audit.sources.database.tables import CORE_TABLES
from tests.dumps import (
    messages,
    pg_dump,
    refusal,
    rows_in,
    said,
    script_of,
    without_comments,
)
from tests.schemas import only_3_6

pytestmark = [only_3_6, pytest.mark.slow]


@pytest.fixture
def partitioned(database):
    """On two levels, with one partition in another schema and its columns in another order."""
    columns = "SELECT attname, atttypid::regtype::text FROM pg_attribute WHERE attnum > 0 AND "
    columns += "attrelid = 'messages'::regclass ORDER BY attname"
    database.sql(
        "ALTER TABLE messages RENAME TO whole;"
        "CREATE TABLE messages (LIKE whole) PARTITION BY RANGE (id);"
        "CREATE TABLE messages_old PARTITION OF messages FOR VALUES FROM (0) TO (4)"
        " PARTITION BY HASH (id);"
        "CREATE TABLE even PARTITION OF messages_old FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
        "CREATE TABLE messages_odd PARTITION OF messages_old"
        " FOR VALUES WITH (MODULUS 2, REMAINDER 1);"
        f'CREATE TABLE app."New ones" ({", ".join(map(" ".join, database.sql(columns)))});'
        'ALTER TABLE messages ATTACH PARTITION app."New ones" DEFAULT;'
        "INSERT INTO messages SELECT * FROM whole; DROP TABLE whole"
    )
    return database


def contents(database):
    query = "SELECT to_jsonb(t)::text FROM {} t ORDER BY 1"
    return {table: database.sql(query.format(table)) for table in CORE_TABLES}


@pytest.mark.parametrize("change", [bytes, without_comments])
@pytest.mark.parametrize(
    "options",
    [
        "-Fp",
        "--data-only",
        "--inserts",
        "--inserts --clean --create --on-conflict-do-nothing",
        "--rows-per-insert=3",
        "--column-inserts --data-only --quote-all-identifiers --rows-per-insert=1000",
        "--inserts -Fc",
    ],
)
def test_the_same_rows(database, new_database, options, change):
    script = change(script_of(pg_dump(database, *options.split())))
    assert contents(new_database().load(script)) == contents(database)


@pytest.mark.parametrize(
    "options",
    [
        *("-Fp", "-Fc", "--inserts", "-a --load-via-partition-root"),
        *(f"--inserts --load-via-partition-root -F{kind}" for kind in "pc"),
    ],
)
def test_partitions(partitioned, new_database, options):
    script = script_of(pg_dump(partitioned, *options.split()))
    assert contents(new_database().load(script)) == contents(partitioned)


def test_inserts_whose_partition_is_not_named(partitioned, new_database):
    def script():
        dump = pg_dump(partitioned, "--inserts", "--load-via-partition-root")
        return without_comments(script_of(dump))

    with pytest.raises(AuditError, match="order their columns differently"):
        rows_in(script())
    partitioned.sql('DROP TABLE app."New ones"')
    assert contents(new_database().load(script())) == contents(partitioned)


@pytest.mark.parametrize("options", ["-Fp", "-Fc", "--inserts", "--load-via-partition-root"])
def test_a_partition_whose_rows_were_left_out(audit, partitioned, options):
    dump = pg_dump(partitioned, "--exclude-table-data=even", options)
    assert "lacks the rows of some partitions of messages" in refusal(audit, dump)


def test_partitions_without_their_schema(audit, partitioned):
    assert "--load-via-partition-root" in refusal(audit, pg_dump(partitioned, "--data-only"))


def test_a_table_that_inherits(database, new_database):
    database.sql(
        "CREATE TABLE older () INHERITS (messages);"
        "WITH moved AS (DELETE FROM messages WHERE id < 3 RETURNING *)"
        " INSERT INTO older SELECT * FROM moved"
    )
    script = script_of(pg_dump(database, "--inserts"))
    assert contents(new_database().load(script)) == contents(database)


def test_inserts_with_escaped_backslashes_and_windows_line_ends(audit, sample, database):
    path = pg_dump(database.changed(options="-c standard_conforming_strings=off"), "--inserts")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert messages(audit, path) == said(sample)


@pytest.mark.parametrize("options", ["--inserts", "--column-inserts --data-only"])
def test_an_empty_table_has_no_insert(audit, sample, database, options):
    database.sql("TRUNCATE queue, documents")
    assert messages(audit, pg_dump(database, *options.split())) == said(sample)


@pytest.mark.parametrize("change", [bytes, without_comments])
@pytest.mark.parametrize(
    "options", ["-Fp", "-a --load-via-partition-root", "--inserts", "--rows-per-insert=3"]
)
def test_no_cut_loses_rows_silently(partitioned, options, change):
    made = pg_dump(partitioned, *options.split())
    script = change(made.read_bytes())
    rows = rows_in(script)
    first_row = re.search(rb"(?m)^(COPY|INSERT INTO) public.alembic", script).start()
    for line in re.finditer(rb"\n", script):
        for size in (line.end() - 2, line.end()) if line.start() > first_row + 200 else ():
            try:
                assert rows_in(script[:size]) == rows, size
            except AuditError as error:
                assert "truncated" in error.cause, size


@pytest.mark.parametrize(
    ("options", "old", "new", "words"),
    [
        ("--inserts", b"'Noted.'", b"pg_sleep(60)", "damaged at row 2 of messages"),
        ("--inserts", b"public.queue VALUES", b"public.queue SELECT", "damaged at a row of queue"),
        ("-Fp", b"COPY public.message_embeddings", b"C?PY public.message_", "no COPY line"),
        ("--inserts --data-only", b"", b"", "--column-inserts"),
    ],
)
def test_rows_that_cannot_be_read_are_refused(database, options, old, new, words):
    script = pg_dump(database, *options.split()).read_bytes()
    with pytest.raises(AuditError, match=words):
        rows_in(script.replace(old, new))


@pytest.mark.parametrize("change", [bytes, without_comments])
def test_a_dump_appended_to_another(database, change):
    script = change(pg_dump(database).read_bytes())
    with pytest.raises(AuditError, match="several dumps"):
        rows_in(script + script)


def test_the_schema_and_the_rows_dumped_apart(database, new_database):
    script = pg_dump(database, "--schema-only").read_bytes()
    script += pg_dump(database, "--data-only", "--inserts").read_bytes()
    assert contents(new_database().load(script)) == contents(database)


def test_the_index_of_a_directory_is_not_called_damaged(audit, database):
    result = audit("drawers", "--dump", pg_dump(database, "-Fd") / "toc.dat")
    assert result.code == 2 and "Name its folder" in result.err


def test_a_partition_that_was_left_out_altogether_is_warned_of(audit, partitioned):
    def warnings(*options):
        return str(
            audit("drawers", "--dump", pg_dump(partitioned, *options), "--json").json["warnings"]
        )

    assert "lacks partitions of messages" in warnings("-T", "even")
    assert "partitions" not in warnings()


def test_a_table_without_rows_or_comments_is_warned_of(audit, database):
    dump = pg_dump(database, "--inserts", "--exclude-table-data=queue")
    Path("bare.sql").write_bytes(without_comments(script_of(dump)))
    assert "no rows of queue" in audit("check", "--dump", "bare.sql").text
