from datetime import timedelta

import pytest

from honcho_audit.analysis.capture import comparison
from tests.other_stores import open_hermes, write_transcript

PEERS = {"user": "ada", "assistant": "bot"}
LONG = " ".join(f"Sentence number {n} of a long reply." for n in range(40))


class Talk:
    """A transcript, and what its client sent to Honcho."""

    def __init__(self, sample):
        self.sample, self.turns = sample, []

    def say(self, role, text, sent=None, peer=None):
        self.sample.wait(seconds=40)
        start = self.sample.now
        self.turns.append((role, text, start))
        for number, content in enumerate([text] if sent is None else sent):
            when = start + timedelta(milliseconds=number)
            self.sample.say("chat", peer or PEERS[role], content, created_at=when)
        return f"line {len(self.turns)}"

    def exchange(self, number):
        self.say("user", f"Please look at fault {number} today.")
        self.say("assistant", f"Fault {number} is mended, with a test.")


@pytest.fixture
def talk(sample):
    talk = Talk(sample)
    talk.exchange(0)
    return talk


@pytest.fixture
def capture(audit, sample, talk):
    def run(*arguments):
        write_transcript("t.jsonl", talk.turns)
        return audit(sample, "capture", "t.jsonl", "--json", *arguments)

    return run


def faults(result):
    return [(turn["fault"], turn["place"]) for turn in result.json["turns"]]


@pytest.mark.parametrize("batch", [5000, 4])
def test_exactly_the_faulty_turns(talk, capture, monkeypatch, batch):
    monkeypatch.setattr(comparison, "BATCH_TURNS", batch)
    expected = []
    for number in range(3):
        line = talk.say("user", "yes", sent=[] if number == 1 else None)
        expected += [("lost", line)] * (number == 1)
        talk.say("assistant", "Done.")
    expected.append(("cut", talk.say("user", LONG, sent=[LONG[:300] + "..."])))
    expected.append(
        ("twice", talk.say("assistant", "Stored two times.", sent=["Stored two times."] * 2))
    )
    talk.exchange(1)
    talk.say("user", "One more thing to look at.")
    expected.append(
        ("wrong_peer", talk.say("assistant", "This is the agent speaking.", peer="ada"))
    )
    result = capture()
    assert (result.code, faults(result)) == (1, expected)


def test_what_clients_split_or_leave_out_is_no_fault(talk, capture):
    talk.say(
        "user", LONG, sent=[f"[Part {n + 1}/3] {LONG[n * 500 : n * 500 + 500]}" for n in range(3)]
    )
    talk.say("assistant", "Let me look first.", sent=[])
    talk.say(
        "assistant", f"So: {LONG}", sent=[f"So: {LONG[:700]}", f"[continued] {LONG[700:].strip()}"]
    )
    talk.say(
        "user",
        "Use the key abc123 for it.",
        sent=["Use the key for".replace(" for", " abc[REDACTED] for it.")],
    )
    talk.say("assistant", "I was about to", sent=[])
    talk.say("user", "[Request interrupted by user]", sent=[])
    talk.say("user", "<command-name>/clear</command-name>", sent=[])
    talk.say("user", "And then this one, please.")
    talk.say("assistant", "First block.", sent=[])
    talk.say("assistant", "Second block.", sent=["First block.\nSecond block."])
    result = capture()
    assert (result.code, faults(result), result.json["counts"]["left_out"]) == (0, [], 3)


def test_hook_runs_and_what_they_injected(talk, capture):
    for attachment in (
        {"type": "hook_success", "stdout": "ada likes rye", "toolUseID": "1"},
        {"type": "hook_additional_context", "content": ["ada likes rye"], "toolUseID": "1"},
        {"type": "hook_cancelled", "timedOut": True},
        {"type": "hook_cancelled", "timedOut": False},
        {"type": "hook_non_blocking_error"},
        {"type": "hook_non_blocking_error", "hookEvent": "Stop"},
    ):
        talk.turns.append(
            {"type": "attachment", "attachment": {"hookEvent": "UserPromptSubmit"} | attachment}
        )
    document = capture("--injected").json
    (row,) = document["hooks"]
    assert [row[end] for end in ("delivered", "empty", "failed", "timed_out")] == [1, 0, 1, 1]
    assert [row["excerpt"] for row in document["injected"]] == ["ada likes rye"]
    assert "injected" not in capture().json


@pytest.mark.parametrize(("source", "lost"), [("cli", ["row 6", "row 7"]), ("cron", [])])
def test_hermes_sends_only_completed_turns(audit, sample, source, lost):
    rows = [
        {"role": "user", "content": "This turn was interrupted."},
        {"role": "user", "content": "I like rye bread."},
        {"role": "assistant", "content": "Let me save that.", "tool_calls": "[{}]"},
        {"role": "tool", "content": "ok"},
        {"role": "assistant", "content": "Noted."},
        {"role": "user", "content": "This one went missing."},
        {"role": "assistant", "content": "So did its reply."},
    ]
    with open_hermes(
        "state.db", [row | {"timestamp": sample.now.timestamp()} for row in rows], source
    ):
        assert faults(audit(sample, "capture", "state.db", "--json")) == [
            ("lost", row) for row in lost
        ]


def test_no_transcript_is_not_a_clean_capture(audit, sample, tmp_path):
    assert audit(sample, "capture", tmp_path).code == 3
