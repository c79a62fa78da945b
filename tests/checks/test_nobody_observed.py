from honcho_audit.sources.demo.builder import AGENT, UNSET


def test_a_peer_level_setting_counts(sample, findings):
    sample.session("dark", {"bob": UNSET, "bot": AGENT})
    sample.once("peers", name="bob")["configuration"] = {"observe_me": False}
    sample.say("dark", "bob", "Remember this.")
    assert [finding["evidence"] for finding in findings(sample, "nobody-observed")] == [["dark"]]


def test_near_misses(sample, findings):
    sample.session("no talk", {"bot": AGENT})
    sample.session("off", {"bot": AGENT}, configuration={"reasoning": {"enabled": False}})
    sample.say("off", "bot", "Hello.")
    assert findings(sample, "nobody-observed") == []
