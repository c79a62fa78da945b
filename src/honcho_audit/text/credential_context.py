"""Values that only the sentence or command around them marks as secret.

Every look at a label's surroundings has a fixed reach, which keeps the time linear.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from . import credential_words as words
from .credential_layouts import in_columns, in_commands
from .credential_values import Certainty, Look, is_state, look
from .folding import Span

_REACH_AFTER = 120
_REACH_BEFORE = 50
_JUDGED_LENGTH = 200
_SHORTEST_KEY = 16

_LABEL = f"(?P<password>{words.PASSWORD})|(?P<login>{words.LOGIN})"
_LABEL += f"|(?P<pin>{words.PIN})|(?P<key>{words.KEY})"
_SIGN = r"(?:=>|->|:=|[=:：＝→]|(?<= )[-–—]{1,2}(?= ))"
_GAP = r"[ \t\u00a0\u3000]{0,40}+"
_ASIDE = rf"(?:{_GAP}[(（][^()（）\n]{{1,40}}[)）])?"
_QUALIFIER = rf" {words.FOR}(?: [\w.@'’-]{{1,40}}){{1,5}}?"
# From a name to its value or default: ("NAME", "X"), NAME || "X", or a field called value.
_IN_CODE = (
    rf""",?\s{{0,40}}+(?:["']?value["']?{_GAP}[:=]|--(?:body|value)[ =])"""
    rf"""|{_GAP}(?:,|\|\||\?\?|\)? or){_GAP}(?=["'`])"""
)
_LINK = (
    rf"(?:[_-](?:\d{{1,2}}|[a-z]{{2,4}})(?==))?(?:\\?[\"'`\]]|\*\*|__)?{_ASIDE}"
    rf"(?:(?:{_QUALIFIER})??{_GAP}(?:{words.NOW}{_GAP})?"
    rf"(?:(?P<verb>{words.IS})(?: {words.NOW})?(?: ?:)?|(?P<sign>{_SIGN}))"
    rf"|(?:{_QUALIFIER})??(?: \w{{1,12}})?? (?P<to>{words.TO}) "
    rf"|(?P<code>{_IN_CODE})"
    rf"|(?P<cell>>(?=[^<\n]{{1,200}}</)|{_GAP}\|)|(?=[ \t(\n]))"
    rf"(?:\*\*(?=\s))?{_GAP}(?P<below>(?:\r?\n){{1,2}}(?:```\w{{0,12}}\r?\n)?{_GAP})?"
)
_QUOTED = "|".join(
    rf"{opening}([^\s,;){closing}][^\n{closing}]{{2,200}}?) ?\\?[{closing}]{ending}(?![A-Za-z0-9])"
    for opening, closing, ending in [
        (r'\\?"', '"', ""),
        ("'", "'", ""),
        ("`", "`", ""),
        ("[“„]", "”“", ""),
        ("‘", "’", ""),
        ("« ?", "»", ""),
        ("[「『]", "」』", ""),
        (r"\*\*", "*", r"\*"),
    ]
)
# A quote inside a value belongs to it. One at its edge belongs to the text.
_CHARACTER = rf"(?:[^\s\"'`“”„‘’«»<{words.CJK}]|<(?!/)|(?<=\w)['\"](?=[A-Za-z0-9]))"
_VALUE = rf"{_QUOTED}|({_CHARACTER}{{1,{_JUDGED_LENGTH}}})"
_CLAUSE_END = rf"[.,;!)]|{_GAP}(?:$|[\r\n\"'`|<。，、！(]|{words.CLOSING})"
_REST_OF_A_HEADING = r"[^\n]{0,200}\n\|?[ :]{0,3}---"
_SENTENCE_END = r"[.!?;] |[。！？\n]|[\"'], ?[\"']|\"\}"
_POINTER = (
    rf"(?:{words.IS}|{words.NOW}|{_SIGN}|改成|[를を]|от \w+|\b(?:use|try)|\w ?/)"
    rf"{_GAP}[\"'`“‘«「*]{{0,2}}$"
)

# Compiled on first use: most runs print no such word, and start-up should stay short.
_compiled = cache(re.compile)


class Label(NamedTuple):
    start: int
    end: int
    kind: str


def implied_secrets(text: str) -> Iterator[tuple[int, int, Certainty]]:
    for start, end in in_commands(text):
        yield start, end, _certainty(text[start:end], Look.MIXED)
    # U+0130 alone grows in lower case, which would shift every position after it.
    lower = text.replace("İ", "i").lower()
    labels = [
        Label(*match.span(), match.lastgroup or "")
        for match in _compiled(_LABEL).finditer(lower)
        if match.lastgroup != "key" or not _ends_with(words.PUBLIC_KEY_KIND, lower, match.start())
    ]
    if "\n" in text and any(label.kind == "password" for label in labels):
        for start, end in in_columns(text):
            yield start, end, _certainty(text[start:end], Look.MIXED)
    position = 0
    for label in labels:
        if label.start >= position and (span := _linked(text, lower, label)):
            position = span[1]
            least = Look.MIXED if label.kind == "password" else Look.RANDOM
            yield *span, _certainty(text[span[0] : span[1]], least)
    for kinds in (("password",), ("login", "key")):
        if chosen := [label for label in labels if label.kind in kinds]:
            for start, end in _nearby(text, lower, chosen):
                # "Login" and "key" have everyday meanings, and stand near many an id.
                is_sure = "password" in kinds and look(text[start:end]) is Look.RANDOM
                yield start, end, Certainty.SURE if is_sure else Certainty.HIDE


def asks_for_a_password(text: str) -> bool:
    """Whether its last sentence does, so that the next turn may be one."""
    *_, sentence = _compiled(_SENTENCE_END).split(
        text.rstrip()[-_REACH_AFTER:].lower().rstrip("?？")
    )
    is_a_request = text.rstrip().endswith(("?", "？", ":")) or "please" in sentence
    return is_a_request and bool(_compiled(words.PASSWORD).search(sentence))


def _certainty(value: str, least: Look) -> Certainty:
    seen = look(value[:_JUDGED_LENGTH])
    is_plain = value.isdigit() or (seen < Look.RANDOM and value.replace(" ", "").isalpha())
    return Certainty.SURE if seen >= least and not is_plain else Certainty.HIDE


def _linked(text: str, lower: str, label: Label) -> Span | None:
    """The value that follows its label: `pw: X`, `the password for the router is X`."""
    link = _compiled(_LINK).match(lower, label.end)
    match = link and _compiled(_VALUE).match(text, link.end())
    if not link or not match:
        return None
    start, end = _span(match)
    value, quoted = text[start:end], match.end() > match.end(match.lastindex or 0)
    if link["to"] and not _compiled(words.CHANGED).search(_around(lower, label.start, end)):
        return None
    stated = any(link[name] for name in ("verb", "sign", "to", "cell", "code"))
    if link["code"] and not (look(value) >= Look.MIXED and re.search("[0-9]", value)):
        return None  # A list of field names looks the same.
    if link["cell"] and _compiled(_REST_OF_A_HEADING).match(text, end):
        return None
    if link["below"] and not stated and look(value) < Look.RANDOM:
        return None
    if label.kind == "password" and (link["verb"] or link["sign"]) and not quoted:
        phrase = _compiled(r"[a-z]{3,12}(?: [a-z]{3,12}){3,11}(?=[.\n]|$)").match(text, start)
        if phrase and _is_passphrase(phrase[0], lower[label.start : label.end]):
            return phrase.span()
    alone = quoted or (stated and bool(_compiled(_CLAUSE_END).match(lower, end)))
    if link["verb"] and not quoted and not re.search("[a-z0-9]", value.lower()):
        return None  # The states of a password are not listed for other alphabets.
    if not _fits(label.kind, value, stated=stated, alone=alone):
        return None
    if len(match[0]) == _JUDGED_LENGTH and not quoted:
        rest = _compiled(f"{_CHARACTER}*+").match(text, match.end())
        end = rest.end() if rest else end
    return start, end


def _fits(kind: str, value: str, *, stated: bool, alone: bool) -> bool:
    """`stated`: a verb or sign joins it to the label. `alone`: nothing follows in its clause."""
    if kind == "pin":
        return bool(re.fullmatch(r"\d{4,10}[#*!]?|\d{3,5}(?:-\d{3,5}){1,3}", value))
    seen = look(value)
    if kind == "key":
        return seen == Look.RANDOM and len(value) >= (12 if stated else _SHORTEST_KEY)
    if kind == "login":
        return seen == Look.RANDOM or (seen == Look.MIXED and stated and not value.isdigit())
    return seen >= Look.MIXED or (seen == Look.WORD and alone)


def _is_passphrase(phrase: str, label: str) -> bool:
    first, *others = phrase.split()
    if not label.startswith("pass") or label.endswith("wort"):
        return False
    is_talk = any(_compiled(words.FUNCTION_WORD).fullmatch(word) for word in [first, *others])
    return not is_talk and sum(map(is_state, [first, *others])) <= 1 and not first.endswith("ed")


def _nearby(text: str, lower: str, labels: list[Label]) -> Iterator[Span]:
    """Values elsewhere in a label's sentence: `uses X as the password`, `login: admin / X`."""
    starts, ends = [label.start for label in labels], [label.end for label in labels]
    tokens = _compiled(f"{_CHARACTER}{{4,}}+")
    for match in tokens.finditer(text, max(starts[0] - _REACH_BEFORE - _JUDGED_LENGTH, 0)):
        if match.start() > ends[-1] + _REACH_AFTER:
            return
        start, end = _span(match)
        before, after = bisect_right(ends, start), bisect_left(starts, end)
        follows = before > 0 and start - ends[before - 1] <= _REACH_AFTER
        precedes = after < len(labels) and starts[after] - end <= _REACH_BEFORE
        if not (follows or precedes):
            continue
        value = text[start : min(end, start + _JUDGED_LENGTH)]
        if re.match(r"<\w+>", value) or not (seen := look(value)):
            continue
        if (follows and _follows(lower, labels[before - 1], (start, end), seen)) or (
            precedes and _precedes(lower, labels[after], (start, end), seen)
        ):
            yield start, end


def _follows(lower: str, label: Label, span: Span, seen: Look) -> bool:
    if seen < Look.MIXED:
        return False
    start, end = span
    gap = lower[label.end : start]
    # A table, or a line that ends in a colon, goes on below.
    sentence = gap.replace("\n", " ") if gap.lstrip(" *").startswith("|") else gap
    sentence = re.sub(r":\s*(?:```\w*)?\n|\? ", ": ", sentence)
    if _compiled(_SENTENCE_END).search(sentence) or _ends_with(words.NAMING, lower, start):
        return False
    pointed = bool(_compiled(_POINTER).search(sentence[-16:]))
    if label.kind == "key":
        return seen == Look.RANDOM and end - start >= _SHORTEST_KEY and pointed
    if label.kind == "login":
        is_pair = gap.endswith(" / ") or bool(re.search(r"^[a-z]\w*[:/].{6}", lower[start:end]))
        return (is_pair and len(gap) < 40) or (seen == Look.RANDOM and (pointed or len(gap) < 24))
    if seen == Look.RANDOM or pointed or _is_beside(lower, label, span):
        return True
    is_new = _ends_with(f"(?:{words.TO}|from)", lower, start)
    return is_new and bool(_compiled(words.CHANGED).search(_around(lower, label.start, end)))


def _is_beside(lower: str, label: Label, span: Span) -> bool:
    """For sentences whose joining words are not listed, where only nearness can tell."""
    start, end = span
    gap, value = lower[label.end : start], lower[start:end]
    if not (re.search("[0-9]", value) and re.search("[a-z]", value)):
        return False
    is_in_apposition = gap in (" (", ", ") and lower[end : end + 1] in ("", ")", ",")
    is_second_of_two = bool(re.fullmatch(r" (?:are|were) \S+,? (?:and|or) ", gap))
    is_english = lower.startswith("pass", label.start) or lower.startswith("pw", label.start)
    ends_the_clause = bool(_compiled(_CLAUSE_END).match(lower, end))
    is_close = not is_english and len(gap.split()) <= 3 and ends_the_clause
    return is_in_apposition or is_second_of_two or is_close


def _precedes(lower: str, label: Label, span: Span, seen: Look) -> bool:
    start, end = span
    gap = lower[end : label.start].lstrip("\"'`”’»」* ")
    if seen == Look.WORD:
        is_used = _ends_with("us(?:e[sd]?|ing)", lower, start) and gap.startswith("as ")
        return is_used and label.kind == "password" and _is_noun_phrase(gap, lower, label)
    if _compiled(_SENTENCE_END).search(lower, end, label.start):
        return False
    if _ends_with(words.NAMING, lower, start):
        return False
    pointed = bool(_compiled(words.IS_THE).match(gap))
    if label.kind == "password":
        return seen == Look.RANDOM or (pointed and _is_noun_phrase(gap, lower, label))
    return pointed and seen == Look.RANDOM and end - start >= _SHORTEST_KEY


def _is_noun_phrase(gap: str, lower: str, label: Label) -> bool:
    """True of `as the wifi password`; not of `as a password manager` or `is asking for a…`."""
    heads_it = _compiled(rf"{_CLAUSE_END}| {words.FOR}|(?! ?[a-z])| (?!manag|hash|stor)\w+[^sd]\b")
    inner = re.search(r"\w(?:ing|ed) |\b(?:no|not|without|a)\b", gap[2:].replace("shared", ""))
    return len(gap.split()) <= 5 and not inner and bool(heads_it.match(lower, label.end))


def _span(match: re.Match[str]) -> Span:
    """The value in a match, less the punctuation of the sentence around it."""
    group = match.lastindex or 0
    start, end = match.span(group)
    if end < match.end():
        return start, end
    value = match[group].rstrip(".,;:?\\")
    if value.startswith("(") and (value.endswith(")") or ")" not in value):
        start, value = start + 1, value[1:]
    for opening, closing in ("()", "{}", "[]"):
        if opening not in value:
            value = value.rstrip(closing + ".,;")
    return start, start + len(value)


def _around(lower: str, start: int, end: int) -> str:
    return lower[max(start - 40, 0) : end + 16]


def _ends_with(word: str, lower: str, position: int) -> bool:
    pattern = _compiled(rf"{word}[ _:=\"'`-]{{0,4}}$")
    return bool(pattern.search(lower, max(position - 16, 0), position))
