import pytest

from honcho_audit.sources.demo.builder import AGENT, UNSET, USER
from tests.examples.speakers import direct_chat

CHECK = "merged-people"
TWO_PEOPLE = [
    ("main-telegram-dm-11", "main-telegram-dm-12"),
    ("work-discord-dm-900100200-77", "work-discord-dm-900100201"),
    ("main-slack-dm-T01ABCDEF-D01AAAAAA", "main-slack-dm-T01ABCDEF-D01BBBBBB-1700000000-000100"),
    ("main-email-dm-jo-ash-example-com", "main-email-dm-jo-elm-example-com"),
    ("main-whatsapp-dm-4915100001-s-whatsapp-net", "main-whatsapp-dm-4915100002-s-whatsapp-net"),
    ("main-matrix-dm-QwErTyUiOpAsDfGhJk-x-org", "main-matrix-dm-ZxCvBnMaSdFgHjKlQw-x-org"),
    ("main-signal-direct-4915100001-signal", "main-signal-direct-4915100002-signal"),
]
ONE_PERSON = [
    ("main-telegram-dm-1100234", "main-telegram-dm-1100234-7", "main-telegram-dm-1100234-8"),
    ("main-telegram-dm-11", "main-telegram-dm-11-7"),
    ("main-slack-dm-D01AAAAAA-1700000000-000100", "main-slack-dm-D01AAAAAA-1700000099-000200"),
    ("main-discord-dm-900100200", "work-discord-dm-900100201"),
    ("main-whatsapp-dm-4915100001-s-whatsapp-net", "main-whatsapp-dm-88100200300-lid"),
    ("main-signal-dm-4915100001", "main-signal-dm-0b1c2d3e-1111-2222-3333-444455556666"),
    ("main-bluebubbles-dm-iMessage-4915100001", "main-bluebubbles-dm-SMS-4915100001"),
    ("main-api_server-dm-100200", "main-api_server-dm-100201"),
    ("main-telegram-group-100200", "main-telegram-group-100201"),
]


def group(sample, name, turns, agent="agent-main"):
    sample.session(name, dict.fromkeys(turns.split(), USER) | {agent: UNSET})
    for peer in turns.split():
        sample.say(name, peer, f"Count {peer} in.")
        sample.say(name, agent, "Done.")


def chats_of(sample, cases):
    for number, keys in enumerate(cases):
        sample.workspace = f"case-{number}"
        for key in keys:
            direct_chat(sample, key)


def test_accounts_on_every_platform(sample, findings):
    chats_of(sample, TWO_PEOPLE)
    found = [(f["workspace"], f["subject"], f["count"]) for f in findings(sample, CHECK)]
    assert found == [(f"case-{number}", "ada", 2) for number in range(len(TWO_PEOPLE))]


def test_one_account_under_several_names(sample, findings):
    chats_of(sample, ONE_PERSON)
    assert findings(sample, CHECK) == []


def test_without_settings_the_person_is_who_opens_the_chat(sample, findings):
    for chat in (1, 2):
        direct_chat(sample, f"main-line-dm-{chat}", "zoe", {"zoe": UNSET, "bot": UNSET})
    assert [finding["subject"] for finding in findings(sample, CHECK)] == ["zoe"]


def test_a_peer_per_person_beside_a_silent_owner(sample, findings):
    for chat, person in enumerate(("ada", "bea", "cem")):
        members = {person: UNSET, "owner": USER, "bot": UNSET}
        direct_chat(sample, f"main-telegram-dm-{chat}", person, members)
    assert findings(sample, CHECK) == []


def test_senders_collapse(sample, findings):
    group(sample, "one", "bea cem bea owner owner owner")
    group(sample, "two", "bea dov owner owner owner owner", agent="bot")
    (finding,) = findings(sample, CHECK)
    assert (finding["subject"], finding["count"]) == ("owner", 7)
    assert "bea, cem and dov fell silent" in finding["message"]


def test_groups_that_only_change(sample, findings):
    group(sample, "late-joiner", "bea cem dov dov dov dov")
    group(sample, "late-owner", "bea cem owner owner owner bea")
    group(sample, "last-word", "bea cem owner owner")
    group(sample, "others-left", "owner bea cem owner owner owner")
    group(sample, "renamed", "bea bea owner owner owner")
    sample.session("renamed", {"cem": USER, "agent-other": AGENT})
    assert findings(sample, CHECK) == []


def test_scope_and_trace(sample, load, findings, traced):
    for chat in (1, 2):
        direct_chat(sample, f"main-telegram-dm-{chat}")
    group(sample, "club", "bea cem owner owner owner")
    database = load(sample)
    chats, senders = findings(database, CHECK)
    assert findings(database, CHECK, "-s", "agent-main-telegram-dm-1") == [chats]
    assert findings(database, CHECK, "-p", "owner") == [senders]
    assert findings(database, CHECK, "-s", "chat") == []
    assert traced(database, CHECK, "rye", "-s", "chat") == [chats]
    assert traced(database, CHECK, "Count owner") == [senders]
    assert traced(database, CHECK, "Count bea") == traced(database, CHECK, "Noted") == []


def test_no_repair_spreads_a_merged_peers_memory(audit, sample):
    for key in ("main-telegram-dm-1100234", "main-telegram-dm-2200567"):
        said = direct_chat(sample, key, "owner", {"owner": {}, "bot": {"observe_me": False}})
        sample.derive([said], f"owner has the number {key[-7:]}.")
    options = ("--reader", "bot:owner", "--json")
    fixes = [finding["fix"] for finding in audit(sample, "check", *options).json["findings"]]
    assert any(fix.startswith("Settle merged-people for owner first") for fix in fixes)
    assert "peers/owner/chat" not in " ".join(fixes)
    plan = audit(sample, "plan", *options)
    assert "peers/owner/chat" not in plan.out
    assert not any(step["scripted"] for step in plan.json["steps"])


@pytest.mark.parametrize("merged", [True, False])
def test_no_gap_is_filled_with_a_merged_peers_memory(audit, sample, findings, monkeypatch, merged):
    # Only so many rows are withheld one by one, and the rest of a larger gap is still reported.
    monkeypatch.setattr("honcho_audit.analysis.repair.copies.MOST_COPIES", 1)
    for key in ("main-telegram-dm-1100234", "main-telegram-dm-2200567")[: 1 + merged]:
        said = direct_chat(sample, key)
        sample.derive([said], "ada rows." if key.endswith("4") else "ada sings.")
    (gap,) = findings(sample, "observer-gap")
    assert gap["fix"].startswith("Settle merged-people for ada first") == merged
    steps = audit(sample, "plan", "--json").json["steps"]
    assert any(step["scripted"] for step in steps) != merged
