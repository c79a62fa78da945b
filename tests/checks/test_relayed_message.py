import pytest

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples.speakers import REPORT

CHECK = "relayed-message"
KOREAN = "밤새 제분소 아홉 곳을 비교했고 강가에 있는 곳을 추천합니다."


def test_agents_known_by_settings_metadata_or_timing(sample, findings):
    sample.session("side", {"bot": AGENT, "coder": UNSET, "scout": UNSET})
    sample.say("side", "bot", KOREAN, token_count=40)
    sample.say("side", "coder", f"1. {REPORT}", metadata={"type": "assistant_response"})
    sample.wait(hours=3)
    sample.say("side", "scout", REPORT)
    for text in (KOREAN, f"1. {REPORT}", REPORT):
        sample.say("chat", "ada", text, token_count=40)
    (finding,) = findings(sample, CHECK)
    assert (finding["subject"], finding["count"]) == ("ada", 3)
    assert "bot, coder and scout" in finding["message"]


def test_near_misses(sample, findings):
    sample.session("side", {"bea": USER, "agent-two": AGENT, "cem": UNSET})
    cases = {
        "two people forward it": [("side", "bea"), ("chat", "ada")],
        "an agent reads it back": [("chat", "ada"), ("chat", "bot"), ("chat", "ada")],
        "two agents share a greeting": [("side", "agent-two"), ("chat", "bot")],
        "a group repeats it": [("side", "cem"), ("side", "bea")],
    }
    for case, turns in cases.items():
        for session, peer in turns:
            sample.say(session, peer, f"{case}: {REPORT}")
    sample.say("chat", "bot", REPORT)
    sample.say("chat", "ada", f"You said: {REPORT}")
    sample.clone("chat", "copy")
    sample.wait(days=2)
    sample.say("chat", "ada", REPORT)
    sample.workspace = "other"
    sample.session("chat", {"ada": USER, "bot": AGENT})
    sample.say("chat", "ada", REPORT, created_at=sample.tables["messages"][-2]["created_at"])
    assert findings(sample, CHECK) == []


@pytest.mark.slow
def test_scope_and_trace(sample, load, findings, traced):
    sample.session("side", {"bot": AGENT})
    sample.say("side", "bot", REPORT)
    sample.derive([sample.say("chat", "ada", REPORT)], "ada surveyed millers.")
    sample.say("chat", "ada", REPORT.replace("flour", "paper"))
    database = load(sample)
    found = findings(database, CHECK, "-s", "chat", "--since", "1m")
    assert len(found) == 1
    assert traced(database, CHECK, "surveyed", "-p", "ada") == found
    assert traced(database, CHECK, "flour", "-s", "side") == found
    assert traced(database, CHECK, "paper") == findings(database, CHECK, "-s", "side") == []
