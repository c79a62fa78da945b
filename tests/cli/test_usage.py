import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from honcho_audit import __version__
from honcho_audit.cli.commands import COMMANDS

PASSWORD = "hunter2xyz"


def test_help_lists_the_main_commands_first(audit):
    names = re.findall(r"^  ([a-z]+)  ", audit("--help").out, re.MULTILINE)
    assert names[:3] == ["why", "demo", "trace"]
    assert "--install-completion" in audit("--help").out
    assert audit("--version").out == f"honcho-audit {__version__}\n"


def imports_of(*words, code=0):
    command = [sys.executable, "-X", "importtime", "-m", "honcho_audit", *words]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == code
    return set(re.findall(r"\| +(\S+)\n", run.stderr))


@pytest.mark.parametrize("line", ["--version", "--help", "trace --help"])
def test_help_imports_no_database_or_parser_library(line):
    imports = imports_of(*line.split())
    libraries = {"psycopg", "sqlalchemy", "tree_sitter", "json5", "markdown_it", "pydantic"}
    assert "honcho_audit.cli.help" in imports and imports.isdisjoint(libraries)


def test_a_command_loads_only_what_it_uses():
    imports = imports_of("drawers", "--dsn", "host=/nonexistent", code=3)
    unused = {"numpy", "httpx", "jinja2", "tree_sitter", "honcho_audit.sources.stores.discovery"}
    assert "psycopg" in imports and imports.isdisjoint(unused)


def test_help_is_the_same_after_other_words(audit):
    assert audit("trace", "x", "--demo", "-h").out == audit("trace", "--help").out


def test_the_shell_can_complete_an_option():
    words = {"COMP_WORDS": "audit trace --subs", "COMP_CWORD": "2"}
    variables = os.environ | words | {"_AUDIT_COMPLETE": "complete_bash"}
    program = Path(sys.executable).with_name("audit")
    assert subprocess.check_output([program], env=variables, text=True).split() == ["--substring"]


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.slow
def test_each_command_has_examples_that_work(audit, name):
    assert f"Example: audit {name}" in audit(name, "--help").text
    for example in COMMANDS[name].examples:
        if "demo" in example:
            assert audit(*shlex.split(example)[1:]).code in (0, 1)


@pytest.mark.slow
def test_the_demo_ignores_the_users_settings(audit, monkeypatch):
    monkeypatch.setenv("HONCHO_WORKSPACE_ID", "elsewhere")
    result = audit("demo")
    assert result.code == 0
    for words in ("SPLIT.", "sam holds no copy", "helper lacks observe_others"):
        assert words in result.text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["drawers"], "No database was given"),
        (["drawers", "--demo", "--dump", "x"], "two sources"),
        (["drawers", "--dsn", ""], "--dsn is empty"),
        (["drawers", "--dump", "absent"], "Cannot read absent"),
        (["drawers", "--demo", "--format", "jsn"], "Did you mean json?"),
        (["drawers", "--demo", "--since", "01/02/2026"], "not a date"),
        (["drawers", "--demo", "--reader", "a:b:c"], "does not name a drawer"),
        (["drawers", "--demo", "-o", "absent/x.json"], "Cannot write"),
        (["drawers", "--dump", "x", "-o", "x"], "is an input"),
        (["trace", "--demo", " "], "search text is empty"),
        (["grep", "--demo"], "search text is empty"),
        (["grep", "--demo", "x" * 1001], "limit of 1,000"),
        (["config", f"postgresql://me:{PASSWORD}@db/x"], "extra argument"),
        (["config", "--dump", f"postgresql://me:{PASSWORD}@db/x"], "Cannot read"),
        (["config", "--dsn", f"mysql://me:{PASSWORD}@db/x"], "not a Postgres URL"),
        (["config", "--dsn", f"postgresql://me:a@{PASSWORD}@db/x"], "%40"),
        (["config", "--dsn", f"host=db password=a {PASSWORD}"], "not a Postgres URL"),
    ],
)
def test_wrong_usage(audit, arguments, words):
    result = audit(*arguments)
    assert (result.code, result.out) == (2, "")
    assert words in result.err and PASSWORD not in result.err


def test_a_closed_port(audit):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        result = audit("drawers", "--dsn", f"postgresql+psycopg://me:{PASSWORD}@{address}/x")
    assert (result.code, result.out) == (3, "")
    assert f"nothing is listening at {address}" in result.err and PASSWORD not in result.err


def test_a_host_name_that_does_not_resolve(audit, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    result = audit("drawers", "--dsn", f"postgres://me:{PASSWORD}@database:5432/x")
    assert result.code == 3
    assert "docker-compose" in result.err and PASSWORD not in result.err


def test_shown_sql_runs_as_it_is(audit, sample, load):
    database = load(sample)
    script = audit(database, "trace", "it's 50%", "rye", "--show-sql").err
    statements = script.split("-- queries/")[1:]
    assert len(statements) > 8
    for statement in statements:
        assert database.sql(f"--{statement}") is not None


@pytest.mark.parametrize("name", ["config.toml.bak", "CONFIG.TOML"])
def test_honchos_config_is_toml_whatever_its_name(audit, sample, name):
    Path(name).write_text("[dream]\nENABLED = false\n")
    result = audit(sample, "check", "--honcho-config", name, "--verbose")
    assert "dreams are turned off" in result.text
    assert f"{name}, for 1 threshold" in result.text and "gives the real ones" not in result.text


def test_init_finds_honchos_own_env_file(audit, sample, load):
    database = load(sample)
    Path(".env").write_text("EDITOR=vi\n")
    assert audit("init").code == 2
    Path(".env").write_text(f'DB_CONNECTION_URI="{database.dsn}"\n')
    assert 'env_file = ".env"' in audit("init", "-o", "-").out
    Path(".env").write_text("DB_CONNECTION_URI=postgresql://u@database/x\n")
    assert 'env_file = ".env"' in audit(database, "init", "-o", "-").out
