"""From 3.5, an observation can cite another speaker's message."""

import pytest

from honcho_audit.sources.demo.builder import UNSET
from tests.schemas import only_3_6

pytestmark = [only_3_6, pytest.mark.slow]
PROPOSAL = "Shall I order twelve sacks of spelt flour? The order number would be ZK-8812."


def agree(sample, agent="bot", reply="yes", cites_reply=True):
    proposal, answer = sample.say("chat", agent, PROPOSAL), sample.say("chat", "ada", reply)
    rows = sample.derive([answer], "ada wants twelve sacks of spelt flour.", "bot")
    sample.cite(rows, proposal, *[answer] * cites_reply)
    return proposal, answer, rows[0]


@pytest.mark.parametrize("fate", ["not_observed", "failed"])
def test_a_cited_proposal_was_not_derived(audit, load, sample, fate):
    sample.session("chat", {"aide": UNSET})
    agent = "aide" if fate == "failed" else "bot"
    proposal, _, row = agree(sample, agent)
    if fate == "failed":
        sample.enqueue(proposal, ["aide"], error="RateLimitError: slow down")
    database = load(sample)
    counts = {r["speaker"]: r for r in audit(database, "pipeline", "--json").json["speakers"]}
    assert (counts[agent]["derived"], counts[agent][fate]) == (0, counts[agent]["stored"])
    traced = audit(database, "trace", "ZK-8812", "--json").json
    [message] = traced["messages"]
    assert (traced["verdict"], message["fate"], message["became"]) == ("lost", fate, [])
    assert [citing["id"] for citing in message["cited_by"]] == [row["id"]]


def test_a_citation_beyond_the_limit_decides_nothing(sample, trace):
    for _ in range(2):
        sample.say("chat", "bot", "ZK-8812 is still open.")
    agree(sample)
    sample.say("chat", "bot", "ZK-8812 is still open.")
    traced = trace("ZK-8812", "--limit", "1")
    assert traced["verdict"] == "lost"
    assert [message["cited_by"] for message in traced["messages"]] == [[]]


def test_the_proposal_behind_a_yes_is_shown(audit, load, sample):
    proposal, answer, row = agree(sample)
    database = load(sample)
    for command, key in (
        (["trace", "spelt"], "observations"),
        (["trace", f"--id={row['id']}"], "observations"),
        (["memory"], "observations"),
        (["drawers", "ada"], "observations"),
        (["why", "spelt flour"], "matches"),
    ):
        [found] = (r for r in audit(database, *command, "--json").json[key] if r["id"] == row["id"])
        assert found["source_message"] == answer["public_id"]
        assert found["context"]["public_id"] == proposal["public_id"]
        screen = audit(database, *command).text
        assert "ZK-8812" in screen and "dedup" not in screen


@pytest.mark.parametrize(
    ("cited", "reply", "is_found"),
    [
        ("other", "The delivery van broke down near the harbour this morning.", True),
        ("both", "The delivery van broke down near the harbour this morning.", False),
        ("none", "The delivery van broke down near the harbour this morning.", False),
        ("other and gone", "The delivery van broke down near the harbour this morning.", False),
        ("other", "Sounds good, go ahead with that plan today.", False),
        ("other", "Spelt flour gives the loaves at the bakery their taste.", False),
    ],
)
def test_citing_only_another_speaker_is_evidence(audit, load, sample, cited, reply, is_found):
    other = sample.say("chat", "bot", "Spelt flour makes the best crust.")
    own = sample.say("chat", "ada", reply)
    rows = sample.derive([own], "ada prefers spelt flour.", "bot")
    messages = {"other": [other], "both": [other, own], "none": []}
    sample.cite(rows, *messages.get(cited, [other, {"public_id": "gone"}]))
    database = load(sample)
    found = audit(database, "check", "--only", "wrong-speaker", "--json").json["findings"]
    assert len(found) == is_found
    traced = audit(database, "trace", f"--id={rows[0]['id']}", "--json").json
    assert len(traced["findings"]) == is_found
    if is_found:
        assert traced["observations"][0]["doubt"]["reason"] == "other_speaker"


def test_a_yes_excuses_citing_only_the_proposal(sample, findings):
    agree(sample, cites_reply=False)
    assert findings(sample, "wrong-speaker") == []
