"""Observations that may state one fact.

Close pairs are grouped first, and pairs that are only alike then add to those groups. So the
groups of `check`, which has only the close pairs, lie within those of `memory`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from ...records import Record
from ...text.cues import NEGATION
from ...text.terms import terms_in
from ..audit import Audit
from ..meaning.likeness import wider_sample
from ..meaning.vectors import Vector
from ..memory.pairs import NEIGHBOURS, Belief, BeliefPair, paired

# How far from an unrelated text's cosine to 1 a paraphrase lies. Models differ in where they start.
CLOSE, LEAST_COSINE = 0.8, 0.84
CLOSE_IN_WORDS = 0.65
# Each member of a group is this much like two others, and their mean a little more.
ALIKE, ALIKE_ON_AVERAGE = 0.5, 0.55
ALIKE_IN_WORDS = 0.9
# Two observations alone are more often a fact and its confirmation.
ALIKE_AS_A_PAIR = 1.0
_MEMBERS_TO_AGREE_WITH = 8


class RepeatLead(Record):
    score: float
    rows: list[Belief]
    """Oldest first."""

    @property
    def is_strong(self) -> bool:
        """Three or more of them have the very same words."""
        return max(Counter(row.fact.terms for row in self.rows).values()) >= 3


def propose(
    audit: Audit, observed: str, rows: Sequence[Belief], vectors: Sequence["Vector | None"]
) -> list[BeliefPair]:
    """The close pairs. The vectors are not centred: a fact that fills a drawer would vanish."""
    lengths = Counter(len(vector) for vector in vectors if vector is not None)
    length = max(lengths, key=lengths.__getitem__, default=0)
    usable = {at: v for at, v in enumerate(vectors) if v is not None and len(v) == length}
    close: dict[tuple[int, int], float] = {}
    if len(usable) < len(rows):
        close |= {pair: s for pair, s in _close_in_words(observed, rows) if {*pair} - usable.keys()}
    if usable:
        close.update(
            _close_in_vectors(usable, [v for v in wider_sample(audit) if len(v) == length])
        )
    return [
        paired(rows[a], rows[b], likeness, by_vectors=a in usable and b in usable)
        for (a, b), likeness in close.items()
        if rows[a].batch is None or rows[a].batch != rows[b].batch
    ]


def _close_in_vectors(
    vectors: dict[int, Vector], usual: list[Vector]
) -> Iterator[tuple[tuple[int, int], float]]:
    import numpy

    places, own = list(vectors), numpy.array(list(vectors.values()))
    table = own @ numpy.array([*own, *usual]).T
    unrelated = numpy.sort(table, axis=1)[:, table.shape[1] // 10]
    least = (unrelated + CLOSE * (1 - unrelated)).clip(LEAST_COSINE)
    table = table[:, : len(own)]
    table[table < numpy.maximum.outer(least, least)] = 0
    numpy.fill_diagonal(table, 0)
    for first, row in zip(places, table, strict=True):
        for at in numpy.argsort(-row, kind="stable")[: min(NEIGHBOURS, numpy.count_nonzero(row))]:
            yield (min(first, places[at]), max(first, places[at])), float(row[at])


def _close_in_words(
    observed: str, rows: Sequence[Belief]
) -> Iterator[tuple[tuple[int, int], float]]:
    name = set(terms_in(observed))
    terms = [row.fact.terms - name for row in rows]
    holders: dict[str, list[int]] = defaultdict(list)
    for at, own in enumerate(terms):
        earlier = Counter(chain.from_iterable(holders[term] for term in sorted(own)))
        for other, shared in earlier.most_common(NEIGHBOURS):
            share = 2 * shared / (len(own) + len(terms[other]))
            # Without vectors, a word that each has alone may be the very point.
            alone = min(len(own), len(terms[other])) - shared
            if shared >= 2 and share >= CLOSE_IN_WORDS and alone <= (1 if shared >= 3 else 0):
                yield (other, at), share
        for term in own:
            holders[term].append(at)


def judge(close: Sequence[BeliefPair], alike: Sequence[BeliefPair] = ()) -> list[RepeatLead]:
    alike = [p for p in alike if p.likeness >= (ALIKE if p.by_vectors else ALIKE_IN_WORDS)]
    tight, loose = (_Links(list(filter(_may_repeat, pairs))) for pairs in (close, alike))
    groups: list[tuple[BeliefPair, list[Belief]]] = []
    taken: set[str] = set()
    for seed in tight.seeds(taken):
        if len(members := tight.grown([seed.older, seed.newer], seed.likeness, taken)) > 2:
            groups.append((seed, members))
            taken.update(row.id for row in members)
    for _, members in groups:
        members[:] = loose.grown(members, ALIKE_ON_AVERAGE, taken)
        taken.update(row.id for row in members)
    for seed in loose.seeds(taken):
        members = loose.grown([seed.older, seed.newer], seed.likeness, taken)
        if len(members) > 2 or _is_a_repeat_alone(seed):
            groups.append((seed, members))
            taken.update(row.id for row in members)
    return [
        RepeatLead(len(members) + seed.likeness / 10, sorted(members, key=lambda row: row.order))
        for seed, members in groups
    ]


class _Links:
    def __init__(self, pairs: list[BeliefPair]) -> None:
        self._pairs = sorted(pairs, key=lambda p: (-p.likeness, p.older.id, p.newer.id))
        self._rows = {row.id: row for pair in pairs for row in (pair.older, pair.newer)}
        self._likeness: dict[str, dict[str, float]] = defaultdict(dict)
        for pair in pairs:
            self._likeness[pair.older.id][pair.newer.id] = pair.likeness
            self._likeness[pair.newer.id][pair.older.id] = pair.likeness

    def seeds(self, taken: set[str]) -> Iterator[BeliefPair]:
        """The likest first, skipping what has been taken meanwhile."""
        return (p for p in self._pairs if p.older.id not in taken and p.newer.id not in taken)

    def grown(self, first: list[Belief], likeness: float, taken: set[str]) -> list[Belief]:
        members, ids = list(first), {row.id for row in first}
        for member in members:
            for other in sorted(self._likeness[member.id].keys() - ids - taken):
                ties = [value for tied, value in self._likeness[other].items() if tied in ids]
                mean = (sum(ties) + likeness) / (len(ties) + 1)
                row = self._rows[other]
                if len(ties) >= 2 and mean >= ALIKE_ON_AVERAGE and _agrees(row, members):
                    members.append(row)
                    ids.add(other)
        return members


def _agrees(row: Belief, members: list[Belief]) -> bool:
    """Held to the first members, so that a chain of likenesses cannot drift to another fact."""
    return not any(row.fact.differs_from(m.fact) for m in members[:_MEMBERS_TO_AGREE_WITH])


def _may_repeat(pair: BeliefPair) -> bool:
    old, new = pair.older.fact, pair.newer.fact
    # "Not" is no term, so words alone would take a fact for its denial.
    denials = sum(bool(NEGATION.search(fact.content)) for fact in (old, new))
    return (pair.by_vectors or denials != 1) and old.may_repeat(new)


def _is_a_repeat_alone(pair: BeliefPair) -> bool:
    old, new = pair.older.fact, pair.newer.fact
    is_close = (pair.by_vectors and pair.likeness >= ALIKE_AS_A_PAIR) or old.terms == new.terms
    return old.content == new.content or (is_close and not new.speaks_of_change)
