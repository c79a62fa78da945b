"""Full Postgres clusters, standbys and poolers from installed packages, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psycopg

from honcho_audit.sources.database.keeper import unprivileged
from tests.processes import eventually
from tests.servers import Database

PASSWORD = "sup3r-Secret-pw"


def installations():
    """The bin folder of each major version: HONCHO_AUDIT_TEST_POSTGRES first, then Debian's."""
    named = filter(None, os.getenv("HONCHO_AUDIT_TEST_POSTGRES", "").split(os.pathsep))
    found = {}
    for folder in (*map(Path, named), *Path("/usr/lib/postgresql").glob("*/bin")):
        if (folder / "postgres").exists():
            banner = subprocess.check_output([folder / "postgres", "-V"], text=True)
            found.setdefault(int(banner.split()[2].split(".")[0]), folder)
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def private_folder():
    folder = Path(tempfile.mkdtemp(prefix="audit-test-", dir="/tmp"))
    if account := unprivileged():
        os.chown(folder, account["user"], account["group"])
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


def run(command, folder):
    subprocess.run(command, check=True, cwd=folder, stdout=subprocess.DEVNULL, **unprivileged())


@contextmanager
def serving(command, folder, database, stop):
    def answers():
        assert process.poll() is None, (folder / "log").read_text()
        with suppress(psycopg.OperationalError):
            return database.sql("SELECT 1")

    with (folder / "log").open("wb") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, **unprivileged())
    try:
        eventually(answers)
        yield
    finally:
        process.send_signal(stop)
        process.wait()


@dataclass(frozen=True)
class Cluster:
    binaries: Path
    admin: Database

    @contextmanager
    def standby(self):
        with private_folder() as folder:
            backup = [
                self.binaries / "pg_basebackup",
                "-d",
                self.admin.dsn,
                "-R",
                "-N",
                "-c",
                "fast",
            ]
            run([*backup, "-D", folder / "data"], folder)
            with _started(self.binaries, folder, "max_standby_streaming_delay=100ms") as standby:
                yield standby

    def replicated(self, database, standby):
        """The same database on the standby, once that has replayed all that is written here."""
        ((written,),) = self.admin.sql("SELECT pg_current_wal_flush_lsn()::text")
        caught_up = "SELECT 1 WHERE pg_last_wal_replay_lsn() >= %s::pg_lsn"
        eventually(lambda: standby.admin.sql(caught_up, [written]))
        return database.changed(port=standby.admin.keywords["port"])

    @contextmanager
    def pooler(self, database):
        """PgBouncer in transaction mode, with one server connection that all clients share."""
        pooled, user = database.changed(port=free_port()), database.keywords["user"]
        with private_folder() as folder:
            (folder / "users").write_text(f'"{user}" "{database.keywords["password"]}"\n')
            (folder / "pgbouncer.ini").write_text(
                f"[databases]\n* = host=127.0.0.1 port={database.keywords['port']}\n[pgbouncer]\n"
                f"listen_addr = 127.0.0.1\nlisten_port = {pooled.keywords['port']}\n"
                "unix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n"
                "pool_mode = transaction\ndefault_pool_size = 1\n"
            )
            # Under a shell's `&`, it inherits that SIGQUIT is ignored.
            with serving([pgbouncer(), "pgbouncer.ini"], folder, pooled, signal.SIGKILL):
                yield pooled


def pgbouncer():
    return shutil.which("pgbouncer", path=os.environ["PATH"] + os.pathsep + "/usr/sbin")


@contextmanager
def _started(binaries, folder, *settings):
    keywords = {"host": "127.0.0.1", "port": free_port(), "dbname": "postgres"}
    admin = Database(keywords | {"user": "postgres", "password": PASSWORD})
    settings = ("listen_addresses=127.0.0.1", "fsync=off", f"port={keywords['port']}", *settings)
    command = [binaries / "postgres", "-D", "data", "-k", "", *(f"--{s}" for s in settings)]
    with serving(command, folder, admin, signal.SIGINT):
        yield Cluster(binaries, admin)


@contextmanager
def cluster(binaries, *settings):
    """In en_US.utf8, with passwords checked."""
    with private_folder() as folder:
        (folder / "password").write_text(PASSWORD)
        options = "-N -E UTF8 --locale=en_US.utf8 -U postgres -A scram-sha-256 --pwfile=password"
        run([binaries / "initdb", *options.split(), "data"], folder)
        with _started(binaries, folder, *settings) as started:
            yield started
