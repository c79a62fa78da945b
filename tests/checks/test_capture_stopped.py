import pytest

from honcho_audit.sources.demo.builder import AGENT, USER


def sessions(sample, pattern, minutes=60):
    """One session per character: x has talk, b only the bot's, and - none."""
    for kind in pattern:
        sample.wait(minutes=minutes)
        name = f"s{len(sample.tables['sessions'])}"
        sample.session(name, {"ada": USER, "bot": AGENT})
        for peer in {"x": ("ada", "bot"), "b": ("bot",), "-": ()}[kind]:
            sample.say(name, peer, "Hello.")


@pytest.mark.parametrize("pattern", ["xxxx-----", "xxxxbbbbb"])
def test_sessions_stay_empty(sample, findings, pattern):
    sessions(sample, pattern)
    assert [(f["severity"], f["count"]) for f in findings(sample, "capture-stopped")] == [
        ("warning", 5)
    ]


@pytest.mark.parametrize(
    ("pattern", "minutes"),
    [("xxxx--", 60), ("---x---x---x-----", 60), ("xx-----x", 60), ("xxxx------", 1)],
)
def test_near_misses(sample, findings, pattern, minutes):
    sessions(sample, pattern, minutes)
    assert findings(sample, "capture-stopped") == []


def test_max_silence(sample, findings):
    sample.wait(days=2)
    sample.say("chat", "bot", "Anyone?")
    (finding,) = findings(sample, "capture-stopped", "--max-silence", "1d")
    assert (finding["severity"], finding["subject"]) == ("error", "ada")
    assert findings(sample, "capture-stopped", "--max-silence", "3d") == []
