import os
from pathlib import Path

import pytest

from honcho_audit.sources.stores.claude_memory import is_memory
from tests.other_stores import write, write_transcript

TRANSCRIPT = "copy/projects/-app/s1.jsonl"
NOTE = Path("copy/projects/-app/memory/zoo.md")
RECORDED = "/nowhere/.claude/projects/-app/memory/zoo.md"
WHEN = "2026-03-01T10:00:00Z"
TEXT = "---\ndescription: zoo\n---\n- The walrus weighs\n  912 kg.\n- The seal is shy.\n"


def call(tool, asked, result=None, *, failed=False, file=RECORDED):
    """A subagent's record has no result."""
    use = {"type": "tool_use", "id": "t1", "name": tool, "input": {"file_path": file, **asked}}
    outcome = {"type": "tool_result", "tool_use_id": "t1", "is_error": failed}
    answer = {"type": "user", "timestamp": WHEN, "message": {"content": [outcome]}}
    if result:
        answer["toolUseResult"] = {"filePath": file, "structuredPatch": [], **result}
    return [("assistant", [use], WHEN), answer]


WRITE = call("Write", {"content": TEXT}, {"content": TEXT})


@pytest.fixture
def writes(grep):
    def search(text, records):
        write_transcript(TRANSCRIPT, records)
        document = grep(text, TRANSCRIPT)
        assert document["unreadable"] == []
        return [(row["excerpt"], row["memory_file"]["text_now"]) for row in document["elsewhere"]]

    return search


@pytest.mark.parametrize(
    ("now", "state"),
    [
        (TEXT.encode(), "kept"),
        ("\ufeff- The walrus weighs 912 kg.  \r\n".encode(), "kept"),
        (b"- The walrus weighs 940 kg.", "changed"),
        (b"- The seal is shy.", "gone"),
        (None, "no_file"),
        (TEXT.encode("utf-16"), "unreadable"),
        (TEXT.encode("utf-16-le"), "unreadable"),
    ],
)
def test_a_write_is_compared_with_the_file_beside_the_transcript(writes, now, state):
    NOTE.parent.mkdir(parents=True)
    if now:
        NOTE.write_bytes(now)
    assert writes("walrus", WRITE) == [("- The walrus weighs 912 kg.", state)]


def test_a_folder_that_is_not_here_proves_no_deletion(writes):
    assert writes("seal", WRITE) == [("- The seal is shy.", "no_folder")]


def test_new_stamps_and_quotes_are_no_change(writes):
    write(NOTE, '--- \ndescription: "a \\"zoo\\""\nmetadata:\n  modified: 2026-03-02\n---\n')
    asked = {"content": '---\ndescription: a "zoo"\n---\n'}
    assert writes("zoo", call("Write", asked)) == [('description: a "zoo"', "kept")]


@pytest.mark.parametrize(
    ("tool", "result"),
    [
        ("Edit", {"oldString": "912", "newString": "940", "originalFile": TEXT}),
        (
            "MultiEdit",
            {"edits": [{"old_string": "912", "new_string": "940"}], "originalFileContents": TEXT},
        ),
    ],
)
def test_an_edit_stands_for_the_passages_that_it_changed(writes, tool, result):
    write(NOTE, TEXT.replace("912", "940"))
    assert writes("The", call(tool, {}, result)) == [("- The walrus weighs 940 kg.", "kept")]


def test_an_edit_without_the_old_text_is_only_its_own_words(writes):
    write(NOTE, TEXT)
    edit = call("Edit", {"old_string": "9 kg", "new_string": "912 kg"})
    assert writes("912", edit) == [("912 kg", "kept")]


def test_what_wrote_no_memory_is_left_out(writes):
    asked = {"content": TEXT}
    records = [
        *call("Write", asked, failed=True),
        *call("Write", asked, asked | {"staged": True}),
        *call("Write", asked, asked, file="/home/ada/projects/app/memory/zoo.md"),
        *call("Read", {}),
        call("Write", asked)[0],
    ]
    assert writes("walrus", records) == []


def test_a_moved_memory_folder_is_known_by_its_stamp(writes):
    write("mine/zoo.md", TEXT)
    result = {"content": TEXT, "memdirStamped": True}
    records = call("Write", {}, result, file=str(Path("mine/zoo.md").absolute()))
    assert writes("seal", records) == [("- The seal is shy.", "kept")]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("C:\\Users\\ada\\config\\projects\\C--app\\memory\\MEMORY.md", True),
        ("/app/.claude/agent-memory/reviewer/a.md", True),
        ("/home/ada/.claude/projects/-app/memory/a.py", False),
        ("/app/memory/a.md", False),
    ],
)
def test_which_files_are_memory(file, expected):
    assert is_memory(file) is expected


def test_a_deleted_note_has_both_times_and_no_cause(audit, honcho, grep):
    write_transcript(TRANSCRIPT, WRITE)
    write(lock := NOTE.with_name(".consolidate-lock"), "4242")
    os.utime(lock, (1772442000, 1772442000))
    (row,) = grep("walrus", "copy")["elsewhere"]
    assert (row["store"], row["kind"]) == ("Claude Code memory write", "note")
    times = (row["time"][:16], row["memory_file"]["dream_lock_at"][:16])
    assert times == ("2026-03-01T10:00", "2026-03-02T09:00")
    screen = " ".join(audit(honcho, "trace", "walrus", "--also", "copy").text.split())
    assert screen.startswith("ONLY ELSEWHERE")
    assert "autoDream last ran at 2026-03-02 09:00. Nothing here shows what removed it." in screen


def test_a_write_is_neither_a_turn_nor_an_injection(audit, honcho):
    honcho.say("chat", "ada", "Remember the zoo.")
    write_transcript(TRANSCRIPT, [("user", "Remember the zoo.", honcho.now), *WRITE])
    document = audit(honcho, "capture", "copy", "--injected", "--json").json
    assert (document["total"], document["turns"], document["injected"]) == (1, [], [])
