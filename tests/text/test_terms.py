import random

import pytest

from honcho_audit.text.terms import (
    sentences_at,
    shares_a_language,
    stem_start,
    terms_among,
    terms_in,
    words_in,
)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("She was running the backups", "runs a backup"),
        ("createNextApp", "create-next-app"),
        ("25,000 and three", "2만 5천, 3"),
        ("Universidad", "university"),
        ("CAFÉ", "cafe\u0301"),
        ("ＡＢＣ１２", "abc12"),
        ("кошками", "Кошка"),
    ],
)
def test_forms_of_one_wording_share_all_terms(first, second):
    assert set(terms_in(first)) <= set(terms_in(second)) and terms_in(first)


def test_numbers_stay_whole():
    assert terms_in("0.85 10.85 3.11.7 007") == ["0.85", "10.85", "3.11.7", "007"]


def test_unspaced_text_is_cut_into_pairs():
    assert terms_in("백업은") == ["백업", "업은", "백"]
    assert terms_in("会议室") == ["会议", "议室", "会", "议", "室"]


def test_any_text_gives_terms_and_roots_that_are_not_empty():
    chance = random.Random(11)
    alphabet = "aZé İß9.,_ \n가힣ㅋ会あーกीᄀ\u0301\u200d²½①ﬁ😀.5만k"
    for _ in range(2000):
        text = "".join(chance.choices(alphabet, k=chance.randrange(12)))
        assert all(word.term and word.root for word in words_in(text)), text


def test_a_full_stop_in_a_number_ends_no_sentence():
    assert sentences_at("Hi. Use 0.85 now. Bye.", [(13, 16)]) == " Use 0.85 now."


@pytest.mark.parametrize(
    ("talk", "shared"),
    [("I am off to the shops.", True), ("Voy al mercado ahora.", False), ("장 보러 가", False)],
)
def test_only_english_talk_shares_a_language_with_an_english_observation(talk, shared):
    assert shares_a_language("ada goes shopping.", talk) == shared


def test_a_text_is_never_ruled_out_for_a_term_of_its_own():
    chance = random.Random(5)
    endings = ("", "s", "ies", "ied", "ing", "ed", "y", "ly", "ation", "ability", "ness", "é")
    made_up = (
        "".join(chance.choices("aeiouyblnrst", k=chance.randint(1, 4))) + chance.choice(endings)
        for _ in range(3000)
    )
    for word in ("dying", "skies", "Using", "readToken", "three", "25k", "Éte", *made_up):
        for term in terms_in(word):
            assert stem_start(term) in word.lower() or not word.isascii(), word
    assert [stem_start(term) for term in terms_in("kilns try")] == ["kiln", "tr"]


def test_the_quick_test_for_some_terms_agrees_with_all_terms():
    chance = random.Random(15)
    pieces = [*"0125.,k -만", "two", "Runs", "kiln", "café", "가마", " million"]
    for _ in range(500):
        text, other = ("".join(chance.choices(pieces, k=8)) for _ in range(2))
        wanted = {*terms_in(other), *terms_in(text)[-1:]}
        assert terms_among(text, wanted) == wanted.intersection(terms_in(text))
