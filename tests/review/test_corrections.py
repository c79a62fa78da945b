"""What the other commands make of verdicts, and plans that correct a fact."""

import re
import shlex
from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import UNSET
from tests.conclusions_api import Honcho
from tests.examples import EXAMPLES
from tests.examples.base import tell
from tests.text.test_credentials import noise

RIGHT = "The van takes 900 kg, not 500 kg, says 정비소."


def texts(honcho, observer):
    return [row["content"] for row in honcho.drawer(observer)]


def going(audit, sample, *arguments):
    plan = audit(sample, "plan", "--json", *arguments).json["forget"]
    return sorted({row["excerpt"] for row in [*plan["observations"], *plan["cards"]]})


@pytest.fixture
def load_limit(sample):
    """A wrong value in two drawers and on a card, and a true use of the same number."""
    tell(sample, "It takes 500 kg.", "ada's van takes 500 kg.")
    sample.card("bot", "ada", ["IDENTITY: Ada", "ATTRIBUTE: Van takes 500 kg", "Rows"])
    return tell(sample, "I live at 500.", "ada's house number is 500.")[1]["id"]


@pytest.mark.slow
def test_the_right_fact_is_written_first_everywhere_and_only_once(audit, sample, load_limit):
    audit(sample, "plan", "--forget=500", "--remember", RIGHT, f"--keep={load_limit}", "-o", "c.sh")
    steps = re.findall(r"(?m)^honcho (\w+)", Path("c.sh").read_text())
    assert steps == ["copy", "copy", "prune", "delete"]
    honcho = Honcho.holding(sample)
    assert [honcho.run("c.sh").returncode for _ in range(2)] == [0, 0]
    for observer in ("ada", "bot"):
        assert texts(honcho, observer) == [
            "ada likes rye bread.",
            "ada's house number is 500.",
            RIGHT,
        ]
    assert honcho.rows[-1]["session_id"] == "chat"
    assert honcho.cards == {("bot", "ada"): ["IDENTITY: Ada", f"ATTRIBUTE: {RIGHT}", "Rows"]}


def test_a_second_plan_spares_the_right_fact_though_it_quotes_the_wrong_value(audit, sample):
    sample.note("ada", "ada", RIGHT)
    sample.card("bot", "ada", [f"ATTRIBUTE: {RIGHT}"])
    result = audit(sample, "plan", "--forget=500", "--remember", RIGHT, "--json")
    assert (result.code, result.json["forget"]["observations"]) == (1, [])
    assert not any(step["scripted"] for step in result.json["steps"])


@pytest.mark.usefixtures("load_limit")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--remember", "x"], "belong to a plan that forgets"),
        (["--forget", "van", "--remember", " "], "--remember is empty"),
        (["--forget", "van", "--remember", f"Use ghp_{noise(36)}"], "credential"),
        (["--forget", "van", "--keep", "mistyped"], "No observation or card line"),
        (["--reviewed"], "no review file"),
    ],
)
def test_a_plan_that_cannot_be_meant_is_refused(audit, sample, arguments, cause):
    result = audit(sample, "plan", *arguments)
    assert (result.code, result.out, cause in result.text) == (2, "", True)


def test_reviewed_removes_the_wrong_and_outdated_and_nothing_else(audit, sample, record):
    rye = sample.tables["documents"][0]["id"]
    ids = [
        tell(sample, "So.", text)[0]["id"]
        for text in ("ada sails.", "ada pays 40.", "ada pays 55.", "ada loves rye.")
    ]
    sample.card("bot", "ada", ["TRAIT: Ada sails", "ada sails and rows"])
    record(wrong=ids[:1], outdated=[ids[1:3]], repeats=[[rye, ids[3]]])
    assert going(audit, sample, "--reviewed") == ["TRAIT: Ada sails", "ada pays 40.", "ada sails."]
    assert going(audit, sample, "--reviewed", f"--keep={ids[0]}") == ["ada pays 40."]
    assert going(audit, sample, "--reviewed", "-p", "bot") == []


@pytest.mark.parametrize("fate", ["deleted", "wrong", "outdated by the old one"])
def test_an_outdated_row_stays_if_nothing_sound_replaces_it(audit, sample, record, fate):
    old, new = (tell(sample, "So.", f"ada pays {n}.") for n in (40, 55))
    record(outdated=[[old[0]["id"], new[0]["id"]]])
    if fate == "deleted":
        for row in new:
            row["deleted_at"] = sample.now
    else:
        record(
            **{"wrong": [new[0]["id"]]}
            if fate == "wrong"
            else {"outdated": [[new[0]["id"], old[0]["id"]]]}
        )
    assert going(audit, sample, "--reviewed") == ["ada pays 55."] * (fate == "wrong")
    assert "all that remains of its fact" in audit(sample, "plan", "--reviewed").text


def test_a_verdict_on_a_card_line_lasts_as_long_as_its_text(audit, sample, review):
    sample.card("bot", "ada", ["Van takes 500 kg"])
    review("--wrong", review("--json").json["card_lines"][0]["label"])
    sample.card("bot", "ada", ["Rows", "Van takes 500 kg"])
    assert going(audit, sample, "--reviewed") == ["Van takes 500 kg"]
    assert "judged wrong" in audit(sample, "trace", "500").text
    sample.card("bot", "ada", ["Van takes 900 kg"])
    assert going(audit, sample, "--reviewed") == []


def test_a_row_that_later_talk_gave_again_stays_until_a_person_insists(
    audit, sample, review, record
):
    rows = tell(sample, "I may get a dog.", "ada has a dog.")
    review(f"--wrong={rows[0]['id']}")
    for row in rows:
        row["times_derived"] = 2
    assert "may be true by now" in audit(sample, "plan", "--reviewed").text
    record(wrong=[rows[0]["id"]])
    assert going(audit, sample, "--reviewed") == []
    review(f"--wrong={rows[0]['id']}")
    assert going(audit, sample, "--reviewed") == ["ada has a dog."]


def test_a_drawer_that_would_know_neither_value_is_named(audit, sample, record):
    old, _ = tell(sample, "900.", "ada pays 900.")
    (new,) = sample.derive([sample.say("chat", "ada", "950.")], "ada pays 950.")
    record(outdated=[[old["id"], new["id"]]])
    (warning,) = audit(sample, "plan", "--reviewed", "--json").json["warnings"]
    assert warning.startswith("An outdated row goes from bot's memory of ada, which lacks")


def test_one_persons_right_fact_is_not_written_about_another(audit, sample, record):
    rows = [sample.note("bot", peer, f"{peer} is a vet.") for peer in ("ada", "bot")]
    record(wrong=[row["id"] for row in rows])
    line = ["plan", "--reviewed", "--remember", "ada's sister is a vet.", "--json"]
    assert audit(sample, *line).code == 2
    (home,) = audit(sample, *line, "-p", "ada").json["forget"]["remembered_in"]
    assert home["observed"] == "ada"


def test_a_lead_is_dismissed_for_good_until_a_newer_row_comes(audit, sample, review):
    def changes():
        return audit(sample, "memory", "--json").json["changes"]

    tell(sample, "40 euros for the gym.", "ada pays 40 euros for the gym.")
    tell(sample, "Now 55 euros for the gym.", "ada now pays 55 euros for the gym.")
    assert [lead["strong"] for lead in changes()] == [True]
    (dismiss,) = re.findall("audit review (--fine .*)", audit(sample, "memory").out)
    review(*shlex.split(dismiss))
    assert changes() == []
    tell(sample, "Now 70 euros for the gym.", "ada now pays 70 euros for the gym.")
    assert len(changes()) == 1


def test_a_weak_lead_is_only_behind_verbose(audit, sample):
    tell(sample, "It is raining on the shed.", "ada owns a small vineyard.")
    assert [lead["strong"] for lead in audit(sample, "memory", "--json").json["doubts"]] == [False]
    assert "may not support" not in audit(sample, "memory").text
    assert "may not support" in audit(sample, "memory", "--verbose").text


def test_a_digest_is_one_screen_that_leads_with_verdicts_and_ends_with_review(
    audit, sample, record
):
    EXAMPLES["stale-card"](sample, True)
    rows = [tell(sample, "So.", f"ada has {'very ' * n}many hats.")[0] for n in range(30)]
    record(wrong=[row["id"] for row in rows[:20]])
    lines = audit(sample, "memory", "--since", "1d").out.splitlines()
    assert len(lines) <= 40 and lines[-1] == "  audit review --since=1d"
    assert next(line for line in lines[lines.index("") :] if line) == "Judged, and still stored"


@pytest.mark.slow
@pytest.mark.parametrize("command", [["trace", "500"], ["why", "van takes 500 kg"]])
def test_a_wrong_row_shows_its_verdict_and_is_not_to_be_spread(audit, sample, review, command):
    sample.session("code", {"ada": UNSET, "coder": UNSET})
    sample.derive([sample.say("code", "ada", "Hello.")], "ada said hello.")
    said = sample.say("code", "coder", "The van takes 500 kg.")
    (row,) = sample.derive([said], "coder said that the van takes 500 kg.")
    assert " ask " in audit(sample, *command, "--reader", "ada").text.partition("Next")[2]
    review(f"--wrong={row['id']}")
    screen, _, advice = audit(sample, *command, "--reader", "ada").text.partition("Next")
    assert "It was judged wrong." in screen
    assert "audit plan --reviewed -w home" in advice and " ask " not in advice
    for other in ("check", "config", "plan"):
        assert "`audit plan --reviewed` removes" in audit(sample, other).text.replace("# ", "")


@pytest.mark.usefixtures("load_limit")
def test_a_rejected_value_is_corrected_before_a_stage_is_mended(audit, sample):
    EXAMPLES["split-drawer"](sample, True)
    found = audit(sample, "why", "the van", "--reject", "500", "--json").json
    assert found["stage"] == "drawer"
    assert found["steps"][0]["command"] == ["audit", "plan", "--forget=500", "-w", "home"]


@pytest.mark.slow
def test_a_repair_copies_nothing_that_was_judged_wrong(audit, sample, review):
    EXAMPLES["observer-gap"](sample, True)
    copied = re.findall(r'(?m)^\{"content": "(.*?)"', audit(sample, "plan").out)
    review(
        "--wrong", next(r["id"] for r in sample.tables["documents"] if r["content"] == copied[0])
    )
    assert re.findall(r'(?m)^\{"content": "(.*?)"', audit(sample, "plan").out) == copied[1:]
