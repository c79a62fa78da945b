import json
from base64 import urlsafe_b64encode
from pathlib import Path

import pytest

from tests.other_stores import write, write_lines

FILE = "backend/conversations/c1/messages.jsonl"
HEADER = {"type": "session", "id": "c1", "cwd": "/app", "timestamp": "2026-03-09T10:00:00Z"}
AGENT = f"backend/agents/{urlsafe_b64encode(b'agent-1').decode().rstrip('=')}.json"


def message(role, *texts, at="10:01", **more):
    time = f"2026-03-09T{at}:00Z"
    metadata = {"created_at": time, "agent_id": "agent-1", "conversation_id": "c1"}
    content = [{"type": "text", "text": text} for text in texts]
    inner = {"id": "ui-msg-1", "role": role, "content": content, "metadata": metadata, **more}
    return {"type": "message", "id": at, "timestamp": time, "message": inner}


TURNS = [message("user", "The walrus is Otto."), message("assistant", "A fine walrus.", at="10:02")]


@pytest.mark.parametrize("records", [[HEADER, *TURNS], TURNS, [t["message"] for t in TURNS]])
def test_a_conversation_is_labelled_with_its_agent(grep, records):
    write_lines(FILE, records)
    write(AGENT, json.dumps({"name": "Keeper", "tags": []}))
    rows = grep("walrus", "backend")["elsewhere"]
    assert [(row["store"], row["author"], row["time"][11:16], row["agents"]) for row in rows] == [
        ("Letta Code conversation", who, at, [{"id": "agent-1", "name": "Keeper"}])
        for who, at in (("user", "10:01"), ("assistant", "10:02"))
    ]


def test_capture_names_it_and_the_agent_of_a_lone_copy(audit, honcho):
    write_lines("copy.jsonl", [HEADER, *TURNS])
    result = audit(honcho, "capture", "copy.jsonl")
    assert "Letta Code conversation · user" in result.text
    assert "Agent: agent-1." in result.text


@pytest.mark.parametrize(
    ("manifest", "store"),
    [("pi-session-entry-jsonl", "Letta Code conversation"), ("other", "OpenClaw conversation")],
)
def test_without_a_message_the_manifest_decides(grep, manifest, store):
    write_lines(FILE, [HEADER])
    write(Path(FILE).with_name("manifest.json"), json.dumps({"message_format": manifest}))
    assert [row["store"] for row in grep("walrus", FILE)["stores"]] == [store]


def test_what_letta_adds_to_a_prompt_was_not_said(found):
    added = [
        "<system-reminder>walrus 1</system-reminder>",
        '<skill_content name="zoo">walrus 2</skill_content>',
        "<task-notification>walrus 3</task-notification>\nFull transcript available at: /walrus",
    ]
    records = [
        message("user", *added, "My walrus."),
        message("user", 'Scheduled task "feed" is firing.\nPrompt: walrus', at="10:02"),
        message("user", json.dumps({"type": "system_alert", "message": "walrus"}), at="10:03"),
        message("toolResult", "walrus", at="10:04"),
    ]
    write_lines(FILE, [HEADER, *records])
    said, injected = found("walrus", FILE)
    assert (said, len(injected)) == ([("user", "My walrus.")], 4)


def test_a_subagent_has_no_person(found, grep):
    write_lines(FILE, [HEADER, *TURNS])
    write(AGENT, json.dumps({"tags": ["role:subagent"]}))
    assert found("walrus", FILE) == ([], [])
    write(AGENT, '{"tags": ["role:sub')
    assert "subagent" in grep("walrus", FILE)["unreadable"][0]["reason"]


def test_only_typed_prompts_and_their_last_replies_can_be_lost(lost):
    records = [
        message("user", "Copied by a fork.", at="09:00"),
        message("assistant", "Its copied reply.", at="09:01"),
        message("user", "Weigh the walrus.", at="10:01"),
        message("assistant", "Let me look.", at="10:02", stopReason="toolUse"),
        message("assistant", "It weighs a ton.", at="10:03", stopReason="stop"),
        message("user", "<task-notification>Done.</task-notification>", at="10:04"),
        message("assistant", "The task is done.", at="10:05", stopReason="stop"),
    ]
    write_lines(FILE, [HEADER, *records])
    assert lost(FILE, ("ada", "Weigh the walrus.")) == [("lost", "It weighs a ton.")]
