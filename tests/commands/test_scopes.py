"""From 3.1, Honcho copies a session's observations into a scope that it joins."""

from pathlib import Path

import pytest

from tests.examples.base import tell

pytestmark = pytest.mark.slow


def leave(sample, session, copies):
    membership = sample.once("session_peers", session_name=session, peer_name="scope.baking")
    membership["left_at"] = sample.now
    for row in copies:
        row["deleted_at"] = sample.now


@pytest.mark.parametrize("dreamt", [False, True])
def test_copies_and_their_dream_do_not_end_a_failure(audit, load, sample, dreamt):
    said = sample.say("chat", "ada", "I bake at dawn.")
    sample.enqueue(said, ["ada"], error="APIConnectionError: down")
    sample.wait(minutes=5)
    copies = sample.join_scope("chat", "baking")
    if dreamt:
        sample.deduce(copies, "ada eats bread.")
    database = load(sample)
    pipeline = audit(database, "pipeline", "--json").json
    assert pipeline["state"] == "failing"
    assert "Later work" not in pipeline["findings"][0]["message"]
    assert copies[0]["id"] not in [row["id"] for row in pipeline["newest"]["observations"]]


def test_copies_are_nothing_new(audit, load, sample):
    sample.wait(days=5)
    since = sample.now.isoformat()
    [copy] = sample.join_scope("chat", "baking")
    database = load(sample)
    assert audit(database, "pipeline", "--json").json["deriver"]["state"] == "absent"
    assert audit(database, "memory", "--since", since, "--json").json["observations"] == []
    why = audit(database, "why").text
    assert "1 message gave 2 observations" in why and "1 copy in scopes" in why
    original = copy["internal_metadata"]["copied_from"]
    for command in (["drawers", "scope.baking:ada"], ["grep", "rye", "--in", "all"]):
        assert f"A copy of {original}" in audit(database, *command).text


def test_a_copy_has_no_latency(audit, load, sample):
    sample.wait(days=5)
    [copy] = sample.join_scope("chat", "baking")
    del sample.tables["documents"][:2]
    database = load(sample)
    [row] = audit(database, "trace", "rye", "--json").json["observations"]
    assert row["copied_from"] == copy["internal_metadata"]["copied_from"]
    assert row["latency_seconds"] is None
    screen = audit(database, "trace", "rye").text
    assert "copied scope.baking's" in screen and "+5 days" not in screen
    assert "peers/ada/chat, scope baking" in screen
    assert audit(database, "pipeline", "--json").json["latency"]["total_max_seconds"] is None


def test_a_copy_of_an_old_value_is_not_a_later_one(audit, load, sample):
    tell(sample, "The oven is at 210.", "ada keeps the oven at 210.")
    sample.wait(days=1)
    sample.session("later", {"ada": {}})
    said = sample.say("later", "ada", "The oven is now at 230.")
    sample.derive([said], "ada keeps the oven at 230.")
    sample.wait(days=1)
    sample.join_scope("chat", "baking")
    database = load(sample)
    new, old = (audit(database, "trace", value, "--json").json for value in ("230", "210"))
    assert new["later_values"] == new["later"] == []
    assert [row["content"] for row in old["later_values"]] == ["ada keeps the oven at 230."]


def test_a_failed_backfill_counts_while_its_session_is_in_the_scope(audit, sample, findings):
    sample.join_scope("chat", "baking", "failed")
    assert [f["evidence"] for f in findings(sample, "backfill-failed")] == [["chat"]]
    for command in ("pipeline", "drawers", "why"):
        assert "into scope baking" in audit(sample, command).text
    leave(sample, "chat", [])
    assert findings(sample, "backfill-failed") == []


@pytest.mark.parametrize(("left", "severity"), [(True, "info"), (False, "warning")])
def test_a_session_that_left_explains_the_loss(audit, load, sample, left, severity):
    copies = sample.join_scope("chat", "baking")
    copies.append(sample.deduce(copies, "ada eats bread."))
    Path("before.sql").write_bytes(sample.dump())
    sample.wait(hours=1)
    for row in copies:
        row["deleted_at"] = sample.now
    if left:
        leave(sample, "chat", copies)
        sample.dream("scope.baking", "ada")
    diff = audit("diff", "before.sql", load(sample).dsn, "--json", "--as-of", "latest").json
    [loss] = (finding for finding in diff["new"] if finding["check"] == "lost-observations")
    assert loss["severity"] == severity and "dream" not in loss["message"]
    assert ("removed 2 because a session left" in loss["message"]) == left
