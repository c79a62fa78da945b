"""`audit capture` on turns that a client keeps out of Honcho on purpose."""

import json

import pytest

from tests.other_stores import open_hermes, write, write_transcript

MADE_UP = (
    "[ASYNC DELEGATION COMPLETE: d1]\nThe flour is counted.",
    "[PRIOR CONTEXT, for reference] Sacks were weighed.",
    "[Your active task list was preserved across context compression]\n- sift",
    '[Group chat: "mill"] You are @bot.',
    "[discussion: ovens] Your turn.",
    "[Heartbeat, every hour] Look at the dough.",
    "[IMPORTANT: Background process 4 matched watch pattern risen]",
    "A background fan-out of 2 subagent(s) you dispatched earlier has finished.",
    "A background subagent you dispatched earlier has finished.",
)


def hermes_turns(sample, prompts, path="state.db"):
    rows = [
        {"role": role, "content": text, "timestamp": sample.now.timestamp()}
        for number, prompt in enumerate(prompts)
        for role, text in (("user", prompt), ("assistant", f"This is reply {number}."))
    ]
    return open_hermes(path, rows)


def test_hermes_drops_a_made_up_prompt_with_its_reply(audit, sample):
    with hermes_turns(sample, [*MADE_UP, "Why do I see [Group chat: mill] here?"]):
        counts = audit(sample, "capture", "state.db", "--json").json["counts"]
    assert (counts["lost"], counts["left_out"]) == (2, len(MADE_UP))


def test_claude_honcho_drops_a_wake_up_but_not_its_reply(audit, sample):
    said = [
        ("user", "<<autonomous-loop-dynamic>>"),
        ("assistant", "The loop ran once more."),
        ("user", "<<autonomous-loop-dynamic>> shows up. Why?"),
        ("user", MADE_UP[3]),
    ]
    write_transcript("t.jsonl", [(*turn, sample.now) for turn in said])
    turns = audit(sample, "capture", "t.jsonl", "--json").json["turns"]
    assert [turn["place"] for turn in turns] == ["line 2", "line 3", "line 4"]


@pytest.mark.parametrize(
    ("hosts", "folder", "lost"),
    [
        ({"hermes": {"saveMessages": False}, "hermes_desk": {}}, "h", 0),
        ({"hermes": {"saveMessages": False}, "hermes_desk": {}}, "h/profiles/desk", 2),
        ({"hermes": {"saveMessages": False}}, "h/profiles/desk", 2),
        ({"hermes": {"saveMessages": False, "schemaVersion": 2}}, "h", 2),
        ({"hermes": {}, "claude_code": {"saveMessages": False}}, "h", 2),
    ],
)
@pytest.mark.slow
def test_turns_of_a_client_that_is_told_not_to_save(audit, sample, hosts, folder, lost):
    write("h/honcho.json", json.dumps({"hosts": hosts}))
    with hermes_turns(sample, ["Keep this between us."], f"{folder}/state.db"):
        given = (f"{folder}/state.db", "--client", "h/honcho.json", "--json")
        document = audit(sample, "capture", *given).json
    assert document["counts"]["lost"] == lost
    assert any("saveMessages" in warning for warning in document["warnings"]) == (not lost)
