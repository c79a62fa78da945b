"""A check that read only some of its rows does not pass."""

import pytest

from honcho_audit.sources.demo.builder import AGENT
from tests.examples import healthy


def many_peers(count):
    sample = healthy()
    for number in range(count):
        peer = f"p{number:02}"
        sample.card(peer, peer, ["ATTRIBUTE: Works at Hartwell"])
        said = sample.say("chat", "ada", "I like tea.")
        sample.derive([said], f"ada likes tea number {number}.", "bot")
    sample.note(peer, peer, f"{peer} no longer works at Hartwell.")
    return sample


def test_the_last_of_many_cards_is_read(findings):
    assert [f["subjects"] for f in findings(many_peers(61), "stale-card")] == [["p60"]]


@pytest.mark.parametrize(
    ("check", "limit", "numbers"),
    [
        ("stale-card", "analysis.memory.cards.MOST_CARDS", "4 most recently dreamt of 6 cards"),
        ("ungrounded-card", "analysis.memory.cards.MOST_CARDS", "of 6 cards"),
        ("wrong-speaker", "checks.wrong_speaker.NEWEST", "4 of 14 derived observations"),
        ("repeated-observation", "checks.repeated_observation.EACH_PEER", "4 of 15 observations"),
    ],
)
@pytest.mark.slow
def test_a_limit_that_was_reached_is_reported(audit, load, monkeypatch, check, limit, numbers):
    database = load(many_peers(6))
    assert "Partial" not in audit(database, "check", "--only", check).out
    monkeypatch.setattr(f"honcho_audit.{limit}", 4)
    document = audit(database, "check", "--only", check, "--json").json
    (result,) = (row for row in document["checks"] if row["id"] == check)
    assert result["outcome"] == "partial" and numbers in result["reason"]
    assert "1 read only part of the rows" in document["headline"]
    assert "Partial: it" in audit(database, "check", "--only", check, "--format", "junit").out


def test_queue_items_of_no_known_tenant_leave_the_check_incomplete(audit):
    sample = healthy("default")
    sample.enqueue(sample.say("chat", "ada", "Lost."), ["ada"], error="ValueError: no")
    sample.add("workspaces", name="home", tenant_id="other")
    result = audit(sample, "check", "--only", "queue-errors", "--tenant", "default")
    assert result.code == 3 and "1 failed queue item may be this tenant's" in result.text


def test_a_session_with_too_many_observers_is_refused(audit):
    sample = healthy()
    sample.session("hall", {f"p{number}": AGENT for number in range(201)})
    result = audit(sample, "check")
    assert result.code == 3 and "201 observers" in result.err
    assert audit(sample, "check", "-s", "chat").code == 0
