"""The one definition of "contains the text", for Python and for Postgres.

Both sides run the same regular expression over NFC text. It spells out each letter's cases,
so the result does not depend on the database's locale. A whole number of 1,000 or more stands for
each of its spellings.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from ..errors import UsageError
from .amount_patterns import LARGEST, SMALLEST, Spellings, any_scaled, digit_guards
from .amounts import amounts_in

MAX_TERM_LENGTH = 1000

# Text with no character from these ranges is already NFC.
MAY_NEED_NORMALIZING = (
    "[\u0300-\u0387\u0483-\u0489\u0591-\u2001\u20d0-\u20ff\u2126-\u212b\u2329\u232a\u2adc"
    "\u2cef-\u2dff\u302a-\u302f\u3099\u309a\ua66f-\uabff\uf900-\ufb4f\ufe20-\ufe2f"
    "\U00010000-\U0001efff\U0002f800-\U0002fa1f]"
)
# A character outside ASCII folds or normalizes to each of these (İ, K, ſ and two Greek marks).
_ASCII_WITH_TWINS = "iks;`"
# In UTF-8, every part of a decomposed Hangul syllable starts with this byte.
_ANY_JAMO = b"%\xe1%"
_LETTER_TWINS = [f"%{letter}%".encode() for letter in "İıſ\u212a"]
_MANY_TERMS = 6
# A term with more numbers is a pasted table, whose pattern Postgres would be slow to compile.
_MOST_AMOUNTS = 6
_HAS_TRIGRAM = re.compile(rb"[ .,/:=a-z0-9-][a-z0-9]{2}")

Pieces = tuple[str | int, ...]
"""A term as text, then in turn a number's value and more text."""


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@dataclass(frozen=True)
class Needle:
    """Search terms, of which any may match."""

    terms: tuple[str, ...]
    substring: bool = False
    regex: bool = False
    keeps_spellings: bool = False
    """Whether a copy with `substring` still finds other spellings, and so all that this does."""

    @classmethod
    def of(cls, terms: Sequence[str], *, substring: bool = False, regex: bool = False) -> "Needle":
        if not terms or not all(term.strip() for term in terms):
            raise UsageError("The search text is empty.", 'Give a word or value, such as "0.75".')
        for term in terms:
            if len(term) > MAX_TERM_LENGTH:
                raise UsageError(
                    f"A search text is over the limit of {MAX_TERM_LENGTH:,} characters.",
                    "Search for a distinctive part of it.",
                )
            if re.search("[\0\ud800-\udfff]", term):
                raise UsageError("A search text is not valid UTF-8 text.", "Type it again.")
        return cls(tuple(nfc(term) for term in terms), substring, regex, not substring)

    @cached_property
    def loose_pattern(self) -> str:
        """Matches without the rule that a number matches whole."""
        if self.regex:
            return self.terms[0] if len(self.terms) == 1 else f"(?:{')|(?:'.join(self.terms)})"
        return "|".join(_spelt(pieces, whole=False) for pieces in self._pieces)

    @cached_property
    def pattern(self) -> str:
        if self.regex:
            return self.loose_pattern
        return self._typed_or_respelt if self.substring else self._whole_pattern

    @cached_property
    def _whole_pattern(self) -> str:
        return "|".join(_spelt(pieces, whole=True) for pieces in self._pieces)

    @cached_property
    def _typed_or_respelt(self) -> str:
        """Only what was typed is ever set aside, since --substring finds nothing else."""
        respelt = [_spelt(pieces, whole=True) for pieces in self._pieces if len(pieces) > 1]
        return "|".join([*respelt, *map(_any_case, self._longest_first)])

    @property
    def _longest_first(self) -> list[str]:
        return sorted(self.terms, key=len, reverse=True)

    @cached_property
    def _pieces(self) -> list[Pieces]:
        as_typed = self.regex or (self.substring and not self.keeps_spellings)
        return [(term,) if as_typed else _split(term) for term in self._longest_first]

    @cached_property
    def _has_amounts(self) -> bool:
        return any(len(pieces) > 1 for pieces in self._pieces)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the terms occur in NFC text. Only Postgres can apply a --regex."""
        return [] if self.regex else [match.span() for match in re.finditer(self.pattern, text)]

    def found_in(self, text: str) -> bool:
        if self.regex:
            return False
        text = nfc(text)
        return all(pattern.search(text) for pattern in self._compiled)

    @cached_property
    def _compiled(self) -> list[re.Pattern[str]]:
        """The cheap test first."""
        cheap = [self.loose_pattern] if self._has_amounts else []
        return [re.compile(pattern) for pattern in (*cheap, self.pattern)]

    @cached_property
    def sql_values(self) -> dict[str, object]:
        """The values that the fragments in queries/match/ bind."""
        respelt = self._typed_or_respelt if self._has_amounts else None
        return self.candidate_values | {
            "pattern": self.pattern,
            "respelt_pattern": respelt,
            "whole_numbers": self.pattern != self.loose_pattern,
        }

    @property
    def shared_pass_values(self) -> dict[str, object]:
        """Rougher still, since Postgres is slow to try every spelling of many numbers on a row."""
        if not self._has_amounts:
            return self.candidate_values
        plain = (_spelt(pieces, whole=False, scaled=False) for pieces in self._pieces)
        pattern = "|".join([*plain, any_scaled()])
        rough = f"{pattern}|{MAY_NEED_NORMALIZING}"
        return self.candidate_values | {"loose_pattern": pattern, "rough_pattern": rough}

    @cached_property
    def candidate_values(self) -> dict[str, object]:
        """Enough for match/loosely to pass every row that matches, and some others."""
        byte_patterns = None if self.regex else _byte_patterns([*map(_outline, self._pieces)])
        # For one Korean word, strpos beats LIKE; the byte pattern then only looks for its parts.
        hangul = (
            self.terms[0] if len(self.terms) == 1 and all(map(_is_hangul, self.terms[0])) else None
        )
        indexable = all(_HAS_TRIGRAM.search(pattern) for pattern in byte_patterns or [b""])
        return {
            "hangul": hangul,
            "trigram_patterns": [p.decode() for p in byte_patterns or ()] if indexable else None,
            "regex": self.regex,
            "pattern": self.loose_pattern,
            "loose_pattern": self.loose_pattern,
            "respelt_pattern": None,
            "may_need_normalizing": MAY_NEED_NORMALIZING,
            "rough_pattern": f"{self.loose_pattern}|{MAY_NEED_NORMALIZING}",
            "byte_patterns": [_ANY_JAMO] if hangul else byte_patterns,
            "fold_ascii": any(re.search(b"[a-z]", pattern) for pattern in byte_patterns or ()),
        }


def literal(text: str) -> str:
    """Escapes text for both regex dialects."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def byte_hints(hints: Iterable[str]) -> list[bytes]:
    """LIKE patterns for bytea, which Postgres tests several times faster than any regex."""
    escaped = (re.sub(r"[%_\\]", r"\\\g<0>", hint).replace("*", "%") for hint in hints)
    return [f"%{hint}%".encode() for hint in escaped]


@cache
def _cased_characters() -> str:
    # Cased letters lie in these ranges; skipping the rest keeps start-up short.
    ranges = [(0x41, 0x2D30), (0xA640, 0xABC0), (0xFF21, 0xFF5B), (0x10400, 0x11900)]
    ranges += [(0x16E40, 0x16F00), (0x1E900, 0x1E944)]
    return "".join(chr(code) for start, end in ranges for code in range(start, end))


@cache
def _cases_of(character: str) -> str:
    if character.lower() == character.upper():
        return literal(character)
    cases = {character, *re.findall(character, _cased_characters(), re.IGNORECASE)}
    return f"[{''.join(sorted(cases))}]"


def _any_case(term: str) -> str:
    return "".join(map(_cases_of, term))


@lru_cache(maxsize=1024)
def _split(term: str) -> Pieces:
    pieces: list[str | int] = []
    position = 0
    for start, end, value in amounts_in(term):
        if value != int(value) or not SMALLEST <= value <= LARGEST or _in_date(term, start, end):
            continue
        # A term must find itself, so a spelling that the pattern lacks stays plain text.
        if term == str(value) or _is_spelling(int(value), term, start, end):
            pieces += [term[position:start], int(value)]
            position = end
        if len(pieces) > 2 * _MOST_AMOUNTS:
            return (term,)
    return (*pieces, term[position:])


def _is_spelling(value: int, term: str, start: int, end: int) -> bool:
    found = re.compile(Spellings(value).pattern).match(term, start)
    return found is not None and found.end() == end


def _in_date(term: str, start: int, end: int) -> bool:
    beside = re.search(r"(?<![0-9])[0-9]{1,2}[-/]\Z", term[:start]) or re.match(
        r"[-/][0-9]{1,2}(?![0-9])", term[end:]
    )
    return bool(beside and re.fullmatch("[0-9]{4}", term[start:end]))


def _spelt(pieces: Pieces, *, whole: bool, scaled: bool = True) -> str:
    parts = []
    for index, piece in enumerate(pieces):
        if isinstance(piece, int):
            digits = f"{piece:,}".replace(",", ",?")
            parts.append(Spellings(piece, whole).pattern if scaled else digits)
        elif index and re.match(" ?[가-힣]", piece):
            # Korean writes 25,000원 but 2만 5천 원.
            parts.append(" ?" + _any_case(piece.removeprefix(" ")))
        else:
            parts.append(_any_case(piece))
    if not whole:
        return "".join(parts)
    return digit_guards(str(pieces[0]))[0] + "".join(parts) + digit_guards(str(pieces[-1]))[1]


def _outline(pieces: Pieces) -> str:
    """The term with `%` where spellings differ. All have a number's digits in order, bar zeros."""
    parts = [
        f"%{'%'.join(str(piece).replace('0', ''))}%" if isinstance(piece, int) else piece
        for piece in pieces
    ]
    return "".join(parts).replace("% ", "%") if len(pieces) > 1 else parts[0]


def _byte_patterns(terms: Sequence[str]) -> list[bytes] | None:
    """LIKE patterns over lower-cased UTF-8, one of which every matching text satisfies."""
    many = len(terms) > _MANY_TERMS
    if many and (digits := _shared_digits(terms)):
        return digits
    # With many terms, loose patterns would let too many rows through to a very slow regex.
    patterns = [_byte_pattern(term, ";`" if many else _ASCII_WITH_TWINS) for term in terms]
    solid = [pattern.replace(b"%", b"") for pattern in patterns]
    if any(len(text) < 2 and not text.isdigit() for text in solid):
        return None
    patterns += _LETTER_TWINS if many else []
    return [*patterns, _ANY_JAMO] if any(map(_is_hangul, "".join(terms))) else patterns


def _shared_digits(terms: Sequence[str]) -> list[bytes] | None:
    """For many terms that each have a digit: a few digits, of which every term has one."""
    chosen, left = [], list(terms)
    while digits := Counter(digit for term in left for digit in set(re.findall("[0-9]", term))):
        chosen.append(max(sorted(digits), key=digits.__getitem__))
        left = [term for term in left if chosen[-1] not in term]
    return None if left else byte_hints(chosen)


def _byte_pattern(term: str, wildcards: str) -> bytes:
    def kept(character: str) -> str:
        plain = character.isascii() and character.lower() not in wildcards + "%_\\"
        return character.lower() if plain or _is_hangul(character) else "%"

    return re.sub("%+", "%", f"%{''.join(map(kept, term))}%").encode()


def _is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"
