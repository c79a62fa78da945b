"""Honcho's ingest API can store messages without queueing them."""

import pytest

from tests.schemas import only_3_6

pytestmark = [only_3_6, pytest.mark.slow]


def ingest(sample, derivation, reasoning_disabled=False):
    for number in range(20):
        said = sample.say("chat", "ada", f"Ledger entry K{number}X is settled.", token_count=60)
        sample.add(
            "ingest_records",
            message_public_id=said["public_id"],
            derivation=derivation,
            reasoning_disabled=reasoning_disabled,
        )
    sample.wait(minutes=20)
    sample.purge()


@pytest.mark.parametrize(
    ("derivation", "is_off", "fate", "column"),
    [
        ("deferred", False, "deferred", "deferred"),
        ("pending", False, "pending", "waiting"),
        ("queued", True, "reasoning_off", "not_observed"),
        ("queued", False, "no_observation", "no_observation"),
    ],
)
def test_the_record_gives_the_fate(audit, load, sample, derivation, is_off, fate, column):
    ingest(sample, derivation, is_off)
    database, is_silent = load(sample), fate == "no_observation"
    pipeline = audit(database, "pipeline", "--json").json
    assert [f["check"] for f in pipeline["findings"]] == ["silent-deriver"] * is_silent
    assert {row["speaker"]: row[column] for row in pipeline["speakers"]}["ada"] == 20
    [message] = audit(database, "trace", "K7X", "--json").json["messages"]
    assert (message["fate"], "imported" in message["explanation"]) == (fate, not is_silent)
    assert ("deriver BROKEN" in audit(database, "why", "K7X").text) == is_silent


def test_an_import_that_is_never_queued_is_overdue(audit, sample, findings):
    ingest(sample, "pending")
    sample.wait(hours=2)
    sample.heartbeat()
    assert [finding["count"] for finding in findings(sample, "queue-stalled")] == [20]
    assert audit(sample, "pipeline", "--json").json["state"] == "stalled"


def test_records_that_cannot_be_read_are_warned_of(audit, load, sample):
    ingest(sample, "deferred")
    database = load(sample)
    database.sql("ALTER TABLE ingest_records RENAME derivation TO state")
    assert "ingest_records" in audit(database, "pipeline").text
