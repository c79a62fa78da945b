"""Whether a text that has a term is surely about it. Only then may a plan delete the text."""

import re
from collections.abc import Collection
from dataclasses import replace

from ..states import MatchDoubt
from .credentials import find_credentials
from .folding import fold
from .matching import Needle
from .term_patterns import cleaned
from .terms import is_number, terms_in

_ALNUM = r"[^\W_\u1100-\u11ff\u3040-\u9fff가-힣]"
_JOINED_BEFORE = re.compile(rf"(?:{_ALNUM}[-‐–_/.:@+]?|#)\Z")
_JOINED_AFTER = re.compile(rf"[-‐–_/.:@+]?{_ALNUM}|['’](?!s\b)[a-z]|\+\+|#")
_DIGITS_BEFORE = re.compile(r"[0-9]\)?[ ,]\(?\Z")
_DIGITS_AFTER = re.compile(r"\)?[ ,][0-9]")
_NAME_BEFORE = re.compile(r"(?<=[a-z,] )(?!(?:Dr|Mrs?|Ms|Prof|Aunt|Uncle) )[A-Z][a-z]+ \Z")
_NAME_AFTER = re.compile(r" [A-Z][a-z]")
# For each script: the longest term that is often in another word by chance, and what may adjoin it.
_UNSPACED_SCRIPTS = (
    ("[\u3400-\u9fff]", 2, "(?!)"),
    ("[\u30a1-\u30fc]", 4, "(?!)"),
    ("[\u3041-\u3096]", 4, "[はがをにのともでへやだ]|さん|ちゃん|くん|から|より"),
    ("[가-힣]", 3, "[은는이가을를의에와과도만로으랑께야예였입다씨님라]|한테|부터|까지|보다|처럼"),
    ("[\u0e01-\u0e4e]", 4, "(?!)"),
)
_MONTH = re.compile(
    r"Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sept?|Oct|Nov|Dec"
)
_DATE_BEFORE = re.compile(r"(?:\d|\b(?:in|on|of|by|until|since|last|next|this|early|late)) \Z")
_DETERMINER = re.compile(r"\b(?:the|an?|her|his|their|its) \Z")
_NO_VERB = re.compile(r" (?!(?:was|had|and|\w+s|\w{3,}ed)\b)[a-z]")
_SHORT_NUMBER = re.compile(r"[0-9][0-9.,]{0,5}")
_SAYS_NOTHING = "attribute identity use set want like said says mentioned"
_REACH = 30

# Each counts only where another text is free of it. The mildest comes first.
_WEAK_DOUBTS = (MatchDoubt.LONGER_NAME, MatchDoubt.OTHER_SENSE, MatchDoubt.CAPITALS)


def doubts_about(
    needle: Needle, statements: Collection[str], card_lines: Collection[str], peers: Collection[str]
) -> dict[str, MatchDoubt]:
    """For those of the matching texts that may be about something else: why."""
    if needle.substring:
        return {}
    term = cleaned(needle.terms[0])
    doubts = {text: _least_doubt(needle, term, text) for text in (*statements, *card_lines)}
    # "millbrook" may be how someone types Millbrook, and "Petra" short for Petra Novak. But where
    # some text has the word just as it was typed, the others may be about something else.
    if None not in doubts.values():
        mildest = next((doubt for doubt in _WEAK_DOUBTS if doubt in doubts.values()), None)
        doubts = {text: None if doubt == mildest else doubt for text, doubt in doubts.items()}
    if _SHORT_NUMBER.fullmatch(term):
        sure = [text for text, doubt in doubts.items() if not doubt]
        unimportant = set(terms_in(" ".join([term, *peers, _SAYS_NOTHING])))
        doubts |= _unlike_uses(sure, set(statements), unimportant)
    return {text: doubt for text, doubt in doubts.items() if doubt}


def _unlike_uses(
    texts: list[str], statements: set[str], unimportant: set[str]
) -> dict[str, MatchDoubt]:
    """A door code is also somebody's port or price, and nothing says which one was meant."""
    why = MatchDoubt.SEVERAL_USES
    stated = [text for text in texts if text in statements]
    if not _are_about_one_thing(stated or texts, unimportant):
        return dict.fromkeys(texts, why)
    lines = (text for text in texts if stated and text not in statements)
    return {line: why for line in lines if not _are_about_one_thing([*stated, line], unimportant)}


def lists_other_things(needle: Needle, card_line: str) -> bool:
    """Whether removing the line would take more than the text, as in a list of allergies."""
    text = fold(card_line)
    for start, end in reversed(needle.spans(text)):
        text = text[:start] + text[end:]
    return bool(re.search(r"[,;] |[、；]| and ", text))


def _least_doubt(needle: Needle, term: str, text: str) -> MatchDoubt | None:
    secrets = {found.value_in(text) for found in find_credentials(text) if found.certainty}
    if len(term) >= 12 and any(map(replace(needle, substring=True).found_in, secrets)):
        return None
    folded = fold(text)
    doubts = [_doubt(term, folded, *span) for span in needle.spans(folded)]
    return min(
        doubts,
        key=lambda doubt: (doubt is not None, doubt not in _WEAK_DOUBTS),
        default=MatchDoubt.NEAR,
    )


def _doubt(term: str, text: str, start: int, end: int) -> MatchDoubt | None:
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    found = text[start:end]
    return (
        _doubt_about_its_edges(term, before, found, after)
        or _doubt_about_capitals(term, before, found)
        or _doubt_about_a_name(term, before, found, after)
    )


def _doubt_about_its_edges(term: str, before: str, found: str, after: str) -> MatchDoubt | None:
    opens, closes = re.match(_ALNUM, found), re.match(_ALNUM, found[-1])
    if (opens and _JOINED_BEFORE.search(before)) or (closes and _JOINED_AFTER.match(after)):
        return MatchDoubt.JOINED
    follows_digits = found[0].isdigit() and _DIGITS_BEFORE.search(before)
    if follows_digits or (found[-1].isdigit() and _DIGITS_AFTER.match(after)):
        return MatchDoubt.DIGIT_GROUP
    if found[-1] in "kK" and term[-1].isdigit():
        return MatchDoubt.THOUSANDS
    is_respelt = re.fullmatch(r"[1-9]\.[0-9]0?", found) and found != term
    if is_respelt and not before.endswith(tuple("$€£¥")):
        return MatchDoubt.ZEROS
    for script, longest, particles in _UNSPACED_SCRIPTS:
        if len(term) <= longest and re.fullmatch(f"{script}+", term):
            goes_on = re.match(script, after) and not re.match(particles, after)
            if goes_on or re.search(rf"{script}\Z", re.sub(rf"(?:{particles})\Z", " ", before)):
                return MatchDoubt.UNSPACED
    return None


def _doubt_about_capitals(term: str, before: str, found: str) -> MatchDoubt | None:
    if sum(map(str.isupper, found)) < sum(map(str.isupper, term)):
        # A phrase may have been typed as a sentence, or all in capitals.
        return MatchDoubt.CAPITALS if " " in term else MatchDoubt.LOWER_CASE
    is_a_plain_word = term.isalpha() and term.islower()
    has_a_capital = found[0].isupper() and not _opens_a_sentence(before)
    return MatchDoubt.CAPITALS if is_a_plain_word and has_a_capital else None


def _doubt_about_a_name(term: str, before: str, found: str, after: str) -> MatchDoubt | None:
    if not (term.isalpha() and found[0].isupper()):
        return None
    if _NAME_BEFORE.search(before) or _NAME_AFTER.match(after):
        return MatchDoubt.LONGER_NAME
    is_a_date = _MONTH.fullmatch(found) and (_DATE_BEFORE.search(before) or re.match(r" \d", after))
    is_a_thing = _DETERMINER.search(before) and not found.isupper()
    is_capital_by_place = _opens_a_sentence(before) and _NO_VERB.match(after) and term.isascii()
    return MatchDoubt.OTHER_SENSE if is_a_date or is_a_thing or is_capital_by_place else None


def _opens_a_sentence(before: str) -> bool:
    return not before.strip() or before.rstrip().endswith((".", ":", "!", "?"))


def _are_about_one_thing(texts: Collection[str], unimportant: set[str]) -> bool:
    """Whether shared words lead from any of them to all the others."""
    left = [{t for t in terms_in(text) if not is_number(t)} - unimportant for text in texts]
    reached = left.pop() if left else set()
    while joining := [terms for terms in left if terms & reached]:
        reached = reached.union(*joining)
        left = [terms for terms in left if terms not in joining]
    return not left
