import csv
import io
import re
from xml.etree import ElementTree

import pytest
from rich.cells import cell_len

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.demo.builder import UNSET
from tests.text.test_credentials import noise

HOSTILE = "=SUM(A1) quokka [/bold] \x1b[2J\x9b\u202e <script>x</script> | a |\n::error::fake"
COMMANDS = [
    ("grep", "quokka", "--in", "all", "--full"),
    ("trace", "quokka"),
    ("why", "quokka", "--verbose"),
    ("review",),
    ("drawers",),
    ("config",),
    ("check",),
    ("pipeline",),
]


@pytest.fixture
def hostile(sample, load):
    sample.session(HOSTILE, {HOSTILE: UNSET, "ada": UNSET})
    for peer in (HOSTILE, "ada"):
        sample.derive([sample.say(HOSTILE, peer, HOSTILE)], HOSTILE)
    return load(sample)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.slow
def test_stored_text_stays_text(audit, hostile, command):
    outputs = {name: audit(hostile, *command, "--format", name).out for name in FORMATS}
    for text in outputs.values():
        assert not re.search("[\x1b\x9b\u202e]", text)
        assert not re.search(r"^\s*::error::", text, re.MULTILINE)
    assert "<script>" not in outputs["html"] and "&lt;script&gt;" in outputs["html"]
    assert ElementTree.fromstring(outputs["junit"]).tag == "testsuites"
    assert all(re.match(r"::\w+ title=", line) for line in outputs["github"].splitlines())
    assert "[/bold]" in outputs["table"]
    assert "<script>" not in re.sub("(?s:```text\n.*?\n```)|`.*?`", "", outputs["markdown"])
    # A sheet is one block of code.
    assert r"\| a \|" in outputs["markdown"] or command == ("review",)
    cells = [cell for row in csv.reader(io.StringIO(outputs["csv"])) for cell in row]
    # The cells of `why` are sentences, in which the text stands further on.
    assert any(
        cell.startswith("'=SUM") or (command[0] == "why" and "=SUM" in cell) for cell in cells
    )
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.slow
def test_credentials_are_masked_unless_revealed(audit, sample, load):
    secret = noise(36)
    text = f"quokka {'pad ' * 26} ghp_{secret} end"
    sample.derive([sample.say("chat", "ada", text)], text)
    database = load(sample)
    for name in FORMATS:
        for command in (("trace", "quokka"), ("grep", secret), ("messages",), ("drawers", "ada")):
            assert secret[:10] not in audit(database, *command, "--format", name).text
    assert secret in audit(database, "grep", "quokka", "--full", "--reveal").text


def test_korean_lines_up_and_ids_stay_whole(audit, sample, load):
    name = "아주-긴-한국어-이름을-가진-사용자"
    sample.session("대화", {name: UNSET})
    said = sample.say("대화", name, "임계값 " + "가나다라 " * 40)
    (derived,) = sample.derive([said], "임계값을 정했다.")
    database = load(sample)
    trace, drawers = audit(database, "trace", "임계값").out, audit(database, "drawers").out
    assert max(map(cell_len, (trace + drawers).splitlines())) <= 80
    assert said["public_id"] in trace and derived["id"] in trace
    shares = [line.partition("33%")[0] for line in drawers.splitlines() if "33%" in line]
    assert len(shares) == 3 and len(set(map(cell_len, shares))) == 1


@pytest.mark.parametrize("command", ["pipeline", "messages", "plan", "check"])
@pytest.mark.slow
def test_a_format_for_ci_is_never_handed_stored_text(audit, sample, monkeypatch, command):
    sample.derive([sample.say("chat", "ada", "A quokka.")], "ada owns 31337 quokkas.")
    monkeypatch.setattr("honcho_audit.present.formats.junit.render", repr)
    assert "quokka" not in audit(sample, command, "--format", "junit").out
    assert "quokka" in audit(sample, command, "--format", "junit", "--include-text").out
