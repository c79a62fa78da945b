from datetime import timedelta


def test_p95_over_the_budget(sample, findings):
    for _ in range(10):
        sample.derive([sample.say("chat", "ada", "Hello.")], "ada spoke.", after=200)
    (finding,) = findings(sample, "slow-derivation", "--max-latency", "1m")
    assert "is 3 min" in finding["message"] and "faster model" in finding["fix"]


def test_the_gate_is_named_when_it_is_the_cause(sample, findings):
    for _ in range(10):
        sample.derive([sample.say("chat", "ada", "Hello.")], "ada spoke.", after=1806)
    (finding,) = findings(sample, "slow-derivation", "--max-latency", "1m")
    assert "DERIVER_FLUSH_ENABLED" in finding["fix"]


def test_backdated_messages_are_not_slow(sample, findings):
    old = sample.say("chat", "ada", "Hello.", created_at=sample.now - timedelta(days=9))
    sample.derive([old], "ada spoke.")
    assert findings(sample, "slow-derivation", "--max-latency", "1m") == []
