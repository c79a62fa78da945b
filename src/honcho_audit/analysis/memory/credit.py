"""Whether the words of an observation show that it belongs to another speaker."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache

from ...records import Record
from ...text.cues import ASSENT, NEGATION, is_refusal
from ...text.terms import shares_a_language, terms_in, vocabulary, words_in
from .turns import Turn, terms_of

# One strong sign in a batch is enough, and so are two weak ones. A hint only joins a finding.
HINT, WEAK, STRONG = 0, 1, 2
_PRONOUN = re.compile(r"(?i)\b(?:(?P<first>i|my|mine|we|our)|you|your|yours)\b")
_YOU = re.compile(r"(?i)\byou(?:rs?)?\b")
_OWN_DEED = re.compile(
    r"(?i)\bI\b(?!(?:'\w+| will| have| can)? (?:see|hear|under|not|rem|gather|take it|get it|sav"
    r"|record|keep in mind))"
)
# Such an observation claims only that the peer heard it, or answered it.
_TAKES_UP = re.compile(
    r"(?i)\b(?:agree|accept|approv|acknowledg|cho(?:se|os)|confirm|declin|opt(?:ed|s)|pick|reject"
    r"|select|thank|learn|receiv|heard|know|understand|understood|aware|turned down|congratul"
    r"|(?:was|is|been) (?:told|given|shown|sent|advised|informed|asked|offered|reminded|warned"
    r"|instructed|assigned|invited)\b|the (?:assistant|agent|user|ai)\b)"
)
_REFUSES = re.compile(r"(?i)\b(?:refus|den[iy]|dislik|against|oppos|object|avoid|veto)")
_FRAME = "want instructed decided asked requested prefers plans intends likes needs believes"
# Two parties to one task both do these.
_SHARED_WORK = (
    "work use using build develop debug discuss help fix test run write plan review check try "
    "investigate look implement deploy prepare set create add need want think believe agree"
)


class Derived(Record):
    """An observation with its copies, and the ids that its batch runs between."""

    workspace: str
    session: str
    observed: str
    content: str
    first: int
    last: int
    size: int | None
    ids: list[str]
    created_at: datetime


class Miscredit(Record):
    row: Derived
    speaker: str
    """Whose it is."""
    turn: Turn | None
    """Where the words stand."""
    weight: int


class Predicates:
    """What each observation says of its peer, worked out once."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], list[str]] = {}

    def __call__(self, row: Derived) -> list[str]:
        if (key := (row.observed, row.content)) not in self._known:
            name = set(terms_in(row.observed))
            self._known[key] = [t for t in terms_in(row.content[:1000]) if t not in name]
        return self._known[key]


@dataclass
class Pass:
    """One batch of one speaker."""

    rows: list[Derived]
    turns: list[Turn]
    others: Sequence[Derived]
    """What was derived about other speakers from the same stretch."""
    is_agent: bool
    predicate: Predicates
    _echoes: dict[frozenset[str], tuple[list[Turn], set[str]]] = field(default_factory=dict)

    def miscredits(self) -> list[Miscredit]:
        first = self.rows[0]
        spoken = sum(first.first <= turn.id <= first.last for turn in self._own)
        # A message that was deleted, or not read, may have had the words.
        is_whole = spoken >= (first.size or 1) and any(t.id == first.last for t in self.turns)
        if not is_whole or len(self._own) == len(self.turns):
            return []
        found = [m for row in self.rows if (m := self._adopted(row) or self._overheard(row))]
        return found if sum(miscredit.weight for miscredit in found) >= STRONG else []

    @cached_property
    def _own(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.peer == self.rows[0].observed]

    @cached_property
    def _talk(self) -> str:
        return "\n".join(turn.lowered for turn in self._own)

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(terms_in(" ".join({turn.peer for turn in self.turns})))

    def _overheard(self, row: Derived) -> Miscredit | None:
        """Its key words are in another speaker's turn, and in none of the peer's."""
        key = frozenset(self.predicate(row)) - self._names - vocabulary(_FRAME)
        # Most observations plainly have their speaker's words, which needs no stemming to see.
        if len(key) < 3 or 2 * sum(term in self._talk for term in key) > len(key):
            return None
        if _TAKES_UP.search(row.content):
            return None
        said = frozenset().union(*(turn.among(key) for turn in self._own))
        if len(unsaid := key - said) < max(3, 0.75 * len(key)):
            return None
        roots = {word.root for word in words_in(row.content) if word.term in unsaid}
        fitting = [
            (len(turn.among(unsaid)), place)
            for place, turn in enumerate(self.turns)
            if turn.peer != row.observed and sum(root in turn.lowered for root in roots) >= 2
        ]
        shared, place = max(fitting, default=(0, 0))
        source = self.turns[place]
        if shared < max(3, 0.7 * len(unsaid)) or _names(row.content, source.peer):
            return None
        sentence = " ".join(source.sentences_with(unsaid))
        # A direct answer may only put the peer's own point in better words.
        earlier = (turn.peer for turn in reversed(self.turns[:place]) if turn.peer != source.peer)
        is_answer = next(earlier, row.observed) == row.observed
        # What is said to the peer or about it may well be true of it.
        if _names(sentence, row.observed) or (_YOU.search(sentence) and not self._is_aside(place)):
            return None
        places = [at for count, at in fitting if count >= max(2, shared - 1)]
        if not self._is_comparable(row) or any(self._may_assent(row, at, unsaid) for at in places):
            return None
        is_strong = shared >= 4 and (not is_answer or bool(_OWN_DEED.search(sentence)))
        return Miscredit(row, source.peer, source, STRONG if is_strong else WEAK)

    def _is_aside(self, place: int) -> bool:
        """Whether the turn is meant for a third party: it names one, or only one is beside it."""
        source, peer = self.turns[place], self.rows[0].observed
        thirds = {turn.peer for turn in self.turns} - {peer, source.peer}
        if _names(source.content, peer):
            return False
        beside = {turn.peer for turn in self.turns[max(place - 1, 0) : place + 2]}
        is_apart = bool(thirds & beside) and peer not in beside
        return is_apart or any(_names(source.content, third) for third in thirds)

    def _is_comparable(self, row: Derived) -> bool:
        """Whether the peer's words would have shown, had it said this."""
        if shares_a_language(row.content, *(turn.content for turn in self._own)):
            return True
        return any(self._explains(turn, 3, 0.75) for turn in self._own)

    def _explains(self, turn: Turn, fewest: int, share: float) -> bool:
        keys = (frozenset(self.predicate(row)) - vocabulary(_FRAME) for row in self.rows)
        return any(len(turn.among(key)) >= max(fewest, share * len(key)) for key in keys)

    def _may_assent(self, row: Derived, place: int, key: frozenset[str]) -> bool:
        source, peer = self.turns[place], self.rows[0].observed
        later = [t for t in self.turns[place:] if t.peer == peer and t.id <= self.rows[0].last]
        if not later:
            return False
        reply = later[0]
        # Talk among others asked the peer nothing, so only a reply that opens with a yes counts.
        is_aside, words = self._is_aside(place), reply.content.replace("\u2019", "'")
        if is_refusal(words):
            # The observation may record just that.
            return bool(NEGATION.search(row.content) or _REFUSES.search(row.content))
        if (ASSENT.match if is_aside else ASSENT.search)(words):
            return True
        # Nobody can list the ways to say yes, so the reply must be about something else.
        is_asked = not is_aside and any(s.endswith("?") for s in source.sentences_with(key))
        is_curt = not reply.is_long and len(reply.terms) < 4
        return is_asked or (is_curt and not self._explains(reply, 1, 0.5))

    def _adopted(self, row: Derived) -> Miscredit | None:
        """The same is noted about another speaker, and the peer only said it back."""
        ordered = self.predicate(row)
        terms = frozenset(ordered)
        found = (m for other in self.others for m in self._as_echo(row, ordered, terms, other))
        return max(found, key=lambda miscredit: miscredit.weight, default=None)

    def _as_echo(
        self, row: Derived, ordered: list[str], terms: frozenset[str], other: Derived
    ) -> Iterator[Miscredit]:
        theirs = frozenset(self.predicate(other))
        shared = terms & theirs
        if not shared or 2 * len(shared) < len(terms):
            return
        if _names(row.content, other.observed) or _names(other.content, row.observed):
            return
        is_twin = ordered[0] == self.predicate(other)[0] and 3 * len(shared) >= 2 * len(theirs)
        if not is_twin and _TAKES_UP.search(row.content):
            return
        echoes, sentences = self._said_back(shared)
        persons = {_person(part, shared) for part in sentences}
        if "first" in persons or not ("second" in persons or (is_twin and self.is_agent)):
            return
        first_said = next((t for t in self.turns if t.peer == other.observed), None)
        if not first_said or first_said.id > (echoes[0].id if echoes else row.last):
            return
        if any(turn.says_the_same_holds for turn in echoes):
            return
        is_work = ordered[0] in vocabulary(_SHARED_WORK) or bool(
            re.match(r"\S+ \w+ed\b", row.content)
        )
        is_work &= not re.match(r"\S+ works (?:as|at|for|in)\b", row.content)
        if "second" in persons:
            # "Your parser builds" leaves open who worked on it. "You use pnpm" says a little more.
            is_plain = any(re.search(r"(?i)\byou\b", part) for part in sentences)
            weight = HINT if not is_twin else STRONG if not is_work else WEAK if is_plain else HINT
            yield Miscredit(row, other.observed, echoes[0], weight)
        elif not is_work:
            yield Miscredit(row, other.observed, next(iter(echoes), None), WEAK)

    def _said_back(self, terms: frozenset[str]) -> tuple[list[Turn], set[str]]:
        """The peer's turns and sentences with the terms. In templated talk the same ones recur."""
        if terms not in self._echoes:
            turns = [turn for turn in self._own if 2 * len(turn.among(terms)) >= len(terms)]
            self._echoes[terms] = turns, {part for t in turns for part in t.sentences_with(terms)}
        return self._echoes[terms]


@lru_cache(maxsize=2**12)
def _person(sentence: str, terms: frozenset[str]) -> str | None:
    """Whom the sentence says the terms of: by the pronoun before them, or else the next one."""
    if not (pronouns := list(_PRONOUN.finditer(sentence))):
        return None
    words = (w for w in re.finditer(r"\w+", sentence) if terms & terms_of(w[0]))
    start = next((word.start() for word in words), 0)
    before = [found for found in pronouns if found.start() < start]
    if sentence.endswith("?"):
        return "first" if any(found["first"] for found in before) else None
    return "first" if (before[-1] if before else pronouns[0])["first"] else "second"


def _names(text: str, peer: str) -> bool:
    return peer.lower() in text.lower() and bool(
        re.search(rf"(?i)(?<![a-z0-9]){re.escape(peer)}(?![a-z0-9])", text)
    )
