from datetime import timedelta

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


def after_silence(sample, findings, gaps, days, *arguments):
    """Both speak after each gap, in days, and then nobody does."""
    for gap in gaps:
        sample.wait(days=gap)
        sample.say("chat", "ada", "Hello.")
        sample.say("chat", "bot", "Hello.")
    sample.wait(days=days)
    return findings(sample, "capture-stopped", "--as-of", sample.now.isoformat(), *arguments)


LOOSE = [1, 2, 1, 4, 3, 1, 2, 2]
WEEKDAYS = [1, 1, 1, 1, 3] * 2 + [1] * 4


@pytest.mark.parametrize(
    ("gaps", "days"),
    [([1] * 6, 5), (WEEKDAYS, 5), ([7] * 6, 18), (LOOSE, 11), ([1, 8, *[1] * 12], 21)],
)
@pytest.mark.slow
def test_an_unusual_silence_is_one_note(sample, findings, gaps, days):
    (note,) = after_silence(sample, findings, gaps, days)
    assert (note["severity"], note["subject"]) == ("info", "ada and bot")
    assert f"for {days} days" in note["message"] and f"at most {max(gaps)} day" in note["message"]
    assert findings(sample, "capture-stopped") == []


@pytest.mark.parametrize(
    ("gaps", "days"),
    [
        ([1, 1], 9),
        ([1, 9, 1, 2, 14, 1], 25),
        (WEEKDAYS, 4),
        ([7] * 6, 9),
        ([1] * 9, 31),
        (LOOSE, 9),
    ],
    ids=["new", "irregular", "long weekend", "weekly", "left", "loose"],
)
def test_usual_silences(sample, findings, gaps, days):
    assert after_silence(sample, findings, gaps, days) == []


def test_max_silence_replaces_the_note(sample, findings):
    assert after_silence(sample, findings, [1] * 9, 5, "--max-silence", "7d") == []


def test_a_fresh_import_of_old_talk_is_no_silence(sample, findings):
    began = sample.now
    sample.wait(days=15)
    for day in range(9):
        sample.say("chat", "ada", "Hello.", created_at=began + timedelta(days=day))
    assert findings(sample, "capture-stopped") == []
