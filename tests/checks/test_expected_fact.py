import pytest

from honcho_audit.service.commands import check
from tests.examples import healthy

FACTS = {
    'text = "rye"': None,
    'text = "rye"\nworkspace = "home"\nreader = "bot:ada"\nmax_latency = "10s"': None,
    'text = "walrus"\nabsent = true': None,
    'text = "rye"\nreader = "bot"\nabsent = true': None,
    'text = "walrus"': ("error", "is not found"),
    'text = "Noted"': ("error", "observe_me false"),
    'text = "rye"\nreader = "bot"': ("error", "is stranded"),
    'text = "rye"\nmax_latency = 2': ("error", "took 5.0 s"),
    'text = "rye"\nabsent = true': ("error", "should be gone"),
    'text = "Noted"\nabsent = true': ("warning", "chat can still find it"),
}


def test_each_fact_alone_and_all_in_one_pass(sample, load, findings, settings):
    database, one_by_one = load(sample), []
    for fact, expected in FACTS.items():
        settings(f"[[expect]]\n{fact}")
        found = findings(database, "expected-fact")
        assert [(f["severity"], expected[1] in f["message"]) for f in found] == (
            [(expected[0], True)] if expected else []
        ), fact
        one_by_one += found
    settings("".join(f"[[expect]]\n{fact}\n" for fact in FACTS))
    together = findings(database, "expected-fact")
    assert [(f["severity"], f["evidence"]) for f in together] == [
        (f["severity"], f["evidence"]) for f in one_by_one
    ]


def test_a_mistyped_workspace_does_not_pass_for_absent(audit, sample, settings):
    settings('[[expect]]\ntext = "rye"\nworkspace = "hom"\nabsent = true')
    result = audit(sample, "check")
    assert result.code == 3 and "Did you mean home?" in result.text


def test_a_named_fact_keeps_its_text_out_of_reports(audit, sample, settings):
    settings('[[expect]]\nname = "old loaf"\ntext = "rye"\nabsent = true')
    output = audit(sample, "check", "--format", "junit").out
    assert "old loaf" in output and "rye" not in output


@pytest.mark.parametrize(("arrives", "code"), [(True, 0), (False, 1)])
def test_wait_looks_again_in_a_new_transaction(
    audit, sample, load, settings, monkeypatch, arrives, code
):
    database, naps = load(sample), []

    def nap(seconds):
        naps.append(seconds)
        if arrives:
            database.sql("UPDATE documents SET content = 'ada saw a walrus.'")

    monkeypatch.setattr(check, "sleep", nap)
    monkeypatch.setattr(check, "monotonic", lambda: sum(naps))
    settings('[[expect]]\ntext = "walrus"')
    assert audit(database, "check", "--wait", "3s").code == code
    assert len(naps) == (1 if arrives else 3)


def test_a_baseline_that_accepts_a_slow_fact_does_not_accept_a_missing_one(audit, sample, settings):
    settings('[[expect]]\ntext = "rye"\nmax_latency = 1')
    assert audit(sample, "check", "--write-baseline", "base.json").code == 0
    sample.tables["documents"].clear()
    assert audit(sample, "check", "--baseline", "base.json").code == 1


def test_a_gate_at_which_no_check_could_run_does_not_pass(audit, sample):
    result = audit(sample, "check", "--only", "expected-fact")
    assert result.code == 3 and "no fact is given" in result.text


def test_facts_that_share_a_pass_are_found_in_every_spelling(sample, findings):
    spellings = {
        25000: "2만 5천",
        31000: "31K",
        4100000: "4.1 Million",
        7250: "7,250",
        60000: "6 万",
    }
    for spelling in spellings.values():
        sample.note("ada", "ada", f"ada counted {spelling}.")
    options = [f"--expect={value}" for value in (*spellings, 26000)]
    assert [f["subject"] for f in findings(sample, "expected-fact", *options)] == ["26000"]


@pytest.mark.parametrize(
    ("text", "stored", "fails"),
    [
        ("D'Souza", "ada sees Dr D\u2019Souza.", True),
        ("2340", "ada earns $2,340.00.", True),
        ("Renee", "ada met Renée.", True),
        ("0.35", "ada uses 0,35.", True),
        ("Ann", "ada is planning a trip.", False),
        ("0.35", "ada uses 10.35.", False),
    ],
)
@pytest.mark.slow
def test_an_absent_fact_fails_on_any_spelling_or_near_match(audit, settings, text, stored, fails):
    sample = healthy()
    sample.note("ada", "ada", stored)
    fact = f'[[expect]]\ntext = "{text}"\nabsent = true\n'
    # With a second fact, the searches share their passes.
    for facts in (fact, fact + '[[expect]]\ntext = "quince"\nabsent = true'):
        settings(facts)
        assert audit(sample, "check", "--only", "expected-fact").code == int(fails)


@pytest.mark.slow
def test_more_facts_than_one_pass_takes(sample, findings):
    sample.note("ada", "ada", "ada has locker 1119.")
    facts = [word for number in range(1000, 1120) for word in ("--expect", number)]
    assert len(findings(sample, "expected-fact", *facts)) == 119
