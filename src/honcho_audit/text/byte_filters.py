"""LIKE patterns for bytea, which Postgres tests several times faster than any regex."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .term_patterns import Pieces, without_last_zeros

_MANY_TERMS = 6
_TELLING_DIGITS = 3
# In UTF-8 these bytes begin the invisible marks, full-width forms and ligatures that people meet,
# and the parts of a decomposed Hangul syllable.
_ANY_FULL_WIDTH = b"%\xef%"
_USUAL_ODD_BYTES = [b"%\xe2%", _ANY_FULL_WIDTH, b"%\xc2\xad%"]
_ANY_JAMO = b"%\xe1%"


def byte_hints(hints: Iterable[str]) -> list[bytes]:
    """For texts that a row may contain. `*` is any text."""
    escaped = (re.sub(r"[%_\\]", r"\\\g<0>", hint).replace("*", "%") for hint in hints)
    return [f"%{hint}%".encode() for hint in escaped]


def containing(texts: Iterable[str]) -> list[bytes]:
    return [b"%" + re.sub(r"[%_\\]", r"\\\g<0>", text).encode() + b"%" for text in sorted(texts)]


def outline(pieces: Pieces) -> str:
    """What every spelling has, in lower case and in order, with `%` where they differ."""
    parts = []
    for piece in pieces:
        if isinstance(piece, int):
            parts.append(f"%{'%'.join(str(piece).replace('0', ''))}%")
            continue
        # The thousands of a decimal may be grouped.
        text = re.sub(r"[0-9]{4,}(?=\.[0-9])", lambda digits: "%".join(digits[0]), piece)
        text = without_last_zeros(text)
        # İ, ı and ß are common enough in their languages to be found without the slow test.
        text = re.sub("(?i)i|ss", "%", text)
        parts.append(
            "%.".join("".join(map(_kept, part)) for part in re.split(r"\.(?=[0-9])", text))
        )
    # A unit may follow the zeros that were left out.
    return re.sub("(?<=[0-9])(?=[a-z])", "%", "".join(parts))


def scattered(text: str) -> str:
    """Its plain letters and digits in order, with anything between."""
    return "%".join(_kept(character) for character in text if character.isalnum())


def _kept(character: str) -> str:
    if "가" <= character <= "힣":
        return f"%{character}%"
    return character.lower() if character.isascii() and character.isalnum() else "%"


def filters_for(outlines: Sequence[str]) -> list[bytes] | None:
    """One of these fits each text that matches and is its own fold. None if they would not help."""
    if len(outlines) > _MANY_TERMS and (digits := _shared_digits(outlines)):
        return digits
    patterns = [re.sub("%+", "%", f"%{text}%").encode() for text in outlines]
    # LIKE stops at each byte that begins its pattern, and a few bytes begin all of Hangul.
    patterns = [re.sub(b"%[\xea-\xed]", b"%", pattern) for pattern in patterns]
    solid = [pattern.replace(b"%", b"") for pattern in patterns]
    if any(len(text) < 2 and not text.isdigit() for text in solid):
        return None
    return list(dict.fromkeys(patterns))


def _shared_digits(outlines: Sequence[str]) -> list[bytes] | None:
    """For many terms that each have a digit: a few digits, of which every term has one."""
    chosen, left = [], list(outlines)
    while digits := Counter(digit for term in left for digit in set(re.findall("[0-9]", term))):
        chosen.append(max(sorted(digits), key=digits.__getitem__))
        left = [term for term in left if chosen[-1] not in term]
    return None if left else byte_hints(chosen)


def with_usual_odd_bytes(filters: Sequence[bytes], terms: Iterable[str]) -> list[bytes]:
    """One of these also fits a text that matches only when its usual odd characters are folded."""
    digits = [re.findall(b"[0-9]", pattern) for pattern in filters]
    if all(len(own) >= _TELLING_DIGITS for own in digits):
        # Fewer passes over each row, and a curly quote lets none through.
        return [*(b"%".join([b"", *own, b""]) for own in digits), _ANY_FULL_WIDTH]
    if any(re.search("[가-힣]", term) for term in terms):
        return [*filters, *_USUAL_ODD_BYTES, _ANY_JAMO]
    return [*filters, *_USUAL_ODD_BYTES]


def sure_filters(terms: Sequence[str]) -> list[bytes] | None:
    """A text that fits one of these matches, which spares a common word the regex."""
    if len(terms) > 1 or not re.fullmatch("[A-Za-z ]+", terms[0]):
        return None
    return byte_hints(f" {terms[0].lower()}{end}" for end in " .,")
