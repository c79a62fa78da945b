"""What `trace` and `pipeline` make of the dream history of 3.6."""

from pathlib import Path

import pytest

from tests.examples import healthy


@pytest.fixture
def sample():
    return healthy("default")


def move_house(sample, *, row_is_gone=True):
    said = sample.say("chat", "ada", "I live in Ghent.")
    (old,) = sample.derive([said], "ada lives in Ghent.")
    sample.derive([said], "ada has a home.")
    sample.wait(hours=9)
    new = sample.note("ada", "ada", "ada moved to Lille.", level="deductive")
    sample.dream_away(old, new)
    if row_is_gone:
        sample.tables["documents"].remove(old)
    return old, new


@pytest.mark.parametrize("row_is_gone", [True, False])
@pytest.mark.slow
def test_a_dream_removed_it(audit, sample, load, row_is_gone):
    old, new = move_house(sample, row_is_gone=row_is_gone)
    database = load(sample)
    for wanted in (["Ghent"], ["lives in Ghent"], ["--regex", "Gh.nt"], [f"--id={old['id']}"]):
        document = audit(database, "trace", "--json", *wanted).json
        (removal,) = document["removed_by_dreams"]
        assert (removal["id"], removal["removed_at"]) == (old["id"], "2026-03-09T18:01:15Z")
        assert removal["replaced_by"] == {"id": new["id"], "content": new["content"], "live": True}
        assert document["headline"].startswith("LOST. A dream removed it from ada's memory")
    result = audit(database, "trace", "Ghent", "--json")
    assert (result.code, result.json["messages"][0]["fate"]) == (1, "deleted")
    assert "ada moved to Lille." in audit(database, "trace", "Ghent").text


@pytest.mark.slow
def test_from_a_dump(audit, sample):
    move_house(sample)
    sample.dream_run("bot", "ada", "failed")
    Path("honcho.sql").write_bytes(sample.dump())
    assert "A dream removed it" in audit("trace", "Ghent", "--dump", "honcho.sql").text
    assert "1 completed, 1 failed" in audit("pipeline", "--dump", "honcho.sql").text


def test_a_replacement_that_a_later_dream_removed(audit, sample):
    _, new = move_house(sample)
    sample.dream_away(new)
    sample.tables["documents"].remove(new)
    (removal,) = audit(sample, "trace", "Ghent", "--json").json["removed_by_dreams"]
    assert removal["replaced_by"] == {"id": new["id"], "content": new["content"], "live": False}


def test_a_live_copy_is_still_stored(audit, sample):
    sample.dream_away(sample.tables["documents"][1])
    document = audit(sample, "trace", "rye", "--json").json
    assert (document["verdict"], document["messages"][0]["fate"]) == ("stored", "derived")
    assert [row["observer"] for row in document["removed_by_dreams"]] == ["bot"]


def test_a_message_that_still_waits_was_not_removed(audit, sample):
    sample.say("chat", "ada", "Ghent is home.")
    waiting = sample.say("chat", "ada", "Ghent, I said.")
    sample.enqueue(waiting, ["ada"], processed=False)
    move_house(sample)
    for limit in ("1", "9"):
        assert audit(sample, "trace", "Ghent", "--limit", limit).out.startswith("PENDING")


@pytest.mark.slow
def test_other_tenants_and_workspaces_stay_apart(audit, sample):
    move_house(sample)
    for sample.tenant, sample.workspace in (("default", "work"), ("other", "home")):
        sample.session("desk", {"bob": {}})
        sample.say("desk", "bob", "Hello.")
    for scope in (["--tenant=other"], ["--tenant=default", "-w", "work"]):
        assert audit(sample, "trace", "Ghent", "--json", *scope).json["verdict"] == "not_found"
        assert audit(sample, "pipeline", "--json", *scope).json["dream_runs"] == []


@pytest.mark.slow
def test_credentials_in_the_history_are_masked(audit, sample):
    secret = "Zq7" + "vT2xLm9Rw4"
    text = f"ada connects with postgresql://app:{secret}@db/shop"
    notes = [sample.note("ada", "ada", text) for _ in range(2)]
    sample.dream_away(*notes)
    for form in ("table", "json", "csv", "html"):
        assert secret not in audit(sample, "trace", "connects", "--format", form).text


def test_pipeline_shows_failed_and_interrupted_runs(audit, sample):
    for status in ("completed", "failed", "interrupted", "running"):
        sample.wait(hours=9)
        sample.dream_run("bot", "ada", status)
    sample.wait(hours=25)
    sample.dream_run("ada", "ada", "running")
    sample.heartbeat()
    keys = ("observer", "completed", "failed", "interrupted", "running", "last_status")
    runs = audit(sample, "pipeline", "--json").json["dream_runs"]
    assert [[row[key] for key in keys] for row in runs] == [
        ["ada", 0, 0, 0, 1, "running"],
        ["bot", 1, 1, 2, 0, "interrupted"],
    ]
    assert "bot:ada 1 2 2026-03-10 21:00 interrupted" in audit(sample, "pipeline").text


@pytest.mark.parametrize("table", ["dream_runs", "dream_run_changes"])
@pytest.mark.slow
def test_a_role_that_may_not_read_it(audit, sample, load, table):
    move_house(sample)
    database = load(sample)
    reader = database.as_reader()
    database.sql(f"REVOKE SELECT ON {table} FROM {reader.keywords['user']}")
    trace, pipeline = audit(reader, "trace", "Ghent"), audit(reader, "pipeline")
    assert (trace.code, pipeline.code) == (1, 0)
    assert f"may not SELECT {table}" in trace.text
    assert ("1 dream on record" in pipeline.text) == (table != "dream_runs")
