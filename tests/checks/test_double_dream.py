import pytest

from tests.examples import healthy
from tests.examples.speakers import premises
from tests.schemas import both_schemas

CHECK = "double-dream"


def dream(sample, known, wording):
    sample.deduce(known, f"ada {wording} early.")
    sample.deduce(known[::-1], f"ada tends to be one who {wording} early.", level="inductive")


@both_schemas
@pytest.mark.slow
def test_runs_in_quick_succession(sample, load, findings, traced):
    known = premises(sample)
    for wording in ("rises", "wakes", "starts"):
        dream(sample, known, wording)
        sample.wait(seconds=40)
    sample.deduce(known[:1], "ada owns an oven.")
    database = load(sample)
    (finding,) = findings(database, CHECK)
    assert (finding["subjects"], finding["count"]) == (["bot", "ada"], 4)
    assert traced(database, CHECK, "rises") == traced(database, CHECK, "starts") == [finding]
    assert traced(database, CHECK, "rye") == []


def test_one_dream_and_a_later_one(sample, findings):
    known = premises(sample)
    dream(sample, known, "rises")
    sample.deduce(known, "ada is tired by noon.")
    sample.wait(seconds=30)
    sample.deduce(known, "ada sleeps twice a day.")
    sample.wait(hours=9)
    dream(sample, known, "wakes")
    assert findings(sample, CHECK) == []


@both_schemas
def test_one_premise_no_premises_and_other_drawers(sample, findings):
    known = premises(sample)
    for observer in ("ada", "bot"):
        sample.deduce(known[:1], f"ada is up before {observer}.")
        sample.note("bot", "ada", f"ada likes {observer}.", level="deductive")
        ids = [premise["id"] for premise in known]
        sample.note(observer, "ada", "ada rests.", level="deductive", source_ids=ids)
        sample.wait(minutes=5)
    assert findings(sample, CHECK) == []


def test_a_second_dream_that_was_asked_for(sample, findings):
    known = premises(sample)
    dream(sample, known, "rises")
    sample.wait(minutes=4)
    payload = {"observer": "bot", "observed": "ada"}
    sample.add("queue", id=1, task_type="dream", payload=payload, processed=True)
    sample.wait(minutes=1)
    dream(sample, known, "wakes")
    assert findings(sample, CHECK) == []


def test_premises_that_are_partly_moved_to_their_table(findings):
    sample = healthy("default")
    known = premises(sample)
    moved = sample.deduce(known, "ada rises early.", source_ids=None)
    for position, premise in enumerate(known):
        link = {"derived_id": moved["id"], "source_id": premise["id"], "position": position}
        sample.add("document_sources", **link)
    sample.wait(minutes=5)
    sample.deduce(known, "ada wakes early.")
    assert [finding["count"] for finding in findings(sample, CHECK)] == [1]


def test_the_first_dream_may_lie_before_since(sample, findings):
    known = premises(sample)
    dream(sample, known, "rises")
    sample.wait(seconds=40)
    since = sample.now.isoformat()
    dream(sample, known, "wakes")
    assert [finding["count"] for finding in findings(sample, CHECK, "--since", since)] == [2]
