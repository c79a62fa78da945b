"""The messages closest to a description, by their own words and their observations' words."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from ...records import Record
from ...text.terms import Rarity, Word, terms_among, words_in
from ..audit import Audit
from .overlap import overlap_values
from .sources import sources_of

MOST_CLOSEST = 5
SAMPLE_ROWS = 1000
MESSAGE_CANDIDATES = 100
OBSERVATION_CANDIDATES = 100
# What a word counts for in a neighbouring turn, by its distance: an answer omits its question.
_NEIGHBOUR_WEIGHTS = {-2: 0.15, -1: 0.5, 1: 0.15}
# BM25's usual constants.
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


class CloseMatch(Record):
    id: int
    shared: list[Word]
    """The searched words that it or its observations have. Others may be in a turn beside it."""
    score: float
    answers: int | None
    """The turn before it, if that is a question."""


class Closeness(Record):
    messages: list[CloseMatch]
    """Best first."""
    observations: dict[str, set[str]]
    """By id, the searched terms that each has itself."""
    rarity: Rarity
    terms: int = 0
    """How many were searched for."""


class _NearbyTurn(Record):
    id: int
    peer: str
    content: str
    in_scope: bool
    centre: int
    distance: int


class _SimilarObservation(Record):
    id: str
    content: str


def closest_messages(audit: Audit, text: str) -> list[CloseMatch]:
    """Best first. They share words with the text, and may still be about something else."""
    return closeness_to(audit, text).messages[:MOST_CLOSEST]


def closeness_to(audit: Audit, text: str) -> Closeness:
    words = list({word.term: word for word in words_in(text)}.values())
    if all(word.is_fragment for word in words):
        return Closeness([], {}, Rarity(()))
    db, wanted = audit.db, {word.term for word in words}
    said: list[str] = db.column("meaning/sample_messages", most=SAMPLE_ROWS)
    noted: list[str] = db.column("meaning/sample_observations", most=SAMPLE_ROWS)
    samples = [*said, *set(noted)]
    rarity = Rarity(terms_among(sample, wanted) for sample in samples)
    usual_length = fmean([len(sample.encode()) + 1 for sample in said or [""]])
    # In a sample that is the whole, a word that it lacks would only use up a place.
    is_whole = max(len(said), len(noted)) < SAMPLE_ROWS
    sought = [word for word in words if rarity.count(word.term) or not is_whole]
    values = overlap_values(sought, rarity) | {"usual_length": usual_length}
    if not values["roots"] and not is_whole:
        return Closeness([], {}, rarity)

    became: dict[int, set[str]] = defaultdict(set)
    rows = db.rows(
        "meaning/similar_observations", _SimilarObservation, **values, most=OBSERVATION_CANDIDATES
    )
    terms = {row.id: has for row in rows if (has := terms_among(row.content, wanted))}
    for row_id, source in sources_of(audit, terms).items():
        for origin in source.origins:
            became[origin] |= terms[row_id]
    ids = [*db.column("meaning/similar_messages", **values, most=MESSAGE_CANDIDATES), *became]
    ranked = sorted(_scored(audit, ids, words, became, rarity, usual_length), key=lambda s: s[:2])
    return Closeness([close for *_, close in reversed(ranked)], terms, rarity, len(wanted))


def _scored(
    audit: Audit,
    ids: list[int],
    words: list[Word],
    became: dict[int, set[str]],
    rarity: Rarity,
    usual_length: float,
) -> Iterator[tuple[float, int, CloseMatch]]:
    """The candidates, and the turn after each."""
    wanted, has = {word.term for word in words}, dict[int, set[str]]()
    around: dict[int, dict[int, int]] = defaultdict(dict)
    questions: set[int] = set()
    lengths, speakers, in_scope = dict[int, float](), dict[int, set[str]](), set[int]()
    for turn in audit.db.stream("meaning/neighbours", _NearbyTurn, ids=ids):
        around[turn.centre][turn.distance] = turn.id
        if turn.id not in has:
            has[turn.id] = terms_among(turn.content, wanted)
            speakers[turn.id] = terms_among(turn.peer, wanted)
            lengths[turn.id] = len(turn.content.encode()) / usual_length
            if turn.content.rstrip().endswith(("?", "？")):
                questions.add(turn.id)
            if turn.in_scope:
                in_scope.add(turn.id)
    places = {turns[at]: (turns, at) for turns in around.values() for at in (0, 1) if at in turns}
    scores: dict[int, float] = {}
    for number, (turns, at) in sorted(places.items()):
        if number not in in_scope:
            continue
        beside = {turns[at + d]: w for d, w in _NEIGHBOUR_WEIGHTS.items() if at + d in turns}
        own = has[number] | became[number]
        parts = [(has[number] | speakers[number], 1), (became[number], 1)]
        counts = {
            word: sum(w for terms, w in parts if word.term in terms)
            + sum(w for turn, w in beside.items() if word.term in has[turn])
            for word in words
        }
        # A speaker's name or a stray syllable ranks a message, but is no reason to show it.
        names = set().union(*(speakers[turn] for turn in turns.values()))
        telling = [w for w in words if not w.is_fragment and w.term not in names] or words
        characters = [word for word in words if word.is_han and word.term in own]
        if characters[1:] or any(counts[word] >= _NEIGHBOUR_WEIGHTS[-1] for word in telling):
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths[number])
            score = sum(rarity(word.term) * n / (n + damping) for word, n in counts.items())
            shared = [word for word in telling if word.term in own]
            # A bare "ok" must not pass the turn whose words it borrows, just by being short.
            lender = scores.get(turns.get(at - 1, number), score)
            scores[number] = score if own else min(score, lender * 0.99)
            shared = shared or [Word(word.term, word.term) for word in characters]
            asked = turns.get(at - 1) if turns.get(at - 1) in questions else None
            yield scores[number], number, CloseMatch(number, shared, scores[number], asked)
