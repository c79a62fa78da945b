"""The one definition of "contains the text", for Python and for Postgres.

Both sides run the same regular expression over NFC text. It spells out each letter's cases,
so the result does not depend on the database's locale.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from ..errors import UsageError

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
_HAS_TRIGRAM = re.compile(rb"[ .,/:=a-z0-9-][a-z0-9]{2}")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@dataclass(frozen=True)
class Needle:
    """Search terms, of which any may match."""

    terms: tuple[str, ...]
    substring: bool = False
    regex: bool = False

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
        return cls(tuple(nfc(term) for term in terms), substring, regex)

    @cached_property
    def loose_pattern(self) -> str:
        """Matches without the rule that a number matches whole."""
        if self.regex:
            return self.terms[0] if len(self.terms) == 1 else f"(?:{')|(?:'.join(self.terms)})"
        return "|".join(map(_any_case, self._longest_first))

    @cached_property
    def pattern(self) -> str:
        if self.regex or self.substring:
            return self.loose_pattern
        return "|".join(map(_whole_number, self._longest_first))

    @property
    def _longest_first(self) -> list[str]:
        return sorted(self.terms, key=len, reverse=True)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the terms occur in NFC text. Only Postgres can apply a --regex."""
        return [] if self.regex else [match.span() for match in re.finditer(self.pattern, text)]

    def found_in(self, text: str) -> bool:
        return not self.regex and self._compiled.search(nfc(text)) is not None

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    @cached_property
    def sql_values(self) -> dict[str, object]:
        """The values that the fragments in queries/match/ bind."""
        byte_patterns = None if self.regex else _byte_patterns(self.terms)
        # For one Korean word, strpos beats LIKE; the byte pattern then only looks for its parts.
        hangul = (
            self.terms[0] if len(self.terms) == 1 and all(map(_is_hangul, self.terms[0])) else None
        )
        indexable = all(_HAS_TRIGRAM.search(pattern) for pattern in byte_patterns or [b""])
        return {
            "hangul": hangul,
            "trigram_patterns": [p.decode() for p in byte_patterns or ()] if indexable else None,
            "regex": self.regex,
            "pattern": self.pattern,
            "loose_pattern": self.loose_pattern,
            "whole_numbers": self.pattern != self.loose_pattern,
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


def _whole_number(term: str) -> str:
    """Guards each end of the term that is a digit against being part of a longer number."""
    before = after = ""
    if re.match("[0-9]", term):
        before = r"(?<![0-9])(?<![0-9]\.)"
        if re.match("[0-9]{3}(?![0-9])", term):
            before += "(?<![0-9],)"
    if re.search(r"[0-9]\Z", term):
        after = r"(?![0-9])(?!\.[0-9])"
        if re.search(r"(?<![0-9.])[0-9]{1,3}\Z", term):
            after += "(?!,[0-9]{3}(?![0-9]))"
    return before + _any_case(term) + after


def _byte_patterns(terms: Sequence[str]) -> list[bytes] | None:
    """LIKE patterns over lower-cased UTF-8, one of which every matching text satisfies."""
    many = len(terms) > _MANY_TERMS
    if many and (digits := _shared_digits(terms)):
        return digits
    # With many terms, loose patterns would let too many rows through to a very slow regex.
    patterns = [_byte_pattern(term, ";`" if many else _ASCII_WITH_TWINS) for term in terms]
    if any(len(pattern.replace(b"%", b"")) < 2 for pattern in patterns):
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
