"""Public bug reports, re-created on a real Honcho with one workspace each."""

import pytest

from benchmarks.accuracy import load_trial
from tests.corpus import FOLDER, needs_corpus

pytestmark = [needs_corpus, pytest.mark.slow]
WRONG_MEMORY = {
    *("merged-people", "wrong-speaker", "relayed-message", "one-sided-session"),
    *("repeated-observation", "double-dream", "ungrounded-card", "stale-card"),
}
CAVEATS = {
    "conclusion-in-other-project": "other_session",
    "project-split-by-worktree": "other_session",
    "dedup-deletes-distinct-fact": "replaced_by_dedup",
    "fact-said-by-agent-dropped": "said_by_another",
}


@pytest.fixture
def field(audit, new_database):
    trial = load_trial(new_database(), FOLDER / "field/field-a.expected.json")
    return trial.answers["cases"], lambda *words: audit(trial.database, *words, "--json").json


def test_each_case_is_found_by_its_check_and_no_other_new_one(field):
    cases, run = field
    for case in cases:
        with_client = case["check"] == "client-contradicted"
        files = ["--client", FOLDER / "field" / case["files"]] if with_client else []
        found = {f["check"] for f in run("check", "-w", case["workspace"], *files)["findings"]}
        assert case["check"] in found or not case["check"], case["kind"]
        assert found & WRONG_MEMORY <= {case["check"]}, case["kind"]


def test_a_trace_names_the_fault_and_does_not_say_to_read_that_drawer(field):
    cases, run = field
    for case in (case for case in cases if "trace" in case):
        trace = run("trace", case["trace"], "-w", case["workspace"], "--fail-on", "warning")
        if case["check"] in WRONG_MEMORY and trace["verdict"] != "not_found":
            assert case["check"] in [finding["check"] for finding in trace["findings"]], case[
                "kind"
            ]
            assert "/chat" not in trace["next"], case["kind"]
            assert trace["exit_code"] == int(trace["verdict"] != "stored")
        if case["kind"] in CAVEATS:
            assert CAVEATS[case["kind"]] in [caveat["kind"] for caveat in trace["caveats"]]


@pytest.mark.parametrize(("name", "scope"), [("content-a", ["-w", "birch"]), ("talk-a", [])])
def test_healthy_conversations_raise_none(audit, name, scope):
    result = audit("check", "--dump", FOLDER / f"meaning/{name}.dump", *scope, "--json")
    assert WRONG_MEMORY.isdisjoint(finding["check"] for finding in result.json["findings"])
