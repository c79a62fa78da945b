"""Claude Code's hook records, in the shapes that it writes them."""

import json

from tests.other_stores import write_transcript

WHEN = "2026-03-09T09:00:00Z"
ENDS = ("delivered", "cut", "empty", "blocked", "failed", "timed_out")
PREVIEW = "<persisted-output>\nOutput too large.\n</persisted-output>"


def hook(kind, name="UserPromptSubmit", **fields):
    named = {"type": f"hook_{kind}", "hookName": name, "hookEvent": name.partition(":")[0]}
    return {"type": "attachment", "attachment": named | fields}


def prompt(number):
    return ("user", f"This is prompt {number}.", WHEN)


def test_every_way_that_a_run_ends(audit, honcho):
    promise = json.dumps({"hookSpecificOutput": {"additionalContext": "rye"}})
    blocked = "UserPromptSubmit operation blocked by hook:\nno\n\nOriginal prompt: Held back."
    records = [
        hook("success", "SessionStart:startup", content="", stdout=promise, durationMs=70),
        hook("additional_context", "SessionStart", content=["rye"]),
        hook("success", "SessionStart:startup", content="", stdout="{}", durationMs=30),
        *(prompt(1), hook("success", content="oats", stdout="oats", durationMs=100)),
        *(prompt(2), hook("additional_context", content=["spelt"])),
        *(prompt(3), hook("success", content=PREVIEW, stdout="barley", durationMs=200)),
        prompt(4),
        *(prompt(5), hook("system_message", content="Nothing found.")),
        *(prompt(6), hook("non_blocking_error", durationMs=300)),
        *(prompt(7), hook("cancelled", timedOut=True, timeoutMs=3000, durationMs=3017)),
        {"type": "system", "content": blocked},
    ]
    write_transcript("p/s1.jsonl", records)
    write_transcript("p/fork.jsonl", records)
    write_transcript("unhooked/s2.jsonl", [prompt(8)], "s2")
    document = audit(honcho, "capture", ".", "--json").json
    start, each = document["hooks"]
    assert (start["hook"], [start[end] for end in ENDS]) == (
        "SessionStart:startup",
        [1, 0, 1, 0, 0, 0],
    )
    assert [each[end] for end in ENDS] == [2, 1, 2, 1, 1, 1]
    assert list(each["durations"].values()) == [4, 0.2, 3.017, 3.017]
    assert document["prompts_without_a_hook"] == 1
    messages = [finding["message"] for finding in document["findings"]]
    assert "UserPromptSubmit was cut to a preview in 1 of 8 runs." in messages
    assert "runs with a duration" in audit(honcho, "capture", ".").text.lower()


def test_one_hook_does_not_hide_another_s_silence(audit, honcho):
    date = hook("success", content="Friday", command="date", durationMs=4)
    command = "curl -H 'Authorization: Bearer hch-9fK2mQ7xLp4vR8tZ' localhost"
    records = [record for number in range(5) for record in (prompt(number), date)]
    write_transcript("p/s1.jsonl", [*records, hook("success", content="rye", command=command)])
    [event] = audit(honcho, "capture", ".", "--json").json["hooks"]
    assert [(row["delivered"], row["empty"]) for row in event["commands"]] == [(5, 0), (1, 4)]
    screen = audit(honcho, "capture", ".").text
    assert "localhost: 1 delivered, 4 empty." in screen
    assert "9fK2mQ7" not in screen
