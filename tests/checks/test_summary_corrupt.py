import pytest


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("They met. " + "Then they agreed to look again. " * 30, "looping text"),
        ("他们同意再次检查日志。" * 40, "looping text"),
        ("The user wants a summary, so I will write one.</think>They met.", "leaked reasoning"),
    ],
)
def test_loops_and_reasoning(sample, findings, text, fault):
    sample.summary("chat", text)
    assert [finding["subject"] for finding in findings(sample, "summary-corrupt")] == [fault]


@pytest.mark.parametrize(
    "text",
    [
        " ".join(f"On day {n} they fixed bug {n * 7}." for n in range(300)),
        "Yes. " * 20,
        "They asked why the model prints a </think> tag, and how to strip `</think>`.",
    ],
    ids=["long", "short", "mention"],
)
def test_near_misses(sample, findings, text):
    sample.summary("chat", text)
    assert findings(sample, "summary-corrupt") == []
