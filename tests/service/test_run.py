"""No route to an answer skips masking or the policy, and a run leaves no state behind."""

import ast
import inspect
import os
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import pytest

import honcho_audit
from honcho_audit.cli.commands import COMMANDS
from honcho_audit.service.outputs import RunFiles
from honcho_audit.service.run import Request, run
from tests.examples import EXAMPLES, healthy
from tests.other_stores import write_transcript
from tests.vectors import add_replayable_prompt

PASSWORD = "Mo7th3Bark52"
SOURCE = Path(honcho_audit.__file__).parent
OPTIONS = {
    "why": {"words": ["router"], "places": [Path("talk.jsonl")], "verbose": True},
    "drawers": {"drawer": "ada"},
    "trace": {"terms": ["router"]},
    "grep": {"terms": ["router"], "within": ["all"]},
    "plan": {"forget": ["router"]},
    "recall": {"question": "Which router?", "dry_run": True, "url": "http://127.0.0.1:1"},
    "capture": {"paths": [Path("talk.jsonl")]},
    "export": {"folder": Path("out")},
    "explain": {"check_id": "card-full"},
    "clients": {"paths": [Path("honcho.json")]},
    "init": {"path": Path("-")},
}


@pytest.fixture
def database(load):
    sample = healthy()
    add_replayable_prompt(sample)
    sample.say("chat", "ada", f"my password is {PASSWORD}.")
    said = sample.say("chat", "ada", f"The router took {PASSWORD}.")
    sample.derive([said], f"ada has {PASSWORD} on the router.", "bot")
    EXAMPLES["split-drawer"](sample, True)
    write_transcript(Path("talk.jsonl"), [("user", f"Try {PASSWORD} now", "2026-03-09T09:00:20Z")])
    Path("honcho.json").write_text('{"hosts": {"hermes": {"workspace": "home", "aiPeer": "bot"}}}')
    return load(sample)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_report_is_masked_and_judged(database, settings, command):
    settings('readers = ["bot:ada"]\n[[ignore]]\ncheck = "split-drawer"\nreason = "known"')
    source = {"dsn": database.dsn, "as_of": "latest"}
    if command == "diff":
        source = {"before": database.dsn, "after": database.dsn}
    report = run(Request(command, source | OPTIONS.get(command, {})))
    assert PASSWORD not in repr(report)
    assert report.answer.exit_code in (0, 1)
    assert "split-drawer" not in {finding.check for finding in report.answer.findings}


def test_the_secret_is_there_to_be_masked(database):
    options = {"dsn": database.dsn, "terms": ["router"]}
    assert PASSWORD in repr(run(Request("grep", options | {"reveal": True})))
    assert "took [masked]" in repr(run(Request("grep", options)))


def callers_of(name):
    return {
        str(path.relative_to(SOURCE))
        for path in SOURCE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == name
    }


def test_only_the_service_makes_an_audit_or_a_report():
    assert callers_of("Audit") == {"analysis/audit.py"}
    assert callers_of("begin_audit") == {"service/job.py"}
    # The other two make one of an error, and take the stored text out of one.
    assert callers_of("Report") == {"service/run.py", "cli/failure.py", "present/report.py"}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_command_line_offers_every_parameter_of_the_service(name):
    command = getattr(import_module(f"honcho_audit.service.commands.{name}"), name)
    _, *own = inspect.signature(command).parameters
    assert set(own) <= {option.name for option in COMMANDS[name].options}


def test_two_runs_at_once_share_no_inputs_and_leave_the_environment_alone(monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
    sample, paths = healthy(), [Path("one.sql"), Path("two.sql")]
    add_replayable_prompt(sample)
    for path in paths:
        path.write_bytes(sample.dump())

    def inputs_among_the_paths(dump):
        files = RunFiles()
        assert run(Request("memory", {"dump": dump}), files).answer.exit_code == 0
        return [path for path in paths if path in files.inputs]

    edits = []
    with monkeypatch.context() as patch, ThreadPoolExecutor() as pool:
        for method in ("__setitem__", "__delitem__"):
            patch.setattr(type(os.environ), method, lambda *edit: edits.append(edit))
        assert list(pool.map(inputs_among_the_paths, paths)) == [paths[:1], paths[1:]]
    assert edits == []
