"""A check gets what it declares and no more, so commands cannot disagree about it."""

from dataclasses import replace
from pathlib import Path

import pytest

from honcho_audit.checks import card_full, machine_text
from honcho_audit.checks.catalog import all_checks, needs_of
from honcho_audit.errors import AuditError
from honcho_audit.states import VECTORS, Need
from tests.examples import EXAMPLES, healthy


@pytest.fixture
def card_full_needing(monkeypatch):
    def declare(*needs):
        monkeypatch.setitem(all_checks(), "card-full", replace(card_full.CHECK, needs=needs))

    return declare


def result_of(document, check):
    return next(row for row in document["checks"] if row["id"] == check)


@pytest.mark.parametrize(
    ("need", "option"), [(Need.LOG, "--log=honcho.log"), (Need.READERS, "--reader=bot:ada")]
)
@pytest.mark.slow
def test_a_check_is_skipped_without_an_input_that_it_needs(audit, card_full_needing, need, option):
    Path("honcho.log").write_text('INFO: 127.0.0.1:5 - "GET /v3/workspaces HTTP/1.1" 200 OK\n')
    card_full_needing(need)
    skipped = result_of(audit(healthy(), "check", "--json").json, "card-full")
    assert skipped["outcome"] == "skipped" and option.partition("=")[0] in skipped["reason"]
    given = result_of(audit(healthy(), "check", "--json", option).json, "card-full")
    assert given["outcome"] == "passed"


@pytest.mark.parametrize("needs", [(), VECTORS[:1], VECTORS])
def test_a_check_sees_only_the_vectors_that_it_needs(audit, card_full_needing, monkeypatch, needs):
    seen = []

    def find(audit):
        seen.extend(fact for fact in sorted(audit.db.facts) if fact.endswith(".embedding"))
        return []

    monkeypatch.setattr(card_full, "find", find)
    card_full_needing(*needs)
    sample = healthy()
    sample.add("message_embeddings", id=1, embedding="[1,0]")
    sample.tables["documents"][0]["embedding"] = "[1,0]"
    assert audit(sample, "check", "--only=card-full").code == 0
    assert seen == ["documents.embedding", "message_embeddings.embedding"][: len(needs)]


def test_the_needs_of_a_check_include_those_of_the_checks_it_relies_on():
    first = replace(card_full.CHECK, needs=[Need.MESSAGE_VECTORS])
    second = replace(card_full.CHECK, needs=[Need.LOG], relies_on=[first])
    assert needs_of([second]) == {Need.MESSAGE_VECTORS, Need.LOG}


def test_a_check_fails_with_one_that_it_relies_on_and_both_run_once(audit, monkeypatch):
    calls = []

    def find(audit):
        calls.append(audit)
        raise AuditError("No room.")

    monkeypatch.setattr(machine_text, "find", find)
    sample = healthy()
    EXAMPLES["observer-gap"](sample, True)
    document = audit(sample, "check", "--json").json
    assert "relies on machine-text" in result_of(document, "observer-gap")["reason"]
    assert (document["exit_code"], len(calls)) == (3, 1)
