"""Chat's first search, done exactly and for many questions, in one pass over a drawer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

import numpy

from ...honcho.retrieval import EXPLICIT
from ...records import Record, grouped
from ..meaning.vectors import Vector

_BLOCK_ROWS = 256
# Finer differences are rounding errors, which must not decide between equal vectors.
_DIGITS = 6


class Candidate(NamedTuple):
    id: str
    session: str | None
    level: str
    created_at: datetime
    deleted_at: datetime | None
    vector: "Vector | None"


class Query(Record):
    vector: Vector
    moment: datetime
    session: str


class NearObservation(NamedTuple):
    distance: float
    id: str
    session: str | None
    level: str


@dataclass
class Nearest:
    explicit: list[NearObservation] = field(default_factory=list)
    derived: list[NearObservation] = field(default_factory=list)
    held: int = 0
    """The rows in the drawer at that moment."""
    compared: int = 0
    """Those of them with a vector of the query's length."""
    in_own_session: int = 0
    """The explicit ones among those that are from the query's session."""

    @property
    def hits(self) -> list[NearObservation]:
        return sorted([*self.explicit, *self.derived])


def nearest(queries: Sequence[Query], rows: Iterable[Candidate], size: int) -> list[Nearest]:
    """For each query, `size` explicit rows and as many derived ones. `rows` is read once."""
    search, remaining = _Search(queries, size), iter(rows)
    while block := list(islice(remaining, _BLOCK_ROWS)):
        search.add(block)
    for result, counts in zip(search.results, search.counts.T.tolist(), strict=True):
        result.held, result.compared, result.in_own_session = counts
    return search.results


class _Search:
    def __init__(self, queries: Sequence[Query], size: int) -> None:
        self.size, self.results = size, [Nearest() for _ in queries]
        self.moments = numpy.array([[query.moment.timestamp()] for query in queries])
        self.sessions = numpy.array([[query.session] for query in queries], object)
        places = grouped(range(len(queries)), lambda at: len(queries[at].vector))
        self.by_length = {
            length: (alike, numpy.array([queries[at].vector for at in alike], float))
            for length, alike in places.items()
        }
        self.counts = numpy.zeros((3, len(queries)), int)
        # No row beyond the last of a full list can enter it.
        self.bounds = numpy.full((2, len(queries), 1), numpy.inf)

    def add(self, block: list[Candidate]) -> None:
        created = numpy.array([row.created_at.timestamp() for row in block])
        deleted = numpy.array(
            [r.deleted_at.timestamp() if r.deleted_at else numpy.inf for r in block]
        )
        is_explicit = numpy.array([row.level == EXPLICIT for row in block])
        is_own = self.sessions == numpy.array([row.session for row in block], object)
        distances = self._distances(block)
        held = (created < self.moments) & (self.moments < deleted)
        compared = held & numpy.isfinite(distances)
        self.counts += numpy.sum([held, compared, compared & is_explicit & is_own], axis=2)
        for explicit, bounds in zip((True, False), self.bounds, strict=True):
            entering = compared & (is_explicit == explicit) & (distances <= bounds)
            for at in numpy.flatnonzero(entering.any(axis=1)):
                kept = self.results[at].explicit if explicit else self.results[at].derived
                for column in numpy.flatnonzero(entering[at]):
                    row = block[column]
                    kept.append(
                        NearObservation(
                            float(distances[at, column]), row.id, row.session, row.level
                        )
                    )
                kept[:] = sorted(kept)[: self.size]
                if len(kept) == self.size:
                    bounds[at] = kept[-1].distance

    def _distances(self, block: list[Candidate]) -> Vector:
        """Cosine distance, and infinity for a pair that cannot be compared."""
        distances = numpy.full((len(self.results), len(block)), numpy.inf)
        for length, (places, queries) in self.by_length.items():
            vectors = {
                column: row.vector
                for column, row in enumerate(block)
                if row.vector is not None and len(row.vector) == length
            }
            if vectors:
                products = queries @ numpy.array([*vectors.values()], float).T
                distances[numpy.ix_(places, [*vectors])] = (1 - products).clip(0, 2)
        return distances.round(_DIGITS)
