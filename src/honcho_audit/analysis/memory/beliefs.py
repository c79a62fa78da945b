"""The observations about one peer, and for each the few that are most like it."""

import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy

from ...records import Record
from ...text.terms import Rarity, terms_in
from ..audit import Audit
from ..meaning.differences import LEAST_LIKENESS, StatedFact
from ..meaning.likeness import (
    FEW_ROWS,
    WORD_WEIGHT,
    WORD_WEIGHT_ALONE,
    joined,
    weighted_terms,
    wider_sample,
)
from ..meaning.vectors import Vector, read_vector
from .pairs import NEIGHBOURS, NEWEST_FOR_CLOSE_PAIRS, Belief, BeliefPair, paired

MOST_BELIEFS = 20_000
# With fewer, their mean says too little about what all vectors share.
_FEWEST_VECTORS = 6
_WORD_SLOTS = 256
_BLOCK_ROWS = 128
_ROWS_THAT_SET_THE_LENGTH = 50


class _BeliefRow(Record):
    id: str
    session: str | None
    batch: int | None
    in_scope: bool
    content: str
    created_at: datetime
    vector: bytes | None
    total: int
    others_skipped: bool


@dataclass
class Beliefs:
    observed: str
    rows: list[Belief]
    vectors: Vector
    """One row each, centred and at length 1. Zeros where there is none."""
    newest_vectors: list["Vector | None"]
    """As stored, for the first rows in scope."""
    sampled: bool
    lacks_vectors: bool

    @cached_property
    def has_vector(self) -> list[bool]:
        return [bool(row.any()) for row in self.vectors]

    @cached_property
    def rarity(self) -> Rarity:
        return Rarity(row.fact.terms for row in self.rows)

    def pairs(self) -> Iterator[BeliefPair]:
        """Each row in scope with its nearest few from other passes."""
        name = set(terms_in(self.observed))
        words = [weighted_terms(row.fact.terms - name, self.rarity) for row in self.rows]
        seen: set[tuple[int, int]] = set()
        for first, second in self._nearest(_hashed(words)):
            if (key := (min(first, second), max(first, second))) in seen:
                continue
            seen.add(key)
            by_vectors = self.has_vector[first] and self.has_vector[second]
            cosine = float(self.vectors[first] @ self.vectors[second]) if by_vectors else None
            if (likeness := joined(cosine, words[first], words[second])) >= LEAST_LIKENESS:
                yield paired(self.rows[first], self.rows[second], likeness, by_vectors=by_vectors)

    def _nearest(self, words: Vector) -> Iterator[tuple[int, int]]:
        """By a rough likeness, in blocks, so that the whole table of pairs never exists."""
        wanted = [at for at, row in enumerate(self.rows) if row.in_scope]
        passes = numpy.array(
            [-at - 1 if r.batch is None else r.batch for at, r in enumerate(self.rows)]
        )
        has_vector, most = numpy.array(self.has_vector), min(NEIGHBOURS, len(self.rows))
        for start in range(0, len(wanted), _BLOCK_ROWS):
            block = wanted[start : start + _BLOCK_ROWS]
            rough = words[block] @ words.T
            both = has_vector[block, None] & has_vector
            rough *= numpy.where(both, numpy.float32(WORD_WEIGHT), numpy.float32(WORD_WEIGHT_ALONE))
            rough += self.vectors[block] @ self.vectors.T
            rough[passes[block, None] == passes] = -1
            for first, row in zip(block, rough, strict=True):
                nearest = numpy.sort(numpy.argpartition(row, -most)[-most:])
                yield from ((first, at) for at in nearest[row[nearest] > 0].tolist())


def beliefs_about(audit: Audit, workspace: str, observed: str) -> Beliefs:
    stream = audit.db.stream(
        "memory/beliefs", _BeliefRow, workspace=workspace, observed=observed, most=MOST_BELIEFS
    )
    read = ((row, read_vector(audit, row.vector)) for row in stream)
    first = list(islice(read, _ROWS_THAT_SET_THE_LENGTH))
    # After a change of model, the newest rows have the length that counts.
    lengths = Counter(len(vector) for _, vector in first if vector is not None)
    length = max(lengths, key=lengths.__getitem__, default=0)
    total = first[0][0].total if first else 0
    vectors, rows = numpy.zeros((min(total, MOST_BELIEFS), length), "f4"), []
    newest: list[Vector | None] = []
    for at, (row, vector) in enumerate(chain(first, read)):
        fact = StatedFact(row.content, row.created_at)
        rows.append(Belief(row.id, row.session, row.batch, row.in_scope, fact))
        if row.in_scope and at < NEWEST_FOR_CLOSE_PAIRS:
            newest.append(vector)
        if vector is not None and len(vector) == length:
            vectors[at] = vector
    sampled = total > len(rows) or any(row.others_skipped for row, _ in first[:1])
    lacks_vectors = len(rows) > 1 and not vectors.any(axis=1).all()
    others = []
    if length and len(rows) < FEW_ROWS:
        others = [vector for vector in wider_sample(audit) if len(vector) == length]
    return Beliefs(
        observed=observed,
        rows=rows,
        vectors=_centred(vectors, others),
        newest_vectors=newest,
        sampled=sampled,
        lacks_vectors=lacks_vectors,
    )


def _centred(vectors: Vector, others: list[Vector]) -> Vector:
    """In place, since they are most of the memory in use."""
    present = vectors.any(axis=1)
    if max(present.sum(), len(others)) < _FEWEST_VECTORS:
        return vectors[:, :0]
    centre = sum(others, vectors.sum(axis=0)) / (present.sum() + len(others))
    for at in numpy.flatnonzero(present):
        moved = vectors[at] - centre
        vectors[at] = moved / max(float(numpy.linalg.norm(moved)), 1e-3)
    return vectors


def _hashed(words: list[dict[str, float]]) -> Vector:
    """Rows whose products are nearly those of the weighted terms."""
    table: Any = numpy.zeros((len(words), _WORD_SLOTS), "f4")
    for row, weights in zip(table, words, strict=True):
        for term, weight in weights.items():
            sign, slot = divmod(zlib.crc32(term.encode()) % (2 * _WORD_SLOTS), _WORD_SLOTS)
            row[slot] += weight if sign else -weight
    hashed: Vector = table
    return hashed
