from honcho_audit.sources.demo.builder import USER

FAULTS = {
    "recalled memory": [
        "Hi\n\n<memory-context>\n[System note: The following is recalled memory context.]\nx",
        "[Honcho Memory for ada]: likes rye",
        "[claude/Honcho Memory Loaded]\nlikes rye",
        '<honcho-memory peer="ada">\nlikes rye\n</honcho-memory>',
        "Hello\n## User Memory Context\n\nlikes rye",
        "## Honcho Continuity\nlikes rye",
        "# Honcho Memory\nada likes rye",
        "Honcho memory directives:\nAsk about ada.",
        "[Honcho Memory \u2014 user: ada | workspace: home]\n\nlikes rye",
        "Relevant Honcho memory:\n- likes rye",
        "[Honcho memory] ada likes rye",
    ],
    "skill text": ['[IMPORTANT: The user has invoked the "tidy" skill.]'],
    "scheduled prompts": [
        *["You are Hermes. Check the inbox."] * 3,
        "[Heartbeat \u2014 recurring instruction] Check the oven.",
        "<<autonomous-loop-dynamic>>",
    ],
    "control tokens": ["NO_REPLY", " HEARTBEAT_OK\n"],
    "notices": [
        "System (untrusted): exec done",
        "<task-notification>\nok</task-notification>",
        "[Session ended] Reason: logout, Messages: 12, Time: 2026-03-09T09:01:00.000Z",
        "[ASYNC DELEGATION BATCH COMPLETE — deleg_1]\nShall the rest be tried again?",
        "[ASYNC DELEGATION TASK FAILED — deleg_2, task 1/3] It ran out of time.",
        "[IMPORTANT: Background process 7 matched watch pattern ready]",
        "A background fan-out of 3 subagent(s) you dispatched earlier has finished.",
    ],
    "interrupted turns": [
        "Operation interrupted: waiting for model response (0.4s elapsed).",
        "Operation interrupted during retry (rate limit, attempt 2/3).",
    ],
}


def test_every_clients_markers(sample, findings):
    for texts in FAULTS.values():
        for text in texts:
            sample.say("chat", "ada", text)
    for session in ("one", "two"):
        sample.session(session, {"ada": USER})
        sample.say(session, "ada", "<prior_memory_file>\nNotes\n</prior_memory_file>")
    counts = {finding["subject"]: finding["count"] for finding in findings(sample, "machine-text")}
    assert counts == {kind: len(texts) for kind, texts in FAULTS.items()} | {"memory files": 2}


def test_recalled_memory_in_a_summary(sample, findings):
    sample.summary("chat", FAULTS["recalled memory"][0])
    assert "1 summary" in findings(sample, "machine-text")[0]["message"]


def test_near_misses(sample, findings):
    for text in (
        "Why is there a <memory-context> tag? Is it recalled memory context?",
        "My prompt starts with [Honcho Memory for ada]: each time.",
        "<system-reminder> is a tag that I keep seeing.",
        "What does NO_REPLY mean?",
        "NO_REPLY is what it answers.",
        "# Honcho Memory notes\nMine, written by hand.",
        "<<autonomous-loop-dynamic>> shows up. Why?",
        "## Honcho Memory is a heading I saw",
        "You are a helpful assistant, so tidy this.",
        "Why does it save [Session ended] Reason: other each time?",
        "[Session ended] is all that I see.",
        "[ASYNC DELEGATION COMPLETE] keeps showing up. What is it?",
        "The log says [ASYNC DELEGATION COMPLETE] twice.",
        "Operation interrupted: that is all it says. Why?",
        "Operation interrupted: the surgeon was called away.",
        "[Tool] Edited notes.md",
        *["<prior_memory_file>\nOne import, in chunks\n</prior_memory_file>"] * 3,
    ):
        sample.say("chat", "ada", text)
    assert findings(sample, "machine-text") == []
