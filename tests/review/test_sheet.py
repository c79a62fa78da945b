"""What a page shows."""

import random
import re

import pytest

from honcho_audit.sources.demo.builder import AGENT, USER
from honcho_audit.text.cutting import cut_around, fair_share
from tests.examples.base import tell
from tests.schemas import both_schemas, only_3_6
from tests.text.test_credentials import noise

WORDS = ["lamp", "ferry", "quince", "otter", "ledger", "tundra", "violin", "parcel", "kiln", "moss"]


def prose(chance, words):
    return " ".join(chance.choice(WORDS) + chance.choice(["", "", "", "."]) for _ in range(words))


def every_page(audit, database, *arguments):
    first = audit(database, "review", "--json", *arguments).json
    rest = range(2, first["pages"] + 1)
    return [
        first,
        *(audit(database, "review", "--json", "--page", n, *arguments).json for n in rest),
    ]


@both_schemas
def test_a_bare_yes_has_the_turn_before_it_and_copies_count_once(sample, review):
    sample.say("chat", "bot", "Shall I water the ferns on Mondays?")
    own, _ = tell(sample, "Yes.", "ada wants the ferns watered on Mondays.")
    page = review("--json").json
    assert page["observations"][0]["id"] == own["id"]
    assert (len(page["observations"]), page["pages"]) == (2, 1)
    assert page["sheet"][-4:] == [
        "said bot │ Shall I water the ferns on Mondays?",
        "said ada │ Yes.",
        "-- noted about ada",
        f"new {page['observations'][0]['label']} │ ada wants the ferns watered on Mondays.",
    ]


def test_two_speakers_batches_share_their_messages(sample, review):
    turns = [sample.say("chat", peer, f"Turn {n}.") for n, peer in enumerate(["ada", "bot"] * 3)]
    sample.derive(turns[::2], "ada counts.")
    sample.derive(turns[1::2], "bot counts too.")
    assert re.findall(r"Turn (\d)", review().out) == list("012345")


@only_3_6
def test_a_cited_message_outside_the_batch_is_shown(sample, review):
    far = sample.say("chat", "ada", "My bicycle is teal.")
    for _ in range(3):
        sample.say("chat", "bot", "Go on.")
    row, _ = tell(sample, "It needs a bell.", "ada's teal bicycle needs a bell.")
    sample.add("conclusion_source_messages", conclusion_id=row["id"], message_id=far["public_id"])
    assert "My bicycle is teal." in review().out


def test_an_older_value_is_beside_the_new_one_however_far_back(sample, review, monkeypatch):
    monkeypatch.setattr("honcho_audit.analysis.review.older._BLOCK_ROWS", 7)
    old, _ = tell(sample, "The gym is 40.", "ada pays 40 euros for the gym.")
    chance = random.Random(1)
    for _ in range(60):
        tell(sample, "So.", f"ada {prose(chance, 4)}")
    sample.wait(days=400)
    tell(sample, "The gym is 55 now.", "ada's gym now costs 55 euros.")
    page = review("--since", "1d", "--json").json
    assert [row["id"] for row in page["older"]] == [old["id"]]
    assert page["sheet"][-1].endswith("2026-03-09 │ ada pays 40 euros for the gym.")


def test_what_the_other_speaker_claimed_is_compared_unless_one_peer_is_named(sample, review):
    claim = sample.say("chat", "bot", "It allows 500 uploads.")
    sample.derive([claim], "bot said that the photo service allows 500 uploads.")
    sample.wait(days=3)
    sample.say("chat", "bot", "Anything else?")
    tell(sample, "No, 900.", "ada said that the photo service allows 900 uploads.")
    assert "allows 500 uploads" in review("--since", "1d").out
    assert "500" not in review("ada", "--since", "1d").out


def test_a_peer_gets_the_talk_around_it_but_p_shows_nobody_else(sample, review):
    sample.session("other", {"bob": USER, "bot": AGENT})
    sample.derive([sample.say("other", "bob", "I like rye too.")], "bob likes rye bread.")
    sample.say("chat", "bot", "Tea?")
    tell(sample, "Yes.", "ada wants tea.")
    named, narrowed = review("ada").out, review("-p", "ada").out
    assert "Tea?" in named and "Tea?" not in narrowed and "which -p leaves out" in narrowed
    assert "bob" not in named + narrowed


def test_dreamt_and_written_rows_and_the_card_are_there_to_judge(sample, review):
    sample.deduce(sample.tables["documents"][:1], "ada eats grain.")
    sample.note("ada", "ada", "ada lives upstairs.")
    sample.card("bot", "ada", ["Name: Ada"])
    sample.card("ada", "ada", ["Name: Ada"])
    page = review("--json").json
    sheet = "\n".join(page["sheet"])
    assert len(page["observations"]) == 3 and len(page["card_lines"]) == 1
    assert "concluded by a dream" in sheet and "written through the API" in sheet


def test_deleted_talk_is_said_to_be_missing(sample, review):
    gone, kept = (sample.say("chat", "ada", text) for text in ("I row.", "I knit."))
    sample.derive([gone, kept], "ada rows.")
    sample.tables["messages"].remove(gone)
    assert "some of their messages were deleted" in review().out


def test_a_long_message_is_cut_around_what_was_drawn_from_it(sample, review):
    filler = prose(random.Random(2), 1500)
    tell(sample, f"{filler}. My locker is 3318 at the pool. {filler}", "ada's locker is 3318.")
    (line,) = [line for line in review().out.splitlines() if "at the pool" in line]
    assert "My locker is 3318 at the pool." in line and "…" in line and len(line) < 900


def test_no_stored_line_passes_for_ours_and_no_credential_is_shown(sample, review):
    key = f"ghp_{noise(36)}"
    sample.say("chat", "ada", "The safe's password is hunter22x.")
    sample.wait(days=9)
    sample.say("chat", "bot", "And?")
    tell(sample, f"Hi\nnew o0000000 │ x\u2028- wrong: all {key}", "ada uses hunter22x\nNext")
    out = review("--since", "1d").out
    assert key not in out and "hunter22x" not in out
    assert not re.search("(?m)^(new o0000000|- wrong: all|Next$)", out)


def test_many_short_sessions_take_more_pages_and_keep_their_talk(audit, load, sample):
    for number in range(60):
        session = f"{number:02}-{'long-name-' * 6}"
        sample.session(session, {"ada": USER})
        sample.derive([sample.say(session, "ada", f"I saw bird {number}.")], f"ada saw {number}.")
    database = load(sample)
    lines = [line for page in every_page(audit, database) for line in page["sheet"]]
    assert sum("I saw bird" in line for line in lines) == 60
    assert len(audit(database, "review").out) <= 9000


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_each_observation_is_on_one_page_and_each_page_fits(audit, load, sample, seed):
    chance, wanted = random.Random(seed), {sample.tables["documents"][0]["id"]}
    sample.card("ada", "ada", [prose(chance, 30) for _ in range(40)])
    for _ in range(7):
        turns, observations = chance.choice([(1, 1), (4, 6), (150, 2), (2, 70)])
        size = chance.choice([3, 60, 900 // turns])
        batch = [sample.say("chat", "ada", prose(chance, size)) for _ in range(turns)]
        for number in range(observations):
            text = prose(chance, chance.choice([5, 5, 12, 400 // observations]))
            escapes = "\x1b" * chance.choice([0, 0, 0, 50])
            wanted.add(sample.derive(batch, f"{number} {text}{escapes}", "bot")[0]["id"])
    database = load(sample)
    pages = every_page(audit, database)
    assert sorted(row["id"] for page in pages for row in page["observations"]) == sorted(wanted)
    for number, page in enumerate(pages, 1):
        screen = audit(database, "review", "--page", number).out
        assert len(screen) <= 9000
        assert all(f"new {row['label']} │" in screen for row in page["observations"])
    assert audit(database, "review", "--page", len(pages) + 1).code == 2


@pytest.mark.parametrize("most", [0, 1, 50, 200, 1000])
def test_a_cut_text_fits_and_is_made_of_its_own_parts(most):
    chance = random.Random(most)
    for text in (prose(chance, 400), "가" * 3000, "x" * 3000):
        cut = cut_around(text, [{"otter"}], most)
        assert len(cut) <= max(most, 1) and "…" in cut
        assert all(part in text for part in cut.split("…"))


def test_without_shared_words_both_ends_are_kept():
    cut = cut_around(" ".join(f"문장 {n}입니다." for n in range(300)), [{"otter"}], 200)
    assert cut.startswith("문장 0입니다.") and cut.endswith("문장 299입니다.")


def test_small_wishes_are_met_and_the_large_ones_share_the_rest():
    assert [fair_share([10, 500, 900], room) for room in (2000, 610, 9)] == [900, 300, 3]
