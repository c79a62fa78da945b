import re
from pathlib import Path

import pytest

from honcho_audit.export.folder import ExportFolder
from tests.examples import healthy
from tests.schemas import both_schemas
from tests.text.test_credentials import noise

TEXT = "ada wrote\n* a heading\n```\n100%_done \x1b[2J"


def contents(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize("form", ["markdown", "org", "jsonl"])
@both_schemas
@pytest.mark.slow
def test_the_same_data_gives_the_same_bytes(audit, sample, form):
    said = sample.say("chat", "ada", "Hello.")
    (row,) = sample.derive([said], TEXT)
    sample.note("ada", "ada", f"ghp_{noise(36)}")
    sample.note("ada", "ada", "A deleted walrus.", deleted_at=sample.now)
    for name in ("../../escape", "/abs", "A", "a", "x" * 512):
        sample.note(name, "ada", "Odd name.")
    assert audit(sample, "export", "out", "--format", form).code == 0
    first = contents()
    again = audit(sample, "export", "out", "--format", form, "--json").json
    assert (contents(), {file["state"] for file in again["files"]}) == (first, {"unchanged"})
    assert len({name.lower() for name in first}) == 7 + 1 and [
        p.name for p in Path().iterdir()
    ] == ["out"]
    everything = b"".join(first.values()).decode()
    assert [everything.count(part) for part in (row["id"], said["public_id"], "100%_done")] == [
        1,
        2,
        1,
    ]
    assert not re.search(f"{noise(36)}|walrus|\x1b", everything)
    if form == "org":
        identifiers = {
            re.match(r"(\d{8}T\d{6})--[\w-]+__honcho_home.org", n)[1] for n in first if n[0] != "."
        }
        assert len(identifiers) == 7 and "\n* a heading" not in everything


def test_only_our_own_untouched_files_are_replaced(audit, sample):
    audit(sample, "export", "out")
    Path("out/home--bot--ada.md").write_text("My edit")
    Path("out/home--cy--ada.md").write_text("My own file")
    Path("outside").write_text("Outside")
    Path("out/home--di--ada.md").symlink_to("../outside")
    for observer in ("ada", "bot", "cy", "di"):
        sample.note(observer, "ada", "A new fact.")
    result = audit(sample, "export", "out")
    assert result.code == 3 and "home--bot--ada.md" in result.text
    files = contents()
    assert b"A new fact." in files["home--ada--ada.md"]
    assert [files[f"home--{n}--ada.md"] for n in ("bot", "cy", "di")] == [
        b"My edit",
        b"My own file",
        b"Outside",
    ]


def test_a_part_does_not_replace_the_whole(audit, sample):
    audit(sample, "export", "out")
    assert audit(sample, "export", "out", "--since", "2026-01-01").code == 2


def test_reveal(audit, sample):
    sample.note("ada", "ada", f"ghp_{noise(36)}")
    audit(sample, "export", "out", "--reveal")
    assert noise(36) in Path("out/home--ada--ada.md").read_text()


@pytest.mark.parametrize("form", ["markdown", "org", "jsonl"])
@pytest.mark.slow
def test_a_card_gets_a_file_of_its_own(audit, sample, form):
    sample.card(
        "bot",
        "ada",
        ["Plays the oboe on Zebra7Quilt9", TEXT, f"password: Zebra7Quilt9 ghp_{noise(36)}"],
    )
    first, again = (audit(sample, "export", "out", "--format", form, "--json").json for _ in "12")
    (card,) = first["cards"]
    text = Path("out", card["file"]).read_text()
    assert (card["observer"], card["lines"], len(first["files"])) == ("bot", 3, 2)
    assert "Plays the oboe" in text and not re.search(f"{noise(36)}|\x1b|Zebra", text)
    assert not card["file"].endswith(".jsonl") and again["cards"][0]["state"] == "unchanged"
    sample.card("bot", "ada", [])
    assert audit(sample, "export", "out", "--format", form, "--json").json["removed"] == [
        card["file"]
    ]
    assert not Path("out", card["file"]).exists()


@pytest.mark.parametrize("form", ["markdown", "org", "jsonl"])
@pytest.mark.slow
def test_a_drawer_that_was_emptied_goes_from_an_earlier_export(audit, form):
    sample = healthy()
    private, edited = (sample.note(p, p, f"{p} has lupus.") for p in ("Cy Lee", "dee"))
    sample.workspace = "gone"
    sample.note("eve", "eve", "eve rows.")
    first = audit(sample, "export", "out", "--format", form, "--json").json
    names = {row["observer"]: row["file"] for row in first["files"]}
    Path("out", names["dee"]).write_text("mine")
    private["deleted_at"] = edited["deleted_at"] = sample.now
    for table in ("documents", "collections"):
        sample.tables[table].pop()
    again = audit(sample, "export", "out", "--format", form, "--json").json
    assert (again["removed"], again["stale"]) == (
        [names["Cy Lee"]],
        sorted([names["dee"], names["eve"]]),
    )
    assert [Path("out", names[peer]).exists() for peer in ("Cy Lee", "dee", "eve")] == [
        False,
        True,
        True,
    ]


def test_an_export_that_was_killed_is_taken_up_again(audit, sample, monkeypatch):
    save = ExportFolder.save_manifest

    def only_at_the_start(folder):
        if not folder.hashes:
            save(folder)

    with monkeypatch.context() as killed:
        killed.setattr(ExportFolder, "save_manifest", only_at_the_start)
        audit(sample, "export", "out")
    Path("out/.honcho-audit-0a1b2c.tmp").write_text("half")
    sample.note("ada", "ada", "ada rows.")
    assert audit(sample, "export", "out").code == 0
    assert [path.name for path in Path("out").glob(".*")] == [".honcho-audit-export.json"]
