import random
import re
import sys
import unicodedata

import pytest

from honcho_audit.analysis.audit import begin_audit
from honcho_audit.analysis.matching import search_for, searches_for
from honcho_audit.errors import UsageError
from honcho_audit.settings.model import LiveSource, Settings
from honcho_audit.sources.opening import open_database
from honcho_audit.text import Needle, nfc
from honcho_audit.text.folding import CHANGEABLE, fold
from honcho_audit.text.known_secrets import KnownSecrets
from tests.examples import healthy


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


@pytest.mark.parametrize(("term", "hint"), [("0.85", b"%0%.85%"), ("rye", b"%rye%")])
def test_a_plain_term_has_one_narrow_filter(term, hint):
    assert Needle.of([term]).sql_values(quick=True)["byte_filters"] == [hint]


def test_only_what_substring_would_find_is_set_aside(audit, sample, load, tmp_path):
    texts = ["25,000건", "2만 5천", "125000", "125,000", "25km"]
    for text in texts:
        sample.say("chat", "ada", text)
    (tmp_path / "notes.md").write_text("About 2만 5천 quokkas.")
    database = load(sample)
    out = audit(database, "grep", "25000").out
    assert "is in 2 messages" in out and "longer word or number: 1 message." in out
    assert "quokkas" in audit(database, "trace", "25000", "--also", str(tmp_path / "notes.md")).out


def test_text_without_a_changeable_character_is_its_own_fold():
    suspect = re.compile(f"[{CHANGEABLE}]")
    for character in map(chr, range(sys.maxunicode)):
        parts = unicodedata.normalize("NFD", character)
        if unicodedata.combining(character) or fold(character) != character:
            assert suspect.match(character), hex(ord(character))
        elif len(parts) > 1:
            assert suspect.match(parts[-1]), hex(ord(character))


SAME = [
    ("Rue Cler", "Rue\u00a0Cler"),
    ("Rue\u2009Cler", "Rue \r\n\tCler"),
    (" Rue Cler\n", "in Rue\u3000Cler."),
    ("D'Souza", "D\u2019Souza"),
    ("\u201ckiln\u201d", 'the "kiln"'),
    ("Anne-Marie", "Anne\u2011Marie"),
    ("8\u201316", "8-16"),
    ("so...", "so\u2026"),
    ("3318", "\uff13\uff13\uff11\uff18"),
    ("\uff2b\uff49\uff4c\uff4e", "kiln"),
    ("office", "o\ufb03ce"),
    ("kiln", "\U0001d424\U0001d422\U0001d425\U0001d427"),
    ("ガス", "\uff76\uff9e\uff7d"),
    ("5kg", "5\u338f"),
    ("Hartwell", "Hart\u00adwe\u2060l\u034fl"),
    ("\u202a3318\u202c\ufeff", "3318"),
    ("\u2600 Ida", "\u2600\ufe0f Ida"),
    ("locker 3318", "*locker* **3318**"),
    ("locker **3318**", "locker 3318"),
    ("`kiln_log`", "kiln\\_log"),
    ("Hartwell Road", "**Hart**well ~~Road~~"),
    ("기준은", "**기준**은"),
    ("3318", "_3318_"),
    ("$40", "$**40**"),
    ("2.5", "2.50 a litre"),
    ("19.90", "19.9"),
    ("0.3", "0.300"),
    ("48", "48.00"),
    ("2340.00", "2,340"),
    ("2340.5", "2,340.50"),
    ("2340", "2\u202f340"),
    ("2 340", "2\u202f340"),
    ("Maße", "MASSE"),
    ("Strasse", "STRAẞE"),
    ("유사도 기준", "유사도기준"),
    # Inflections, the parts of identifiers, and particles.
    ("backup", "two backups"),
    ("batch", "batches"),
    ("plan", "planning"),
    ("merge", "merged"),
    ("Ida", "Ida's"),
    ("retry", "max_retry_count"),
    ("retry", "maxRetryCount"),
    ("server", "HTTPServer2"),
    ("3f2a9c", "commit 3f2a9cd1"),
    ("Иван", "с Иваном"),
    ("בית", "בבית"),
    ("부산", "부산에서는"),
    ("배포", "배포했다"),
    ("东京", "在东京工作"),
]
NEAR = [
    ("3318", "\u0663\u0663\u0661\u0668"),
    ("\u0969\u0969\u0967\u096e", "3318"),
    ("0.35", "0,35"),
    ("0,35", "0.35"),
    ("0.35", "is .35"),
    ("48000", "48'000"),
    ("48000", "48.000"),
    ("48000", "48 000"),
    ("480000", "4,80,000"),
    ("587", "25,587"),
    ("5550199", "555-0199"),
    ("555-0199", "555 0199"),
    ("Renee", "Renée"),
    ("Łódź", "Lodz"),
    ("Федор", "Фёдор"),
    ("DSouza", "D'Souza"),
    ("Anne Marie", "Anne-Marie"),
    ("Katze", "Katzen"),
    ("부산", "부산물"),
    ("3.1", "Python 3.10"),
    ("3.1", "on python 3.10"),
    ("1.3", "Kubernetes 1.30"),
    ("1.2", "lib>=1.20"),
    ("gate code 3318", "| **Gate code:** | 3318 |"),
    ("injury", "two injuries"),
    ("injuries", "an injury"),
    ("resume", "is resuming"),
    ("almonds", "an almond cake"),
    ("Ольга", "к Ольге"),
    ("2025550199", "(202) 555.0199"),
    ("202-555-0199", "+12025550199"),
    ("O'Neill", "O\u00b4Neill"),
    ("1994", "am 02.11.1994"),
    ("4pm", "at 4 PM"),
    ("18°C", "18 °C"),
    ("7:15", "07:15"),
    ("NHS", "the N.H.S."),
    ("R&D", "R&amp;D"),
    ("Elm Road", "Elm\\nRoad"),
    ("Köhler", "Koehler"),
    ("Koehler", "Köhler"),
    ("Nikola", "Nikolas"),
    ("Pat", "she patted it"),
]
OTHER = [
    ("Ann", "planning an annual trip"),
    ("Ann", "Anna"),
    ("art", "party"),
    ("car", "caring for a card"),
    ("кот", "котлета"),
    ("0.35", "10.35 0.351 0.35.2"),
    ("3318", "33180 13318 33.18 33:18"),
    ("53", "5*3"),
    ("102", "10\u00b2"),
    ("21", "2\u00bd"),
    ("12", "1,2"),
    ("__init__", "init"),
    ("Won", "it won't"),
]


@pytest.mark.parametrize(("typed", "stored"), SAME)
def test_what_is_only_typed_differently_matches(typed, stored):
    assert Needle.of([typed]).found_in(stored)


@pytest.mark.parametrize(("typed", "stored"), NEAR)
def test_what_may_be_the_same_is_near(typed, stored):
    needle = Needle.of([typed])
    assert (needle.found_in(stored), needle.nearly().found_in(stored)) == (False, True)


@pytest.mark.parametrize(("typed", "stored"), OTHER)
def test_another_word_or_number_is_no_match(typed, stored):
    needle = Needle.of([typed])
    assert not needle.found_in(stored)
    assert typed == "__init__" or not needle.nearly().found_in(stored)


def test_a_span_covers_the_text_as_it_is_stored():
    text = "\ufb01ve\u200b \uff13\uff13\u200b\uff11\uff18 Straße 3318"
    spans = Needle.of(["3318", "strasse"]).spans(text)
    assert [text[a:b] for a, b in spans] == ["\uff13\uff13\u200b\uff11\uff18", "Straße", "3318"]


def test_too_many_terms_are_refused():
    with pytest.raises(UsageError, match="over the limit of 50"):
        Needle.of([str(number) for number in range(51)])


ALPHABET = [
    *"aAeEiIkKsStT0158.,%_\\;` \n[(-*'",
    *"İıſ\u212aéÉ\u0301\u0323ßẞЖжйЙи\u0306Σσς\u037e\u1fef",
    *"가각임계값\u1100\u1161\u11a8豈\uf900😀",
    *"\u00a0\u202f\u200b\u00ad\u034f\u2019\u2011\uff15\uff41\ufb01\u00b2\u02b0\u0665",
]


def plainly_contains(text, term):
    """The definition for letters and digits under --substring, without the product's patterns."""

    def folded(value):
        seen = "".join(c for c in value if c not in "\u200b\u00ad\u034f\u2060")
        return re.sub("[ßẞ]", "ss", unicodedata.normalize("NFKC", seen))

    return bool(re.search(re.escape(folded(term)), folded(text), re.IGNORECASE))


def random_cases(seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices(ALPHABET, k=chance.randint(1, 12))) for _ in range(250)]
    for text in texts[:]:
        texts += [text.upper(), unicodedata.normalize("NFD", text)]
    searches = []
    while len(searches) < 90:
        starts = [(text, chance.randrange(len(text))) for text in chance.sample(texts, 8)]
        terms = [text[start : start + chance.randint(1, 5)] for text, start in starts]
        terms = [term for term in terms if fold(term).strip()][: chance.choice([1, 1, 1, 2, 8])]
        searches += [(terms, chance.random() < 0.3)] * bool(terms)
    texts += ["TİE", "ſtay", "\u212aeep", "tıe", "a keep b"]
    words = ["tie", "stay", "keep", "at", "te", "ea", "ks"]
    numbers = [text[:4] for text in texts if re.match(r"[!-~].?[0158]", text)]
    pairs = SAME + NEAR + OTHER
    searches += [([typed], False) for typed, _ in pairs]
    texts += [stored for _, stored in pairs]
    return texts, [*searches, (numbers[:9], False), (words, False), (["keep"], False)]


def test_python_follows_the_plain_definition():
    texts, searches = random_cases(0)
    texts = [text for text in texts if not re.search("[*`\u1fef\u00b2\u00bd]", text)]
    terms = [term for terms, _ in searches for term in terms if term.isalnum() and "²" not in term]
    assert len(terms) > 50
    for term in terms:
        needle = Needle.of([term], substring=True)
        assert [*filter(needle.found_in, texts)] == [t for t in texts if plainly_contains(t, term)]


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
        audit = begin_audit(db, settings, KnownSecrets())
        assert_amounts_agree(audit, stored, amounts, seed)
        for terms, substring in searches:
            exact = Needle.of(terms, substring=substring)
            for needle in (exact, exact.nearly()):
                expected = [i for i, text in stored.items() if needle.found_in(text)]
                assert search_for(audit, needle, None).messages.found == expected, needle


@pytest.mark.slow
def test_postgres_agrees_with_python(load):
    assert_postgres_agrees(load, healthy(None), seed=0)


def test_a_large_database_finds_a_number_with_an_odd_character(audit, load, monkeypatch):
    monkeypatch.setattr("honcho_audit.analysis.audit.LARGE_ROWS", 1)
    sample = healthy()
    for number in ("0.47\u200b15", "0.4\u00ad715", "0\uff0e4715", "0.47\uff115", "0.4 or 7 or 15"):
        sample.say("chat", "ada", f"The ratio is {number} now.")
    assert audit(load(sample), "grep", "0.4715", "--json").json["lists"]["messages"]["total"] == 4


def test_in_a_large_database_a_rare_spelling_is_at_least_near(audit, load, monkeypatch):
    monkeypatch.setattr("honcho_audit.analysis.audit.LARGE_ROWS", 1)
    sample = healthy(None)
    for text in ("ada has \uff13\uff13\uff11\uff18.", "ada is at Hart\u034fwell."):
        sample.note("ada", "ada", text)
    database = load(sample)
    assert audit(database, "trace", "3318", "--json").json["verdict"] == "stored"
    assert len(audit(database, "trace", "Hartwell", "--json").json["near"]["observations"]) == 1


@pytest.mark.parametrize(
    ("typed", "stored"), [("35", "at 11:35"), ("70", "70k"), ("7", "0,7 l"), ("-4", "ages 2-4")]
)
def test_a_short_number_is_not_found_in_a_time_an_amount_or_a_range(typed, stored):
    assert not Needle.of([typed]).found_in(stored)


def test_in_a_large_database_an_absent_fact_is_still_nearly_in_a_message(
    findings, settings, monkeypatch
):
    monkeypatch.setattr("honcho_audit.analysis.audit.LARGE_ROWS", 1)
    sample = healthy()
    sample.say("chat", "ada", "Ring Zoë on 555-0199.")
    settings("".join(f'[[expect]]\ntext = "{t}"\nabsent = true\n' for t in ("Zoe", "555 0199")))
    assert [f["severity"] for f in findings(sample, "expected-fact")] == ["warning", "warning"]
