"""What the leads compare. They stand apart from beliefs.py, which loads NumPy."""

from datetime import datetime

from ...records import Record
from ..meaning.differences import StatedFact

NEIGHBOURS = 12
NEWEST_FOR_CLOSE_PAIRS = 300


class Belief(Record):
    """An explicit observation with its copies."""

    id: str
    session: str | None
    batch: int | None
    """The same for those that the deriver wrote in one pass."""
    in_scope: bool
    fact: StatedFact

    @property
    def order(self) -> tuple[datetime, str]:
        return self.fact.created_at, self.id


class BeliefPair(Record):
    older: Belief
    newer: Belief
    likeness: float
    by_vectors: bool


def paired(first: Belief, second: Belief, likeness: float, *, by_vectors: bool) -> BeliefPair:
    older, newer = sorted((first, second), key=lambda row: row.order)
    return BeliefPair(older, newer, likeness, by_vectors)
