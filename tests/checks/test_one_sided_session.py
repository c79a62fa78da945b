from datetime import timedelta

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples.speakers import FINAL, replies

CHECK = "one-sided-session"


def session(sample, name, prompts=2, **columns):
    sample.session(name, {"ada": USER, "bot": AGENT}, **columns)
    for _ in range(prompts):
        sample.say(name, "bot", "Ready.")
        sample.say(name, "ada", "Go on.")
    return name


def test_marked_and_unmarked_replies(sample, findings):
    sample.session("marked", {"ada": UNSET, "coder": UNSET})
    for _ in range(30):
        replies(sample, 1, "marked", "coder", metadata=FINAL)
        replies(sample, 1, "marked", "coder", "[Tool] ")
    replies(sample, 60, session(sample, "unmarked"))
    sample.say("unmarked", "ada", "I am back.")
    found = {finding["subject"]: finding["count"] for finding in findings(sample, CHECK)}
    assert found == {"marked": 30, "unmarked": 60}


def test_near_misses(sample, findings):
    replies(sample, 29, session(sample, "short"), metadata=FINAL)
    replies(sample, 59, session(sample, "busy-turn"))
    replies(sample, 70, session(sample, "notes"), opening="[tool] ")
    replies(sample, 70, session(sample, "remarks"), metadata={"type": "assistant_intermediate"})
    replies(sample, 70, session(sample, "chunks"), opening="[Part 2/9] ", metadata=FINAL)
    replies(sample, 70, session(sample, "diary"), peer="ada")
    session(sample, "forecast")
    for _ in range(70):
        sample.wait(days=1)
        replies(sample, 1, "forecast")
    replies(sample, 70, session(sample, "job", prompts=1))
    replies(sample, 70, session(sample, "cron-main-1"))
    replies(sample, 70, session(sample, "helper", metadata={"isSubagent": True}))
    sample.session("alone", {"bot": AGENT})
    replies(sample, 70, "alone", metadata=FINAL)
    assert findings(sample, CHECK) == []


def test_prompts_that_were_uploaded_late(sample, findings):
    for reply in replies(sample, 40, session(sample, "dated"), metadata=FINAL):
        sample.say("dated", "ada", "Next.", created_at=reply["created_at"] - timedelta(seconds=5))
    replies(sample, 40, session(sample, "undated"), metadata=FINAL)
    replies(sample, 40, "undated", "ada")
    assert findings(sample, CHECK) == []


def test_scope_and_trace(sample, load, findings, traced):
    replies(sample, 40, metadata=FINAL)
    database = load(sample)
    found = findings(database, CHECK, "-s", "chat", "-p", "bot")
    assert len(found) == 1
    for step in ("Step 0", "Step 20", "Step 39"):
        assert traced(database, CHECK, step, "-p", "bot") == found
    assert traced(database, CHECK, "rye") == []
