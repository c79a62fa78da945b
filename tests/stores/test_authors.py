"""Who wrote a text and when: the entry's own stamp, and never the harness as a person."""

import json
import time

import pytest

from tests.other_stores import open_hermes, write, write_lines, write_sqlite, write_transcript

WHEN = "2026-03-09T09:00:00Z"
FRONT = "#+date: [2026-01-01 Thu 09:00]\n\n"


@pytest.fixture(autouse=True)
def in_utc(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("name", "text", "author", "when"),
    [
        (
            "a.org",
            "- [2026-02-20 Fri 14:30] @pi/large(mill) — a walrus",
            "pi/large(mill)",
            "02-20T14:30",
        ),
        ("a.org", "- [2026-02-20 금 14:30] @bo — pets\n  - a walrus", "bo", "02-20T14:30"),
        ("a.org", "- [2026-02-20 Fri 14:30] @bo — pets\n- a walrus", None, "01-01T09:00"),
        (
            "a.org",
            "** Fed\n<2026-03-02 Mon 09:47>\nfrom: bo@mill\n- a walrus",
            "bo@mill",
            "03-02T09:47",
        ),
        (
            "a.org",
            "** Fed\n<2026-03-02 Mon 09:47>\nfrom: bo@mill\n** A walrus",
            None,
            "01-01T09:00",
        ),
        (
            "a.org",
            "* Fed\n:PROPERTIES:\n:TIMESTAMP: <2026-03-02 Mon>\n:END:\nA walrus",
            None,
            "03-02T00:00",
        ),
        ("a.org", "* Fed\nDEADLINE: <2026-09-09 Wed>\nA walrus", None, "01-01T09:00"),
        ("a.md", "### 2026-02-03 — Zoo\n\nA walrus.", None, "02-03T00:00"),
        ("a.md", "### 2026-02-03\n\n## Animals\n\nA walrus.", None, "01-01T09:00"),
        ("a.md", "```\n# 2026-02-03\n```\n\nA walrus.", None, "01-01T09:00"),
        (
            "a.md",
            "## Promoted From Short-Term Memory (2026-02-10)\n- A walrus.",
            None,
            "02-10T00:00",
        ),
    ],
)
def test_a_note_s_entry(grep, name, text, author, when):
    write(name, FRONT + text)
    (row,) = grep("walrus", name)["elsewhere"]
    assert (row["author"], row["time"][5:16]) == (author, when)


def test_a_promotion_s_score_is_not_its_text(grep):
    write("MEMORY.md", "- A walrus. [score=0.812 recalls=3 source=memory/a.md:3-3]")
    assert grep("0.812", "MEMORY.md")["elsewhere"] == []
    assert grep("walrus", "MEMORY.md")["elsewhere"][0]["recalls"] == 3


def test_whoever_opened_an_issue_did_not_write_all_of_it(found):
    issue = {"id": "b-1", "title": "A walrus", "created_by": "ada", "created_at": WHEN}
    later = {"closed_at": "2026-03-10T09:00:00Z", "close_reason": "The walrus left."}
    write_lines("issues.jsonl", [issue | later])
    assert found("walrus", ".")[0] == [("ada", "A walrus"), (None, "The walrus left.")]


def test_what_follows_a_slash_command_is_speech(found):
    typed = "<command-name>/feed</command-name><command-args>the walrus</command-args>"
    expansion = {"type": "user", "isMeta": True, "message": {"content": "Feed the walrus now."}}
    write_transcript("t.jsonl", [("user", typed, WHEN), expansion])
    assert found("walrus", "t.jsonl") == ([("user", "the walrus")], [])


def test_hermes_s_scaffolding(found):
    summary = "[CONTEXT COMPACTION] walrus\n--- END OF CONTEXT SUMMARY ---\nA walrus, after all."
    rows = [
        {"role": "user", "content": "Hidden walrus.", "display_kind": "hidden"},
        {"role": "user", "content": "So far, a walrus.", "_compressed_summary": 1},
        {"role": "user", "content": summary},
        {"role": "user", "content": "bo: walrus\n[New message]\nWhose walrus?"},
    ]
    with open_hermes("state.db", rows):
        said = found("walrus", "state.db")[0]
    assert [text for _, text in said] == ["A walrus, after all.", "Whose walrus?"]


def test_letta_s_reminders_and_attached_files(found):
    prompt = {"role": "user", "content": "<system-reminder>walrus</system-reminder>"}
    files = [{"file_name": "zoo.md", "content": "A walrus."}]
    write("a.af", json.dumps({"agents": [{"messages": [prompt]}], "files": files}))
    assert found("walrus", "a.af") == ([(None, "A walrus.")], [("system-reminder", "walrus")])


def test_a_file_without_a_known_record_is_never_counted_as_searched(grep):
    write_lines("s/other.jsonl", [{"type": "note", "text": "walrus"}])
    write_lines("s/history.jsonl", [{"display": "walrus"}])
    write_lines("s/issues.jsonl", [{"walrus": 1}])
    write("s/a.af", '{"agents": []}')
    write_sqlite("s/a.db", things=[{"text": "walrus"}])
    write_sqlite(
        "s/b.db", sessions=[{"id": 1}], messages=[{"id": 1, "session_id": 1, "body": "walrus"}]
    )
    write_sqlite("s/c.db", message=[{"id": 1}], part=[{"id": 1}])
    document = grep("walrus", "s")
    assert (document["stores"], len(document["unreadable"])) == ([], 7)
