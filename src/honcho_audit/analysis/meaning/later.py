"""Observations that resemble a fact: later ones that may replace it, and its rewordings."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from ...records import Record, grouped
from ...text import Needle
from ...text.terms import is_number, words_in
from ..audit import Audit
from ..rows import Observation, one_of_each
from .differences import LEAST_SCORE, StatedFact, change_score
from .likeness import PeerSample
from .overlap import overlap_values
from .wording import Wording, wording_of

MOST_LATER = 3
MOST_FACTS = 3
CANDIDATES = 150
WINDOW = 10_000
_FAR_BEHIND = 0.25


class FoldedObservation(Record):
    """An observation with its copies."""

    ids: list[str]
    workspace: str
    observed: str
    batch: Any
    created_at: datetime
    times_derived: int
    wording: Wording
    others_skipped: bool | None = None

    @property
    def id(self) -> str:
        return self.ids[0]

    @property
    def content(self) -> str:
        return self.wording.content

    @cached_property
    def stated(self) -> StatedFact:
        return StatedFact(self.content, self.created_at)


def load_statements(audit: Audit, query: str, **values: Any) -> list[FoldedObservation]:
    def statement(content: str, vector: bytes | None, **columns: Any) -> FoldedObservation:
        return FoldedObservation(**columns, wording=wording_of(audit, content, vector))

    return list(audit.db.stream(query, statement, **values))


class LaterObservations(Record):
    rows: list[FoldedObservation]
    """The likeliest few, oldest first."""
    sampled: bool
    """Whether there were too many later observations to look at all."""


def later_statements(
    audit: Audit, facts: Sequence[Observation], needle: Needle | None
) -> LaterObservations:
    scored, sampled = list[tuple[float, FoldedObservation]](), False
    for rows in _followed(facts):
        sample = PeerSample(audit, rows[0].workspace, rows[0].observed)
        found = _candidates(audit, rows, sample, after=rows[0].created_at)
        compared = _compared(rows, found, sample)
        scored += [
            (score, row)
            for fact, row, likeness in compared
            if _can_replace(fact, row, needle)
            and (score := change_score(likeness, fact.stated, row.stated))
        ]
        sampled |= any(row.others_skipped for row in found)
    scored.sort(key=lambda pair: (pair[0], pair[1].created_at), reverse=True)
    close = {row.id: row for score, row in scored if score >= scored[0][0] - _FAR_BEHIND}
    likeliest = list(close.values())[:MOST_LATER]
    return LaterObservations(sorted(likeliest, key=lambda row: (row.created_at, row.id)), sampled)


def rewordings_of(audit: Audit, facts: Sequence[Observation]) -> list[FoldedObservation]:
    """Other observations about the same peer that may say the same, likeliest first."""
    ids, scored = {row.id for row in facts}, list[tuple[float, FoldedObservation]]()
    for rows in _followed(facts):
        sample = PeerSample(audit, rows[0].workspace, rows[0].observed)
        found = _candidates(audit, rows, sample, after=datetime.min.replace(tzinfo=UTC))
        scored += [
            (likeness, row)
            for fact, row, likeness in _compared(rows, found, sample)
            if likeness >= LEAST_SCORE
            and ids.isdisjoint(row.ids)
            and not row.stated.differs_from(fact.stated)
        ]
    return list({row.id: row for _, row in sorted(scored, key=lambda pair: -pair[0])}.values())


def _followed(facts: Sequence[Observation]) -> list[list[Observation]]:
    """The newest few, by the peer that they are about."""
    followed = sorted(one_of_each(facts), key=lambda row: (row.created_at, row.id))[-MOST_FACTS:]
    return list(grouped(followed, lambda row: (row.workspace, row.observed)).values())


def _candidates(
    audit: Audit, facts: list[Observation], sample: PeerSample, *, after: datetime
) -> list[FoldedObservation]:
    words = (word for row in facts for word in words_in(row.content))
    return load_statements(
        audit,
        "meaning/later_observations",
        **overlap_values((word for word in words if not is_number(word.term)), sample.rarity),
        workspace=facts[0].workspace,
        observed=facts[0].observed,
        ids=[row.id for row in facts],
        after=after,
        window=audit.settings.limit_or(WINDOW) and WINDOW,
        most=CANDIDATES,
    )


def _compared(
    facts: list[Observation], found: list[FoldedObservation], sample: PeerSample
) -> Iterator[tuple[FoldedObservation, FoldedObservation, float]]:
    ids = {row.id for row in facts}
    own = [row for row in found if not ids.isdisjoint(row.ids)]
    table = sample.likenesses([row.wording for row in own], [row.wording for row in found])
    for fact, likenesses in zip(own, table, strict=True):
        yield from ((fact, *pair) for pair in zip(found, likenesses, strict=True))


def _can_replace(fact: FoldedObservation, row: FoldedObservation, needle: Needle | None) -> bool:
    same_pass = fact.batch and row.batch == fact.batch
    # One that repeats the traced text confirms it, unless it speaks of a change.
    confirms = needle and needle.found_in(row.content) and not row.stated.speaks_of_change
    return row.created_at > fact.created_at and not same_pass and not confirms
