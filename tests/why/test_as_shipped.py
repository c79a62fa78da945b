"""A client that works as its makers ship it is no error, in any command."""

import json

import pytest

from honcho_audit.sources.demo.builder import UNSET, Sample
from tests.other_stores import write
from tests.why.installs import hermes, working

PLUGIN = {"peerName": "ada", "apiKey": "k", "hosts": {"claude_code": {"workspace": "home"}}}


def with_claude(*, marked):
    sample, mark = Sample("home"), {"session_affinity": "s"} if marked else {}
    sample.session("s", {"ada": UNSET, "claude": UNSET})
    said = sample.say("s", "ada", "I keep bees.", metadata=mark)
    sample.derive([said], "ada keeps bees.")
    reply = {"type": "assistant_response", **mark}
    said = sample.say("s", "claude", "I set the smoker timer to 4413.", metadata=reply)
    sample.derive([said], "claude set the smoker timer to 4413.")
    write("config.json", json.dumps(PLUGIN))
    return sample


@pytest.mark.parametrize(
    ("marked", "arguments", "severities"),
    [
        (True, [], {"info"}),
        (False, ["--client", "config.json"], {"info"}),
        (False, [], {"error"}),
        (True, ["--reader", "ada"], {"error"}),
        (True, ["--client", "config.json", "--expect", "bees"], {"info"}),
        (True, ["--client", "config.json", "--expect", "4413"], {"error"}),
    ],
)
def test_an_unread_drawer_is_a_note_until_it_is_wanted(audit, marked, arguments, severities):
    result = audit(with_claude(marked=marked), "check", "--json", *arguments)
    routing = [f for f in result.json["findings"] if f["check"].endswith("-drawer")]
    assert {finding["severity"] for finding in routing} == severities
    assert result.code == ("error" in severities)


def test_the_design_leads_only_if_it_strands_the_fact(why, load):
    database = load(with_claude(marked=True))
    assert why(database, "do I keep bees", "--from", "config.json")["stage"] is None
    found = why(database, "smoker timer", "--from", "config.json", code=0)
    assert found.off == {"recall": "odd"} and "only in claude's memory" in found["headline"]


def test_a_prompt_with_reasoning_off_is_not_counted_as_derived(audit):
    sample = working(0)
    batch = [sample.say("chat", "ada", text) for text in ("I row.", "ok", "I sail.")]
    for message in batch[::2]:
        sample.enqueue(message, ["ada"])
    sample.derive(batch, "ada rows and sails.", "bot")
    (row,) = audit(sample, "pipeline", "--json").json["speakers"]
    assert (row["derived"], row["not_queued"]) == (2, 1)


def test_a_dream_that_left_nothing_is_not_shown_as_dreamt(audit):
    sample = working(2)
    sample.dream("bot", "ada")
    assert "Dreamt: 0 of 2 drawers. A dream left nothing in bot's" in audit(sample, "pipeline").text


def test_hermes_with_tools_stores_only_partly(audit):
    hermes(recallMode="tools")
    assert " partly " in audit("clients", "files/honcho.json").text
