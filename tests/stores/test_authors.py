"""Who wrote a text and when: the entry's own stamp, and never the harness as a person."""

import json
import time
from pathlib import Path

import pytest

from honcho_audit.sources.stores.notes import read_note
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
        *(
            ("a.md", text, author, "03-04T00:00")
            for text, author in (
                ("A seal [Source: Ada, 2026-02-04]. A walrus [Source: Bo, 2026-03-04].", "Bo"),
                ("A walrus [Source: Bo, 2026-03-04]. A seal [Source: Ada, 2026-02-04].", "Bo"),
                ("A walrus [Source: email from Bo re: zoo, 2026-03-04]", "Bo"),
                ('A walrus [Source: Meeting "Zoo", 2026-03-04]', None),
                ("A walrus [Source: https://example.org/zoo, 2026-03-04]", None),
                ("<!-- observed: 2026-03-04 | status: active -->\n- A walrus.", None),
            )
        ),
    ],
)
def test_a_note_s_entry(name, text, author, when):
    write(name, FRONT + text)
    (entry,) = (entry for entry in read_note(Path(name)) if "walrus" in entry.text)
    assert (entry.author, entry.time.isoformat()[5:16]) == (author, when)


def test_a_search_gives_the_stamp_of_the_entry_that_matched(grep):
    write("a.md", FRONT + "A seal [Source: Ada, 2026-02-04]. A walrus [Source: Bo, 2026-03-04].")
    (row,) = grep("walrus", "a.md")["elsewhere"]
    assert (row["author"], row["time"][:10]) == ("Bo", "2026-03-04")


def test_a_promotion_s_score_is_not_its_text(grep):
    write("MEMORY.md", "- A walrus. [score=0.812 recalls=3 source=memory/a.md:3-3]")
    assert grep("0.812", "MEMORY.md")["elsewhere"] == []
    assert grep("walrus", "MEMORY.md")["elsewhere"][0]["recalls"] == 3


def test_several_authors(found):
    write("a.md", '+++\nauthor = ["Jo", "Li"]\n+++\n\nA walrus.')
    assert found("walrus", "a.md")[0] == [("Jo, Li", "A walrus.")]


def test_a_line_added_under_a_promotion_was_not_promoted(grep):
    promoted = "- A walrus. [score=0.8 recalls=3 source=memory/a.md:3-3]"
    write("MEMORY.md", f"## Promoted From Short-Term Memory (2026-02-10)\n{promoted}\n- My walrus.")
    rows = grep("walrus", "MEMORY.md")["elsewhere"]
    assert [bool(row.get("promoted_at")) for row in rows] == [True, False]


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


@pytest.mark.parametrize(
    "added",
    [
        '[Replying to your previous message: "A walrus [1]\n\nis due."]\n\n',
        "[The user sent an image~ Here's what I can see:\nA walrus.]\n"
        "[If you need a closer look, use vision_analyze with image_url: /walrus.png ~]\n\n",
        '[Replying to: "walrus"]\n\n[The user sent a document: walrus.pdf]\n\n',
    ],
)
def test_what_hermes_puts_before_a_prompt(found, added):
    nudge = "You've reached the maximum number of tool-calling iterations allowed for a walrus."
    rows = [{"role": "user", "content": text} for text in (f"{added}[a] walrus?", nudge)]
    with open_hermes("state.db", rows):
        said, injected = found("walrus", "state.db")
    assert ([text for _, text in said], len(injected)) == (["[a] walrus?"], 2)


def test_a_prompt_in_a_tag_of_the_host_s_is_still_listed(found):
    write_transcript("t.jsonl", [("user", "<goal>Feed</goal> the walrus", WHEN)])
    assert found("walrus", "t.jsonl") == ([], [("goal", "<goal>Feed</goal> the walrus")])


def test_a_window_in_which_honcho_got_nothing(audit, honcho):
    write_transcript("t.jsonl", [("user", "A walrus.", "2030-01-02T09:00:00Z")])
    result = audit(honcho, "trace", "walrus", "--also", "t.jsonl", "--since", "2030-01-01")
    assert (result.code, "SAID, NEVER STORED" in result.text) == (1, True)


def test_a_closed_database_gets_no_files_beside_it(found):
    with open_hermes("s/state.db", [{"role": "user", "content": "A walrus."}]):
        pass
    assert len(found("walrus", "s")[0]) == 1
    assert list(Path("s").iterdir()) == [Path("s/state.db")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_refused_whole(grep, encoding):
    line = json.dumps({"type": "user", "message": {"content": "A walrus."}})
    for name in ("a.md", "a.jsonl"):
        Path(name).write_text(f"{line}\n{line}", encoding=encoding)
    document = grep("walrus", "a.md", "a.jsonl")
    assert document["stores"] == []
    assert ["UTF-8" in row["reason"] for row in document["unreadable"]] == [True, True]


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
    other = {"id": 1, "session_id": 1, "role": "human", "content": "walrus", "timestamp": 1}
    write_sqlite("s/d.db", sessions=[{"id": 1}], messages=[other])
    write_lines("s/syslog.jsonl", [{"type": "system", "text": "walrus"}])
    document = grep("walrus", "s")
    assert (document["stores"], len(document["unreadable"])) == ([], 9)
