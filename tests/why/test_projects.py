"""Several projects in one session."""

import pytest

from honcho_audit.sources.demo.builder import Sample
from tests.examples import healthy
from tests.other_stores import write_transcript
from tests.vectors import add_replayable_prompt
from tests.why.installs import talk


@pytest.mark.parametrize(
    ("folders", "is_mixed"),
    [
        (["/home/ada/shop", "/home/ada/choir"], True),
        (["/home/ada", "/home/ada/shop", "/home/ada/choir"], True),
        (["/home/ada", "/home/ada/shop"], False),
        (["/home/ada.lee", "/home/ada.lee/shop", "/home/ada.lee/shop-admin"], True),
        (["api", "api-gateway"], True),
        (["/srv/shop/api", "/srv/shop", "/srv/shop/web/"], False),
        ([r"C:\Users\ada", r"C:\Users\ada\shop", r"C:\Users\ada\shopping"], True),
    ],
)
def test_metadata_tells_them_apart(why, folders, is_mixed):
    sample = Sample("home")
    for folder in folders:
        talk(sample, "code", 3, metadata={"cwd": folder})
    found = why(sample)
    assert found.off == ({"recall": "odd"} if is_mixed else {})
    assert ("holds the talk of 2 projects" in found["headline"]) == is_mixed


def test_a_stray_turn_in_the_folder_above_hides_no_project(why):
    sample = Sample("home")
    for folder, turns in {"/code": 1, "/code/shop": 3, "/code/choir": 3}.items():
        talk(sample, "code", turns, metadata={"cwd": folder})
    assert why(sample).lead["evidence"] == ["/code/shop (3), /code/choir (3)"]


@pytest.mark.parametrize(("other", "is_mixed"), [("/shop-admin", True), ("/shop/admin", False)])
def test_a_transcript_has_the_folder_that_its_own_name_blurs(why, other, is_mixed):
    sample = healthy()
    for folder in ("/shop", other):
        turns = [("user", row["content"], row["created_at"]) for row in talk(sample, "chat", 3)]
        name = folder.replace("/", "-")
        start = {"type": "system", "cwd": folder}
        write_transcript(f"files/projects/{name}/s.jsonl", [start, *turns], name)
    assert ("holds the talk of 2 projects" in why(sample)["headline"]) == is_mixed


def test_a_session_for_each_project_is_fine(why):
    sample = Sample("home")
    for name in ("shop", "choir"):
        talk(sample, name, 3, metadata={"project": name})
    assert why(sample).off == {}


def test_transcripts_tell_them_apart_in_why_and_a_replay(why, audit):
    sample = healthy()
    for name in ("shop", "choir"):
        turns = [("user", row["content"], row["created_at"]) for row in talk(sample, "chat", 3)]
        write_transcript(f"files/projects/-home-ada-{name}/{name}.jsonl", turns, name)
    add_replayable_prompt(sample)
    found = why(sample)
    assert found.lead["evidence"] == ["-home-ada-shop (3), -home-ada-choir (3)"]
    assert "name a session after each project" in found["steps"][0]["text"]
    assert "holds the talk" not in audit(sample, "recall", "--replay").text
    replayed = audit(sample, "recall", "--replay", "--from", "files").text
    assert "Session chat holds the talk of 2 projects" in replayed
    assert "name a session after each project" in replayed
