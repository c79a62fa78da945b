import random
import re
import sys
import unicodedata

import pytest

from honcho_audit.analysis.audit import begin_audit
from honcho_audit.analysis.matching import search_for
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


def plainly_contains(text, term, substring):
    """The definition, written without the product's patterns."""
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


def assert_postgres_agrees(database, sample, seed):
    texts, searches = random_cases(seed)
    for text in texts:
        sample.say("chat", "ada", text)
    stored = {row["id"]: row["content"] for row in sample.tables["messages"]}
    settings = Settings(LiveSource(database(sample).dsn, "test"))
    with open_database(settings.source) as source, source.snapshot(settings, None) as db:
        audit = begin_audit(db, settings)
        for terms, substring in searches:
            needle = Needle.of(terms, substring=substring)
            expected = [
                row_id
                for row_id, text in stored.items()
                if any(plainly_contains(text, term, substring) for term in terms)
            ]
            assert search_for(audit, needle, None).messages.found == expected, terms
            assert [i for i, text in stored.items() if needle.found_in(text)] == expected, terms


def test_postgres_and_python_agree_with_the_plain_definition(sample, load):
    assert_postgres_agrees(load, sample, seed=len(sample.tenant or ""))
