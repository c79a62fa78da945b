import pytest


@pytest.mark.parametrize(
    "claim",
    [
        "ada is 25 years old",
        "ada's birthday is June 21st",
        "ada has a dog",
        "ada lives in NYC",
        "alice codes",
    ],
)
@pytest.mark.slow
def test_an_example_with_nothing_behind_it(sample, findings, claim):
    sample.derive([sample.say("chat", "ada", "Rerun the export.")], claim, "bot")
    assert [finding["count"] for finding in findings(sample, "prompt-example")] == [1]


def test_two_examples_in_a_card(sample, findings):
    sample.card("bot", "ada", ["ATTRIBUTE: Lives in NYC", "Age: 25"])
    assert [finding["count"] for finding in findings(sample, "prompt-example")] == [2]


def test_near_misses(sample, findings):
    for said, claim in (
        ("My beagle hates rain.", "ada has a dog"),
        ("I moved to Brooklyn.", "ada lives in NYC"),
        ("Alice is my sister.", "Alice is the sister of ada"),
        ("Мне четверть века исполнилось вчера вечером, представляешь?", "ada is 25 years old"),
    ):
        sample.say("chat", "bot", "Продолжай.")
        sample.derive([sample.say("chat", "ada", said)], claim)
    assert findings(sample, "prompt-example") == []
