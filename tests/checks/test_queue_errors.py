import pytest

from honcho_audit.honcho.queueing import error_class
from tests.schemas import both_schemas


def fail(sample, error, **columns):
    sample.enqueue(sample.say("chat", "ada", "Hello."), ["ada"], error=error, **columns)


@both_schemas
def test_errors_are_grouped_by_inner_cause(sample, findings):
    for address in ("0x7f2d", "0xab01"):
        fail(sample, f"RetryError: RetryError[<Future at {address} raised RateLimitError>]")
    fail(sample, "RateLimitError: slow down, said my private diary")
    fail(sample, "ValueError: too long", task_type="summary")
    found = findings(sample, "queue-errors")
    assert [(f["subject"], f["severity"], f["count"]) for f in found] == [
        ("representation: RateLimitError", "error", 3),
        ("summary: ValueError", "warning", 1),
    ]
    assert "diary" not in found[0]["message"]


def test_a_long_error_shows_its_own_end_and_no_part_of_a_key(audit, sample):
    opening = "ValueError: ".ljust(4982, ".")
    fail(sample, f"{opening} sk-q7Zr0m2Kx9vT4wn8Hd5lc3Yb {'and more ' * 200}it was refused")
    shown = " ".join(audit(sample, "check", "--only", "queue-errors", "--json").text.split())
    assert "q7Zr0m2K" not in shown and "it was refused" in shown


def test_near_misses(sample, findings):
    fail(sample, None)
    fail(sample, None, processed=False, payload={"_retry_attempts": 2})
    assert findings(sample, "queue-errors") == []


@pytest.mark.parametrize(
    ("error", "name"),
    [
        ("RepresentationSaveError: all failed: ValueError: too long", "ValueError"),
        ("RepresentationSaveError: all failed", "RepresentationSaveError"),
        ("openai.APIConnectionError: down", "APIConnectionError"),
        ("My Secret Plan", "an unclassified error"),
    ],
)
def test_error_class(error, name):
    assert error_class(error) == name


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Could not reach the model provider: Connection error.", "could not be reached"),
        ("Model provider returned HTTP 502", "answered with HTTP 5xx"),
    ],
)
def test_the_kind_of_outage_is_told(sample, findings, text, told):
    sample.enqueue(sample.say("chat", "ada", "Hi."), ["ada"], error=f"UpstreamLLMError: {text}")
    [finding] = findings(sample, "queue-errors")
    assert finding["subject"] == "representation: UpstreamLLMError"
    assert f"The model provider {told}." in finding["message"] and "base URL" in finding["fix"]
