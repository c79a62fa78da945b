"""Card lines with a name or number that nothing stored has."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cache

from ...records import Record, grouped
from ...text import mask
from ...text.amounts import amounts_in
from ...text.cues import PARTNER, RELATIVE
from ...text.numbers import rough_spellings
from ...text.terms import is_a_day_or_month, terms_in, words_in
from ..audit import Audit
from ..memory.cards import KIND, PeerCard, without_kind

NEWEST, WIDEST = 2000, 50_000
PATTERNS_AT_ONCE = 200
# A dream may fairly infer a country from a town, or spell out an abbreviation. It cannot infer a
# relative's name, an employer or a count.
WEAK, ROMANISED, STRONG = 2, 3, 6
_ROOT_LENGTH = 5
_CAPITALISED = r"[^\W\d_a-z][^\W\d_]+"
_NAME = re.compile(rf"(?<![\w'\u2019-]){_CAPITALISED}(?:[ -]{_CAPITALISED})*")
_BEFORE_A_PERSON_OR_FIRM = re.compile(
    rf"(?i)\b(?:(?:{RELATIVE})(?: is| to)?|named?|called|employer|company"
    r"|(?:works?|worked|employed) (?:at|for|by)|(?:founder|owner|ceo) of)[:,]? \(?$"
)
_NO_NAME = re.compile(rf"(?i){RELATIVE}|unknown|none|yes")
_NATIONALITY = re.compile(r"\w+(?:ese|ish|ian|ean|ican)")
_EDGE = "(?:^|[^a-z])"


class CardValue(Record):
    """A name or a number in a line. Any one of its patterns supports it."""

    line: str
    text: str
    before: str
    after: str
    number: Decimal | None = None


class WeighedValue(Record):
    line: str
    patterns: tuple[str, ...]
    weight: int
    is_name: bool


class UngroundedCard(Record):
    card: PeerCard
    values: list[WeighedValue]

    @property
    def line_weights(self) -> dict[str, int]:
        lines = grouped(self.values, lambda value: value.line)
        return {line: max(value.weight for value in values) for line, values in lines.items()}

    @property
    def is_lead(self) -> bool:
        return sum(self.line_weights.values()) >= STRONG

    @property
    def is_strong(self) -> bool:
        """One line alone may have taken a plain word for a name: "Husband: Teacher"."""
        return list(self.line_weights.values()).count(STRONG) >= 2

    @property
    def patterns(self) -> list[str]:
        return [pattern for value in self.values for pattern in value.patterns]

    def without(self, supported: set[str]) -> "UngroundedCard":
        return replace(self, values=[v for v in self.values if supported.isdisjoint(v.patterns)])


def propose(line: str) -> Iterator[CardValue]:
    # Masked, since --show-sql prints what is bound.
    text = unicodedata.normalize("NFKC", without_kind(mask(line)))
    for name in _NAME.finditer(text):
        yield CardValue(line, name[0], before=text[: name.start()], after=text[name.end() :])
    for start, end, value in amounts_in(text):
        yield CardValue(line, text[start:end], before=text[:start], after=text[end:], number=value)


def weighed(values: Iterable[CardValue]) -> list[WeighedValue]:
    """Those that would count against a card, were they found nowhere."""
    every = (_as_name(v) if v.number is None else _as_number(v, v.number) for v in values)
    return [value for value in every if value]


def _as_name(value: CardValue) -> WeighedValue | None:
    before, words = value.before, re.split("[ -]", value.text)
    if not before:
        # Every line opens with a capital.
        before = f"{words.pop(0)} "
    is_proper = bool(_BEFORE_A_PERSON_OR_FIRM.search(before))
    # So does a label, and what follows it.
    if value.after.startswith(":") or (before.endswith((": ", "; ", ". ")) and not is_proper):
        return None
    words = [word for word in words if _may_be_a_name(word)]
    if not is_proper:
        words = [w for w in words if not is_a_day_or_month(w) and not _NATIONALITY.fullmatch(w)]
    if not words:
        return None
    # A firm is known by its first word: the rest, such as "Labs", may be said anywhere.
    is_firm = before.endswith((" of ", " at ", " for "))
    patterns = [_root_pattern(word) for word in (words[:1] if is_firm else words)]
    # A dream may have spelt out an abbreviation.
    if whole := re.match(r"[A-Z]\w+(?: (?:of |for |and )?[A-Z]\w+)+", value.text + value.after):
        initials = "".join(word[0] for word in whole[0].split() if word[0].isupper())
        patterns.append(f"{_EDGE}{initials}(?:$|[^a-z])")
    return WeighedValue(value.line, tuple(patterns), STRONG if is_proper else WEAK, is_name=True)


def _may_be_a_name(word: str) -> bool:
    is_capitalised = word[0].isupper() and not word.isupper()
    return is_capitalised and bool(terms_in(word)) and not _NO_NAME.fullmatch(word)


def _as_number(value: CardValue, number: Decimal) -> WeighedValue | None:
    is_part = re.match(r"[\w:/+-]", value.before[-1:]) or re.match(r"[\w:/%-]|,[0-9]", value.after)
    # A year or a day may have been worked out from "last spring".
    if is_part or number != int(number) or 1900 <= number <= 2100 or number <= 31:
        return None
    weight = STRONG if number >= 100 else WEAK
    return WeighedValue(value.line, rough_spellings(int(number)), weight, is_name=False)


def suspect(audit: Audit, card: PeerCard) -> UngroundedCard:
    """What the newest observations about the peer leave unsupported."""
    # A card that no dream wrote was set by hand, like a plain line among a dream's labelled ones.
    if not card.dreamt:
        return UngroundedCard(card, [])
    lines = [line for line in card.readable_lines if KIND.match(line)] or card.readable_lines
    found = UngroundedCard(card, weighed(value for line in lines for value in propose(line)))

    def noted(patterns: Collection[str]) -> set[str]:
        return _supported(
            audit,
            patterns,
            workspace=card.workspace,
            observed=card.observed,
            peers=None,
            newest=NEWEST,
        )

    if found.is_lead:
        found = found.without(noted(found.patterns))
    if not (found.is_lead and _writes_another_script(audit, card)):
        return found
    # A romanised name is in no message, so the line's subject must be unheard of as well.
    subjects = {line: _subject_patterns(line) for line in found.line_weights}
    heard = noted([pattern for patterns in subjects.values() for pattern in patterns])
    kept = []
    for value in found.values:
        if not value.is_name:
            kept.append(value)
        elif value.weight == STRONG and heard.isdisjoint(subjects[value.line]):
            kept.append(replace(value, weight=ROMANISED))
    return UngroundedCard(card, kept)


def judge(audit: Audit, workspace: str, suspects: Iterable[UngroundedCard]) -> list[UngroundedCard]:
    """One wide look serves all the cards of a workspace."""
    leads = [found for found in suspects if found.is_lead]
    patterns = [pattern for found in leads for pattern in found.patterns]
    peers = sorted({found.card.observed for found in leads})
    supported = _supported(audit, patterns, workspace=workspace, peers=peers, newest=WIDEST)
    return [left for found in leads if (left := found.without(supported)).is_lead]


def _subject_patterns(line: str) -> list[str]:
    text = without_kind(mask(line))
    words = [word.typed for word in words_in(text) if word.typed.isalpha()]
    if re.search(rf"(?i)\b(?:{PARTNER})\b", text):
        words += filter(str.isalpha, PARTNER.split("|"))
    return [_root_pattern(word) for word in words]


def _supported(audit: Audit, patterns: Collection[str], **place: object) -> set[str]:
    """Those that something stored matches."""
    every, supported = list(dict.fromkeys(patterns)), set()
    for start in range(0, len(every), PATTERNS_AT_ONCE):
        asked = every[start : start + PATTERNS_AT_ONCE]
        found = audit.db.column("checks/ungrounded_card", pattern=f"({'|'.join(asked)})", **place)
        pieces = "\n".join(found)
        supported |= {p for p in asked if re.search(p, pieces, re.IGNORECASE)}
    return supported


def _root_pattern(word: str) -> str:
    """The start of a word, with any accents, and with the hyphen that romanisation may add."""
    letters = (_base(letter) for letter in word[:_ROOT_LENGTH])
    return _EDGE + "-?".join(f"[{_forms().get(c, c + c.upper()[0])}]" for c in letters)


def _base(letter: str) -> str:
    plain = unicodedata.normalize("NFD", letter)[0].lower()
    return {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i"}.get(
        plain, plain if plain.isascii() else letter.lower()[0]
    )


@cache
def _forms() -> dict[str, str]:
    forms: dict[str, str] = {}
    for letter in map(chr, (*range(0x61, 0x7B), *range(0xC0, 0x220), *range(0x1EA0, 0x1EFA))):
        if letter.isalpha():
            forms[_base(letter)] = forms.get(_base(letter), "") + letter
    return forms


def _writes_another_script(audit: Audit, card: PeerCard) -> bool:
    talk = audit.db.column(
        "checks/recent_talk", workspace=card.workspace, speaker=card.observed, most=100
    )
    letters = [letter for text in talk for letter in text if letter.isalpha()]
    foreign = sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    return 20 * foreign > len(letters)
