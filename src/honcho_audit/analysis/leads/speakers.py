"""Observations that may credit one peer with another's words.

The highest bar rests on words and citations alone. So `check` needs no vectors to agree with
`trace` and `memory`, where likeness only adds weaker leads.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum, IntEnum, auto

from ...records import Record, grouped
from ...text.cues import ASSENT, LIKEWISE, NEGATION, REPORTING, opens_with_yes
from ...text.terms import is_number, shares_a_language, stem_start, terms_in
from ..meaning.batches import BatchTalk, SpokenTurn
from ..meaning.scores import UNSUPPORTED, WELL_SUPPORTED
from ..meaning.wording import Wording
from ..rows import Message

CLEAR_MARGIN = 0.3
# The signs of one batch must add up to _PROOF. A hint only joins what the others have proved.
_HINT, _SIGN, _PROOF = 0, 1, 2
_FEWEST_WORDS, _MOST = 3, 0.75
_FEWEST_CITED_WORDS = 2
_PRONOUN = re.compile(r"(?i)\b(?:(?P<first>i|my|mine|we|our)|you|your|yours)\b")
_YOU = re.compile(r"(?i)\byou(?:rs?)?\b")


class SpeakerClue(Enum):
    LIKENESS = auto()
    """Another's turn resembles it much more than the peer's."""
    WORDS = auto()
    """Another's turn has its words, and the peer's have not."""
    ECHO = auto()
    """Another seems to have said it, and the peer spoke afterwards."""
    CITATION = auto()
    """The deriver cited only another's turn, which has words of it that the peer's have not."""


class SpeakerBar(IntEnum):
    EXPLAINED = 0
    FAINT = 1
    """`memory` lists it."""
    CLEAR = 2
    """`trace` doubts it too."""
    PROVEN = 3
    """`check` warns of it too."""


class SpeakerCandidate(Record):
    statement: Wording
    other: SpokenTurn
    clue: SpeakerClue
    words: frozenset[str] = frozenset()
    """The terms that point to the other speaker."""
    scores: Mapping[int, float] | None = None
    """For LIKENESS, how like each turn it is."""


class SpeakerLead(Record):
    message: Message
    """The other speaker's."""
    bar: SpeakerBar
    score: float = 0
    """Ranks the leads of one bar."""


def propose(
    talk: BatchTalk,
    statement: Wording,
    scores: Mapping[int, float] | None = None,
    only_cited: Collection[int] = (),
) -> Iterator[SpeakerCandidate]:
    """`only_cited` has the other speakers' messages that it cites, if it cites no others."""
    # What was deleted may have said it, so then nothing is held against the observation.
    if talk.has_gaps or not (talk.spoken and talk.others):
        return
    if scores:
        own = max(scores[n] for n in talk.seen if talk.turns[n].message.peer == talk.speaker)
        other = max(talk.others, key=lambda turn: scores[turn.message.id])
        if scores[other.message.id] > max(own, 0) + max(own, UNSUPPORTED):
            yield SpeakerCandidate(statement, other, SpeakerClue.LIKENESS, scores=scores)
    # The deriver chooses the verb: "wants", "decided".
    key = statement.terms - talk.name_terms - {_verb(talk, statement)}
    if not key:
        return
    for other in (turn for turn in talk.others if turn.message.id in only_cited):
        # A model can cite the wrong line, so the words must bear the citation out.
        words = other.wording.among(key).difference(*(own.among(key) for own in talk.own))
        if len(words) >= max(_FEWEST_CITED_WORDS, _MOST * len(key)):
            yield SpeakerCandidate(statement, other, SpeakerClue.CITATION, words)
    unsaid = _unsaid(talk, key)
    if unsaid and (fitting := _having(talk.others, unsaid, max(_FEWEST_WORDS, 0.7 * len(unsaid)))):
        other = max(reversed(fitting), key=lambda turn: len(turn.wording.among(unsaid)))
        yield SpeakerCandidate(statement, other, SpeakerClue.WORDS, other.wording.among(unsaid))
    earlier = (t for t in talk.others if t.message.id < talk.spoken[-1] and not t.wording.is_long)
    for other in _perhaps_having(earlier, key, _MOST * len(key)):
        yield SpeakerCandidate(statement, other, SpeakerClue.ECHO, key)


def _verb(talk: BatchTalk, sentence: Wording) -> str:
    """Its first telling word after the subject."""
    words = (term for term in sentence.ordered_terms if not is_number(term))
    return next((word for word in words if word not in talk.name_terms), "")


def _unsaid(talk: BatchTalk, key: frozenset[str]) -> frozenset[str]:
    """The terms that the peer did not use, if they are nearly all."""
    # Most observations plainly have their speaker's words, which needs no stemming to see.
    plainly_said = sum(map(talk.own_lowered.__contains__, key))
    if len(key) < _FEWEST_WORDS or 2 * plainly_said > len(key):
        return frozenset()
    unsaid = key.difference(*(own.among(key) for own in talk.own))
    return unsaid if len(unsaid) >= _MOST * len(key) else frozenset()


def _perhaps_having(
    turns: Iterable[SpokenTurn], terms: frozenset[str], fewest: float
) -> list[SpokenTurn]:
    starts = list(map(stem_start, terms))
    return [t for t in turns if sum(map(t.wording.lowered.__contains__, starts)) >= fewest]


def _having(turns: Iterable[SpokenTurn], terms: frozenset[str], fewest: float) -> list[SpokenTurn]:
    likely = _perhaps_having(turns, terms, fewest)
    return [turn for turn in likely if len(turn.wording.among(terms)) >= fewest]


def judge(talk: BatchTalk, candidates: Iterable[SpeakerCandidate]) -> dict[str, SpeakerLead]:
    """The candidates are those of one batch. The result is keyed by the observation's text."""
    leads, signs = dict[str, SpeakerLead](), list[tuple[int, SpeakerCandidate]]()
    for candidate in candidates:
        if candidate.scores:
            leads[candidate.statement.content] = _by_likeness(talk, candidate, candidate.scores)
        elif (weight := _weight(talk, candidate)) is not None:
            signs.append((weight, candidate))
    by_text = grouped(signs, lambda sign: sign[1].statement.content)
    strongest = [max(group, key=lambda sign: sign[0]) for group in by_text.values()]
    is_proven = sum(weight for weight, _ in strongest) >= _PROOF
    for weight, candidate in strongest:
        text, message = candidate.statement.content, candidate.other.message
        if is_proven:
            leads[text] = SpeakerLead(message, SpeakerBar.PROVEN, score=1 + weight)
        elif weight and (text not in leads or leads[text].bar is SpeakerBar.EXPLAINED):
            leads[text] = SpeakerLead(message, SpeakerBar.FAINT, score=CLEAR_MARGIN)
    return leads


def _claims_no_more(candidate: SpeakerCandidate) -> bool:
    """It names the other speaker, or says only that the peer heard or answered something."""
    text = candidate.statement.content
    return _names(text, candidate.other.message.peer) or bool(REPORTING.search(text))


def _by_likeness(
    talk: BatchTalk, candidate: SpeakerCandidate, scores: Mapping[int, float]
) -> SpeakerLead:
    other, own = candidate.other.message, max(talk.spoken, key=scores.__getitem__)
    # An agent often repeats what it was just told, in the words that the deriver then uses.
    is_restated = talk.answers.get(other.id) == own and scores[own] >= UNSUPPORTED
    replies = (talk.turns[n].wording for n in talk.spoken if talk.answers.get(n) == other.id)
    is_agreed = any(opens_with_yes(reply.content) for reply in replies)
    if is_restated or is_agreed or scores[own] >= WELL_SUPPORTED or _claims_no_more(candidate):
        return SpeakerLead(other, SpeakerBar.EXPLAINED)
    margin = scores[other.id] - max(scores[own], 0)
    bar = SpeakerBar.CLEAR if margin > CLEAR_MARGIN else SpeakerBar.FAINT
    return SpeakerLead(other, bar, score=margin)


def _weight(talk: BatchTalk, candidate: SpeakerCandidate) -> int | None:
    """None if the words have an innocent reading."""
    weigh = _echo_weight if candidate.clue is SpeakerClue.ECHO else _overheard_weight
    weight = weigh(talk, candidate)
    return None if weight is None or _claims_no_more(candidate) else weight


def _overheard_weight(talk: BatchTalk, candidate: SpeakerCandidate) -> int | None:
    other, words = candidate.other, candidate.words
    sentence = " ".join(part.content for part in other.wording.sentences_with(words))
    # What is said to the peer or about it may well be true of it.
    if _names(sentence, talk.speaker) or (_YOU.search(sentence) and not _is_aside(talk, other)):
        return None
    # In another language the peer's words would not show.
    if not shares_a_language(candidate.statement.content, *(own.content for own in talk.own)):
        return None
    if any(_may_answer(talk, turn, words) for turn in _having(talk.others, words, len(words) / 2)):
        return None
    if candidate.clue is SpeakerClue.CITATION:
        return _PROOF
    if len(words) == _FEWEST_WORDS:
        return _SIGN
    earlier = (turn for number, turn in talk.turns.items() if number < other.message.id)
    prompts = [turn.message for turn in earlier if turn.message.peer != other.message.peer]
    if prompts and prompts[-1].peer != talk.speaker:
        return _PROOF
    # An answer may only put the peer's own point in better words, unless it speaks for itself.
    return _PROOF if re.search(r"\bI\b", sentence) else _SIGN


def _is_aside(talk: BatchTalk, turn: SpokenTurn) -> bool:
    """Whether the turn is meant for a third party: it names one, or only one is beside it."""
    message = turn.message
    if _names(message.content, talk.speaker):
        return False
    place, thirds = talk.seen.index(message.id), talk.peers - {talk.speaker, message.peer}
    beside = {talk.turns[n].message.peer for n in talk.seen[max(place - 1, 0) : place + 2]}
    is_apart = bool(thirds & beside) and talk.speaker not in beside
    return is_apart or any(_names(message.content, third) for third in thirds)


def _may_answer(talk: BatchTalk, turn: SpokenTurn, words: frozenset[str]) -> bool:
    """Whether the peer's next message may be a yes or a no, which the observation may record."""
    reply = next((talk.turns[n].wording for n in talk.spoken if n > turn.message.id), None)
    if reply is None:
        return False
    # Talk among others asked the peer nothing, so it takes a plainer sign.
    if _is_aside(talk, turn):
        return opens_with_yes(reply.content) or len(reply.terms) < _FEWEST_WORDS
    # Nobody can list the ways to say yes, so the reply must be about something else.
    is_curt = not reply.is_long and len(reply.terms) <= _FEWEST_WORDS
    was_asked = any(part.content.endswith("?") for part in turn.wording.sentences_with(words))
    return (
        is_curt or was_asked or bool(ASSENT.search(reply.content) or NEGATION.match(reply.content))
    )


def _echo_weight(talk: BatchTalk, candidate: SpeakerCandidate) -> int | None:
    """The other said it with "I", and the peer only said it back with "you"."""
    if "you" not in talk.own_lowered:
        return None
    words, verb = candidate.words, _verb(talk, candidate.statement)
    if len(candidate.other.wording.among(words)) < _MOST * len(words):
        return None
    theirs = candidate.other.wording.sentences_with(words)
    theirs = [part for part in theirs if _pronoun(part, words) == "I"]
    if not theirs:
        return None
    echoes = [own for own in talk.own if 2 * len(own.among(words)) >= len(words)]
    ours = [part for own in echoes for part in own.sentences_with(words)]
    pronouns = {_pronoun(part, words) for part in ours} - {None}
    if not pronouns or "I" in pronouns or any(LIKEWISE.search(own.content) for own in echoes):
        return None
    # "I need to fix it" and "your build is fixed" leave open who did the work.
    opens_alike = any(_verb(talk, part) == verb for part in theirs)
    is_said_back = any(verb in part.terms and _pronoun(part, words) == "you" for part in ours)
    return _PROOF if opens_alike and is_said_back else _HINT


def _pronoun(sentence: Wording, terms: frozenset[str]) -> str | None:
    """Whom it says the terms of: the pronoun before them, or else the next. "My" is "I"."""
    pronouns = list(_PRONOUN.finditer(sentence.content))
    if not pronouns or sentence.content.endswith("?"):
        return None
    words = re.finditer(r"\w+", sentence.content)
    start = next((word.start() for word in words if terms.intersection(terms_in(word[0]))), 0)
    before = [pronoun for pronoun in pronouns if pronoun.start() < start]
    nearest = before[-1] if before else pronouns[0]
    return "I" if nearest["first"] else nearest[0].lower()


def _names(text: str, peer: str) -> bool:
    return bool(re.search(rf"(?i)(?<![a-z0-9]){re.escape(peer)}(?![a-z0-9])", text))
