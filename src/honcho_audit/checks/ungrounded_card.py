import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache

from ..analysis import Audit
from ..analysis.memory.cards import (
    KIND,
    Card,
    cards_about,
    cards_in_scope,
    unread_parts,
    without_kind,
)
from ..analysis.rows import Touched
from ..findings import Check, Finding, Found, Partial, Private, rows_named
from ..records import Record, by_workspace
from ..states import Severity, Stage
from ..text import counted, mask
from ..text.cues import PARTNER, RELATIVE
from ..text.numbers import rough_spellings
from ..text.terms import words_in

CHECK = Check(
    "ungrounded-card",
    53,
    Stage.DRAWER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace", "memory"],
)
NEWEST, WIDEST = 2000, 50_000
PATTERNS_AT_ONCE = 200
# A dream may fairly infer a country from a town, or spell out an abbreviation. It cannot infer a
# relative's name, an employer or a count.
WEAK, FOREIGN, STRONG = 2, 3, 6
_ROOT_LENGTH = 5
_CAPITALISED = r"[^\W\d_a-z][^\W\d_]+"
_NAME = re.compile(rf"(?<![\w'\u2019-]){_CAPITALISED}(?:[ -]{_CAPITALISED})*")
_BEFORE_A_PROPER_NAME = re.compile(
    rf"(?i)\b(?:(?:{RELATIVE})(?: is| to)?|named|called|known as|goes by|(?:nick)?name(?: is)?"
    r"|alias|employer|company|(?:works?|worked|employed) (?:for|by)|graduated from"
    r"|(?<!good )(?<!skilled )(?<!best )at"
    r"|(?:founder|owner|ceo|cto|president|director) of|founded)[:,]? \(?$"
)
_PLACE_LABEL = re.compile(r"(?i)\b(?:location|city|hometown|residence|birthplace): $")
_INFERRED = re.compile(
    r"\w+(?:ese|ish|ian|ean|ican|day)|(?:Jan|Febr)uary|March|April|May|June|July|August|\w+[mo]ber"
    r"|French|German|Dutch|Greek|Thai|Czech|Arabic|Hindi|Hebrew|Mandarin|Swiss|Latin"
)
_NO_NAME = re.compile(
    rf"(?i){RELATIVE}|the|mrs?|ms|dr|unknown|unnamed|none|not|yes|no|one|two|three|four|twins?"
    r"|has|is|lives|works|self|employed|freelance\w*|home|user|assistant|married|single|divorced"
    r"|widowed|engaged|noon|night|dawn|christmas|easter|thanksgiving|weekends?"
    r"|\w{3,}(?:(?<![qk][uv])ist|ician)|\w*(?:teach|engine|design|develop)er"
    r"|(?:cash|cour|sold|financ|sommel|luth|furr|farr|glaz|hotel|chocolat)ier"
)
_NUMBER = re.compile(
    r"(?<![\w.,:/+-])(?:[0-9]{1,3}(?:,[0-9]{3})+|[1-9][0-9]+)(?![\w:/%-]|[.,][0-9]| [mb]illion)"
)
_EDGE = "(?:^|[^a-z])"


class Claim(Record):
    """A name or a number. Any one of its patterns supports it."""

    patterns: tuple[str, ...]
    weight: int
    is_name: bool


Doubts = dict[str, list[Claim]]
"""By the card's line."""


def find(audit: Audit) -> Found:
    every = cards_in_scope(audit)
    for workspace, cards in by_workspace(every).items():
        suspects = [(card, _suspect(audit, card)) for card in cards]
        yield from (_finding(*pair) for pair in _confirmed(audit, workspace, suspects))
    if gaps := unread_parts(every):
        raise Partial("; ".join(gaps))


def touching(audit: Audit, rows: Touched) -> Found:
    traced = {(line.drawer, line.content) for line in rows.cards if _claims(line.content)}
    drawers = {drawer for drawer, _ in traced}

    def is_traced(card: Card, doubts: Doubts) -> bool:
        return any((card.drawer, line) in traced for line in doubts)

    cards = cards_about(audit, rows.workspace, {drawer.observed for drawer in drawers})
    suspects = [(card, _suspect(audit, card)) for card in cards if card.drawer in drawers]
    confirmed = _confirmed(audit, rows.workspace, [pair for pair in suspects if is_traced(*pair)])
    yield from (_finding(*pair) for pair in confirmed if is_traced(*pair))


def _suspect(audit: Audit, card: Card) -> Doubts:
    """What the newest observations about the peer leave unsupported, if that is enough."""
    # A card that no dream wrote was set by hand, like a plain line among a dream's labelled ones.
    lines = card.readable_lines if card.dreamt else []
    lines = [line for line in lines if KIND.match(line)] or lines
    doubts = {line: claims for line in lines if (claims := _claims(line))}
    if not _is_enough(doubts):
        return {}
    place: dict[str, object] = {
        "workspace": card.workspace,
        "observed": card.observed,
        "peers": None,
    }
    place |= {"newest": NEWEST}
    doubts = _without(doubts, _supported(audit, _patterns(doubts), **place))
    if _is_enough(doubts) and _writes_another_script(audit, card):
        # A romanised name is in no message, so the line's subject must be unheard of as well.
        subjects = {line: _subject(line) for line in doubts}
        heard = _supported(audit, [p for patterns in subjects.values() for p in patterns], **place)
        doubts = {
            line: kept
            for line, claims in doubts.items()
            if (kept := _across_scripts(claims, heard.isdisjoint(subjects[line])))
        }
    return doubts if _is_enough(doubts) else {}


def _across_scripts(claims: list[Claim], is_unheard_of: bool) -> list[Claim]:
    names = (c for c in claims if c.is_name and c.weight == STRONG and is_unheard_of)
    return [c for c in claims if not c.is_name] + [Claim(c.patterns, FOREIGN, True) for c in names]


def _confirmed(
    audit: Audit, workspace: str, suspects: list[tuple[Card, Doubts]]
) -> Iterator[tuple[Card, Doubts]]:
    """One wide look serves all the cards of a workspace."""
    patterns = [pattern for _, doubts in suspects for pattern in _patterns(doubts)]
    peers = sorted({card.observed for card, doubts in suspects if doubts})
    supported = _supported(audit, patterns, workspace=workspace, peers=peers, newest=WIDEST)
    for card, doubts in suspects:
        if _is_enough(left := _without(doubts, supported)):
            yield card, left


def _supported(audit: Audit, patterns: Collection[str], **place: object) -> set[str]:
    """Those that something stored matches."""
    every, supported = list(dict.fromkeys(patterns)), set()
    for start in range(0, len(every), PATTERNS_AT_ONCE):
        asked = every[start : start + PATTERNS_AT_ONCE]
        found = audit.db.column("checks/ungrounded_card", pattern=f"({'|'.join(asked)})", **place)
        pieces = "\n".join(found)
        supported |= {p for p in asked if re.search(p, pieces, re.IGNORECASE)}
    return supported


def _patterns(doubts: Doubts) -> list[str]:
    return [p for claims in doubts.values() for claim in claims for p in claim.patterns]


def _without(doubts: Doubts, supported: set[str]) -> Doubts:
    left = {
        line: [claim for claim in claims if supported.isdisjoint(claim.patterns)]
        for line, claims in doubts.items()
    }
    return {line: claims for line, claims in left.items() if claims}


def _is_enough(doubts: Doubts) -> bool:
    return sum(max(claim.weight for claim in claims) for claims in doubts.values()) >= STRONG


def _claims(line: str) -> list[Claim]:
    # Masked, since --show-sql prints what is bound.
    text = unicodedata.normalize("NFKC", without_kind(mask(line)))
    return [*_names(text, "RELATIONSHIP:" in line), *_numbers(text)]


def _names(text: str, is_relationship: bool) -> Iterator[Claim]:
    for found in _NAME.finditer(text):
        before, after = text[: found.start()], text[found.end() :]
        words = [w for w in re.split("[ -]", found[0]) if w[0].isupper() and not w.isupper()]
        if not before:
            # Every line opens with a capital.
            before, words = found[0].partition(" ")[0] + " ", words[1:]
        is_proper = bool(_BEFORE_A_PROPER_NAME.search(before))
        if before.endswith((": ", "; ", ". ")):
            is_proper |= is_relationship and not re.match(r" [a-z]", after)
            if not is_proper and not _PLACE_LABEL.search(before):
                continue
        words = [word for word in words if not _NO_NAME.fullmatch(word)]
        words = [word for word in words if is_proper or not _INFERRED.fullmatch(word)]
        if not words or after.startswith(":"):
            continue
        # A firm is known by its first word: the rest, such as "Labs", may be said anywhere.
        is_firm = before.endswith((" of ", " at ", " for "))
        telling = words[:1] if is_firm else words
        patterns = (*map(_root_pattern, telling), *_initials(text[found.start() :]))
        yield Claim(patterns, STRONG if is_proper else WEAK, True)


def _initials(text: str) -> list[str]:
    """The abbreviation of the name that opens the text, which a dream may have spelt out."""
    name = re.match(r"[A-Z]\w+(?: (?:of |for |and )?[A-Z]\w+)+", text)
    letters = "".join(word[0] for word in name[0].split() if word[0].isupper()) if name else ""
    return [f"{_EDGE}{letters}(?:$|[^a-z])"] if letters else []


def _numbers(text: str) -> Iterator[Claim]:
    for found in _NUMBER.findall(text):
        value = int(found.replace(",", ""))
        # A year or a day may have been worked out from "last spring".
        if 1900 <= value <= 2100 or value <= 31:
            continue
        yield Claim(rough_spellings(value), STRONG if value >= 100 else WEAK, False)


def _subject(line: str) -> list[str]:
    text = without_kind(mask(line))
    words = [word.typed for word in words_in(text) if word.typed.isalpha()]
    if re.search(rf"(?i)\b(?:{PARTNER})\b", text):
        words += ["spouse", "wife", "husband", "partner", "married"]
    return [_root_pattern(word) for word in words]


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


def _writes_another_script(audit: Audit, card: Card) -> bool:
    talk = audit.db.column(
        "checks/recent_talk", workspace=card.workspace, speaker=card.observed, most=100
    )
    letters = [letter for text in talk for letter in text if letter.isalpha()]
    foreign = sum(not unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
    return 20 * foreign > len(letters)


def _finding(card: Card, doubts: Doubts) -> Finding:
    return CHECK.finding(
        card.workspace,
        [card.drawer.argument],
        f"The card in {card.drawer} has {counted(len(doubts), 'line')} with a name or number "
        "that was found in no message or observation.",
        len(doubts),
        rows=[("card", card.drawer.argument)],
        quotes=list(doubts),
        # Without digits, since a short code is soon guessed.
        extent=rows_named(Private(re.sub(r"\d", "", line)) for line in doubts),
        more=["grep", "--in=cards", f"--peer={card.observed}", "--regex", "^"],
    )
