from pathlib import Path

import pytest

from tests.schemas import both_schemas, only_3_6


def leave_waiting(sample, minutes, *, batch_row=True, tokens=10, **columns):
    message = sample.say("chat", "ada", "Hello.", token_count=tokens)
    item = sample.enqueue(message, ["ada"], processed=False, **columns)
    if batch_row:
        sample.add("queue_item_batches", work_unit_key=item["work_unit_key"])
    sample.wait(minutes=minutes)
    return item


def stalled(findings, sample, *arguments):
    found = findings(sample, "queue-stalled", "--as-of", sample.now.isoformat(), *arguments)
    return [(finding["severity"], finding["message"]) for finding in found]


@pytest.mark.parametrize(("minutes", "tokens"), [(45, 10), (20, 600)])
@both_schemas
def test_an_absent_deriver(sample, findings, minutes, tokens):
    leave_waiting(sample, minutes, tokens=tokens)
    ((severity, message),) = stalled(findings, sample)
    assert severity == "error" and "not to be running" in message


@both_schemas
def test_a_hung_deriver(sample, findings):
    item = leave_waiting(sample, 0)
    sample.add(
        "active_queue_sessions", work_unit_key=item["work_unit_key"], last_updated=sample.now
    )
    sample.wait(hours=9)
    ((severity, message),) = stalled(findings, sample)
    assert severity == "error" and "hung" in message


def test_a_key_that_honcho_cannot_parse_is_named(sample, findings):
    item = leave_waiting(sample, 600)
    item["work_unit_key"] = "representation:home:ada"
    ((_, message),) = stalled(findings, sample)
    assert f"Queue item {item['id']} has a work_unit_key" in message


def test_a_live_deriver_makes_it_a_warning(sample, findings):
    leave_waiting(sample, 600)
    sample.heartbeat()
    assert [severity for severity, _ in stalled(findings, sample, "-w", "home")] == ["warning"]


@only_3_6
@pytest.mark.parametrize("words", ["No batch row", "paused"])
def test_faults_of_3_6(sample, findings, words):
    paused = words == "paused"
    sample.add("tenants", derivation_paused=paused)
    leave_waiting(sample, 60 * paused, batch_row=paused, tenant_id="default")
    sample.heartbeat()
    ((severity, message),) = stalled(findings, sample)
    assert severity == "error" and words in message


@both_schemas
@pytest.mark.slow
def test_waiting_at_the_gate_is_no_fault(sample, findings, settings):
    leave_waiting(sample, 29)
    assert stalled(findings, sample) == []
    settings("[honcho]\nflush_enabled = true")
    assert stalled(findings, sample)
    sample.wait(days=3)
    settings("[honcho]\nbatch_max_age_seconds = 0")
    assert stalled(findings, sample) == []


@both_schemas
def test_work_that_was_just_claimed_is_in_progress(sample, findings):
    key = leave_waiting(sample, 600)["work_unit_key"]
    assert stalled(findings, sample)
    sample.add("active_queue_sessions", work_unit_key=key, last_updated=sample.now)
    assert stalled(findings, sample) == []


OLD_NAME = "DERIVER_REPRESENTATION_BATCH_MAX_TOKENS"
NEW_NAME = "DERIVER_REPRESENTATION_BATCH_WORK_UNIT_TARGET_TOKENS"


@pytest.mark.parametrize(
    ("variables", "tokens", "late"),
    [
        (f"{OLD_NAME}=50", 100, False),
        (f"{OLD_NAME}=50", 600, True),
        (f"{OLD_NAME}=4096", 2000, False),
        (f"{OLD_NAME}=4096\n{NEW_NAME}=50", 100, True),
    ],
)
def test_the_old_name_of_the_gate_is_only_ever_lenient(sample, findings, variables, tokens, late):
    Path("honcho.env").write_text(variables)
    leave_waiting(sample, 20, tokens=tokens)
    sample.heartbeat()
    assert bool(stalled(findings, sample, "--env-file", "honcho.env")) == late


@both_schemas
@pytest.mark.slow
def test_a_live_deriver_may_have_the_gate_of_3_0_11(audit, sample, findings):
    leave_waiting(sample, 20, tokens=600)
    sample.heartbeat()
    assert bool(stalled(findings, sample)) == bool(sample.tenant)
    assert ("600 of the 1,024 tokens" in audit(sample, "pipeline").text) != bool(sample.tenant)


def beat(sample, *gaps):
    for minutes in gaps:
        sample.wait(minutes=minutes)
        sample.heartbeat()


def deriver(audit, sample):
    document = audit(sample, "pipeline", "--json", "--as-of", sample.now.isoformat()).json
    return document["deriver"]["state"]


@both_schemas
@pytest.mark.slow
def test_a_stopped_heartbeat_is_a_note_only_where_an_idle_deriver_has_one(audit, sample, findings):
    beat(sample, *[5] * 12)
    sample.wait(minutes=67)
    found = stalled(findings, sample)
    assert audit(sample, "check", "--fail-on=warning", "--as-of", sample.now.isoformat()).code == 0
    assert findings(sample, "queue-stalled") == []
    if sample.tenant:
        assert (found, deriver(audit, sample)) == ([], "idle")
    else:
        ((severity, message),) = found
        assert (severity, deriver(audit, sample)) == ("info", "absent")
        assert "67 min ago. Before, it gave one about every 5 min" in message


@pytest.mark.parametrize(
    ("gaps", "minutes"),
    [([5] * 12, 14), ([5] * 3, 67), ([5, 90, 5, 5, 40, 5], 600), ([30] * 9, 67)],
)
def test_no_note_without_a_broken_rhythm(sample, findings, gaps, minutes):
    beat(sample, *gaps)
    sample.wait(minutes=minutes)
    assert stalled(findings, sample) == []


@both_schemas
@pytest.mark.slow
def test_a_deriver_that_worked_without_a_heartbeat_is_idle(audit, sample):
    sample.purge()
    sample.wait(hours=2)
    sample.derive([sample.say("chat", "ada", "I row.")], "ada rows.")
    sample.wait(hours=2)
    assert deriver(audit, sample) == "idle"
    sample.heartbeat(processed=False)
    assert deriver(audit, sample) == "idle"
    sample.wait(minutes=11)
    assert deriver(audit, sample) == "absent"


@only_3_6
@pytest.mark.parametrize(
    ("case", "is_noted"), [("silent", True), ("recent", False), ("busy", False), ("hidden", False)]
)
def test_an_idle_deriver_still_cleans_up(sample, findings, case, is_noted):
    if case != "hidden":
        sample.purge()
    sample.wait(hours=23 if case == "recent" else 26)
    if case == "busy":
        sample.derive([sample.say("chat", "ada", "I row.")], "ada rows.")
        sample.wait(hours=1)
    found = findings(sample, "queue-stalled", "--as-of", sample.now.isoformat())
    assert [(f["severity"], "every 12 hours" in f["message"]) for f in found] == [
        ("info", True)
    ] * is_noted
