from unittest.mock import patch

from honcho_audit.honcho import SessionGroup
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


def test_each_user_is_not_looked_for_in_every_session(sample, findings):
    users = [f"user{number}" for number in range(40)]
    for user in users:
        sample.session(user, {user: USER, "bot": UNSET})
        sample.derive([sample.say(user, user, "I row.")], f"{user} rows.")
    look_up = SessionGroup.member
    with patch.object(SessionGroup, "member", autospec=True, side_effect=look_up) as member:
        found = findings(sample, "unread-drawer", "--reader", "bot:ada", "--limit", "0")
    assert len(found) == len(users)
    assert member.call_count < 10 * len(users)
