import random
import re
import sys
import unicodedata

import pytest

from honcho_audit.analysis.audit import begin_audit
from honcho_audit.analysis.matching import search_for, searches_for
from honcho_audit.settings.model import LiveSource, Settings
from honcho_audit.sources.opening import open_database
from honcho_audit.text.matching import MAY_NEED_NORMALIZING, Needle, nfc


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("0.85", "기준은 0.85로", True),
        ("0.85", "It is 0.85.", True),
        ("0.85", "0.85,0.90", True),
        ("0.85", "10.85 0.851 0.85.2 1.0.85", False),
        ("250", "1,250", False),
        ("1", "1,250", False),
        ("v1.2", "v1.25", False),
        ("100%_done", "100 percent, xdone", False),
        (r"a\b", r"a\b", True),
        ("зеленоград", "ЗЕЛЕНОГРАД", True),
        ("ΟΔΟΣ", "οδος", True),
        ("istanbul", "İSTANBUL", True),
        ("가계부", unicodedata.normalize("NFD", "가계부"), True),
        ("가", unicodedata.normalize("NFD", "각"), False),
        ("cafe", "cafe\u0301", False),
    ],
)
def test_the_definition(term, text, found):
    assert Needle.of([term]).found_in(text) is found


SPELLINGS = {
    1000: ["1000", "1,000", "1k", "1천", "1.0K", "1\u212a"],
    5000: ["5000", "5,000", "5천", "5千", "5 thousand"],
    20_000: ["20000", "2만", "20k", "2萬"],
    20_005: ["20005", "2만 5"],
    20_500: ["20,500", "2만 500", "2만 5백", "20.5k"],
    25_000: [
        *("25000", "25,000", "2만 5천", "2만5천", "2만 5000", "2만 5,000", "2.5만", "25k", "25K"),
        *("2万5千", "2 万 5 千", "25천", "25 Thousand"),
    ],
    25_300: ["25300", "2만 5천 3백", "2만5300", "2만 5천 300", "2.53만"],
    125_000: ["125000", "125,000", "12만 5천", "125k"],
    2_000_000: ["2,000,000", "200만", "2백만", "2 million"],
    4_100_000: ["4100000", "4,100,000", "4.1 million", "4.10 million", "410만", "4백10만"],
    12_000_000: ["12000000", "1,200만", "1천 200만", "1천2백만", "1.2천만", "12-million"],
    20_000_000: ["20,000,000", "2천만", "2천 만", "2000만"],
    100_000_000: ["100000000", "1억", "1億", "100 million"],
    120_000_000: ["120,000,000", "1억 2천만", "1억2000만", "1.2억", "1亿2千万", "0.12bn"],
    3 * 10**12: ["3조", "3 trillion", "3,000,000,000,000"],
}
SPELT = [(value, spelling) for value, spellings in SPELLINGS.items() for spelling in spellings]
FRAMES = ["{}", "총 {}원이야", "It is {}.", "({}), 하지만", "하지만 {} 정도", "${} a year"]


@pytest.mark.parametrize(("value", "term"), SPELT)
def test_a_spelling_finds_those_of_its_value_and_no_other(value, term):
    needle = Needle.of([term])
    assert needle.terms == (nfc(term),)
    for other, spelling in SPELT:
        for frame in FRAMES:
            text = nfc(frame.format(spelling))
            expected = [nfc(spelling)] if other == value else []
            assert [text[start:end] for start, end in needle.spans(text)] == expected, text


IN_CONTEXT = [
    ("25000", "25,000건", True),
    ("25000", "25,000.5 25km 25kg a25k 025000 25.000 1,25k 25,000,000 25000만", False),
    ("25k", "25km", False),
    ("limit of 25000 rows", "a Limit of 25k rows", True),
    ("limit of 25000 rows", "a limit of 125k rows", False),
    ("예산 25,000원", "예산 2만 5천 원", True),
    ("2만 5천 원", "25000원", True),
    ("20k to 25k", "20,000 to 25,000", True),
    ("25000m", "25km", False),
    ("5000", "만 5천", False),
    ("5000", "값은 만 5천", False),
    ("만 5000", "만 5000", True),
    ("5000", "3천 5천", True),
    ("5000", "5000조각", True),
    ("5000", "5천 만들기", True),
    ("20000", "2만큼", False),
    ("20000", "2만 오천원, 2만 천원", False),
    ("20000", "2만 3만", True),
    ("20000", "2만 백업", True),
    ("2천만", "2천만 3천만", True),
    ("500000", "월세 50만 2년 계약", True),
    ("2000000", "2 million 500 thousand", False),
    ("500000", "2 million 500 thousand", False),
    ("2 million 500 thousand", "2 million 500 thousand", True),
    ("1000000", "4,1 million or .1 million, 1 millionaire, 1m", False),
    ("025000", "25000 25k", False),
    ("id25000", "id25k", False),
    ("0.89.12", "0.89.12", True),
    ("1.2.1000", "1.2.1k", False),
    ("2026-12-25", "2,026-12-25", False),
    ("4.1", "4.1 million", True),
    (" ".join(map(str, range(1000, 1190))), " ".join(map(str, range(1000, 1200))), True),
]


@pytest.mark.parametrize(("term", "text", "found"), IN_CONTEXT, ids=lambda value: str(value)[:30])
def test_a_number_in_context(term, text, found):
    assert Needle.of([term]).found_in(text) is found


def test_any_term_finds_itself():
    chance = random.Random(0)
    parts = [*"0125,.- 만천백억조원k", "000", "25", " million"]
    for _ in range(400):
        term = "".join(chance.choices(parts, k=chance.randint(2, 7)))
        assert not term.strip() or Needle.of([term]).found_in(term), term


def test_substring_and_regex_take_a_number_as_typed():
    assert Needle.of(["25000"], substring=True).spans("25k 125000") == [(5, 10)]
    assert Needle.of(["25000"], regex=True).pattern == "25000"


@pytest.mark.parametrize(("term", "hint"), [("0.85", b"%0.85%"), ("rye", b"%rye%")])
def test_other_searches_do_not_pay_for_spellings(term, hint):
    values = Needle.of([term]).sql_values
    assert (values["byte_patterns"], values["respelt_pattern"]) == ([hint], None)


def test_only_what_substring_would_find_is_set_aside(audit, sample, load, tmp_path):
    texts = ["25,000건", "2만 5천", "125000", "125,000", "25km"]
    for text in texts:
        sample.say("chat", "ada", text)
    (tmp_path / "notes.md").write_text("About 2만 5천 quokkas.")
    database = load(sample)
    out = audit(database, "grep", "25000").out
    assert "is in 2 messages" in out and "longer number: 1 message." in out
    assert "quokkas" in audit(database, "trace", "25000", "--also", str(tmp_path / "notes.md")).out


def test_text_without_a_suspect_character_is_already_normalized():
    suspect = re.compile(MAY_NEED_NORMALIZING)
    for character in map(chr, range(sys.maxunicode)):
        parts = unicodedata.normalize("NFD", character)
        if unicodedata.combining(character) or nfc(character) != character:
            assert suspect.match(character), hex(ord(character))
        elif len(parts) > 1:
            assert suspect.match(parts[-1]), hex(ord(character))


ALPHABET = [
    *"aAeEiIkKsStT0158.,%_\\;` \n[(-",
    *"İıſ\u212aéÉ\u0301\u0323ßЖжйЙи\u0306Σσς\u037e\u1fef",
    *"가각임계값\u1100\u1161\u11a8豈\uf900😀",
]
MAY_BE_AMOUNT = re.compile(r"\d{4}|\d,\d{3}|\d[kK]")


def plainly_contains(text, term, substring):
    """The definition for a term with one spelling, written without the product's patterns."""
    text, term = nfc(text), nfc(term)
    for start in range(len(text) - len(term) + 1):
        before, after = text[:start], text[start + len(term) :]
        if not re.fullmatch(re.escape(term), text[start : start + len(term)], re.IGNORECASE):
            continue
        longer = term[0] in "0158" and (
            re.search(r"\d\.?\Z", before)
            or (re.search(r"\d,\Z", before) and re.match(r"\d{3}(\D|\Z)", term))
        )
        longer = longer or (
            term[-1] in "0158"
            and (
                re.match(r"\.?\d", after)
                or (re.match(r",\d{3}(\D|\Z)", after) and re.search(r"(\A|[^\d.])\d{1,3}\Z", term))
            )
        )
        if substring or not longer:
            return True
    return False


def random_cases(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices(ALPHABET, k=chance.randint(1, 12))) for _ in range(250)]
    for text in texts[:]:
        texts += [text.upper(), unicodedata.normalize("NFD", text)]
    searches = []
    while len(searches) < 120:
        starts = [(text, chance.randrange(len(text))) for text in chance.sample(texts, 8)]
        terms = [text[start : start + chance.randint(1, 5)] for text, start in starts]
        terms = [term for term in terms if term.strip()][: chance.choice([1, 1, 1, 2, 8])]
        searches += [(terms, chance.random() < 0.2)] * bool(terms)
    texts += ["TİE", "ſtay", "\u212aeep", "tıe"]
    words = ["tie", "stay", "keep", "at", "te", "ea", "ks"]
    numbers = [text[:4] for text in texts if re.match(r"\S.?[0158]", text)]
    return texts, [*searches, (numbers[:9], False), (words, False)]


def random_amounts(seed):
    """Texts with the value that each states."""
    chance = random.Random(seed)
    texts = {chance.choice(FRAMES).format(spelling): value for value, spelling in SPELT}
    return texts | {unicodedata.normalize("NFD", text): value for text, value in texts.items()}


def assert_amounts_agree(audit, stored, amounts, seed):
    chance = random.Random(seed)
    spelt = [(value, chance.choice(spellings)) for value, spellings in SPELLINGS.items()]
    needles = [Needle.of([term]) for _, term in spelt]
    needles += [Needle.of([term]) for term, _, _ in IN_CONTEXT]
    for (value, term), needle in zip(spelt, needles, strict=False):
        stating = [text for text in amounts if amounts[text] == value]
        assert [text for text in amounts if needle.found_in(text)] == stating, term
    needles.append(Needle.of([term for _, term in spelt[:8]]))
    # The prefilter of a union depends on how many terms it has, and on whether all have a digit.
    for some in (needles, needles[:2], [*needles[2:9], Needle.of(["keep"])]):
        for needle, search in zip(some, searches_for(audit, some, len(stored)), strict=True):
            expected = [row_id for row_id, text in stored.items() if needle.found_in(text)]
            assert search.messages.found == expected, needle.terms


def assert_postgres_agrees(database, sample, seed):
    texts, searches = random_cases(seed)
    amounts = random_amounts(seed)
    for text in (*texts, *amounts, *(text for _, text, _ in IN_CONTEXT)):
        sample.say("chat", "ada", text)
    stored = {row["id"]: row["content"] for row in sample.tables["messages"]}
    settings = Settings(LiveSource(database(sample).dsn, "test"))
    with open_database(settings.source) as source, source.snapshot(settings, None) as db:
        audit = begin_audit(db, settings)
        assert_amounts_agree(audit, stored, amounts, seed)
        for terms, substring in searches:
            needle = Needle.of(terms, substring=substring)
            if not substring and any(map(MAY_BE_AMOUNT.search, map(nfc, terms))):
                expected = [i for i, text in stored.items() if needle.found_in(text)]
                assert search_for(audit, needle, None).messages.found == expected, terms
                continue
            expected = [
                row_id
                for row_id, text in stored.items()
                if any(plainly_contains(text, term, substring) for term in terms)
            ]
            assert search_for(audit, needle, None).messages.found == expected, terms
            assert [i for i, text in stored.items() if needle.found_in(text)] == expected, terms


def test_postgres_and_python_agree_with_the_plain_definition(sample, load):
    assert_postgres_agrees(load, sample, seed=len(sample.tenant or ""))
