import csv
import io
import json
import random

import pytest

from honcho_audit.service.outputs import FORMATS
from honcho_audit.sources.demo.builder import AGENT, USER
from tests.examples import EXAMPLES
from tests.examples.base import tell
from tests.text.test_credentials import noise


@pytest.fixture
def memory(audit, sample):
    return lambda *arguments: audit(sample, "memory", "--json", *arguments).json


def note(sample, text, subject=None, session="chat"):
    """An observation that its message supports. Those of one subject share a vector."""
    chance = random.Random(subject or text)
    vector = json.dumps([chance.gauss(0, 1) for _ in range(200)])
    said = sample.say(session, "ada", f"I would say that {text}")
    return sample.derive([said], text, "bot", embedding=vector)[0]


def small_talk(sample):
    for hobby in ("rows", "knits", "juggles", "hums", "sketches", "forages", "whittles", "skates"):
        note(sample, f"ada {hobby} sometimes.")


def pairs(document):
    return [(row["older"]["id"], row["newer"]["id"]) for row in document["changes"]]


def groups(document):
    return [[row["id"] for row in group["observations"]] for group in document["repeats"]]


def test_it_lists_cards_and_observations_with_copies_counted_once(sample, memory):
    sample.card("bot", "ada", ["Bakes", "Rows"])
    document = memory("ada")
    assert document["cards"] == [
        {"workspace": "home", "observer": "bot", "observed": "ada", "lines": ["Bakes", "Rows"]}
    ]
    (row,) = document["observations"]
    assert (row["observers"], row["level"], row["session"]) == (["ada", "bot"], "explicit", "chat")
    assert row["source_message"] == sample.tables["messages"][0]["public_id"]
    assert [document[name] for name in ("changes", "repeats", "doubts")] == [[], [], []]
    assert (memory("bot")["observations"], memory("bot")["cards"]) == ([], [])


def test_an_unknown_peer_is_an_error(audit, sample):
    result = audit(sample, "memory", "adda")
    assert (result.code, result.out, "ada" in result.err) == (3, "", True)


def test_a_changed_value_is_a_lead_and_no_failure(audit, sample, memory):
    old = note(sample, "ada pays 40 euros for the gym.")
    note(sample, "ada has 3 cats.")
    new = note(sample, "ada's gym now costs 55 euros.")
    document = memory("--fail-on", "warning")
    assert (pairs(document), document["exit_code"]) == ([(old["id"], new["id"])], 0)
    screen = audit(sample, "memory", "--verbose").out
    assert any("ada pays 40" in line and "ada's gym now" in line for line in screen.splitlines())
    assert f"audit plan --forget-id={old['id']} -w home" in screen and "Leads are guesses" in screen


def test_two_things_in_one_sentence_are_neither_a_change_nor_a_repeat(sample, memory):
    small_talk(sample)
    for bed, minutes in (("north", 10), ("south", 25), ("east", 15)):
        note(sample, f"ada waters the {bed} bed for {minutes} minutes.", "watering")
    for child in ("son", "niece", "daughter"):
        note(sample, f"ada said that her {child} is allergic to sesame.", "sesame")
    assert (pairs(memory()), groups(memory())) == ([], [])


@pytest.mark.parametrize("newer", ["ada now also has", "ada's sister now has"])
def test_a_fact_beside_the_old_one_replaces_nothing(sample, memory, newer):
    note(sample, "ada has a severe peanut allergy.")
    note(sample, f"{newer} a severe cashew allergy.")
    assert pairs(memory()) == []


def test_a_relatives_value_can_change_however_she_is_named(sample, memory):
    old = note(sample, "ada's mother takes 5 mg of her medicine.")
    new = note(sample, "ada said the doctor increased her mother's medicine to 10 mg.")
    assert pairs(memory()) == [(old["id"], new["id"])]


def test_a_finding_is_shown_and_fails_nothing(audit, sample, memory):
    EXAMPLES["stale-card"](sample, True)
    document = memory("ada", "--fail-on", "warning")
    assert [finding["check"] for finding in document["findings"]] == ["stale-card"]
    assert ("There is 1 note below" in document["headline"], document["exit_code"]) == (True, 0)
    assert audit(sample, "memory", "ada", "-p", "bot").code == 2


def test_a_pin_that_only_its_message_marks_is_masked(audit, sample):
    tell(sample, "The door PIN is 482913.", "ada's cleaner gets in with 482913.")
    assert "482913" not in audit(sample, "memory").text


def test_the_day_on_which_it_was_told_is_no_value(sample, memory):
    for _ in range(2):
        sample.wait(days=5)
        note(sample, f"ada went swimming on March {sample.now.day}, 2026.")
    assert pairs(memory()) == []


@pytest.mark.parametrize("odd", [None, "[1,2,3]", "x"])
def test_one_fact_in_three_wordings_is_a_repeat(sample, memory, odd):
    small_talk(sample)
    wordings = ("likes short answers", "wants brevity", "dislikes long replies")
    rows = [note(sample, f"ada {words}.", "brevity") for words in wordings]
    sample.tables["documents"][2]["embedding"] = odd
    assert groups(memory()) == [[row["id"] for row in rows]]


def test_the_same_text_twice_in_a_drawer_is_a_repeat_and_a_copy_is_not(sample, memory):
    first = sample.tables["documents"][0]
    sample.note("cy", "ada", first["content"])
    assert groups(memory()) == []
    again, _ = tell(sample, "I like rye bread.", first["content"])
    assert groups(memory()) == [[first["id"], again["id"]]]


def test_deleted_and_dreamt_observations_are_no_leads(sample, memory):
    old = note(sample, "ada pays 40 euros for the gym.")
    sample.deduce([old], "ada now pays 55 euros for the gym.")
    sample.note("ada", "ada", "ada now pays 60 euros for the gym.", deleted_at=sample.now)
    assert pairs(memory()) == [] and len(memory()["observations"]) == 3


def test_doubts_name_their_reason_and_the_closest_message(sample, memory):
    invented, _ = tell(sample, "It is raining on the shed.", "ada owns a small vineyard.")
    named, _ = tell(sample, "I took the train there.", "ada travelled with Norvik Rail by train.")
    asked = sample.say("chat", "ada", "Get on with it.")
    done = sample.say("chat", "bot", "I rewrote the invoice parser.")
    (credited,) = sample.derive([asked], "ada rewrote the invoice parser.")
    doubts = {row["observation"]["id"]: row for row in memory()["doubts"]}
    assert {row_id: row["reason"] for row_id, row in doubts.items()} == {
        invented["id"]: "unsupported",
        named["id"]: "unsupported",
        credited["id"]: "other_speaker",
    }
    assert doubts[named["id"]]["unsaid_names"] == ["Norvik", "Rail"]
    assert doubts[credited["id"]]["message"]["public_id"] == done["public_id"]


@pytest.mark.parametrize("reply", ["Yes, do that.", "sounds good", "ㅇㅇ 그렇게 해"])
def test_a_yes_to_a_proposal_is_no_doubt(sample, memory, reply):
    sample.say("chat", "bot", "Shall I water the ferns every Monday?")
    tell(sample, reply, "ada wants the ferns watered every Monday.")
    assert memory()["doubts"] == []


def test_a_digest_compares_what_is_new_with_all_that_is_old(sample, memory):
    old = note(sample, "ada pays 40 euros for the gym.")
    note(sample, "ada's rent is 700 euros a month.")
    note(sample, "ada's rent is now 750 euros a month.")
    sample.wait(days=9)
    new = note(sample, "ada's gym now costs 55 euros.")
    digest = memory("--since", "1d")
    assert [row["id"] for row in digest["observations"]] == [new["id"]]
    assert (pairs(digest), len(pairs(memory()))) == ([(old["id"], new["id"])], 2)


def test_a_day_with_nothing_new_is_no_error(memory):
    document = memory("--since", "1d", "--as-of", "2027-01-01")
    assert (document["exit_code"], document["observations"]) == (0, [])


@pytest.mark.parametrize("bound", ["MOST_PEERS", "ENOUGH_FOR_ONE_RUN"])
def test_a_drawer_or_a_list_of_peers_that_was_cut_says_so(sample, memory, monkeypatch, bound):
    small_talk(sample)
    sample.session("two", {"bob": USER, "bot": AGENT})
    sample.note("bob", "bob", "bob is tall.", created_at=sample.tables["messages"][0]["created_at"])
    assert (memory()["sampled"], memory()["peers_skipped"]) == ([], 0)
    monkeypatch.setattr("honcho_audit.analysis.memory.beliefs.MOST_BELIEFS", 5)
    monkeypatch.setattr(f"honcho_audit.answers.memory.{bound}", 1)
    document = memory()
    assert (document["sampled"], document["peers_skipped"]) == (["home/ada"], 1)
    assert "Only a part was compared" in document["headline"]


def test_a_limit_cuts_each_list_and_says_so(sample, memory):
    small_talk(sample)
    cut = memory("--limit", "2")["lists"]["observations"]
    assert cut == {"shown": 2, "total": 9, "truncated": True}


@pytest.mark.parametrize("form", FORMATS)
def test_no_format_prints_a_secret_or_live_markup(audit, sample, form):
    tail = f"<script>x</script> \x1b[2J ghp_{noise(36)}"
    note(sample, f"ada pays 40 euros for the gym. {tail}")
    note(sample, f"ada's gym now costs 55 euros. {tail}")
    sample.card("ada", "ada", [tail])
    result = audit(sample, "memory", "--format", form)
    assert result.code == 0 and noise(36) not in result.text and "\x1b" not in result.text
    assert ("40 euros" in result.text) == (form not in ("junit", "github"))
    assert form not in ("html", "markdown") or "<script>" not in result.out


def test_the_csv_has_every_list(audit, sample):
    sample.card("ada", "ada", ["Bakes"])
    note(sample, "ada pays 40 euros for the gym.")
    note(sample, "ada's gym now costs 55 euros.")
    rows = csv.DictReader(io.StringIO(audit(sample, "memory", "--format", "csv").out))
    assert [row["kind"] for row in rows] == ["card line", "older", "newer", *["observation"] * 3]
