"""No output replaces a file that the run reads, and a failed write is named."""

import json
from pathlib import Path

import pytest

from tests import processes
from tests.examples import healthy
from tests.other_stores import write, write_transcript


@pytest.fixture
def files(load):
    write("prod.dump", healthy().dump().decode())
    write("honcho.json", '{"peerName": "ada", "workspace": "home"}')
    write("bin/recall.sh", "curl $URL/v3/workspaces/home/peers/ada/chat\n")
    hooks = {"UserPromptSubmit": [{"hooks": [{"command": "bash bin/recall.sh"}]}]}
    write("settings.json", json.dumps({"hooks": hooks}))
    write("notes/bread.md", "Rye.")
    write("server.env", "DB_SCHEMA=public\n")
    write("base.json", '{"kind": "honcho-audit baseline", "format_version": 1, "findings": {}}')
    write("home/.pgpass", "*:*:*:*:x\n")
    write_transcript("talk/s1.jsonl", [("user", "I like rye bread.", "2026-03-09T09:00:20Z")])
    Path("link").symlink_to("prod.dump")
    return {"dsn": load(healthy()).dsn}


@pytest.mark.parametrize(
    ("toml", "line"),
    [
        ('dump = "prod.dump"', "check -o prod.dump"),
        ('dump = "prod.dump"', "check -o link"),
        ('dump = "prod.dump"', "check --write-baseline prod.dump"),
        ('dump = "prod.dump"', "init --force -o prod.dump"),
        ('env_file = "server.env"', "drawers -o server.env"),
        ('baseline = "base.json"', "drawers -o base.json"),
        ('clients = ["settings.json"]', "check -o bin/recall.sh"),
        ('also = ["notes"]', "grep rye -o notes/bread.md"),
        ("", "check -o honcho-audit.toml"),
        ("", "check --write-baseline honcho-audit.toml"),
        ("", "check --write-baseline new.json -o new.json"),
        ("", "check --write-baseline base.json -o base.json"),
        ("", "check -o home/.pgpass"),
        ("", "clients honcho.json -o honcho.json"),
        ("", "clients server.env -o server.env"),
        ("", "trace rye --also notes -o fine.json -o notes/bread.md"),
        ("", "capture talk -o talk/s1.jsonl"),
        ("", "diff {dsn} prod.dump -o prod.dump"),
        ("", "check --format github --write-baseline new.json"),
    ],
)
@pytest.mark.slow
def test_an_input_is_never_replaced(audit, files, settings, monkeypatch, toml, line):
    settings(toml)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "honcho-audit.toml")
    if "dump" not in toml:
        monkeypatch.setenv("HONCHO_AUDIT_DSN", files["dsn"])
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    result = audit(*(word.format(**files) for word in line.split()))
    assert result.code == 2 and "is an input of this run" in result.err
    assert before == {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_export_keeps_a_file_that_the_run_reads(audit, sample):
    audit(sample, "export", "out")
    before = Path("out/home--ada--ada.md").read_text()
    sample.note("ada", "ada", "ada rows.")
    write("reads.toml", 'also = ["out/home--ada--ada.md"]')
    assert audit(sample, "export", "out", "--settings", "reads.toml").code == 3
    assert Path("out/home--ada--ada.md").read_text() == before
    assert audit(sample, "export", "out").code == 0


@pytest.mark.slow
def test_files_that_a_command_is_meant_to_renew(audit, sample, settings):
    settings('baseline = "base.json"')
    assert [audit(sample, "check", "--write-baseline", "base.json").code for _ in "12"] == [0, 0]
    assert audit(sample, "init", "--force").code == 0


@pytest.mark.parametrize("line", ["drawers --demo", "explain card-full --json", "--help"])
@pytest.mark.slow
def test_a_full_disk_behind_standard_output_is_named(line):
    with Path("/dev/full").open("w") as full, processes.start(*line.split(), stdout=full) as run:
        complaint = run.stderr.read()
    assert run.returncode == 3 and "No space left on device" in complaint
    assert "Traceback" not in complaint and "Exception" not in complaint
