import re
import shlex
from pathlib import Path

import pytest

from honcho_audit.sources.demo.builder import USER
from tests.conclusions_api import Honcho
from tests.examples import healthy
from tests.examples.base import tell
from tests.schemas import both_schemas
from tests.text.test_credentials import noise

KEY = f"ghp_{noise(36)}"


@both_schemas
def test_one_fact_goes_from_every_drawer_and_card_and_nothing_else(audit, sample):
    copies = tell(sample, "The door code is 7741.", "ada's door code is 7741.")
    tell(sample, "Ticket 177410 is done.", "ada closed ticket 177410.")
    hint = sample.deduce(copies[:1], "ada's door has a keypad.")
    further = sample.deduce([hint], "ada lives in a modern block.")
    sample.card("bot", "ada", ["Name: Ada", "Door: 7741"])
    sample.summary("chat", "ada gave the code 7741.")
    result = audit(sample, "plan", "--forget", "7741", "-o", "forget.sh")
    script, honcho = Path("forget.sh").read_text(), Honcho.holding(sample)
    words = " ".join(re.sub(r"(?m)^#", "", script).split())
    assert result.code == 0 and "7741" not in script and "/sessions/" not in script
    assert "Removes 2 observations and 1 card line." in words
    assert "Leaves 2 deductions, 1 message and 1 summary." in words
    assert f"--forget-id={hint['id']} --forget-id={further['id']}" in words
    assert "would cost 4 messages and 4 other observations" in words
    assert '"ada\'s door code is [masked]."' in words
    kept = [row for row in honcho.rows if row["id"] not in {copy["id"] for copy in copies}]
    assert [honcho.run("forget.sh").returncode for _ in range(3)] == [0, 0, 0]
    assert honcho.rows == kept
    assert honcho.cards == {("bot", "ada"): ["Name: Ada"]}


def test_an_id_takes_its_copies_and_only_a_card_line_that_says_the_same(audit, sample):
    copies = tell(sample, "Hello.", "ada has a dog.")
    tell(sample, "I sit.", "ada has a dog sitter.")
    sample.card("ada", "ada", ["Ada has a dog", "ada has a dog and rows"])
    plan = audit(sample, "plan", f"--forget-id={copies[1]['id']}", "--json").json["forget"]
    assert {row["id"] for row in plan["observations"]} == {row["id"] for row in copies}
    assert [row["excerpt"] for row in plan["cards"]] == ["Ada has a dog"]


def test_an_id_leaves_the_same_line_in_a_card_about_someone_else(audit, sample):
    sample.session("chat", {"bob": USER})
    row = sample.note("bot", "ada", "Allergic to nuts.")
    for peer in ("ada", "bob"):
        sample.card("bot", peer, [f"Name: {peer}", "Allergic to nuts"])
    audit(sample, "plan", f"--forget-id={row['id']}", "-o", "forget.sh")
    honcho = Honcho.holding(sample)
    assert honcho.run("forget.sh").returncode == 0
    assert honcho.cards == {
        ("bot", "ada"): ["Name: ada"],
        ("bot", "bob"): ["Name: bob", "Allergic to nuts"],
    }


@pytest.mark.parametrize("more", [[], ["--reveal"], ["--json"], ["--full"]])
@pytest.mark.slow
def test_the_advice_for_a_secret_is_a_plan_that_never_holds_it(audit, sample, findings, more):
    tell(sample, f"Use {KEY}", f"ada's token is {KEY}.")
    tell(sample, "Thanks.", f"ada deploys with {KEY}.")
    sample.card("bot", "ada", [f"Token: {KEY}"])
    (finding,) = findings(sample, "secret-stored")
    assert "session" not in finding["fix"]
    words = shlex.split(finding["fix"].partition(": audit ")[2])
    for arguments in (words, ["plan", "--forget", KEY]):
        result = audit(sample, *arguments, *more)
        assert "Removes 4 observations and 1 card line." in result.text
        assert KEY[4:20] not in result.text


@pytest.mark.slow
def test_a_trace_of_a_leak_or_of_an_id_never_says_to_read_it(audit, sample):
    sample.session("chat", {"bot": {}})
    said = sample.say("chat", "ada", f"Use {KEY}")
    (leak,) = sample.derive([said], f"ada's token is {KEY}.")
    (wrong,) = sample.derive([sample.say("chat", "ada", "Hello.")], "ada has a dog.")
    for row_id in (leak["id"], said["public_id"], wrong["id"]):
        for reader in ([], ["--reader", "bot:ada"]):
            advice = audit(sample, "trace", f"--id={row_id}", "--json", *reader).json["next"]
            assert f"--forget-id={row_id}" in advice and " ask" not in advice
    assert "Rotate" in audit(sample, "trace", "token", "--json").json["next"]


def test_nothing_to_remove_is_no_success(audit, sample):
    result = audit(sample, "plan", "--forget", "Noted")
    assert result.code == 1 and "API cannot remove it" in result.out and "1 message" in result.out
    assert all(line.startswith("#") for line in result.out.splitlines() if line)


def test_a_word_is_not_forgotten_inside_another(audit, sample):
    for text in ("ada is planning a trip.", "ada met Ann.", "ada의 친구는 Ann이다."):
        sample.note("ada", "ada", text)
    answer = audit(sample, "plan", "--forget", "Ann", "--json", "--reveal").json
    going = {row["excerpt"] for row in answer["forget"]["observations"]}
    assert going == {"ada met Ann.", "ada의 친구는 Ann이다."}
    assert "part of a longer word" in answer["warnings"][0]


def test_another_spelling_is_hidden_too_and_pointed_out(audit, sample):
    sample.note("ada", "ada", "ada earns 48,000.")
    result = audit(sample, "plan", "--forget", "48000")
    assert "ada earns [masked]." in result.out and "spelt otherwise" in result.err


def test_the_dream_history_is_erased_and_a_replaced_value_is_not_asked_for_again(audit):
    sample = healthy("default")
    old, new = (sample.note("ada", "ada", f"ada's code is {code}.") for code in (7741, 9000))
    sample.dream_away(old, new)
    for option in ("--forget=7741", f"--forget-id={old['id']}"):
        assert f'\n"{old["id"]}"\n' in audit(sample, "plan", option).out
    assert audit(sample, "trace", "7741", "--json").json["next"].endswith(f"{new['id']} -w home")


def test_an_id_beside_talk_of_passwords_stays_readable(audit, sample):
    secret = noise(21)
    row = sample.note("ada", "ada", f"password was {secret}")
    result = audit(sample, "plan", f"--forget-id={row['id']}")
    assert f"#    {row['id']}, in ada's" in result.out and secret not in result.out


@pytest.mark.parametrize(
    ("text", "goes", "stays"),
    [
        ("부산", "ada는 부산에 산다", "ada는 부산물을 모은다"),
        ("7741", "code 7741!", "010-7741-2200"),
    ],
)
def test_nor_inside_a_korean_word_or_a_phone_number(audit, sample, text, goes, stays):
    going, _ = (sample.note("ada", "ada", content) for content in (goes, stays))
    answer = audit(sample, "plan", "--forget", text, "--json").json
    assert [row["id"] for row in answer["forget"]["observations"]] == [going["id"]]


def test_other_rows_with_a_doubtful_secret_are_counted(audit, sample):
    row = sample.note("ada", "ada", "ada's card PIN is 4829")
    sample.note("ada", "ada", "ada types 4829 at the cash machine")
    sample.card("ada", "ada", ["Bank: 4829"])
    result = audit(sample, "plan", f"--forget-id={row['id']}")
    assert "Leaves 2 doubtful matches" in result.out and "4829" not in result.text


def test_what_the_scope_leaves_out_is_said(audit, sample):
    result = audit(sample, "plan", "--forget", "rye", "-p", "bot")
    assert "Removes 1 observation." in result.out and "outside -s and -p were not" in result.out


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--forget=", "empty"), ("--forget-id=1", "is a message"), ("--forget-id=x", "has the id")],
)
def test_bad_input_makes_no_script(audit, sample, option, cause):
    result = audit(sample, "plan", option)
    assert result.code in (2, 3) and cause in result.err and not result.out


def test_rewordings_are_listed_and_never_removed(audit, sample):
    said = tell(sample, "My landlord is Petra.", "ada rents her flat from Petra.")
    reworded = tell(sample, "I pay her monthly.", "ada pays monthly rent for her flat.")
    tell(sample, "And the garage.", "ada rents her garage from Olaf.")
    result = audit(sample, "plan", "--forget", "Petra", "--json").json["forget"]
    assert {row["id"] for row in result["observations"]} == {row["id"] for row in said}
    assert [row["id"] in {r["id"] for r in reworded} for row in result["rewordings"]] == [True]
    lines = audit(sample, "plan", "--forget", "Petra").out.splitlines()
    assert {line[0] for line in lines if result["rewordings"][0]["id"] in line} == {"#"}


def test_a_text_that_only_a_message_has_leads_to_what_it_became(audit, sample):
    rows = tell(sample, "집주인은 페트라야", "ada's landlord is Petra.")
    result = audit(sample, "plan", "--forget", "페트라", "--json")
    assert [row["id"] for row in result.json["forget"]["rewordings"]] == [rows[0]["id"]]
    assert (result.code, result.json["forget"]["observations"]) == (1, [])


def going_and_doubtful(audit, sample, *options):
    plan = audit(sample, "plan", *options, "--json", "--reveal").json["forget"]
    going = [row["excerpt"] for row in (*plan["observations"], *plan["cards"])]
    return going, {row["excerpt"]: row["id"] for row in plan["doubtful"]}


@pytest.mark.parametrize(
    ("text", "goes", "stay"),
    [
        ("3318", "ada has locker **3318**.", ["ada closed WEB-3318.", "ada has ٣٣١٨."]),
        ("Renee", "ada met Renee's son.", ["ada met Renée."]),
        ("수정", "친구는 수정이다", ["보고서를 수정했다"]),
    ],
)
@pytest.mark.slow
def test_only_a_sure_match_is_scripted_and_each_other_can_be_added(audit, load, text, goes, stay):
    sample = healthy()
    for content in (goes, *stay):
        sample.note("ada", "ada", content)
    database = load(sample)
    going, doubtful = going_and_doubtful(audit, database, "--forget", text)
    assert (going, set(doubtful)) == ([goes], set(stay))
    option = f"--forget-id={doubtful[stay[0]]}"
    script = " ".join(audit(database, "plan", "--forget", text).out.replace("#   ", "").split())
    assert option in script and stay[0] in script
    assert set(going_and_doubtful(audit, database, "--forget", text, option)[0]) == {goes, stay[0]}


def test_a_name_in_lower_case_is_sure_where_nothing_else_has_it(audit, sample):
    sample.note("ada", "ada", "ada works at Hartwell Labs.")
    assert going_and_doubtful(audit, sample, "--forget", "hartwell")[0] == [
        "ada works at Hartwell Labs."
    ]


@pytest.mark.slow
def test_a_near_match_alone_is_not_nothing_and_a_card_line_has_an_id(audit, sample):
    sample.card("bot", "ada", ["Name: Ada", "Ratio: 0,35"])
    result = audit(sample, "plan", "--forget", "0.35")
    assert result.code == 1 and "Nothing to remove" not in result.out
    (line_id,) = going_and_doubtful(audit, sample, "--forget", "0.35")[1].values()
    assert going_and_doubtful(audit, sample, f"--forget-id={line_id}")[0] == ["Ratio: 0,35"]
    sample.card("bot", "ada", ["Ratio: 0,35"])
    assert "until its card changes" in audit(sample, "plan", f"--forget-id={line_id}").err


OLD, DREAMT = ["Name: Ada", "Locker 3318"], ["Name: Ada", "Locker 3318", "Gate 9911", "No nuts"]


def after_the_script(audit, planned, stored, cached, text, **options):
    sample = healthy()
    sample.card("bot", "ada", planned)
    audit(sample, "plan", "--forget", text, "-o", "forget.sh")
    slot = ("bot", "ada")
    honcho = Honcho(cards={slot: stored}, cached={slot: cached}, metadata={"a": 1}, **options)
    result = honcho.run("forget.sh")
    assert honcho.metadata == {"a": 1}
    return result, honcho.cards[slot]


@pytest.mark.parametrize("text", ["3318", "9911"])
@pytest.mark.slow
def test_a_card_that_the_api_has_cached_is_read_anew(audit, text):
    result, card = after_the_script(audit, DREAMT, DREAMT, OLD, text)
    assert (result.returncode, card) == (0, [line for line in DREAMT if text not in line])


@pytest.mark.slow
def test_a_dream_after_the_plan_stops_the_script_even_behind_the_cache(audit):
    result, card = after_the_script(audit, OLD, DREAMT, OLD, "3318")
    assert (result.returncode, card) == (1, DREAMT) and "make a new plan" in result.stderr


@pytest.mark.slow
def test_a_cache_that_cannot_be_cleared_stops_the_script(audit):
    result, card = after_the_script(audit, DREAMT, DREAMT, OLD, "3318", changes_peers=False)
    assert (result.returncode, card) == (1, DREAMT) and "wait five minutes" in result.stderr


@pytest.mark.slow
def test_old_cards_and_notes_are_named_traced_and_fail_an_absent_fact(audit, settings, findings):
    sample = healthy("default")
    run = sample.dream_run("ada", "ada")
    cards = {"peer_card_before": ["Safe 8852", f"Token: {KEY}"], "peer_card_after": ["Name: Ada"]}
    sample.add("dream_run_changes", id=1, run_id=run["id"], kind="peer_card", **cards)
    notes = {"dream_notes": {"entries": [{"text": "Is the safe 8852 or 6630?"}]}}
    sample.once("collections", observer="ada", observed="ada")["internal_metadata"] = notes
    plan = audit(sample, "plan", "--forget", "8852", "--json").json
    assert sorted(row["kind"] for row in plan["forget"]["kept_by_dreams"]) == ["card", "note"]
    assert "dropped it from the card" in audit(sample, "trace", "8852").text
    assert audit(sample, "trace", "6630", "--json").json["verdict"] == "lost"
    assert [finding["count"] for finding in findings(sample, "secret-stored")] == [1]
    settings('[[expect]]\ntext = "6630"\nabsent = true')
    assert [finding["severity"] for finding in findings(sample, "expected-fact")] == ["error"]


@pytest.mark.slow
def test_a_short_number_with_unlike_uses_is_never_scripted(audit):
    sample = healthy()
    uses = ["ada's gate opens with 6153.", "ada paid $6153 for a roof.", "ada serves on port 6153."]
    sample.note("ada", "ada", uses[0])
    sample.note("ada", "ada", "ada gave 6153 to the cleaner for the gate.")
    sample.card("bot", "ada", ["Gate: 6153", "Savings: 6153"])
    going, doubtful = going_and_doubtful(audit, sample, "--forget", "6153")
    assert (len(going), list(doubtful)) == (3, ["Savings: 6153"])
    for content in uses[1:]:
        sample.note("ada", "ada", content)
    going, doubtful = going_and_doubtful(audit, sample, "--forget", "6153")
    assert going == [] and set(uses) < set(doubtful)


def test_a_card_line_that_lists_other_things_is_not_scripted(audit):
    sample = healthy()
    sample.card("bot", "ada", ["Avoids: celery, mustard", "Dislikes mustard"])
    going, doubtful = going_and_doubtful(audit, sample, "--forget", "mustard")
    assert (going, list(doubtful)) == (["Dislikes mustard"], ["Avoids: celery, mustard"])


def test_a_password_that_is_also_a_name_takes_only_the_rows_that_call_it_one(audit):
    sample = healthy()
    said = sample.say("chat", "ada", "DB_PASSWORD=orchard24")
    sample.note("ada", "ada", "ada's database password is orchard24")
    sample.note("ada", "ada", "ada leads the orchard24 project.")
    going, doubtful = going_and_doubtful(audit, sample, f"--forget-id={said['public_id']}")
    assert going == ["ada's database password is [masked]"]
    assert list(doubtful) == ["ada leads the [masked] project."]


def test_a_fact_about_several_people_is_pointed_out(audit):
    sample = healthy()
    sample.note("bot", "bot", "bot bakes with rye.")
    assert "-p keeps the plan to one peer" in audit(sample, "plan", "--forget", "rye").err
