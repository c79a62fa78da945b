"""A value that one row shows to be secret is masked in all, by every command."""

import shlex
from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import AGENT, USER
from tests.conclusions_api import Honcho
from tests.examples import add_healthy_talk, healthy
from tests.text.test_credentials import noise

pytestmark = pytest.mark.slow
LINES = [
    *("messages", "messages -s side", "grep router --in all --full", "trace router", "memory"),
    *("drawers ada", "pipeline", "check", "plan", "plan --forget router", "trace 'fix the wifi'"),
]


def with_a_bare(value):
    sample = healthy()
    sample.say("chat", "ada", f"my password is {value}.")
    sample.session("side", {"ada": USER, "bot": AGENT})
    said = sample.say("side", "ada", f"The router took {value} for the wifi.")
    sample.derive([said], f"ada has {value} on the router.")
    sample.card("bot", "ada", ["Name: Ada", f"Router: {value}"])
    sample.summary("side", f"ada typed {value} into the router.")
    return sample


@pytest.mark.parametrize(
    ("value", "large"),
    [("Tr4ck3dOwl91", False), ("Tr4ck3dOwl91", True), ("k9;Lm,2x#Q", True), ("quince", False)],
)
def test_no_command_prints_or_exports_it(audit, load, monkeypatch, value, large):
    monkeypatch.setattr("honcho_audit.analysis.audit.LARGE_ROWS", 1 if large else 10**5)
    database = load(with_a_bare(value))
    # In a large database, only the rows in scope are read for labels.
    for line in (line for line in LINES if not (large and "-s side" in line)):
        result = audit(database, *shlex.split(line), "-o", "-", "-o", "report.json")
        assert result.code in (0, 1) and result.out, line
        assert value not in result.text + Path("report.json").read_text(), line
    assert value not in audit(database, "grep", value).text
    assert value not in audit("diff", database.dsn, database.dsn, "--json").text
    audit(database, "export", "out")
    exported = "".join(path.read_text() for path in Path("out").glob("*.md"))
    assert "[masked] on the router" in exported and value not in exported


def test_a_label_in_another_workspace_counts(audit, load):
    sample = healthy()
    sample.say("chat", "ada", "My password is Tr4ck3dOwl91")
    sample.workspace = "shop"
    add_healthy_talk(sample)
    sample.note("ada", "ada", "ada types Tr4ck3dOwl91 daily.")
    assert "[masked]" in audit(load(sample), "trace", "daily", "-w", "shop").out


def test_every_row_with_it_is_counted_and_the_advice_removes_them(audit, findings):
    sample = with_a_bare("Tr4ck3dOwl91")
    sample.card("ada", "ada", [f"Client secret: {noise(10)}"])
    (finding,) = findings(sample, "secret-stored")
    assert finding["count"] == 6 and "No drawer" not in finding["fix"]
    audit(sample, *shlex.split(finding["fix"].rpartition(": audit ")[2]), "-o", "forget.sh")
    honcho = Honcho.holding(sample)
    assert honcho.run("forget.sh").returncode == 0
    assert honcho.cards == {("bot", "ada"): ["Name: Ada"], ("ada", "ada"): []}
    assert {row["content"] for row in honcho.rows} == {"ada likes rye bread."}


def test_a_default_password_does_not_mask_the_name_of_its_package(audit, sample):
    sample.say("chat", "ada", "Use postgresql://postgres:postgres@db/app")
    sample.say("chat", "ada", "I like postgres.")
    assert "I like postgres." in audit(sample, "messages").out


def test_a_token_with_nothing_to_say_what_it_is_only_warns(sample, findings):
    sample.say("chat", "ada", f"Here: {noise(40)}")
    assert [finding["severity"] for finding in findings(sample, "secret-stored")] == ["warning"]


def test_the_shown_sql_does_not_spell_it_out(audit):
    sample = with_a_bare("7304a91852")
    said = sample.tables["messages"][2]["public_id"]
    shown = audit(sample, "plan", f"--forget-id={said}", "--show-sql").err
    assert "find_observations" in shown and "91852" not in shown and b"91852".hex() not in shown


@pytest.mark.parametrize(
    ("turns", "bare"),
    [
        ([("ada", "The wifi password is Heron4417k!")], "Heron4417k"),
        ([("ada", "wifi password: Heron4417k")], "heron4417k"),
        ([("ada", "postgres://app:Heron%4044kite@db/app")], "Heron@44kite"),
        ([("ada", "my card PIN is 6172")], "6172"),
        ([("bot", "What is the password for the NAS?"), ("ada", "Heron4417k")], "Heron4417k"),
    ],
)
def test_it_is_masked_in_another_spelling_and_after_a_question(audit, load, turns, bare):
    sample = healthy()
    for peer, text in turns:
        sample.say("chat", peer, text)
    sample.note("ada", "ada", f"ada gets in with {bare} at home.")
    database = load(sample)
    assert "gets in with [masked] at home" in audit(database, "drawers", "ada").text
    audit(database, "export", "out")
    assert not any(bare in path.read_text() for path in Path("out").glob("*.md"))


def test_a_deleted_observation_still_says_what_is_secret(audit):
    sample = healthy()
    gone = sample.note("ada", "ada", "ada's VPN password is Heron4417k")
    gone["deleted_at"] = gone["created_at"]
    sample.note("ada", "ada", "ada dials in with Heron4417k")
    assert "dials in with [masked]" in audit(sample, "drawers", "ada").text


def test_a_state_a_year_and_a_plain_answer_are_not_spread(audit):
    sample = healthy()
    for peer, text in [
        ("ada", "password: required"),
        ("ada", "my PIN is 2019"),
        ("bot", "Did you change the password?"),
        ("ada", "Certainly"),
        ("ada", "Certainly a visa was required in 2019."),
    ]:
        sample.say("chat", peer, text)
    assert "Certainly a visa was required in 2019." in audit(sample, "messages").text
