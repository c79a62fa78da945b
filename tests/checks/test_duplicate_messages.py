from datetime import timedelta

import pytest

from honcho_audit.analysis import repeated_texts
from honcho_audit.sources.demo.builder import USER

LONG = "Please move the meeting to the big room."


def again(sample, message, seconds=0.003, **columns):
    when = message["created_at"] + timedelta(seconds=seconds)
    place = {"session": message["session_name"], "peer": message["peer_name"]} | columns
    sample.say(text=message["content"], created_at=when, **place)


@pytest.mark.parametrize("most_repeated_texts", [1, 100])
def test_racing_writers_same_timestamp_and_resent_replies(
    sample, findings, monkeypatch, most_repeated_texts
):
    monkeypatch.setattr(repeated_texts, "MOST", most_repeated_texts)
    for message in (sample.say("chat", "ada", "ok"), sample.say("chat", "bot", "Done.")):
        again(sample, message)
    queued = sample.say("chat", "ada", LONG)
    reply = sample.say("chat", "bot", LONG, metadata={"type": "assistant_response"})
    again(sample, queued, 0)
    again(sample, reply, 900, metadata={"type": "assistant_prose"})
    assert [finding["count"] for finding in findings(sample, "duplicate-messages")] == [4]


def test_near_misses(sample, findings):
    sample.session("clone", {"ada": USER})
    message = sample.say("chat", "ada", LONG)
    again(sample, message, 6)
    again(sample, message, 0, session="clone")
    again(sample, message, 1, peer="bot")
    again(sample, sample.say("chat", "ada", "yes"), 2)
    again(sample, sample.say("chat", "bot", f"[Tool] {LONG}"), 1)
    assert findings(sample, "duplicate-messages") == []


def test_a_clone_repeats_nothing_but_its_later_turns_can(sample, findings):
    again(sample, sample.say("chat", "ada", LONG), 15)
    sample.wait(minutes=1)
    sample.clone("chat", "copy")
    assert findings(sample, "duplicate-messages") == []
    again(sample, sample.say("copy", "ada", LONG))
    assert [finding["count"] for finding in findings(sample, "duplicate-messages")] == [1]


def test_queued_turns_that_opened_their_session_are_no_clone(sample, findings):
    opened = sample.session("new", {"ada": USER})["created_at"]
    for _ in range(2):
        sample.enqueue(sample.say("new", "ada", LONG, created_at=opened), ["ada"])
    assert [finding["count"] for finding in findings(sample, "duplicate-messages")] == [1]


def test_a_copy_in_the_window_counts_though_its_original_is_earlier(sample, findings):
    message = sample.say("chat", "ada", LONG)
    for seconds in (3, 6):
        again(sample, message, seconds)
    since = (message["created_at"] + timedelta(seconds=5)).isoformat()
    found = findings(sample, "duplicate-messages", "--since", since)
    assert [finding["count"] for finding in found] == [1]
