"""Changed values, repeats and doubts: ranked for a person to read, and never verdicts."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from ...records import Record, grouped
from ...states import DoubtReason
from ...text.terms import terms_in
from ..audit import Audit
from ..meaning.differences import change_score
from ..meaning.sources import Doubt, Source, sources_of
from ..meaning.support import UNSUPPORTED
from .beliefs import Belief, Beliefs, Pair

# Each member of a group is this much like two others, and their mean a little more.
ALIKE, ALIKE_ON_AVERAGE = 0.5, 0.55
ALIKE_IN_WORDS = 0.9
# Two observations alone are more often a fact and its confirmation.
ALIKE_AS_A_PAIR = 1.0
LEAST_CHANGE = 0.6
_VARIANT_PENALTY = 0.3
# How well an observation may fit the talk and still be doubted for a name that nobody said. A
# translated name is spelt anew, so there it says little.
_FIT_WITH_A_STRANGE_NAME = {True: 0.7, False: 0.35}
_AT_ONCE = 500


class Change(Record):
    score: float
    older: str
    newer: str


class Repeat(Record):
    score: float
    ids: list[str]
    """Oldest first."""


class Doubted(Record):
    score: float
    id: str
    doubt: Doubt
    strange_names: list[str]


class Leads(Record):
    changes: list[Change]
    repeats: list[Repeat]
    doubts: list[Doubted]


def leads_in(audit: Audit, beliefs: Beliefs) -> Leads:
    pairs = list(beliefs.pairs())
    repeats = list(_repeats(pairs))
    group_of = {row_id: number for number, r in enumerate(repeats) for row_id in r.ids}
    apart = [p for p in pairs if group_of.get(p.older.id, -1) != group_of.get(p.newer.id)]
    return Leads(list(_changes(apart)), repeats, list(_doubts(audit, beliefs)))


def _changes(pairs: list[Pair]) -> Iterator[Change]:
    """For each newer observation, the one that it most likely replaces."""
    scored = [change for pair in pairs if (change := _as_change(pair))]
    scored.sort(key=lambda change: (-change.score, change.newer, change.older))
    return (alike[0] for alike in grouped(scored, lambda change: change.newer).values())


def _as_change(pair: Pair) -> Change | None:
    old, new = pair.older.claim, pair.newer.claim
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
    return Change(score, pair.older.id, pair.newer.id) if score >= LEAST_CHANGE else None


def _repeats(pairs: list[Pair]) -> Iterator[Repeat]:
    alike = [
        p
        for p in pairs
        if p.likeness >= (ALIKE if p.by_vectors else ALIKE_IN_WORDS)
        and p.older.claim.may_repeat(p.newer.claim)
    ]
    links: dict[str, dict[str, float]] = defaultdict(dict)
    rows = {row.id: row for pair in alike for row in (pair.older, pair.newer)}
    for pair in alike:
        links[pair.older.id][pair.newer.id] = links[pair.newer.id][pair.older.id] = pair.likeness
    taken: set[str] = set()
    for seed in sorted(alike, key=lambda pair: (-pair.likeness, pair.older.id, pair.newer.id)):
        if taken & {seed.older.id, seed.newer.id}:
            continue
        group = _grown(seed, links, rows, taken)
        if len(group) > 2 or _is_a_repeat_alone(seed):
            taken |= group
            yield Repeat(
                len(group) + seed.likeness / 10, sorted(group, key=lambda i: rows[i].order)
            )


def _grown(
    seed: Pair, links: dict[str, dict[str, float]], rows: dict[str, Belief], taken: set[str]
) -> set[str]:
    members = [seed.older.id, seed.newer.id]
    group = set(members)
    for member in members:
        for other in sorted(links[member].keys() - group - taken):
            ties = [likeness for tied, likeness in links[other].items() if tied in group]
            mean = (sum(ties) + seed.likeness) / (len(ties) + 1)
            # Held to the seed, so that a chain of likenesses cannot drift to another fact.
            agrees = not any(rows[other].claim.differs_from(rows[m].claim) for m in members[:2])
            if len(ties) >= 2 and mean >= ALIKE_ON_AVERAGE and agrees:
                members.append(other)
                group.add(other)
    return group


def _is_a_repeat_alone(pair: Pair) -> bool:
    old, new = pair.older.claim, pair.newer.claim
    same_terms = set(terms_in(old.content)) == set(terms_in(new.content))
    is_close = (pair.by_vectors and pair.likeness >= ALIKE_AS_A_PAIR) or same_terms
    return old.content == new.content or (is_close and not new.speaks_of_change)


def _doubts(audit: Audit, beliefs: Beliefs) -> Iterator[Doubted]:
    ids = (row.id for row in beliefs.rows if row.in_scope and row.batch is not None)
    while some := list(islice(ids, _AT_ONCE)):
        for row_id, source in sources_of(audit, some).items():
            if doubted := _as_doubted(row_id, source, beliefs):
                yield doubted


def _as_doubted(row_id: str, source: Source, beliefs: Beliefs) -> Doubted | None:
    support = source.support
    if source.prompted_by and support.others_lead:
        doubt = Doubt(DoubtReason.OTHER_SPEAKER, source.prompted_by)
        return Doubted(min(support.others_lead, 1) / 2, row_id, doubt, [])
    names = [
        name
        for name in support.unsaid_names
        if all(beliefs.rarity.count(term) == 1 for term in terms_in(name))
    ]
    most = _FIT_WITH_A_STRANGE_NAME[support.same_language] if names else UNSUPPORTED
    if not support.can_be_judged or support.fit >= most:
        return None
    doubt = Doubt(DoubtReason.UNSUPPORTED, support.closest)
    return Doubted(UNSUPPORTED + most - support.fit, row_id, doubt, names)
