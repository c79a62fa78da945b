import pytest

from honcho_audit.text.numbers import ungrounded_values


@pytest.mark.parametrize(
    ("said", "stated"), [("25000", "31000"), ("12500", "250"), ("2.4.1", "2.4.7")]
)
def test_a_value_that_nobody_said(sample, findings, said, stated):
    sample.derive([sample.say("chat", "ada", f"Use {said}.")], f"ada chose {stated}.", "bot")
    sample.say("chat", "ada", f"Only later: {stated}.")
    assert [finding["count"] for finding in findings(sample, "ungrounded-value")] == [1]


def test_all_that_the_deriver_saw_counts(sample, findings):
    sample.say("chat", "bot", "Shall I use 4096?")
    batch = [sample.say("chat", "ada", "Yes.")]
    sample.say("chat", "bot", "And port 8123?")
    batch.append(sample.say("chat", "ada", "Yes, for 1,250."))
    sample.say("chat", "bot", "That makes 7.25 each.")
    sample.derive(batch, "ada agreed to 4096, 8123, 1250 and 7.25 on March 9, 2026.")
    sample.deduce([sample.note("ada", "ada", "ada has 555 hens.")], "ada has 1110 legs to count.")
    assert findings(sample, "ungrounded-value") == []


@pytest.mark.parametrize(
    ("said", "stated", "ungrounded"),
    [
        ("about 25k", "25,000", []),
        ("about 25k", "31,000", ["31,000"]),
        ("예산은 3만이야", "30000", []),
        ("2만 5천", "25000", []),
        ("하지만 좋아", "25000", ["25000"]),
        ("two hundred and six", "206", []),
        ("17,5 Grad and 1.250 Euro", "17.5 and 1250", []),
        ("85% or .5 or 150.50", "0.85, 0.5 and 150.5", []),
        ("python 3.11.7", "v3.11", []),
        ("version 1.1", "version 1.2", ["1.2"]),
        ("nothing", "on 2026-03-14 at 09:30:15, since 2019, in May 2027, 42 times", []),
        ("nothing", "user-100200 likes sha256 and x86", []),
        ("two and a half, or half a dozen", "2.5, 0.85 and 4096", ["0.85", "4096"]),
        ("twelve dozen, a quarter each", "144 at 0.25", []),
        ("zero point eight five", "0.85, not 0.95", ["0.95"]),
        ("a hundred times", "31000", ["31000"]),
        ("next year", "a trip for 2027", []),
        ("nothing", "$2027 for 2030 tokens", ["2027", "2030"]),
        ("nothing", "a budget of 2000", ["2000"]),
    ],
)
def test_spellings(said, stated, ungrounded):
    assert ungrounded_values(stated, said, ["user-100200"]) == ungrounded
