import os
import pwd
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from honcho_audit.sources.database.dsn import Target
from honcho_audit.sources.database.failures import connection_failure
from tests.processes import eventually, start

pytestmark = pytest.mark.own_server


@pytest.fixture
def unknown_user(monkeypatch):
    user = max(entry.pw_uid for entry in pwd.getpwall()) + 1
    monkeypatch.setattr(os, "getuid", lambda: user)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.delenv("HOME")
    return user


@pytest.mark.slow
def test_a_user_without_a_passwd_entry_is_told_so(audit, unknown_user):
    result = audit("drawers", "--demo")
    assert result.code == 3
    assert f"user id {unknown_user} has no entry in /etc/passwd" in result.err


def test_libpq_cannot_guess_the_name_of_such_a_user():
    error = psycopg.OperationalError("local user with ID 12345 does not exist")
    assert "PGUSER" in connection_failure(error, Target({})).remedy


@pytest.mark.slow
def test_a_live_database_needs_no_passwd_entry_or_home(audit, sample, unknown_user):
    assert audit(sample, "init", "-o", "-").code == 0
    Path("honcho-audit.toml").write_text('clients = ["~/honcho.json"]')
    assert "~/honcho.json" in audit(sample, "drawers").text


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return bool(state.stdout.strip().strip("Zs"))


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
@pytest.mark.slow
def test_nothing_is_left_after_a_kill(stop):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        options = {"env": os.environ | {"TMPDIR": folder}, "start_new_session": True}
        with start("drawers", "--dump", "/dev/stdin", stdin=subprocess.PIPE, **options) as process:
            # A dump that never ends keeps the server alive.
            process.stdin.write("-- PostgreSQL database dump\n")
            process.stdin.flush()
            (socket,) = eventually(lambda: list(Path(folder).glob("*/.s.PGSQL.5432")))
            server = int((socket.parent / "data/postmaster.pid").read_text().split()[0])
            assert is_running(server)
            os.killpg(process.pid, stop)
            assert "Traceback" not in process.communicate()[1]
        eventually(lambda: not any(Path(folder).iterdir()) and not is_running(server))
