import random
from datetime import UTC, datetime

import pytest

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.schemas import both_schemas

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


def talk(sample, turns, peer="ada", session="chat", tokens=60):
    return [sample.say(session, peer, f"Turn {n}.", token_count=tokens) for n in range(turns)]


@both_schemas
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
@pytest.mark.slow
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


def verdicts(audit, findings, sample):
    """What the check, `pipeline` and `trace` make of ada's turns."""
    ada = audit(sample, "pipeline", "--json", "-p", "ada").json["speakers"][0]
    trace = audit(sample, "trace", "Turn 7", "--json").json
    last = trace["messages"][-1]
    return (
        [finding["count"] for finding in findings(sample, "silent-deriver")],
        (ada["not_queued"], ada["no_observation"] - ada["not_queued"]),
        (last["fate"], last["never_queued"]),
    )


@pytest.mark.parametrize("witness", ["same speaker", "other session", "heartbeat", "import"])
@both_schemas
@pytest.mark.slow
def test_messages_that_were_never_queued(audit, sample, findings, witness):
    sample.purge()
    if witness != "same speaker":
        sample.wait(hours=1)
    if witness in ("same speaker", "other session"):
        sample.enqueue(sample.tables["messages"][0], ["ada"])
    session = "chat" if witness in ("same speaker", "heartbeat") else "other"
    if session == "other":
        opened = sample.now if witness == "import" else LONG_AGO
        sample.session(session, {"ada": USER}, created_at=opened)
    for message in talk(sample, 24, session=session):
        if witness != "heartbeat":
            message["created_at"] = LONG_AGO.replace(year=2021)
    assert verdicts(audit, findings, sample) == ([], (24, 0), ("no_observation", True))
    assert "LOST. It was said, but it was never queued" in audit(sample, "trace", "Turn 7").text


@both_schemas
@pytest.mark.slow
def test_an_item_that_waited_through_the_purge_vouches_for_no_other_session(
    audit, sample, findings
):
    waiting = sample.enqueue(sample.tables["messages"][0], ["ada"], processed=False)
    sample.session("other", {"ada": USER})
    for message in talk(sample, 24, session="other"):
        sample.enqueue(message, ["ada"])
    sample.purge()
    waiting["processed"] = True
    assert verdicts(audit, findings, sample) == ([24], (0, 24), ("no_observation", False))
    assert "posted with reasoning off" in findings(sample, "silent-deriver")[0]["message"]


@pytest.mark.slow
def test_queued_messages_that_gave_nothing_leave_no_doubt(audit, sample, findings):
    sample.heartbeat()
    for message in talk(sample, 24):
        sample.enqueue(message, ["ada"])
    assert verdicts(audit, findings, sample) == ([24], (0, 24), ("no_observation", False))
    assert "reasoning off" not in findings(sample, "silent-deriver")[0]["message"]


@pytest.mark.slow
def test_a_clone_is_never_derived(audit, sample, findings):
    sample.derive(talk(sample, 24), "ada took turns.")
    sample.clone("chat", "copy")
    sample.purge()
    assert verdicts(audit, findings, sample) == ([], (25, 0), ("no_observation", True))
    assert "session was cloned" in audit(sample, "trace", "Turn 7").text


@pytest.mark.parametrize("seed", range(3))
@both_schemas
@pytest.mark.slow
def test_exactly_the_listed_messages_count_as_derived(audit, sample, load, seed):
    chance = random.Random(seed)
    sample.session("long", {"cy": USER})
    said = talk(sample, 200, "cy", "long")
    for message in said[150:]:
        message["id"] += 2**40
    derived, position = set(), 0
    while batch := said[position : position + chance.choice([1, 1, 2, 7, 30])]:
        position += len(batch)
        ids = [message["id"] for message in batch]
        if listed := chance.choice([None, ids, ids[::-1], [*ids, "odd"], [[ids[0], ids[-1]]]]):
            sample.derive(batch, "cy spoke.", internal_metadata={"message_ids": listed})
            derived |= set(ids)
    database = load(sample)
    for first in (0, 70, 160):
        since = ["--since", said[first]["created_at"].isoformat()] * bool(first)
        (row,) = audit(database, "pipeline", "--json", "-p", "cy", *since).json["speakers"]
        expected = sum(message["id"] in derived for message in said[first:])
        assert (row["stored"], row["derived"]) == (200 - first, expected)


def test_messages_dated_ahead_are_derived_before_the_window(audit, sample):
    said = talk(sample, 3)
    sample.derive(said, "ada spoke.")
    sample.wait(hours=1)
    for message in said:
        message["created_at"] = sample.now
    (row,) = audit(sample, "pipeline", "--json", "--since", sample.now.isoformat()).json["speakers"]
    assert (row["stored"], row["derived"]) == (3, 3)
