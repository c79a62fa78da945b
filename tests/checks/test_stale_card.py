import pytest

from honcho_audit.checks import stale_card
from honcho_audit.sources.demo.builder import USER
from tests.examples.base import tell
from tests.touching import counts_for, touched

WORKS, LIVES = "ATTRIBUTE: Works at Norvane", "ATTRIBUTE: Lives in Ghent"


def plant(sample, cases):
    """A peer for each case."""
    peers = {f"peer{chr(97 + number)}": case for number, case in enumerate(cases)}
    sample.session("all", dict.fromkeys(peers, USER))
    for peer, (line, *noted) in peers.items():
        sample.card(peer, peer, [line])
        for text in noted:
            sample.derive([sample.say("all", peer, "News.")], text.replace("X", peer))
    return peers


def test_a_withdrawn_line_is_a_note_until_it_is_stated_again(audit, sample):
    plant(
        sample, [(WORKS, "X left Norvane."), (WORKS, "X left Norvane.", "X is at Norvane again.")]
    )
    result = audit(sample, "check", "--only", "stale-card", "--fail-on", "warning", "--json")
    found = [(finding["subject"], finding["severity"]) for finding in result.json["findings"]]
    assert (found, result.code) == ([("peera", "info")], 0)


def test_a_trace_names_only_what_it_touches(sample, findings, monkeypatch):
    sample.card("bot", "ada", [WORKS, LIVES])
    left = tell(sample, "I left.", "ada left Norvane.")
    other = tell(sample, "Enough.", "ada no longer rows.")
    traces = (
        *(touched(lines=[WORKS]), touched(observations=left)),
        *(touched(lines=[LIVES]), touched(observations=other), touched()),
    )
    counts = counts_for(findings, monkeypatch, sample, "stale-card", *traces)
    assert counts == [[1], [1], [], [], []]


@pytest.mark.parametrize(("later", "stale"), [(2, True), (3, False)])
def test_each_peer_gets_its_own_newest_rows(sample, findings, monkeypatch, later, stale):
    monkeypatch.setattr(stale_card, "NEWEST", 3)
    chores = [f"X did chore {number}." for number in range(20)]
    withdrawn, busy = (WORKS, "X left Norvane.", *chores[:later]), (WORKS, *chores)
    # The shared walk takes 30 rows: none of the first peer's, and only the last of the second's.
    plant(sample, [withdrawn, withdrawn, busy, (WORKS, *chores[later:8]), withdrawn])
    found = [finding["subject"] for finding in findings(sample, "stale-card")]
    assert found == (["peera", "peerb", "peere"] if stale else [])
