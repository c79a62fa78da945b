"""The groups of repeats.py that are there on many occasions, in one drawer."""

from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import groupby
from typing import Any

from ...records import Record
from ..audit import Audit
from ..meaning.differences import StatedFact
from ..meaning.vectors import read_vector
from ..memory.pairs import Belief
from . import repeats

MOST_PEERS = 20
# People do return to a subject. A pile-up is there on many occasions, or on a large share of them.
FEWEST, MANY, SHARE = 4, 8, 0.4


class PiledObservation(Record):
    """With its copies."""

    ids: list[str]
    observers: list[str]
    workspace: str
    observed: str
    batch: int | None
    content: str
    created_at: datetime
    occasion: str
    vector: bytes | None


class Pile(Record):
    """One fact's wordings, oldest first."""

    observer: str
    rows: list[PiledObservation]


def piles_by_peer(audit: Audit, **values: Any) -> Iterator[list[Pile]]:
    """The largest first. `values` choose the rows: see checks/repeated_observation.sql."""
    rows = audit.db.stream(
        "checks/repeated_observation", PiledObservation, peers=MOST_PEERS, fewest=FEWEST, **values
    )
    for _, about in groupby(rows, lambda row: (row.workspace, row.observed)):
        if piles := list(_piles(audit, list(about))):
            yield sorted(piles, key=lambda pile: -len(pile.rows))


def _piles(audit: Audit, rows: list[PiledObservation]) -> Iterator[Pile]:
    needed = max(FEWEST, min(MANY, SHARE * _occasions(rows)))
    by_id = {row.ids[0]: row for row in rows}
    beliefs = [
        Belief(
            row_id,
            session=None,
            batch=row.batch,
            in_scope=True,
            fact=StatedFact(row.content, row.created_at),
        )
        for row_id, row in by_id.items()
    ]
    vectors = [read_vector(audit, row.vector) for row in rows]
    for group in repeats.judge(repeats.propose(audit, rows[0].observed, beliefs, vectors)):
        # A diary says the same of different days.
        members = [by_id[row.id] for row in group.rows if not row.fact.is_of_one_day]
        # Each drawer is searched alone, so the wordings must meet in one.
        holders = Counter(name for row in members for name in set(row.observers))
        observer = max(sorted(holders), key=holders.__getitem__, default="")
        held = [row for row in members if observer in row.observers]
        if _occasions(held) >= needed:
            yield Pile(observer, held)


def _occasions(rows: Collection[PiledObservation]) -> int:
    return len({row.occasion for row in rows})
