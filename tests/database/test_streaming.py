"""Large results are taken from the server before Python works on them."""

from datetime import timedelta

import pytest

from honcho_audit.sources.database import snapshot
from honcho_audit.sources.database.dsn import parse_dsn

ROWS = "SELECT n, repeat('x', 1000) AS text FROM generate_series(1, 20000) n"


@pytest.fixture
def db(server, monkeypatch):
    monkeypatch.setattr(snapshot, "compose", lambda query, *_: query)
    monkeypatch.setattr(snapshot.Snapshot, "set_local", lambda *_, **__: None)
    with snapshot.open_snapshot(parse_dsn(server.dsn, "--dsn"), timedelta(minutes=1)) as opened:
        yield opened


def test_the_query_has_ended_when_its_first_row_is_given(db, server):
    pid, rows = db.value("SELECT pg_backend_pid()"), db.stream(ROWS, dict)
    assert next(rows)["n"] == 1
    state = server.sql("SELECT state FROM pg_stat_activity WHERE pid = %s", [pid])
    assert state == [("idle in transaction",)]
    assert [row["n"] for row in rows] == list(range(2, 20001))


def test_a_missing_temporary_folder_is_named(db, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "absent")
    with pytest.raises(snapshot.AuditError, match="temporary folder"):
        next(db.stream(ROWS, dict))
