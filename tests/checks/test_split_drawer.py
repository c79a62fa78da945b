from honcho_audit.sources.demo.builder import AGENT, UNSET


def converse(sample, session, **members):
    sample.session(session, {"ada": UNSET, "coder": UNSET} | members)
    for peer in ("ada", "coder"):
        sample.derive([sample.say(session, peer, "Hello there.")], f"{peer} said hello.")


def test_many_split_sessions_are_one_finding(sample, findings):
    for number in range(50):
        converse(sample, f"s{number}")
    converse(sample, "scoped", **{"scope.x": AGENT})
    (finding,) = findings(sample, "split-drawer")
    assert (finding["severity"], finding["count"]) == ("error", 51)


def test_near_misses(sample, findings):
    converse(sample, "observed", coder={"observe_others": True})
    converse(sample, "one derived", coder={"observe_me": False})
    sample.session("one speaks", {"ada": UNSET, "coder": UNSET})
    sample.say("one speaks", "ada", "Anyone?")
    assert findings(sample, "split-drawer") == []


def test_silent_only_when_readers_cover_every_speaker(sample, findings):
    converse(sample, "code")
    assert findings(sample, "split-drawer", "--reader", "ada")
    assert findings(sample, "split-drawer", "--reader", "ada", "--reader", "coder") == []
