"""For each new observation, the few older ones that it may replace or repeat, however far back."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy

from ... import own_time
from ...records import Record
from ...settings.scope import unscoped
from ..audit import Audit
from ..meaning.differences import StatedFact, change_score
from ..meaning.likeness import WORD_WEIGHT, WORD_WEIGHT_ALONE, PeerSample
from ..meaning.vectors import FEWEST_FOR_A_CENTRE, Vector, directions
from ..meaning.wording import Wording, wording_of
from .entries import ObservationEntry
from .judged import rulings_of

MOST_OLDER = 3
LEAST_LIKENESS = 0.35
# What one speaker claims, another may correct. Much else that two speakers say is alike too.
_LEAST_OF_ANOTHER_PEER = 0.5
_CANDIDATES, _BLOCK_ROWS = 8, 500


class WordedEntry(Record):
    entry: ObservationEntry
    wording: Wording

    @cached_property
    def fact(self) -> StatedFact:
        return StatedFact(self.wording.content, self.entry.created_at)


class OlderRow(Record):
    score: float
    row: WordedEntry


def older_rows(
    audit: Audit, rows_by_peer: Mapping[tuple[str, str], Sequence[WordedEntry]]
) -> dict[str, list[OlderRow]]:
    """By the new one's id, best first. Each (workspace, peer) has those to compare with its own."""
    found: dict[str, list[OlderRow]] = defaultdict(list)
    for (workspace, peer), rows in rows_by_peer.items():
        for new, nearest in zip(rows, _nearest(audit, workspace, peer, rows), strict=True):
            scored = (OlderRow(_score(new, near.row, near.score), near.row) for near in nearest)
            worthy = sorted((one for one in scored if one.score), key=lambda one: -one.score)
            found[new.entry.id] += worthy[: None if peer == new.entry.observed else 1]
    return {row_id: sorted(rows, key=lambda one: -one.score) for row_id, rows in found.items()}


def _score(new: WordedEntry, old: WordedEntry, likeness: float) -> float:
    """Zero if it is not worth showing."""
    as_a_change = change_score(likeness, old.fact, new.fact) or 0
    if new.entry.observed != old.entry.observed:
        is_disputed = likeness >= _LEAST_OF_ANOTHER_PEER and new.fact.differs_from(old.fact)
        return likeness if is_disputed else 0
    return max(as_a_change, likeness if likeness >= LEAST_LIKENESS else 0)


def _nearest(
    audit: Audit, workspace: str, peer: str, rows: Sequence[WordedEntry]
) -> list[list[OlderRow]]:
    """One pass over the peer's observations, of which only a block is held at a time."""
    scale = _LikenessTable(PeerSample(audit, workspace, peer), [row.wording for row in rows])
    times, batches = _times_and_batches(rows)
    nearest: list[list[OlderRow]] = [[] for _ in rows]
    to_beat = numpy.zeros(len(rows))
    stored = _stored(audit, workspace, peer, rows)
    while block := list(islice(stored, _BLOCK_ROWS)):
        own_time.renew()
        table = scale.against([row.wording for row in block])
        block_times, block_batches = _times_and_batches(block)
        table[(block_times > times[:, None]) | (block_batches == batches[:, None])] = 0
        for at in numpy.flatnonzero(table.max(axis=1) > to_beat):
            best = numpy.argsort(-table[at], kind="stable")[: 2 * _CANDIDATES]
            more = [OlderRow(float(table[at, n]), block[n]) for n in best if table[at, n] > 0]
            nearest[at] = _best_texts([*nearest[at], *more])
            if len(nearest[at]) == _CANDIDATES:
                to_beat[at] = nearest[at][-1].score
    return nearest


def _best_texts(rows: list[OlderRow]) -> list[OlderRow]:
    """Many rows with one text must not crowd out the others."""
    rows.sort(key=lambda one: (-round(one.score, 4), -one.row.entry.created_at.timestamp()))
    distinct: dict[str, OlderRow] = {}
    for one in rows:
        distinct.setdefault(one.row.wording.content, one)
    return list(distinct.values())[:_CANDIDATES]


def _times_and_batches(rows: Sequence[WordedEntry]) -> tuple[Vector, Vector]:
    entries = [row.entry for row in rows]
    return (
        numpy.array([entry.created_at.timestamp() for entry in entries]),
        numpy.array([hash(entry.first_message or entry.id) for entry in entries]),
    )


def _stored(
    audit: Audit, workspace: str, peer: str, rows: Sequence[WordedEntry]
) -> Iterator[WordedEntry]:
    def worded(content: str, vector: bytes | None, **columns: Any) -> WordedEntry:
        return WordedEntry(ObservationEntry(**columns), wording_of(audit, content, vector))

    values, newest = unscoped(workspace), max(row.entry.created_at for row in rows)
    for row in audit.db.pages("review/older", worded, observed=peer, newest=newest, **values):
        ruling = rulings_of(audit).on(row.entry.ids)
        if not (ruling and ruling.judgement.is_a_fault):
            yield row


class _LikenessTable:
    """The likeness of meaning/likeness.py, for a few texts against very many."""

    def __init__(self, sample: PeerSample, texts: Sequence[Wording]) -> None:
        self._sample = sample
        terms = sorted({term for text in texts for term in text.terms})
        self._places = {term: at for at, term in enumerate(terms)}
        # After a change of model, the newest rows have the length that counts.
        length = next((len(text.vectors[0]) for text in texts if text.vectors), 0)
        usual = [vector for vector in sample.vectors if len(vector) == length]
        self._centre = numpy.mean(usual, axis=0) if len(usual) >= FEWEST_FOR_A_CENTRE else None
        self._words, self._vectors = self._words_of(texts), self._vectors_of(texts)

    def _words_of(self, texts: Sequence[Wording]) -> Vector:
        table = numpy.zeros((len(texts), len(self._places)), "f4")
        for row, text in zip(table, texts, strict=True):
            for term, weight in self._sample.weighted(text).items():
                if term in self._places:
                    row[self._places[term]] = weight
        return table

    def _vectors_of(self, texts: Sequence[Wording]) -> Vector:
        """Zeros where there is none."""
        centre = self._centre
        if centre is None:
            return numpy.zeros((len(texts), 0), "f4")
        own = (text.vectors[0] if text.vectors else centre for text in texts)
        return directions([v if len(v) == len(centre) else centre for v in own], centre)

    def against(self, texts: Sequence[Wording]) -> Vector:
        vectors = self._vectors_of(texts)
        both = numpy.outer(self._vectors.any(axis=1), vectors.any(axis=1))
        words = self._words @ self._words_of(texts).T
        table: Vector = words * numpy.where(both, WORD_WEIGHT, WORD_WEIGHT_ALONE)
        table += self._vectors @ vectors.T
        return table
