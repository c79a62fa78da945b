"""Whether a text that has a term is surely about it. Only then may a plan delete the text."""

import re
from collections.abc import Collection
from dataclasses import replace

from .credentials import find_credentials
from .folding import fold
from .matching import Needle
from .term_patterns import cleaned

_ALNUM = r"[^\W_\u1100-\u11ff\u3040-\u9fff가-힣]"
_JOINED_BEFORE = re.compile(rf"(?:{_ALNUM}[-‐–_/.:@+]?|#)\Z")
_JOINED_AFTER = re.compile(rf"[-‐–_/.:@+]?{_ALNUM}|['’](?!s\b)[a-z]")
_DIGITS_BEFORE = re.compile(r"[0-9]\)?[ ,]\(?\Z")
_DIGITS_AFTER = re.compile(r"\)?[ ,][0-9]")
_NAME_BEFORE = re.compile(r"(?<=[a-z,] )(?!(?:Dr|Mrs?|Ms|Prof|Aunt|Uncle) )[A-Z][a-z]+ \Z")
_NAME_AFTER = re.compile(r" [A-Z][a-z]")
_UNSPACED_WORD = re.compile("[\u3400-\u9fff]")
_REACH = 30

_OTHER_CAPITALS, _LONGER_NAME = "in other capitals", "part of a longer name"


def doubts_about(needle: Needle, texts: Collection[str]) -> dict[str, str]:
    """For those of the matching texts that may be about something else: why."""
    if needle.substring:
        return {}
    term = cleaned(needle.terms[0])
    doubts = {text: _least_doubt(needle, term, text) for text in texts}
    # "millbrook" may be how someone types Millbrook, and "Petra" short for Petra Novak. But where
    # some text has the word just as it was typed, the others may be about something else.
    if "" not in doubts.values():
        weak = [_LONGER_NAME, _OTHER_CAPITALS] if term.islower() else [_LONGER_NAME]
        mildest = next((doubt for doubt in weak if doubt in doubts.values()), None)
        doubts = {text: doubt for text, doubt in doubts.items() if doubt != mildest}
    return {text: doubt for text, doubt in doubts.items() if doubt}


def _least_doubt(needle: Needle, term: str, text: str) -> str:
    secrets = {found.value_in(text) for found in find_credentials(text) if found.certainty}
    if len(term) >= 12 and any(map(replace(needle, substring=True).found_in, secrets)):
        return ""
    folded = fold(text)
    doubts = [_doubt(term, folded, *span) for span in needle.spans(folded)]
    return min(
        doubts, key=lambda doubt: (doubt != "", doubt != _LONGER_NAME), default="a near match"
    )


def _doubt(term: str, text: str, start: int, end: int) -> str:
    before, found, after = (
        text[max(start - _REACH, 0) : start],
        text[start:end],
        text[end : end + _REACH],
    )
    opens, closes = re.match(_ALNUM, found), re.match(_ALNUM, found[-1])
    if (opens and _JOINED_BEFORE.search(before)) or (closes and _JOINED_AFTER.match(after)):
        return "part of a longer word or code"
    if (found[0].isdigit() and _DIGITS_BEFORE.search(before)) or (
        found[-1].isdigit() and _DIGITS_AFTER.match(after)
    ):
        return "one of several groups of digits"
    if found[-1] in "kK" and term[-1].isdigit():
        return "spelt with a k, which may not mean a thousand"
    if (
        len(term) <= 2
        and _UNSPACED_WORD.match(term)
        and _UNSPACED_WORD.search(before[-1:] + after[:1])
    ):
        return "may be part of a longer word"
    if not re.fullmatch(r"[^\W\d_]+", term):
        return ""
    if term[0].isupper() and not term.isupper() and found[0].islower():
        return _OTHER_CAPITALS
    opens_a_sentence = not before.strip() or before.rstrip().endswith((".", ":", "!", "?"))
    if term.islower() and found[0].isupper() and not opens_a_sentence:
        return _OTHER_CAPITALS
    is_in_a_name = found[0].isupper() and (_NAME_BEFORE.search(before) or _NAME_AFTER.match(after))
    return _LONGER_NAME if is_in_a_name else ""
