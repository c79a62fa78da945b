"""A run that fails says so in its exit code and in every report."""

import json
import os
import signal
import subprocess
from datetime import timedelta
from pathlib import Path

import pytest

from honcho_audit import own_time
from honcho_audit.errors import RunStoppedError
from tests.examples import healthy
from tests.processes import eventually, start

pytestmark = pytest.mark.slow
NOWHERE = ["--dsn", "host=/nonexistent dbname=none"]
REPORTS = ("a.xml", "a.json", "a.html", "a.md", "a.csv", "a.txt")
OUTPUTS = [word for name in REPORTS for word in ("-o", name)]


@pytest.mark.parametrize("had_a_clean_run", [True, False])
def test_every_report_says_that_the_run_failed(audit, had_a_clean_run):
    if had_a_clean_run:
        assert audit(healthy(), "check", *OUTPUTS).code == 0
    assert audit("check", *NOWHERE, *OUTPUTS).code == 3
    assert all("nothing is listening" in " ".join(Path(n).read_text().split()) for n in REPORTS)
    assert json.loads(Path("a.json").read_text())["exit_code"] == 3
    assert 'errors="1"' in Path("a.xml").read_text()


@pytest.mark.parametrize(
    "mistake", [["--no-such-flag"], ["--since", "soon"], ["--only", "x"], ["--format", "xml"]]
)
def test_wrong_usage_replaces_only_reports(audit, mistake):
    audit(healthy(), "check", "-o", "a.json")
    Path("mine.json").write_text("{}")
    assert audit("check", *NOWHERE, "-o", "a.json", "-o", "mine.json", *mistake).code == 2
    assert json.loads(Path("a.json").read_text())["exit_code"] == 2
    assert Path("mine.json").read_text() == "{}"


def test_a_note_that_was_never_reached_is_not_replaced(audit):
    Path("notes").mkdir()
    Path("notes/a.md").write_text("mine")
    assert audit("trace", "x", *NOWHERE, "--also", "notes", "-o", "notes/a.md").code == 3
    assert Path("notes/a.md").read_text() == "mine"


def test_an_old_script_does_not_outlive_a_failed_plan(audit):
    result = audit(healthy(), "plan", "--forget", "rye", "-o", "forget.sh")
    assert "Wrote forget.sh" in result.err and "sh forget.sh" in result.err
    audit("plan", "--forget", "rye", *NOWHERE, "-o", "forget.sh")
    assert subprocess.run(["sh", "forget.sh"], capture_output=True).returncode == 3


def test_the_code_is_3_with_nowhere_to_complain():
    reading, writing = os.pipe()
    os.close(reading)
    with Path("/dev/full").open("w") as full:
        for stream in (writing, full):
            with start("check", *NOWHERE, stdout=stream, stderr=stream) as process:
                assert process.wait() == 3
    os.close(writing)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_terminated_run_leaves_no_clean_report(audit, load, number):
    database = load(healthy())
    audit(database, "check", "-o", "a.json")
    waiting = ["--expect", "never said", "--wait", "60s", "-o", "a.json", "--show-sql"]
    with (
        Path("sql").open("w") as sql,
        start("check", "--dsn", database.dsn, *waiting, stderr=sql) as run,
    ):
        eventually(lambda: "find_messages" in Path("sql").read_text())
        run.send_signal(number)
        assert run.wait() == 128 + number
    assert json.loads(Path("a.json").read_text())["exit_code"] == 128 + number


def test_the_timeout_stops_our_own_work(audit, monkeypatch):
    def for_ever(*_):
        while True:
            pass

    monkeypatch.setattr(own_time, "_LEAST_SECONDS", 0.1)
    with pytest.raises(RunStoppedError), own_time.bounded(timedelta(milliseconds=1)):
        for_ever()
    monkeypatch.setattr("honcho_audit.checks.card_full.find", for_ever)
    result = audit(healthy(), "check", "--only", "card-full", "--timeout", "1s")
    assert result.code == 3 and "own work took longer than the timeout of 1 s" in result.text
