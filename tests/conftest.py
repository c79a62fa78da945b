import gc
import hashlib
import json
import os
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from honcho_audit.cli.main import run
from honcho_audit.sources.database.dsn import Target
from honcho_audit.sources.demo.builder import Sample
from tests.examples import healthy
from tests.sample_databases import SampleDatabases
from tests.servers import Database, default_server, embedded

# As the program's entry point does. The tests call `run`, which lies beneath it.
gc.set_threshold(100_000)
# The workers already fill the cores, and numpy's idle threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Slow on purpose, and asked about the same few cards again and again.
hashlib.pbkdf2_hmac = cache(hashlib.pbkdf2_hmac)


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        """Both streams on one line, so that wrapping does not matter."""
        return " ".join((self.out + self.err).split())


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        ours = name.startswith(
            ("PG", "DB_", "HONCHO_", "HERMES_", "GITHUB_", "CLAUDE_", "OPENCLAW_")
        )
        if ours and not name.startswith("HONCHO_AUDIT_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("HONCHO_AUDIT_DEBUG", "1")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def bytecode_for_processes(tmp_path_factory):
    """Where bytecode is turned off, each process would compile all that it imports again."""
    with pytest.MonkeyPatch.context() as patch:
        if os.getenv("PYTHONDONTWRITEBYTECODE"):
            patch.delenv("PYTHONDONTWRITEBYTECODE")
            patch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("bytecode")))
        yield


@pytest.fixture(scope="session")
def server():
    with default_server() as database:
        yield database


@pytest.fixture
def new_database(server):
    with ExitStack() as stack:
        yield lambda options="": stack.enter_context(server.scratch(options))


@pytest.fixture(scope="session")
def sample_databases(server):
    with closing(SampleDatabases(server)) as databases:
        yield databases


@pytest.fixture
def load(sample_databases):
    """Gives a sample a database of its own until the test ends. Change it only by its methods."""
    with ExitStack() as stack:
        yield lambda sample: stack.enter_context(sample_databases.holding(sample))


@pytest.fixture(scope="session")
def server_for_dumps(server):
    with nullcontext(server) if server.is_embedded else embedded() as running:
        yield running


@pytest.fixture
def without_initdb(request, monkeypatch, server_for_dumps):
    """--dump and --demo get a new database on a running embedded server, and not a new server."""

    @contextmanager
    def running_server():
        with server_for_dumps.scratch() as database:
            yield Target(database.keywords, embedded=True)

    if not request.node.get_closest_marker("own_server"):
        monkeypatch.setattr("honcho_audit.sources.opening.embedded_server", running_server)


@pytest.fixture
def audit(capsys, sample_databases, without_initdb):
    """Runs the command line. A Sample or a Database as the first argument is its source."""

    def invoke(*arguments):
        source, *rest = arguments
        if isinstance(source, Sample):
            with sample_databases.holding(source) as database:
                return invoke(database, *rest)
        if isinstance(source, Database):
            as_of = [] if "--as-of" in rest else ["--as-of", "latest"]
            arguments = [rest[0], "--dsn", source.dsn, *as_of, *rest[1:]]
        code = run([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return invoke


@pytest.fixture
def sample(request):
    """A healthy workspace: ada talks, and bot observes her. For 3.6, see tests/schemas.py."""
    return healthy(getattr(request, "param", None))


@pytest.fixture
def settings():
    """Writes honcho-audit.toml in the test's own folder."""
    return lambda text: Path("honcho-audit.toml").write_text(text, encoding="utf-8")


@pytest.fixture
def findings(audit):
    """What one check finds."""

    def find(source, check, *arguments):
        document = audit(source, "check", "--json", "--only", check, *arguments).json
        assert [c for c in document["checks"] if c["outcome"] == "errored"] == []
        return document["findings"]

    return find
