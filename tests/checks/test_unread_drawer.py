from honcho_audit.sources.demo.builder import AGENT, UNSET, USER


def test_copies_count_once(sample, findings):
    sample.session("code", {"ada": UNSET, "coder": UNSET, "bot": AGENT})
    for text in ("coder chose a port.", "coder wrote a test."):
        sample.derive([sample.say("code", "coder", text)], text, "bot")
    (finding,) = findings(sample, "unread-drawer", "--reader", "ada")
    assert (finding["subject"], finding["count"]) == ("coder", 2)


def test_a_reader_whose_drawer_is_empty(sample, findings):
    found = findings(sample, "unread-drawer", "--reader", "bot")
    assert any("is empty: bot's memory of itself" in finding["message"] for finding in found)


def test_near_misses(sample, findings):
    sample.session("apart", {"bob": USER})
    sample.derive([sample.say("apart", "bob", "Hello.")], "bob said hello.")
    sample.deduce(sample.tables["documents"][:1], "ada bakes.")
    sample.derive([sample.say("chat", "ada", "Rye again.")], "ada is fond of rye.")
    sample.dream("bot", "ada")
    assert findings(sample, "unread-drawer", "--reader", "bot:ada") == []
