import pytest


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
def test_an_absent_deriver(sample, findings, minutes, tokens):
    leave_waiting(sample, minutes, tokens=tokens)
    ((severity, message),) = stalled(findings, sample)
    assert severity == "error" and "not to be running" in message


def test_a_hung_deriver(sample, findings):
    item = leave_waiting(sample, 0)
    sample.add(
        "active_queue_sessions", work_unit_key=item["work_unit_key"], last_updated=sample.now
    )
    sample.wait(hours=9)
    ((severity, message),) = stalled(findings, sample)
    assert severity == "error" and "hung" in message


def test_a_live_deriver_makes_it_a_warning(sample, findings):
    leave_waiting(sample, 600)
    sample.heartbeat()
    assert [severity for severity, _ in stalled(findings, sample, "-w", "home")] == ["warning"]


@pytest.mark.parametrize("sample", ["default"], indirect=True)
@pytest.mark.parametrize("words", ["No batch row", "paused"])
def test_faults_of_3_6(sample, findings, words):
    paused = words == "paused"
    sample.add("tenants", derivation_paused=paused)
    leave_waiting(sample, 60 * paused, batch_row=paused, tenant_id="default")
    sample.heartbeat()
    ((severity, message),) = stalled(findings, sample)
    assert severity == "error" and words in message


def test_waiting_at_the_gate_is_no_fault(sample, findings, settings):
    leave_waiting(sample, 29)
    assert stalled(findings, sample) == []
    settings("[honcho]\nflush_enabled = true")
    assert stalled(findings, sample)
    sample.wait(days=3)
    settings("[honcho]\nbatch_max_age_seconds = 0")
    assert stalled(findings, sample) == []


def test_work_that_was_just_claimed_is_in_progress(sample, findings):
    key = leave_waiting(sample, 600)["work_unit_key"]
    assert stalled(findings, sample)
    sample.add("active_queue_sessions", work_unit_key=key, last_updated=sample.now)
    assert stalled(findings, sample) == []
