"""The leads of `audit memory` about one peer."""

from typing import TYPE_CHECKING

from ...records import Record
from ..audit import Audit
from . import changes, doubts, repeats

if TYPE_CHECKING:
    from ..memory.beliefs import Beliefs


class PeerLeads(Record):
    changes: list[changes.ChangeLead]
    repeats: list[repeats.RepeatLead]
    doubts: list[doubts.DoubtLead]


def leads_in(audit: Audit, beliefs: "Beliefs") -> PeerLeads:
    alike, newest = list(beliefs.pairs()), beliefs.rows[: len(beliefs.newest_vectors)]
    close = repeats.propose(audit, beliefs.observed, newest, beliefs.newest_vectors)
    groups = repeats.judge(close, alike)
    group_of = {row.id: number for number, group in enumerate(groups) for row in group.rows}
    apart = (p for p in alike if group_of.get(p.older.id, -1) != group_of.get(p.newer.id))
    return PeerLeads(
        changes=changes.judge(apart),
        repeats=groups,
        doubts=list(doubts.judge(doubts.propose(audit, beliefs.rows), beliefs.rarity)),
    )
