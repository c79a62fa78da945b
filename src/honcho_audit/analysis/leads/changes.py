"""Two observations that may give one thing different values. Beliefs.pairs() proposes them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ...records import Record, grouped
from ..meaning.differences import change_score
from ..memory.pairs import BeliefPair

LEAST_CHANGE = 0.6
_VARIANT_PENALTY = 0.3
_MOST_RIVALS = 3
# For a new value that is called a change, and for another number in nearly the same sentence.
_STRONG_IF_ANNOUNCED, _STRONG_IF_RECOUNTED = 1.0, 1.4


class ChangeLead(Record):
    score: float
    older: str
    newer: str
    is_strong: bool


def judge(pairs: Iterable[BeliefPair]) -> list[ChangeLead]:
    """For each newer observation, the one that it most likely replaces."""
    scored = [change for pair in pairs if (change := _as_change(pair))]
    scored.sort(key=lambda change: (-change.score, change.newer, change.older))
    # Many values in one wording are a log of events, in which none replaces another.
    rivals = Counter(i for change in scored for i in (change.older, change.newer))
    best = (alike[0] for alike in grouped(scored, lambda change: change.newer).values())
    return [
        replace(change, is_strong=False)
        if max(rivals[change.older], rivals[change.newer]) > _MOST_RIVALS
        else change
        for change in best
    ]


def _as_change(pair: BeliefPair) -> ChangeLead | None:
    old, new = pair.older.fact, pair.newer.fact
    if not pair.newer.in_scope or old.created_at == new.created_at or old.content == new.content:
        return None
    likeness = pair.likeness
    announced = new.speaks_of_change and not old.speaks_of_change
    if not announced and not new.differs_from(old):
        return None
    if not announced and new.is_variant_of(old):
        if pair.older.session == pair.newer.session:
            return None
        likeness = min(likeness, 1) - _VARIANT_PENALTY
    score = change_score(likeness, old, new) or 0
    if score < LEAST_CHANGE:
        return None
    is_strong = (announced and new.differs_from(old) and score >= _STRONG_IF_ANNOUNCED) or (
        new.recounts(old) and score >= _STRONG_IF_RECOUNTED
    )
    return ChangeLead(score, pair.older.id, pair.newer.id, is_strong)
