"""The regular expressions for one term, over folded text, in syntax for Python and Postgres.

They spell out each letter's cases, so the result does not depend on the database's locale.
"""

import re
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

from .amount_patterns import LARGEST, SMALLEST, Spellings, digit_guards
from .amounts import amounts_in
from .folding import SEPARATOR, fold
from .word_edges import without_ending, word_guards

Pieces = tuple[str | int, ...]
"""A term as text, then in turn a number's value and more text."""

# A term with more numbers is a pasted table, whose pattern Postgres would be slow to compile.
_MOST_AMOUNTS = 6
_SPACE = rf"[ \t-\r\u0085\u1680\u2028\u2029{SEPARATOR}]"
_EMPHASIS = "*_`~"
_LOOK_ALIKES = ("'‘’‚‛ʼ′", '"“”„‟«»', "‐‒–—―−-")
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff가-힣]"
_NUMBER = r"(?<![0-9.,])(?:0|[1-9][0-9]{0,15})(?:\.[0-9]+)?(?![0-9]|[.,][0-9])"
# 3.10 is not 3.1 after a v or the name of a product.
_NOT_A_VERSION = "(?<![vV<>^~@])(?<![<>=~]=)(?<!ersion )(?<![a-z][A-Z]{3} )" + "".join(
    f"(?<![A-Z][a-z]{{{n}}} )" for n in range(1, 12)
)
_ACCENTS = "[\u0300-\u036f\u05b0-\u05c7\u064b-\u065f]"
# Punctuation, what NFKC makes of ´ and of primes, and escapes that were stored as they stood.
_MARK = "[!-/:-@\\[-`{-~°\u0301\u2010-\u2027\u2032-\u2037\u2212ʼ«»]|&amp;|\\\\[nt]"
_LONGEST_NEAR_TERM = 200
_SHORTEST_PHONE_NUMBER = 7


def literal(text: str) -> str:
    """Escapes text for both regex dialects."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def cleaned(term: str) -> str:
    """Folded, and without the Markdown and the white space that came with it when it was copied."""
    text = re.sub(r"(?<![^\W_])(\*{1,3}|`|~~)(?=\w)([^*`~]*[^\s*`~])\1", r"\2", fold(term))
    text = re.sub(r"\\(?=[_*])", "", text)
    return re.sub(f"(?<![0-9]){SEPARATOR}|\\s+", " ", text).strip() or text


@lru_cache(maxsize=1024)
def split_at_amounts(term: str) -> Pieces:
    pieces: list[str | int] = []
    position = 0
    grouped = re.sub(f"{SEPARATOR}(?=[0-9]{{3}})", ",", term)
    for start, end, value in amounts_in(grouped):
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


def same_pattern(pieces: Pieces, *, whole: bool, scaled: bool = True) -> str:
    """Without `whole` it has no lookarounds: it finds too much, but far faster."""
    parts = []
    for index, piece in enumerate(pieces):
        if isinstance(piece, int):
            digits = f"{piece:,}".replace(",", f"[,{SEPARATOR}]?") + r"(?:\.00?)?"
            parts.append(Spellings(piece, whole).pattern if scaled else digits)
            continue
        if index and re.match(" ?[가-힣]", piece):
            # Korean writes 25,000원 but 2만 5천 원.
            parts.append(f"[{_EMPHASIS}]* ?")
            piece = piece.removeprefix(" ")
        elif index and piece and piece[0] not in f" {_EMPHASIS}":
            parts.append("[*`]*")
        parts.append(_with_any_zeros(piece, whole=whole))
        if pieces[index + 1 :] and piece and piece[-1] not in f" {_EMPHASIS}":
            parts.append("[*`]*")
    if not whole:
        return "".join(parts)
    text = "".join(map(str, pieces))
    digits_before, digits_after = digit_guards(str(pieces[0]))[0], digit_guards(str(pieces[-1]))[1]
    letters_before, letters_after = word_guards(text)
    if re.fullmatch("[0-9]{1,3}", text):
        # Not in the time 10:45, the decimal 0,5 or the amount 50k.
        digits_before += "(?<![0-9]:)(?<!0,)" if len(text) < 3 else ""
        digits_after += "(?![kK](?![A-Za-z]))"
    elif re.match("-[0-9]", text):
        digits_before = "(?<![0-9])"
    return digits_before + letters_before + "".join(parts) + digits_after + letters_after


def typed_pattern(text: str) -> str:
    """The text with any spaces, quotes, hyphens and Markdown, and its numbers as they are."""
    return "".join(_joint(text, at) + _character(text, at) for at in range(len(text)))


def _with_any_zeros(text: str, *, whole: bool) -> str:
    numbers = {found.start(): found[0] for found in re.finditer(_NUMBER, text)}
    parts, at = [], 0
    while at < len(text):
        parts.append(_joint(text, at))
        parts.append(_number(numbers[at], whole) if at in numbers else _character(text, at))
        at += len(numbers.get(at, " "))
    return "".join(parts)


def without_last_zeros(text: str) -> str:
    return re.sub(r"(?<=[0-9])\.[0-9]+", lambda found: found[0].rstrip("0").rstrip("."), text)


def _number(number: str, whole: bool) -> str:
    """0.5 is 0.50, and 12 is 12.00. With three places, 1.500 may be fifteen hundred."""
    units, _, places = number.partition(".")
    fraction = places.rstrip("0")
    digits = f"{int(units):,}".replace(",", ",?") if places else units
    if units == "0" and fraction:
        return rf"0\\?\.{fraction}0*"
    if len(places) > 2 or len(fraction) == 2:
        return rf"{digits}\\?\.{places}"
    padded = digits + (rf"\\?\.{fraction}0?" if fraction else r"(?:\.00?)?")
    if whole and len(units) == 1 and fraction:
        # So many products have a release x.10 that only a price is surely not one.
        guard = "(?<=[$€£¥])" if fraction == "1" else _NOT_A_VERSION
        return f"(?:{typed_pattern(number)}|{guard}{padded})"
    return padded


def _character(text: str, at: int) -> str:
    character = text[at]
    if character in f" {SEPARATOR}":
        before, after = text[max(at - 1, 0) : at], text[at + 1 : at + 2]
        # Korean, Japanese and Chinese are typed with and without a space.
        is_optional = re.fullmatch(f"{_UNSPACED}{{2}}", before + after)
        if is_optional:
            return f"(?:{_SPACE}|[{_EMPHASIS}])*"
        marks = [
            "" if side and side in _EMPHASIS else f"[{_EMPHASIS}]*" for side in (before, after)
        ]
        return f"{marks[0]}{_SPACE}+{marks[1]}"
    escape = r"\\?" if at and character in "_*[]()#.!+|<>~`-" else ""
    alike = next((group for group in _LOOK_ALIKES if character in group), None)
    return escape + (f"[{alike}]" if alike else _cases_of(character))


def _joint(text: str, at: int) -> str:
    """The Markdown that may stand before a character."""
    pair = text[at - 1 : at + 1] if at else ""
    if not pair or re.search(f"[ {SEPARATOR}*`]", pair) or re.fullmatch("[0-9.,]{2}", pair):
        return ""
    if pair.isalnum() and not re.search(_UNSPACED, pair):
        return r"(?:\*\*)?" if pair.isascii() and pair.isalpha() else ""
    return "[*`]*"


@cache
def _cased_characters() -> str:
    # Cased letters lie in these ranges; skipping the rest keeps start-up short.
    ranges = [(0x41, 0x2D30), (0xA640, 0xABC0), (0x10400, 0x11900)]
    ranges += [(0x16E40, 0x16F00), (0x1E900, 0x1E944)]
    return "".join(chr(code) for start, end in ranges for code in range(start, end))


@cache
def _cases_of(character: str) -> str:
    if character.lower() == character.upper():
        return literal(character)
    cases = {character, *re.findall(character, _cased_characters(), re.IGNORECASE)}
    return f"[{''.join(sorted(cases))}]"


def bare(term: str) -> str:
    """Its letters without accents and its digits as 0 to 9: all that a near match needs."""
    letters = "".join(map(_plain_form, re.sub(_ACCENTS, "", term)))
    text = re.sub(
        r"\A0(?=[.,][0-9])", "", re.sub("(?<=[0-9]),(?=[0-9]{1,2}(?![0-9]))", ".", letters)
    )
    return without_last_zeros(text)[:_LONGEST_NEAR_TERM]


def near_pattern(term: str, *, whole: bool) -> str:
    """The same letters and digits, with any accents, ending, script of digits and marks between."""
    text = bare(term)
    stem, ending = without_ending(text)
    parts = []
    for found in re.finditer(r"([\W_]*)([^\W_]+)", stem):
        marks, word = found.groups()
        parts += [_near_marks(marks, text, found.start()), _near_word(word)]
    if not parts:
        return typed_pattern(term)
    parts.append(ending)
    if not whole:
        return "".join(parts)
    digit = f"[{_forms()['any digit']}]"
    before, after = ("", "") if re.search(_UNSPACED, text) else word_guards(text, longer=3)
    if re.match("[0-9]", text):
        before = rf"(?<!{digit})(?<!{digit}\.)"
        if re.fullmatch(r"[0-9]{4}", text):
            before = rf"(?:{before}|(?<=\.[0-9]\.)|(?<=\.[0-9][0-9]\.))"  # As in 14.03.1987.
        elif re.match("[1-9]:", text):
            before += "0?"
        elif re.fullmatch(r"(?:[0-9][ ()-]{0,2}){7,}", text) and not text.isdigit():
            before = ""  # A phone number may stand after its country's or its area's code.
    elif re.match("[.,][0-9]", text):
        before = rf"(?<!{digit})(?<!{digit}\.)[{_forms()['0']}]?"
    if text[-1].isdigit() and len(text) < _LONGEST_NEAR_TERM:
        zeros = "0*" if re.search(r"\.[0-9]+\Z", text) else "(?:[.,]00?)?"
        after = rf"{zeros}(?!{digit})(?!\.{digit})"
        if re.fullmatch("[0-9]{1,2}", text):
            before, after = rf"{before}(?<!{digit},)", rf"{after}(?!,{digit})"
    return before + "".join(parts) + after


def _near_marks(marks: str, text: str, at: int) -> str:
    is_before_digit = text[at + len(marks)].isdigit()
    if marks in (".", ",") and is_before_digit and (not at or text[at - 1].isdigit()):
        is_thousands = at and re.match("[0-9]{3}(?![0-9])", text[at + 1 :])
        return f"[.,'’ \u066b\u066c{SEPARATOR}]?" if is_thousands else "[.,\u066b]"
    return f"(?:{_SPACE}|{_MARK}){{0,8}}" if marks and at else ""


def _near_word(word: str) -> str:
    parts = []
    for at, character in enumerate(word):
        digits_left = len(re.match("[0-9]*", word[at:])[0])  # type: ignore[index]
        if at and not (word[at - 1].isdigit() and digits_left):
            if len(word) > 3 or not (word.isascii() and word.isalpha()):
                parts.append("[ '’‐–-]?")
            elif word.isupper():
                parts.append(r"\.?")
        elif at and len(word) >= _SHORTEST_PHONE_NUMBER:
            parts.append(f"[.,'’ _/()\u066c{SEPARATOR}‐–-]{{0,2}}")
        elif at and len(word) > 3:
            parts.append(f"[{'.' * (digits_left % 3 == 0)},'’ _\u066c{SEPARATOR}‐–-]?")
        forms = _forms().get(character.lower())
        letter = f"[{forms}]" if forms else _cases_of(character)
        # German spells an umlaut out with an e.
        if word[at - 1 : at + 1].lower() in ("ae", "oe", "ue") and at:
            letter = f"(?:{letter}|(?<=[äöüÄÖÜ]))"
        elif character.lower() in "aou" and word[at + 1 : at + 2].lower() not in ("", "e"):
            letter += "[eE]?"
        parts.append(letter)
        parts.append("" if character.isdigit() else f"{_ACCENTS}*")
    return "".join(parts)


def _plain_form(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    # The name also leads from ø and ł to their letters, which have no decomposition.
    name, accented, _ = unicodedata.name(character, "").partition(" WITH ")
    try:
        base = unicodedata.lookup(name) if accented else character
    except KeyError:
        base = character
    return unicodedata.normalize("NFD", base)[0] if base < "\u2000" else base


@cache
def _forms() -> dict[str, str]:
    """For each plain letter or digit, every character that is a form of it."""
    forms: dict[str, str] = defaultdict(str)
    for character in map(chr, range(0x30, 0x2000)):
        if character.isdecimal():
            forms["any digit"] += character
        if character.isdecimal() or character.lower() != character.upper():
            forms[_plain_form(character).lower()] += character
    forms["σ"] = forms["ς"] = forms["σ"] + forms["ς"]
    forms["i"] += "ı"
    return dict(forms)
