import itertools
import json
import os
import socket
import subprocess
from contextlib import ExitStack
from functools import cache

import pytest

from tests.clusters import cluster, installations, pgbouncer
from tests.other_stores import write_transcript
from tests.safety.commands import DATABASE_COMMANDS
from tests.vectors import add_replayable_prompt


def require(present, what):
    if present:
        return
    if "servers" in os.getenv("HONCHO_AUDIT_TEST_REQUIRE", ""):
        pytest.fail(f"{what} is required, and not installed")
    pytest.skip(f"{what} is not installed; see docs/safety.md")


@pytest.fixture(scope="session")
def clusters():
    """Starts each major version once, when a test first asks for it."""
    installed = installations()
    locales = subprocess.check_output(["locale", "-a"], text=True).lower().replace("-", "")

    @cache
    def started(version):
        require(version in installed, f"Postgres {version}")
        require("en_us.utf8" in locales, "The locale en_US.UTF-8")
        return stack.enter_context(cluster(installed[version]))

    with ExitStack() as stack:
        yield started


@pytest.fixture(scope="session")
def standbys(clusters):
    """Asks for `clusters` so that each standby stops before its primary."""
    with ExitStack() as stack:
        started = {}

        def standby_of(primary):
            if primary.binaries not in started:
                started[primary.binaries] = stack.enter_context(primary.standby())
            return started[primary.binaries]

        yield standby_of


@pytest.fixture(params=[15, 18], ids=["pg15", "pg18"])
def postgres(request, clusters):
    return clusters(request.param)


@pytest.fixture
def empty(postgres):
    with postgres.admin.scratch() as database:
        yield database


@pytest.fixture
def with_pgvector(empty):
    available = empty.sql("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'")
    require(available, "pgvector")
    return empty


@pytest.fixture
def on_standby(postgres, standbys, empty):
    """The same database on a hot standby, with everything that was written so far."""

    def replicated(database):
        # The dump loader's tables are unlogged, which would keep them from a standby.
        for (table,) in empty.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
            empty.sql(f"ALTER TABLE {table} SET LOGGED")
        return postgres.replicated(database, standbys(postgres))

    return replicated


@pytest.fixture
def through_pooler(postgres):
    require(pgbouncer(), "PgBouncer")
    with ExitStack() as stack:
        yield lambda database: stack.enter_context(postgres.pooler(database))


@pytest.fixture
def sample(sample):
    """With a prompt that can be replayed."""
    add_replayable_prompt(sample)
    return sample


@pytest.fixture
def command_line(tmp_path):
    """The arguments that run one of DATABASE_COMMANDS on a database."""
    client = tmp_path / "honcho.json"
    hermes = {"workspace": "home", "peerName": "ada", "aiPeer": "bot"}
    client.write_text(json.dumps({"hosts": {"hermes": hermes}}))
    transcript, runs = tmp_path / "t.jsonl", itertools.count()
    write_transcript(transcript, [("user", "I like rye bread.", "2026-03-09T09:00:20Z")])

    def arguments(name, database):
        words = DATABASE_COMMANDS[name].replace("{source}", "--dsn {dsn}").split()
        places = {"transcript": transcript, "folder": tmp_path / f"export-{next(runs)}"}
        filled = [word.format(dsn=database.dsn, client=client, url=url, **places) for word in words]
        return [*filled, "--as-of", "latest"]

    # A port that is held but not listening: a dry run that made a call would fail.
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        yield arguments
