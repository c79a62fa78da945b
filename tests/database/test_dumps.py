import gzip
from pathlib import Path

import pytest

from tests.dumps import messages, pg_dump, refusal, said
from tests.processes import start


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
    assert messages(audit, path) == said(sample)


@pytest.mark.parametrize(
    ("options", "change", "words"),
    [
        (["-Fc"], lambda data: data[: len(data) - 300], "truncated"),
        (["-Fp"], lambda data: data[: data.index(b"rye")], "truncated"),
        (["-Fp"], lambda data: data[: data.index(b"COPY public.queue")], "truncated"),
        (["-Fp"], lambda data: gzip.compress(data)[:-200], "truncated"),
        (["-Fp"], lambda data: data.replace(b"\t2026-", b"\tsoon-"), "damaged at row 1"),
        (["-Fp"], lambda data: data.decode().encode("utf-16"), "UTF-16"),
        (["-Fp"], lambda data: data + b"\\connect two\n" + data, "several databases"),
        (["-Fp"], lambda data: b"PK\x03\x04 some zip", "zip file around the dump is truncated"),
        (["-Fp"], lambda data: b"A list of\nthings to do", "not a Postgres dump"),
        (["-Fp"], lambda data: b"", "is empty"),
        (["-Fp"], lambda data: data.replace(b"rye", b"r\xffe"), "bytes that are not text"),
        (["-Fc"], lambda data: data + data, "several dumps"),
        (["-Ft"], lambda data: data + data, "several dumps"),
        (["-Fc"], lambda data: gzip.compress(data) * 2, "several dumps"),
        (["--schema-only"], bytes, "no Honcho rows"),
        (["--schema=app"], bytes, "no Honcho rows"),
        (["--exclude-table-data=queue"], bytes, "no queue"),
    ],
)
@pytest.mark.slow
def test_a_bad_dump_is_refused(audit, database, options, change, words):
    path = pg_dump(database, *options)
    path.write_bytes(change(path.read_bytes()))
    assert words in refusal(audit, path)


@pytest.mark.parametrize(("form", "minute"), [("-Fc", 9), ("-Fc", ord("\n")), ("-Ft", 9)])
@pytest.mark.slow
def test_an_archive_that_passed_through_a_terminal_is_called_that(audit, database, form, minute):
    path = pg_dump(database, form)
    data = bytearray(path.read_bytes())
    # The header holds the time of the dump, where a ten is a line feed too.
    data[data.index(b"PGDMP") + 18] = minute
    path.write_bytes(data.replace(b"\n", b"\r\n"))
    complaint = refusal(audit, path)
    assert "changed to CR LF" in complaint
    assert "without -t" in complaint


@pytest.mark.own_server
@pytest.mark.slow
def test_libpq_variables_do_not_reach_the_embedded_server(audit, sample, monkeypatch):
    Path("sample.sql").write_bytes(sample.dump())
    Path("services").write_text("[prod]\nhostaddr=127.0.0.1\nport=1\nsslmode=verify-full\n")
    variables = {
        "PGSERVICE": "prod",
        "PGSERVICEFILE": "services",
        "PGHOSTADDR": "127.0.0.1",
        "PGOPTIONS": "-c default_transaction_read_only=on",
        "PGTARGETSESSIONATTRS": "standby",
        "PGCHANNELBINDING": "require",
        "PGREQUIREAUTH": "scram-sha-256",
        "PGSSLROOTCERT": "system",
        "PGDATESTYLE": "German",
        "PGTZ": "Asia/Seoul",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert len(messages(audit, "sample.sql")) == 2


@pytest.mark.own_server
@pytest.mark.slow
def test_an_undefined_service_is_named(audit, sample, monkeypatch):
    monkeypatch.setenv("PGSERVICE", "absent")
    Path("sample.sql").write_bytes(sample.dump())
    result = audit("drawers", "--dump", "sample.sql")
    assert result.code == 3 and "unset PGSERVICE" in result.err


@pytest.mark.slow
def test_a_dump_both_damaged_and_cut_quotes_no_row(sample):
    script = sample.dump().replace(b"Noted.\t", b"Noted.\tprivate")
    Path("dump.sql").write_bytes(script[: script.index(b"\n\\.", script.index(b"private")) + 1])
    with start("drawers", "--dump", "dump.sql") as process:
        _, errors = process.communicate()
    assert process.returncode == 3 and "truncated" in errors and "private" not in errors
