import pytest

from tests.examples import EXAMPLES, healthy
from tests.schemas import both_schemas


@both_schemas
def test_each_message_is_counted_once_and_the_gate_is_kept_apart(audit, sample):
    sample.derive([sample.say("chat", "ada", "Short.")], "ada was brief.", after=1807)
    sample.enqueue(sample.say("chat", "ada", "Fails."), ["ada"], error="OddError: x")
    sample.say("chat", "ada", "Gives nothing.")
    sample.derive([sample.say("chat", "ada", "Quick.")], "ada was quick.", after=3)
    item = sample.enqueue(sample.say("chat", "ada", "Waits."), ["ada"], processed=False)
    sample.add("queue_item_batches", work_unit_key=item["work_unit_key"])
    document = audit(sample, "pipeline", "--json").json
    ada, bot = document["speakers"]
    names = ("stored", "queued", "derived", "failed", "waiting", "no_observation")
    assert ([ada[name] for name in names], bot["not_observed"]) == ([6, 2, 3, 1, 1, 1], 1)
    assert (ada["latency_p50_seconds"], ada["latency_max_seconds"]) == (5, 7)
    assert (ada["gate_wait_max_seconds"], ada["total_max_seconds"]) == (1800, 1807)
    assert list(document["latency"]["histogram"].values()) == [0, 1, 2, 0, 0, 0, 0]
    assert document["state"] == "working"
    assert document["newest"]["messages"][-1]["excerpt"] == "Waits."


@pytest.mark.parametrize(
    ("item", "state"),
    [({"processed": False}, "stalled"), ({"error": "OddError: x"}, "failing"), ({}, "unknown")],
)
def test_the_first_word_says_whether_storing_works(audit, sample, item, state):
    sample.enqueue(sample.say("chat", "ada", "Hello."), ["ada"], **item)
    sample.wait(hours=2)
    screen = audit(sample, "pipeline", "--as-of", sample.now.isoformat()).out
    assert screen.startswith(f"{state.upper()}.")


@pytest.mark.parametrize(
    ("check", "state"), [("silent-deriver", "silent"), ("capture-stopped", "not capturing")]
)
def test_faults_that_leave_the_queue_empty(audit, sample, check, state):
    EXAMPLES[check](sample, True)
    document = audit(sample, "pipeline", "--json").json
    assert document["state"] == state and document["headline"].startswith(state.upper())


@pytest.mark.slow
def test_a_client_that_has_posted_nothing_for_days_is_not_working(audit):
    sample = healthy()
    sample.heartbeat()
    assert audit(sample, "pipeline", "--json").json["state"] == "working"
    sample.wait(days=4)
    sample.heartbeat()
    for window in ([], ["--since", "10m"]):
        document = audit(sample, "pipeline", "--json", *window).json
        assert (document["state"], document["exit_code"]) == ("quiet", 0)
        assert document["headline"].startswith("QUIET. The last message came 4 days ago")
    sample.say("chat", "ada", "Back again.")
    headline = audit(sample, "pipeline", "--agent", "bot", "--json").json["headline"]
    assert "Nothing has come from bot for 4 days" in headline
