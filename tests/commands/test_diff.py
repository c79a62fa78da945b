from pathlib import Path
from string import ascii_lowercase

import pytest

from honcho_audit.sources.demo.builder import USER
from tests.examples import EXAMPLES, healthy


@pytest.mark.slow
def test_a_change_that_stops_a_drawer(audit, sample, load):
    sample.session("idle", {"bob": USER})
    sample.derive([sample.say("idle", "bob", "Hello.")], "bob said hello.")
    Path("before.sql").write_bytes(sample.dump())
    sample.session("chat", {"bot": {"observe_me": True}})
    sample.derive([sample.say("chat", "ada", "I row.")], "ada rows.")
    after = load(sample).dsn
    result = audit("diff", "before.sql", after, "--json", "--as-of", "latest")
    diff = result.json
    changes = {row["observer"]: row["change"] for row in diff["drawers"]}
    assert changes == {"ada": "grew", "bob": "idle", "bot": "stopped"}
    settings = [(row["setting"], row["after"]) for row in diff["settings"]]
    assert settings == [("observe_me", True), ("observe_others", False)]
    assert (result.code, [finding["check"] for finding in diff["new"]]) == (1, ["split-drawer"])
    same = audit("diff", after, after)
    assert same.code == 0 and same.out.startswith("Still: split-drawer.")


@pytest.mark.parametrize(
    ("gone", "dreamt", "severity", "code"),
    [(2, False, "warning", 0), (12, False, "error", 1), (12, True, "info", 0)],
)
@pytest.mark.slow
def test_a_loss_is_in_the_headline_though_the_drawer_grew(audit, gone, dreamt, severity, code):
    sample = healthy()
    rows = [sample.note("ada", "ada", f"ada knows {letter}.") for letter in ascii_lowercase]
    Path("before.sql").write_bytes(sample.dump())
    sample.wait(hours=1)
    for row in rows[:gone]:
        sample.tables["documents"].remove(row)
    for letter in ascii_lowercase:
        sample.note("ada", "ada", f"ada likes {letter}.", id=letter)
    if dreamt:
        sample.dream("ada", "ada")
    Path("after.sql").write_bytes(sample.dump())
    result = audit("diff", "before.sql", "after.sql", "--json")
    assert result.json["headline"].startswith(f"LOST {gone} of 28 observations.")
    (loss,) = [f for f in result.json["new"] if f["check"] == "lost-observations"]
    assert (loss["severity"], result.code) == (severity, code)


@pytest.mark.slow
def test_without_a_reader_no_headline_is_an_all_clear(audit, sample, load):
    dsn = load(sample).dsn
    for command in (["check", "--dsn", dsn], ["diff", dsn, dsn]):
        for readers in ([], ["--reader", "bot:ada"]):
            answer = audit(*command, *readers, "--json").json
            assert answer["recall_checked"] == bool(readers)
            assert answer["headline"].endswith("Recall was not checked.") != bool(readers)


@pytest.mark.slow
def test_a_dream_is_known_by_its_count_alone(audit):
    sample = healthy()
    sample.note("ada", "ada", "ada owns a peel.")
    sample.dream("ada", "ada")
    Path("before.sql").write_bytes(sample.dump())
    sample.tables["documents"].remove(sample.tables["documents"][0])
    drawer = sample.once("collections", observer="ada", observed="ada")
    drawer["internal_metadata"]["dream"]["last_dream_document_count"] = 1
    Path("after.sql").write_bytes(sample.dump())
    new = audit("diff", "before.sql", "after.sql", "--json").json["new"]
    assert [f["severity"] for f in new if f["check"] == "lost-observations"] == ["info"]


def test_a_loss_leads_even_outside_the_window(audit, load):
    sample = healthy()
    rows = [sample.note("ada", "ada", f"ada has plant {number}.") for number in range(30)]
    sample.wait(days=5)
    sample.say("chat", "ada", "Hello again.")
    before = load(sample)
    for row in rows:
        row["deleted_at"] = sample.now
    after = load(sample)
    for window in ([], ["--since", "1d"]):
        result = audit("diff", before.dsn, after.dsn, "--as-of", "latest", "--json", *window)
        assert result.code == 1
        assert result.json["headline"].startswith(
            "LOST 30 of 32 observations. ada's memory of itself fell from 31 to 1."
        )


def test_a_wiped_card_leads_the_headline(audit, load):
    sample = healthy()
    sample.card("bot", "ada", ["Name: Ada", "No nuts"])
    before = load(sample).dsn
    sample.card("bot", "ada", [])
    result = audit("diff", before, load(sample).dsn, "--fail-on", "warning")
    assert result.code == 1 and result.out.startswith("LOST most of 1 card.")


@pytest.mark.parametrize("runs", [True, False])
def test_a_finding_is_fixed_only_if_its_check_ran(audit, load, runs):
    faulty = healthy()
    EXAMPLES["embedding-failed"](faulty, True)
    after = load(healthy())
    reader = after.as_reader()
    if not runs:
        after.sql(f"REVOKE SELECT ON message_embeddings FROM {reader.keywords['user']}")
    diff = audit("diff", load(faulty).dsn, reader.dsn, "--as-of", "latest", "--json").json
    outcomes = {check["id"]: check["outcome"] for check in diff["checks"]}
    assert outcomes["embedding-failed"] == ("passed" if runs else "errored")
    assert [finding["check"] for finding in diff["fixed"]] == (["embedding-failed"] if runs else [])
