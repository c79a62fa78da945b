import json
import os
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from honcho_audit.cli.main import run
from honcho_audit.sources.demo.builder import Sample
from tests.examples import healthy
from tests.servers import Database, default_server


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


@pytest.fixture(scope="session")
def server():
    with default_server() as database:
        yield database


@pytest.fixture
def new_database(server):
    with ExitStack() as stack:
        yield lambda options="": stack.enter_context(server.scratch(options))


@pytest.fixture
def load(new_database):
    return lambda sample: new_database().load(sample.dump())


@pytest.fixture
def audit(capsys, load):
    """Runs the command line. A Sample or a Database as the first argument is its source."""

    def invoke(*arguments):
        source, *rest = arguments
        source = load(source) if isinstance(source, Sample) else source
        if isinstance(source, Database):
            as_of = [] if "--as-of" in rest else ["--as-of", "latest"]
            arguments = [rest[0], "--dsn", source.dsn, *as_of, *rest[1:]]
        code = run([str(argument) for argument in arguments])
        return Result(code, *capsys.readouterr())

    return invoke


@pytest.fixture(params=[None, "default"], ids=["3.0", "3.6"])
def sample(request):
    """A healthy workspace, in the oldest and the newest shape: ada talks, and bot observes her."""
    return healthy(request.param)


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
