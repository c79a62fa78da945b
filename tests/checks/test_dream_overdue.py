from pathlib import Path

import pytest

from tests.schemas import only_3_6


def fill(sample, count):
    sample.derive([sample.say("chat", "ada", "Much.")], "ada said much.")
    for number in range(count - 2):
        sample.note("ada", "ada", f"Fact {number}.", session_name="chat")


def overdue(findings, sample, hours=3):
    sample.wait(hours=hours)
    sample.heartbeat()
    return findings(sample, "dream-overdue")


def test_due_and_not_run(sample, findings):
    fill(sample, 50)
    assert [finding["evidence"] for finding in overdue(findings, sample)] == [["ada"]]


@pytest.mark.parametrize("case", ["49", "busy", "rested", "dreamt", "queued", "off", "threshold"])
def test_near_misses(sample, findings, settings, case):
    if case == "rested":
        sample.dream("ada", "ada")
    fill(sample, 49 if case == "49" else 60)
    if case == "dreamt":
        sample.dream("ada", "ada")
    elif case == "queued":
        drawer = {"observer": "ada", "observed": "ada"}
        sample.enqueue(
            sample.tables["messages"][0], [], task_type="dream", processed=False, payload=drawer
        )
    elif case == "off":
        sample.once("workspaces", name="home")["configuration"] = {"dream": {"enabled": False}}
    elif case == "threshold":
        settings("[honcho]\ndream_documents = 100")
    assert overdue(findings, sample, {"busy": 1, "dreamt": 20}.get(case, 3)) == []


def test_conclusions_from_the_api_schedule_no_dream(sample, findings):
    sample.wait(minutes=1)
    for number in range(60):
        sample.note("ada", "ada", f"Fact {number}.")
    (finding,) = overdue(findings, sample)
    assert "60 came through the API, and by default only the deriver" in finding["message"]
    assert "timer" not in finding["fix"]
    sample.derive([sample.say("chat", "ada", "More.")], "ada said more.")
    (finding,) = overdue(findings, sample)
    assert "API" not in finding["message"] and "timer" in finding["fix"]


@only_3_6
def test_a_failed_run_is_the_cause(sample, findings):
    fill(sample, 50)
    sample.dream_run("ada", "ada", "failed")
    (finding,) = overdue(findings, sample)
    assert finding["message"].endswith("Its last dream, begun at 2026-03-09 09:01, failed.")


@pytest.mark.parametrize(("session", "fix"), [("chat", "3.6.2"), (None, "session_id")])
def test_the_api_as_scheduler(sample, findings, session, fix):
    fill(sample, 50)
    sample.wait(minutes=1)
    sample.note("ada", "ada", "One more.", session_name=session)
    sample.wait(hours=3)
    sample.heartbeat()
    Path("server.env").write_text("DERIVER_SCHEDULER=api\n")
    [finding] = findings(sample, "dream-overdue", "--env-file", "server.env")
    assert fix in finding["fix"] and "only the deriver" not in finding["message"]
