from honcho_audit.sources.demo.builder import AGENT, UNSET, USER


def test_the_odd_session_is_named(sample, findings):
    sample.session("usual", {"ada": USER, "bot": AGENT})
    sample.session("odd", {"ada": USER, "bot": {"observe_me": False}})
    (finding,) = findings(sample, "config-drift")
    assert (finding["subject"], finding["evidence"]) == ("bot", ["odd"])


def test_near_misses(sample, findings):
    sample.session("dormant", {"ada": USER, "bot": UNSET})
    sample.wait(days=45)
    sample.session("null is the default", {"ada": UNSET, "bot": AGENT})
    sample.session("subagent-1", {"ada": AGENT, "bot": AGENT})
    sample.session("departed", {"ada": USER, "bot": UNSET})
    sample.once("session_peers", session_name="departed", peer_name="bot")["left_at"] = sample.now
    assert findings(sample, "config-drift") == []
