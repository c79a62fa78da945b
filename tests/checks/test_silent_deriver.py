import pytest

from honcho_audit.sources.demo.builder import AGENT, USER


def talk(sample, turns, peer="ada", session="chat", tokens=60):
    return [sample.say(session, peer, f"Turn {n}.", token_count=tokens) for n in range(turns)]


def test_one_speaker_is_a_warning(sample, findings):
    talk(sample, 20)
    assert [(f["severity"], f["count"]) for f in findings(sample, "silent-deriver")] == [
        ("warning", 20)
    ]


def test_several_speakers_are_an_error_even_if_each_says_little(sample, findings):
    for peer in ("bob", "cy"):
        sample.session(peer, {peer: USER, "bot": AGENT})
        talk(sample, 12, peer, peer)
    assert [(f["severity"], f["count"]) for f in findings(sample, "silent-deriver")] == [
        ("error", 24)
    ]


def test_a_run_before_the_first_observation_is_only_a_note(sample, findings):
    sample.workspace = "late"
    sample.session("chat", {"ada": USER})
    sample.derive(talk(sample, 26)[-1:], "ada spoke.")
    assert [finding["severity"] for finding in findings(sample, "silent-deriver")] == ["info"]


@pytest.mark.parametrize("case", ["short", "small talk", "unobserved", "queued", "broken", "dedup"])
def test_near_misses(sample, findings, case):
    if case == "short":
        talk(sample, 19)
    elif case == "small talk":
        talk(sample, 60, tokens=3)
    elif case == "unobserved":
        talk(sample, 30, "bot")
    elif case == "queued":
        for message in talk(sample, 30):
            sample.enqueue(message, ["ada"], processed=False)
    elif case == "broken":
        sample.derive(talk(sample, 30)[15:16], "ada spoke.")
    else:
        sample.tables["documents"][0]["times_derived"] = 9
        for _ in range(30):
            talk(sample, 1)
    assert findings(sample, "silent-deriver") == []
