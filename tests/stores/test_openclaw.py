import json

import pytest

from tests.other_stores import write, write_lines, write_sqlite

START = 1773046800000
AGENT_DATABASE = ".openclaw/agents/main/agent/openclaw-agent.sqlite"
MEMORY = "Context:\n<active_memory_plugin>\nA walrus, they said.\n</active_memory_plugin>\n\n"
RECALL = {
    "path": "memory/2026-03-01.md",
    "startLine": 3,
    "snippet": "The walrus is Otto.",
    "recallCount": 4,
    "firstRecalledAt": "2026-03-02T08:00:00.000Z",
    "lastRecalledAt": "2026-03-05T08:00:00.000Z",
    "promotedAt": "2026-03-06T03:00:00.000Z",
    "provenance": {"originClass": "owner"},
}


def write_conversations(*turns, **tables):
    """A turn is its session, role and text, and what else its event says."""
    write_sqlite(
        AGENT_DATABASE,
        session_transcript_fts=[
            {"text": text, "session_id": s, "message_id": n, "role": role, "timestamp": START + n}
            for n, (s, role, text, *_) in enumerate(turns)
        ],
        transcript_event_identities=[
            {"session_id": turn[0], "event_id": n, "seq": n} for n, turn in enumerate(turns)
        ],
        transcript_events=[
            {"session_id": turn[0], "seq": n, "event_json": {"message": dict(*turn[3:])}}
            for n, turn in enumerate(turns)
        ],
        session_windows=[{"session_id": "job", "session_key": "agent:main:cron:7"}],
        **tables,
    )


@pytest.mark.parametrize(
    "prompt",
    [
        "[Mon 2026-03-09 09:00 UTC] A walrus?",
        f"{MEMORY}A walrus?",
        'Sender (untrusted metadata):\n```json\n{"name": "walrus"}\n```\n\nA walrus?',
        "Chat history: ⟦openclaw:ctx⟧\nbo: walrus\n\n[Mon 2026-03-09 09:00] A walrus?",
        "System: [2026-03-09 09:00] Exec finished: walrus\n\nA walrus?",
        "A walrus?\n<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>walrus<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
        'Use the "walrus" skill for this request.\n\nUser input:\nA walrus?',
    ],
)
def test_what_was_typed_within_a_prompt(found, prompt):
    write_conversations(("a", "user", prompt))
    assert found("walrus", ".openclaw")[0] == [("user", "A walrus?")]


def test_turns_that_no_person_began(found, lost):
    write_conversations(
        ("a", "user", "[OpenClaw heartbeat poll] walrus"),
        ("a", "assistant", "HEARTBEAT_OK"),
        ("a", "user", "Feed the walrus.", {"provenance": {"kind": "inter_session"}}),
        ("a", "assistant", "It is fed."),
        ("a", "user", "This run failed."),
        ("a", "assistant", "I was about to", {"stopReason": "aborted"}),
        ("a", "user", "This one goes missing."),
        ("a", "assistant", "[[reply_to_current]] This one arrives."),
        ("job", "user", "Weigh the walrus."),
        ("job", "assistant", "It is heavy."),
    )
    write(f"{AGENT_DATABASE}.reindex-lock.sqlite", "")
    said, injected = found("walrus", ".openclaw")
    assert (said, len(injected)) == ([], 3)
    assert lost(".openclaw", ("bot", "This one arrives.")) == [("lost", "This one goes missing.")]


def test_a_trace_shows_origin_recalls_promotion_and_injection(audit, honcho):
    runs = [
        {"session_id": "a", "seq": n, "created_at": START, "event_json": event}
        for n, kind in enumerate(("context.compiled", "prompt.submitted"))
        for event in [{"type": kind, "data": {"prompt": f"{MEMORY}Who is it?"}}]
    ]
    chunk = {"path": "MEMORY.md", "start_line": 7, "text": "- Feed the walrus."}
    write_conversations(
        ("a", "user", "Who is it?"),
        trajectory_runtime_events=runs,
        memory_index_chunks=[chunk | {"id": "c"}, chunk | {"id": "overlapping"}],
        memory_index_chunk_provenance=[
            {"chunk_id": "c", "origin_class": "agent", "observed_at": START}
        ],
    )
    state = {"plugin_id": "memory-core", "namespace": "short-term-recall"}
    write_sqlite(
        ".openclaw/state/openclaw.sqlite",
        plugin_state_entries=[state | {"value_json": {"value": RECALL}}],
    )
    trace = ("trace", "walrus", "--also", ".openclaw")
    document, screen = audit(honcho, *trace, "--json").json, audit(honcho, *trace).text
    recalled, indexed = document["elsewhere"]
    assert [recalled[key] for key in ("origin", "recalls", "promoted_at")] == [
        "owner",
        4,
        "2026-03-06T03:00:00Z",
    ]
    assert [indexed[k] for k in ("origin", "author", "place")] == [
        "agent",
        None,
        "MEMORY.md line 7",
    ]
    assert [row["author"] for row in document["injected"]] == ["active_memory_plugin"]
    for words in ("the owner's", "Recalled 4 times", "memory on 2026-03-06", "they said."):
        assert words in screen


def test_the_files_of_older_releases(found):
    write("memory/.dreams/short-term-recall.json", json.dumps({"entries": {"k": RECALL}}))
    for name in ("s1", "active-memory-1"):
        messages = (("user", f"{MEMORY}A walrus?"), ("assistant", f"The walrus of {name}."))
        write_lines(
            f"sessions/{name}.jsonl",
            [
                {"type": "session", "id": name, "cwd": "/"},
                *({"type": "message", "message": {"role": r, "content": t}} for r, t in messages),
            ],
        )
    said, injected = found("walrus", ".")
    assert set(said) == {
        (None, "The walrus is Otto."),
        ("user", "A walrus?"),
        ("assistant", "The walrus of s1."),
        ("Active Memory", "The walrus of active-memory-1."),
    }
    assert injected == [("active_memory_plugin", "A walrus, they said.")]


def test_conversations_that_are_not_indexed_are_named(grep):
    write_sqlite("bare.sqlite", transcript_events=[{"seq": 1}])
    write_conversations(("a", "user", "Hi."), session_transcript_index_state=[{"needs_rebuild": 1}])
    assert len(grep("walrus", ".")["unreadable"]) == 2
