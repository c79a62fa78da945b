import pytest

from honcho_audit.checks import stale_card
from honcho_audit.sources.demo.builder import USER
from tests.examples.base import tell
from tests.touching import counts_for, touched

WORKS, LIVES = "ATTRIBUTE: Works at Norvane", "ATTRIBUTE: Lives in Ghent"
STALE = [
    (WORKS, "X left Norvane in March."),
    (WORKS, "X said that she left Norvane."),
    (WORKS, "X quit her job at Norvane to teach."),
    (WORKS, "X has left Norvane and now works at Bellweather."),
    (WORKS, "X left Norvane for Bellweather, which she never expected."),
    ("ATTRIBUTE: Employer: Norvane", "X doesn't work at Norvane anymore."),
    ("ATTRIBUTE: Nurse at Norvane Clinic", "X no longer works at Norvane Clinic."),
    (LIVES, "X moved from Ghent to Lille."),
    ("IDENTITY: Location: Ghent", "X no longer lives in Ghent."),
    ("ATTRIBUTE: Vegan", "X is no longer a vegan."),
    ("ATTRIBUTE: Edits code in Emacs", "X switched from Emacs to Helix."),
    ("ATTRIBUTE: Drives a Volvo", "X sold her Volvo last month."),
    ("ATTRIBUTE: Plays the oboe", "X stopped playing the oboe."),
    ("ATTRIBUTE: Banks with Norvane", "X closed her Norvane account."),
    ("ATTRIBUTE: Buys flour from Norvane", "X no longer buys from Norvane."),
    ("ATTRIBUTE: Runs a blog on Inkpot", "X's blog is no longer hosted on Inkpot."),
    ("RELATIONSHIP: Partner: Tobias", "X broke up with Tobias."),
]
STANDING = [
    ("ATTRIBUTE: Allergic to dairy", "X gave up dairy."),
    ("ATTRIBUTE: Dairy-free diet", "X gave up dairy."),
    ("ATTRIBUTE: Sober, abstains from alcohol", "X gave up alcohol."),
    ("ATTRIBUTE: Trains at Norvane", "X just left Norvane and is heading home."),
    ("ATTRIBUTE: Uses a Chromebook", "X left her Chromebook to charge."),
    ("ATTRIBUTE: Expert in Postgres", "X migrated her blog from Postgres to SQLite."),
    ("ATTRIBUTE: Drinks coffee", "X no longer drinks coffee, except in the morning."),
    (WORKS, "X has not left Norvane."),
    (WORKS, "X wonders if she should have left Norvane."),
    (WORKS, "X's sister left Norvane."),
    (WORKS, "X said that Tobias left Norvane."),
    (WORKS, "X said her manager left Norvane."),
    (WORKS, "X is sad that the new CEO left Norvane."),
    ("ATTRIBUTE: Uses Slack", "X quit Slack and reopened it."),
    (WORKS, "Tobias left Norvane."),
    (WORKS, "X left her keys at Norvane."),
    (WORKS, "X left Norvane early."),
    (WORKS, "X left Bellweather for Norvane."),
    (WORKS, "X no longer works on Fridays at Norvane."),
    (WORKS, "X left Norvane.", "X is back at Norvane."),
    (WORKS, "X no longer runs."),
    (LIVES, "X left Ghent on Friday."),
    (LIVES, "X no longer works in Ghent."),
    (LIVES, "X moved from Lille to Ghent."),
    ("ATTRIBUTE: Works in Ghent", "X moved from Ghent to Lille."),
    ("ATTRIBUTE: Born in Ghent", "X no longer lives in Ghent."),
    ("ATTRIBUTE: From Ghent", "X moved from Ghent to Lille."),
    ("ATTRIBUTE: Formerly at Norvane", "X left Norvane."),
    ("ATTRIBUTE: Drinks coffee", "X no longer drinks coffee after noon."),
    ("ATTRIBUTE: Makes pottery", "X sold pottery."),
    ("ATTRIBUTE: Runs a bakery", "X closed the bakery for the holidays."),
    ("ATTRIBUTE: Takes a yoga class", "X cancelled her yoga class."),
    ("ATTRIBUTE: Drives a Volvo", "X replaced her Volvo with a newer Volvo."),
    ("RELATIONSHIP: Brother: Tobias", "X no longer lives with Tobias."),
]


def plant(sample, cases):
    """A peer for each case."""
    peers = {f"peer{chr(97 + number)}": case for number, case in enumerate(cases)}
    sample.session("all", dict.fromkeys(peers, USER))
    for peer, (line, *noted) in peers.items():
        sample.card(peer, peer, [line])
        for text in noted:
            sample.derive([sample.say("all", peer, "News.")], text.replace("X", peer))
    return peers


def test_withdrawn_lines(sample, findings):
    peers = plant(sample, STALE)
    found = {finding["subject"] for finding in findings(sample, "stale-card")}
    assert [case for peer, case in peers.items() if peer not in found] == []


def test_near_misses(sample, findings):
    peers = plant(sample, STANDING)
    assert [peers[finding["subject"]] for finding in findings(sample, "stale-card")] == []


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
