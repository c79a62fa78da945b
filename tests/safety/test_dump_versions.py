"""Dumps from each supported release's own programs."""

import subprocess

import pytest

from tests.dumps import messages, pg_dump, prepare, refusal, said, without_comments

pytestmark = pytest.mark.slow


@pytest.fixture
def database(sample, empty):
    return prepare(sample, lambda rows: empty.load(rows.dump()))


@pytest.mark.parametrize("options", ["-Fc --inserts", "-Fd"])
def test_an_archive(audit, sample, postgres, database, options):
    path = pg_dump(database, *options.split(), binaries=postgres.binaries)
    assert messages(audit, path) == said(sample)


def test_a_whole_cluster_without_comments(audit, sample, postgres, database, tmp_path):
    command = [postgres.binaries / "pg_dumpall", "-d", postgres.admin.dsn, "--inserts"]
    script = subprocess.check_output(command, env={"PGPASSWORD": database.keywords["password"]})
    (tmp_path / "all.sql").write_bytes(without_comments(script))
    assert messages(audit, "all.sql") == said(sample)


@pytest.mark.parametrize("postgres", [18], indirect=True)
@pytest.mark.parametrize("form", ["custom", "directory"])
def test_pg_dumps_own_zstd_is_named(audit, postgres, database, form):
    path = pg_dump(database, f"--format={form}", "--compress=zstd", binaries=postgres.binaries)
    assert "own lz4 or zstd" in refusal(audit, path)
