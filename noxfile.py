import os
import tempfile
from pathlib import Path

import nox

nox.options.sessions = ["tests", "lint", "wheel"]


@nox.session
def tests(session: nox.Session) -> None:
    """The tests, on the embedded Postgres or on HONCHO_AUDIT_TEST_DSN."""
    session.install("-e", ".[dev]")
    session.run("pytest", *session.posargs)


@nox.session
def containers(session: nox.Session) -> None:
    """The tests, on the image that Honcho's docker-compose uses. Needs a Docker engine."""
    session.install("-e", ".[dev]")
    image = {"HONCHO_AUDIT_TEST_IMAGE": "pgvector/pgvector:pg15"}
    session.run("pytest", *session.posargs, env=image)


@nox.session
def lint(session: nox.Session) -> None:
    """ruff on all code, mypy on the source, and the direction of imports."""
    session.install("-e", ".[dev]")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy")
    session.run("lint-imports")


@nox.session
def wheel(session: nox.Session) -> None:
    """Builds the wheel and runs it from outside the checkout."""
    session.install("build")
    with tempfile.TemporaryDirectory() as folder:
        session.run("python", "-m", "build", "--outdir", folder, silent=True)
        session.install(*map(os.fspath, Path(folder).glob("*.whl")))
        with session.chdir(folder):
            session.run("honcho-audit", "--version")
            session.run("audit", "demo")
            session.run("audit", "skill", "skills")
            session.run("audit", "review", "--demo", silent=True)
            session.run("audit", "explain", "split-drawer", "--format", "html", silent=True)


@nox.session
def generate(session: nox.Session) -> None:
    """Rewrites the snapshots, the generated parts of the manual and the README's picture."""
    session.install("-e", ".[dev]")
    # In this order and in one process, since the schema is tested on the snapshots.
    session.run(
        "pytest", "-n0", "tests/snapshots", "tests/manual", env={"HONCHO_AUDIT_TEST_UPDATE": "1"}
    )


@nox.session
def accuracy(session: nox.Session) -> None:
    """Scores the guesses about reworded facts on labelled dumps. See docs/accuracy.md."""
    session.install("-e", ".[dev]")
    session.run("python", "-m", "benchmarks.accuracy", *session.posargs)


@nox.session
def bench(session: nox.Session) -> None:
    """Times whole commands beside psql. See docs/speed.md."""
    session.install("-e", ".[dev]")
    session.run("python", "-m", "benchmarks.run", *session.posargs)
