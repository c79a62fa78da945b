"""A run that is cut short says why, exits 3 and leaves nothing running on the server."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta

import pytest

from honcho_audit.sources.database import snapshot
from tests.processes import eventually, start
from tests.safety.commands import DATABASE_COMMANDS
from tests.schemas import only_3_6
from tests.servers import Database

pytestmark = [only_3_6, pytest.mark.slow]

# A policy runs inside the audit's own query, so the query stalls with nothing mocked.
STALL = """
    CREATE FUNCTION stall(id bigint) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
        IF id = {row} AND strpos(current_query(), '{marker}') > 0 THEN PERFORM pg_sleep(600);
        END IF;
        RETURN true;
    END $$;
    ALTER TABLE messages ENABLE ROW LEVEL SECURITY;
    CREATE POLICY slow ON messages USING (tenant_id = current_setting('app.tenant') AND stall(id))
"""
SLEEPERS = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
# Each command, and a piece of the query that is to stall. secret-stored streams its rows.
STALLED_QUERIES = {
    "plain": ("grep password", "content"),
    "check": ("check --only duplicate-messages", "content"),
    "streamed": ("check --only secret-stored", "dream record"),
}


@dataclass
class Stalled:
    admin: Database
    reader: Database
    command: list[str]

    def arguments(self, reader=None):
        return [*self.command, "--dsn", (reader or self.reader).dsn, "--tenant", "default"]


@pytest.fixture(params=STALLED_QUERIES)
def stalled(request, empty, sample):
    command, marker = STALLED_QUERIES[request.param]
    # Enough rows to fill the server's send buffer, so a stream has begun when it stalls.
    for number in range(200):
        last = sample.say("chat", "ada", f"My password is number{number}. " + "And so on. " * 30)
    reader = empty.load(sample.dump()).as_reader()
    empty.sql(STALL.format(row=last["id"], marker=marker))
    return Stalled(empty, reader, command.split())


def is_stalled(database):
    return bool(database.sql(f"SELECT pid {SLEEPERS}"))


def once_stalled(database, disturb, run):
    def wait_then_disturb():
        eventually(lambda: is_stalled(database))
        disturb()

    with ThreadPoolExecutor() as pool:
        disturbance = pool.submit(wait_then_disturb)
        result = run()
        disturbance.result()
    return result


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(snapshot, "LOCK_TIMEOUT", timedelta(milliseconds=30))


@pytest.mark.parametrize("postgres", [15], indirect=True)
def test_a_held_lock(empty, sample, audit, command_line, impatient):
    with empty.load(sample.dump()).connect() as migration:
        migration.execute("LOCK TABLE messages, documents")
        for name in DATABASE_COMMANDS:
            result = audit(*command_line(name, empty))
            assert result.code == 3, name
            assert "holds a lock" in result.text, name


@pytest.mark.parametrize("postgres", [18], indirect=True)
def test_a_lock_met_by_a_stream_spares_the_other_checks(empty, sample, audit, impatient):
    with empty.load(sample.dump()).connect() as migration:
        migration.execute("LOCK TABLE dream_run_changes")
        result = audit(empty, "check", "--json")
    errored = [check["id"] for check in result.json["checks"] if check["outcome"] == "errored"]
    assert (result.code, errored) == (3, ["secret-stored"])
    assert "holds a lock" in result.err
    assert result.json["headline"].startswith("INCOMPLETE")


@pytest.mark.parametrize("postgres", [15], indirect=True)
def test_the_timeout(stalled, audit):
    result = audit(*stalled.arguments(), "--timeout", "0.5s")
    assert result.code == 3
    assert "statement timeout" in result.text
    assert not is_stalled(stalled.admin)


@pytest.mark.parametrize("postgres", [18], indirect=True)
def test_a_dropped_connection(stalled, audit):
    result = once_stalled(
        stalled.admin,
        lambda: stalled.admin.sql(f"SELECT pg_terminate_backend(pid) {SLEEPERS}"),
        lambda: audit(*stalled.arguments()),
    )
    assert (result.code, result.out) == (3, "")
    assert "connection to Postgres was lost" in result.err


def test_a_recovery_conflict(stalled, audit, on_standby):
    replica = on_standby(stalled.reader)
    result = once_stalled(
        on_standby(stalled.admin),
        lambda: stalled.admin.sql("TRUNCATE messages"),
        lambda: audit(*stalled.arguments(replica)),
    )
    assert (result.code, result.out) == (3, "")
    assert "recovery conflict" in result.err


@pytest.mark.parametrize("postgres", [18], indirect=True)
def test_ctrl_c_cancels_the_query_on_the_server(stalled):
    with start(*stalled.arguments()) as process:
        try:
            eventually(lambda: is_stalled(stalled.admin))
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out, err.strip()) == (130, "", "")
    # A sleeping backend does not notice that its client left; only a cancel request ends it.
    eventually(lambda: not is_stalled(stalled.admin))


@pytest.mark.parametrize("name", ["messages", "init"])
def test_a_closed_pipe_is_quiet(load, sample, command_line, name):
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    with start(*command_line(name, load(sample)), stdout=writing_end) as process:
        os.close(writing_end)
        _, err = process.communicate()
    assert (process.returncode, err) == (0, "")
