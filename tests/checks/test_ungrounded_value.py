import pytest


@pytest.mark.parametrize(
    ("said", "stated"),
    [("25000", "31000"), ("12500", "250"), ("2.4.1", "2.4.7"), ("410만 원", "4.7 million won")],
)
def test_a_value_that_nobody_said(sample, findings, said, stated):
    sample.derive([sample.say("chat", "ada", f"Use {said}.")], f"ada chose {stated}.", "bot")
    sample.say("chat", "ada", f"Only later: {stated}.")
    assert [finding["count"] for finding in findings(sample, "ungrounded-value")] == [1]


def test_the_end_of_a_range_was_said(sample, findings):
    sample.derive([sample.say("chat", "ada", "Scan 1..4096.")], "ada scans 1..4096.")
    assert findings(sample, "ungrounded-value") == []


def test_all_that_the_deriver_saw_counts(sample, findings):
    sample.say("chat", "bot", "Shall I use 4096?")
    batch = [sample.say("chat", "ada", "Yes.")]
    sample.say("chat", "bot", "And port 8123?")
    batch.append(sample.say("chat", "ada", "Yes, for 1,250."))
    sample.say("chat", "bot", "That makes 7.25 each.")
    sample.derive(batch, "ada agreed to 4096, 8123, 1250 and 7.25 on March 9, 2026.")
    sample.deduce([sample.note("ada", "ada", "ada has 555 hens.")], "ada has 1110 legs to count.")
    assert findings(sample, "ungrounded-value") == []


@pytest.mark.parametrize("messages", [1, 3])
@pytest.mark.parametrize(
    ("said", "count"),
    [
        ("731", 0),
        ("값731개", 0),
        ("731.", 0),
        ("731, 5", 0),
        ("9731", 1),
        ("7319", 1),
        ("1731.5", 1),
    ],
)
def test_a_number_must_stand_whole(sample, findings, messages, said, count):
    texts = [said, "Hello.", "Bye."][:messages]
    sample.derive([sample.say("chat", "ada", text) for text in texts], "ada chose 731.")
    assert len(findings(sample, "ungrounded-value")) == count


@pytest.mark.parametrize("deleted", [None, *range(5)])
def test_a_deleted_message_may_have_said_it(sample, findings, deleted):
    turns = [sample.say("chat", peer, "Go on.") for peer in ("bot", "ada", "bot", "ada", "ada")]
    batch = [turn for turn in turns if turn["peer_name"] == "ada"]
    sample.derive(batch, "ada paid 1765.")
    sample.derive(batch, "ada has a dog")
    if deleted is not None:
        sample.tables["messages"].remove(turns[deleted])
    for check in ("ungrounded-value", "prompt-example"):
        assert len(findings(sample, check)) == (deleted is None), check
