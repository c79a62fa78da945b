"""The parts of a text that survive rewording: stems, numbers, and pairs of unspaced letters."""

import calendar
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from itertools import takewhile
from math import log
from typing import Any, NamedTuple

from .amounts import SMALL_IN_WORDS, amounts_in, codes_in

# Cutting a stem short does for languages without a stemmer here, and joins many cognates.
_STEM_LENGTH = 5
_STEMMERS = {"CYRILLIC": "russian", "GREEK": "greek", "ARABIC": "arabic", "DEVANAGARI": "hindi"}
_HANGUL, _HAN = "가-힣", "\u3400-\u9fff"
_UNSPACED = f"{_HAN}\u3040-\u30fa\u30fc\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Indic vowel signs are not letters to Python.
_LETTERS = rf"(?:[^\W\d_{_HANGUL}{_UNSPACED}]|[\u0900-\u0963\u0971-\u0dff])+"
_TOKEN = re.compile(rf"[{_HANGUL}]+|[{_UNSPACED}]+|{_LETTERS}")
_ASCII_TOKEN = re.compile("[a-z]+")
_CAMEL_HUMP = re.compile("[A-Z](?<=[a-z].)")
_NAME = re.compile(r"(?<=[^.!?]\s)[A-Z][A-Za-z]+")
_SENTENCE = re.compile(r"(?s).+?(?:[.!?](?=\s)|[。！？\n]|\Z)")
# "One" is more often a pronoun.
_DIGITS = {word: str(value) for value, word in enumerate(SMALL_IN_WORDS[2:13], 2)}
# The deriver writes English. In other languages, Rarity alone discounts such words.
_FUNCTION_WORDS = (
    "a about after again all also am an and any are as at be because been before being but by can "
    "could d did do does doing don for from had has have having he her here him his how i if in "
    "into is it its just ll m me more most my no not of on once one only or other our out over own "
    "re s same she should so some such t than that the their them then there these they this those "
    "through to too under until up us ve very was we were what when where which while who why "
    "will with would you your mentioned noted said say says stated told"
)
_FILLER = frozenset(_FUNCTION_WORDS.split())
_DAYS_AND_MONTHS = frozenset([*calendar.day_name, *calendar.month_name[1:]])
_ENGLISH_FILLER_SHARE = 0.2


class Word(NamedTuple):
    term: str
    """The same for each form of the word."""
    typed: str
    """The word that it comes from."""

    @property
    def is_fragment(self) -> bool:
        """One letter of a longer word, which means little alone."""
        return len(self.term) == 1 and len(self.typed) > 1 and not self.term.isdigit()

    @property
    def is_han(self) -> bool:
        """One Chinese character, which is often a word of its own."""
        return bool(re.fullmatch(f"[{_HAN}]", self.term))

    @property
    def root(self) -> str:
        """What a text with any form of it probably contains, once its ASCII is in lower case."""
        if is_number(self.term):
            return self.term if self.typed.isalpha() else self.typed.lower()
        if self.term in self.typed and _is_uncased(self.term):
            return self.term
        pairs = zip(self.term, _unaccented(self.typed), strict=False)
        root = self.typed[: max(3, len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))))]
        return root if root[0].isascii() or len(root) < 4 else root[1:]


def words_in(text: str) -> list[Word]:
    """Its numbers, then its words in order."""
    text = unicodedata.normalize("NFKC", text)
    words = [word for token in _tokens(text) for word in _words_of(token)]
    return [*_numbers(text), *words] if re.search("[0-9]", text) else words


def terms_in(text: str) -> list[str]:
    return [word.term for word in words_in(text)]


def terms_among(text: str, wanted: set[str]) -> set[str]:
    """Those that it has. Quicker than terms_in() on a log, which is numbers and repeats."""
    text = unicodedata.normalize("NFKC", text)
    words = [word for token in set(_tokens(text)) for word in _words_of(token)]
    if any(map(is_number, wanted)):
        words += _numbers(text)
    return wanted.intersection(word.term for word in words)


def is_number(term: str) -> bool:
    return term[0].isdigit()


def names_in(text: str) -> list[str]:
    """The capitalised words of an English text that do not start a sentence."""
    return _NAME.findall(text)


def is_a_day_or_month(name: str) -> bool:
    return name.removesuffix("s") in _DAYS_AND_MONTHS


def sentences_at(text: str, spans: Collection[tuple[int, int]]) -> str:
    """The sentences that overlap any of the spans."""
    sentences = _SENTENCE.finditer(text)
    return "".join(s[0] for s in sentences if any(a < s.end() and b > s.start() for a, b in spans))


@lru_cache(maxsize=2**12)
def stem_start(term: str) -> str:
    """What an English text with the term contains, so that others need no stemming."""
    # A stem keeps the start of a word, but for a last vowel: "try" is "tri". A number does not.
    return "" if is_number(term) else term[:4].rstrip("eiy")


def shares_a_language(statement: str, *talk: str) -> bool:
    """Whether words alone can tell if the talk is behind the statement. In doubt, False."""
    script, is_english = _language(*talk)
    return bool(script) and script == _language(statement)[0] and (is_english or script != "LATIN")


@lru_cache(maxsize=64)
def _language(*texts: str) -> tuple[str, bool]:
    """Their main script, and whether they read as English."""
    scripts, filler = Counter[str](), 0
    for its_scripts, its_filler in map(_tallies, texts):
        scripts.update(its_scripts)
        filler += its_filler
    script = max(scripts, key=scripts.__getitem__, default="")
    return script, filler >= _ENGLISH_FILLER_SHARE * scripts.total()


# Neighbouring batches share most of their turns.
@lru_cache(maxsize=128)
def _tallies(text: str) -> tuple[Counter[str], int]:
    """Its words by script, and how many are English filler."""
    tokens, scripts = Counter(_TOKEN.findall(text.lower())), Counter[str]()
    for token, count in tokens.items():
        scripts[_script(token)] += count
    return scripts, sum(tokens[token] for token in _FILLER.intersection(tokens))


class Rarity:
    """The weight of a term: the fewer of some texts have it, the more it tells."""

    def __init__(self, texts: Iterable[Collection[str]]) -> None:
        self._counts: Counter[str] = Counter()
        self.texts = 0
        for terms in texts:
            self._counts.update(set(terms))
            self.texts += 1

    def count(self, term: str) -> int:
        return self._counts[term]

    def __call__(self, term: str) -> float:
        return log(1 + max(self.texts, 1) / max(self._counts[term], 1))


def _tokens(text: str) -> list[str]:
    token = _ASCII_TOKEN if text.isascii() else _TOKEN
    return token.findall(_CAMEL_HUMP.sub(lambda hump: f" {hump[0]}", text).lower())


def _numbers(text: str) -> Iterator[Word]:
    for start, end, value in amounts_in(text):
        typed = text[start:end]
        yield Word(typed if typed.isdigit() else f"{value.normalize():f}", typed)
    yield from (Word(code, code) for code in codes_in(text))


@lru_cache(maxsize=2**15)
def _words_of(token: str) -> tuple[Word, ...]:
    if re.match(f"[{_HANGUL}{_UNSPACED}]", token):
        if len(token) == 1:
            return (Word(token, token),)
        pairs = [token[at : at + 2] for at in range(len(token) - 1)]
        # A Korean word may be one syllable and a particle; a Han character is often a word.
        singles = re.findall(f"^[{_HANGUL}]|[{_HAN}]", token)
        return tuple(Word(term, token) for term in (*pairs, *singles))
    if token in _FILLER:
        return ()
    stem = _DIGITS.get(token) or _unaccented(_stemmer(_script(token)).stemWord(token))
    if not stem:
        return ()
    return (Word(stem[:_STEM_LENGTH], token),)


@cache
def _stemmer(script: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(_STEMMERS.get(script, "english"))


def _script(token: str) -> str:
    return unicodedata.name(token[0], "").partition(" ")[0]


def _is_uncased(text: str) -> bool:
    return text.lower() == text.upper()


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
