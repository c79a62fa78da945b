import re
import shlex
from pathlib import Path

import pytest
import yaml

from honcho_audit.cli.commands import COMMANDS
from honcho_audit.cli.main import run
from honcho_audit.verdicts import verdicts_in_file

FILE = Path("skills/honcho-audit/SKILL.md")


def test_it_is_short_and_has_the_front_matter_that_agents_need(audit):
    text = audit("skill").out
    front = yaml.safe_load(text.split("---\n")[1])
    assert front["name"] == FILE.parent.name and len(front["description"]) < 160
    # It would approve --reveal and -o too.
    assert "allowed-tools" not in front
    assert len(text) < 3500 and "[masked]" not in text


@pytest.mark.slow
def test_each_of_its_commands_runs_and_each_of_its_flags_exists(audit, load, sample, monkeypatch):
    text, database = audit("skill").out, load(sample)
    known = {flag for c in COMMANDS.values() for option in c.options for flag in option.flags}
    assert set(re.findall(r"(?<![\w-])--?[a-zA-Z][a-z-]*", text)) <= known
    Path("files").mkdir()
    Path("answer.json").write_text(re.search(r"<<'END'\n(.*)\n", text)[1])
    assert verdicts_in_file(Path("answer.json").read_text()).names == []
    row_id = sample.tables["documents"][0]["id"]
    audit(database, "review", f"--wrong={row_id}")
    slots = {"[A-Z]+_FOLDER": "files", "=ID": f"={row_id}", "PEER": "ada", "- <<.*": "answer.json"}
    lines = set(re.findall(r"(?m)(?:^|`)audit ([^`\n]+)", text)) - {"recall"}
    assert len(lines) > 10
    for line in lines:
        for slot, value in slots.items():
            line = re.sub(slot, value, line)
        assert audit(database, *shlex.split(line)).code in (0, 1), line


def test_it_is_written_as_it_is_printed_and_again_without_complaint(audit, settings):
    settings("not TOML")
    assert [audit("skill", "skills").code for _ in range(2)] == [0, 0]
    assert FILE.read_text() == audit("skill").out


def test_an_earlier_releases_file_is_replaced(audit, monkeypatch):
    with monkeypatch.context() as earlier:
        from honcho_audit.answers.skill import _signed

        old = _signed("---\nname: honcho-audit\n---\nOld words.\n")
        earlier.setattr("honcho_audit.service.commands.skill.skill_text", lambda: old)
        run(["skill", "skills"])
    FILE.write_bytes(FILE.read_bytes().replace(b"\n", b"\r\n"))
    assert audit("skill", "skills").code == 0 and "Old words" not in FILE.read_text()


@pytest.mark.parametrize("edit", [lambda text: f"{text}Mine.\n", lambda _: "Mine.", lambda _: ""])
def test_a_file_that_someone_edited_stays(audit, edit):
    audit("skill", "skills")
    FILE.write_text(mine := edit(FILE.read_text()))
    result = audit("skill", "skills")
    assert (result.code, "has been edited" in result.err, FILE.read_text()) == (2, True, mine)


def test_a_folder_that_is_a_file_is_named(audit):
    Path("skills").touch()
    result = audit("skill", "skills")
    assert (result.code, "Cannot write skills/honcho-audit" in result.err) == (3, True)
