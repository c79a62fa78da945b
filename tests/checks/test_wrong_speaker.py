import pytest

from honcho_audit.sources.demo.builder import UNSET
from tests.leads.test_speakers import AGENTS, CREDITED, WRONG
from tests.touching import counts_for, touched


def talk(sample, turns, noted, session="room"):
    """Each speaker's turns make one batch. An observation opens with its peer's name."""
    turns = [turn.split(": ", 1) for turn in turns]
    sample.session(session, {peer: UNSET for peer, _ in turns})
    said = [sample.say(session, peer, text) for peer, text in turns]
    batches = ([m for m in said if text.startswith(m["peer_name"])] for text in noted)
    return said, [sample.derive(b, text)[0] for b, text in zip(batches, noted, strict=True)]


@pytest.mark.parametrize("case", ["after the last turn", "an echo"])
def test_check_memory_and_trace_agree(audit, load, sample, findings, case):
    turns, noted, peer, count = WRONG[case]
    talk(sample, turns, noted)
    database = load(sample)
    (finding,) = findings(database, "wrong-speaker", "-p", peer)
    assert (finding["subjects"], finding["count"]) == ([peer], count)
    doubts = audit(database, "memory", "--json").json["doubts"]
    listed = {row["observation"]["id"] for row in doubts if row["reason"] == "other_speaker"}
    assert listed == set(finding["evidence"])
    for row_id in listed:
        trace = audit(database, "trace", f"--id={row_id}", "--json").json
        assert trace["observations"][0]["doubt"]["reason"] == "other_speaker"
        assert "wrong-speaker" in [row["check"] for row in trace["findings"]]


def test_a_batch_that_lost_a_message_is_not_judged(sample, findings):
    said, _ = talk(sample, AGENTS, CREDITED)
    sample.tables["messages"].remove(said[0])
    assert findings(sample, "wrong-speaker") == []


def test_a_trace_names_only_what_it_touches(sample, findings, monkeypatch):
    said, noted = talk(sample, AGENTS, [*CREDITED, "kofi is on a train."])
    traces = (
        touched(observations=noted[:1]),
        touched(messages=said[2:3]),
        touched(observations=noted[2:], messages=said[3:]),
        touched(),
    )
    counts = counts_for(findings, monkeypatch, sample, "wrong-speaker", *traces)
    assert counts == [[2], [2], [], []]
