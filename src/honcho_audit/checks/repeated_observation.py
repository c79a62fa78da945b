import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain, groupby
from typing import Any

from ..analysis import Audit, drawers_of
from ..analysis.meaning.likeness import wider_sample
from ..analysis.meaning.vectors import Vector, read_vector
from ..analysis.rows import Touched
from ..findings import Check, Extent, Finding, Found, Partial, of_kind
from ..records import Record
from ..settings.scope import unscoped
from ..states import Need, Severity, Stage
from ..text import counted
from ..text.cues import NEGATION, RELATIVE
from ..text.terms import is_number, terms_in

CHECK = Check(
    "repeated-observation",
    44,
    Stage.DRAWER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace"],
    needs=[Need.OBSERVATION_VECTORS],
)
NEWEST, EACH_PEER, MOST_PEERS, MOST_TRACED_PEERS = 20_000, 300, 20, 3
# People do return to a subject. A pile-up is there on many occasions, or on a large share of them.
FEWEST, MANY, SHARE = 4, 8, 0.4
# How far from an unrelated text's cosine to 1 a paraphrase lies. Models differ in where they start.
CLOSE, LEAST_COSINE = 0.8, 0.84
SHARED_WORDS = 0.65
# A series of look-alikes gathers nothing, however many of its rows are tried.
_MOST_NEIGHBOURS, _MOST_FAILURES = 40, 20
_NAME = re.compile(r"(?<=\s)[A-Z]\w+")
_RELATIVE = re.compile(rf"\b(?:{RELATIVE})\b")
# A diary says the same of different days.
_OF_ONE_DAY = re.compile(
    r"\b(?:today|tonight|yesterday|last night|this (?:morning|afternoon|evening|week))\b"
)


@dataclass
class Statement:
    ids: list[str]
    workspace: str
    observers: list[str]
    observed: str
    level: str
    content: str
    occasion: str
    vector: "Vector | None"

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms_in(self.content[:1000])) - {*terms_in(self.observed)}

    @cached_property
    def words(self) -> list[str]:
        return re.findall(r"\w+", self.content[:1000].lower())

    @cached_property
    def values(self) -> tuple[set[str], ...]:
        names = set(terms_in(" ".join(_NAME.findall(self.content[:1000])))) & self.terms
        return (
            set(filter(is_number, self.terms)),
            names,
            {*_RELATIVE.findall(self.content[:1000].lower())},
        )


class Pile(Record):
    """One fact's wordings, oldest first."""

    observer: str
    rows: list[Statement]


def find(audit: Audit) -> Found:
    for piles in _piles_by_peer(audit, newest=NEWEST, observed=None, ids=None):
        yield _finding(piles, piles[0])
    about: Counter[tuple[str, str]] = Counter()
    for drawer, stats in drawers_of(audit).items():
        about[drawer.workspace, drawer.observed] += stats.observations
    sizes = sorted((size for size in about.values() if size >= FEWEST), reverse=True)
    most = min(NEWEST, sum(min(size, EACH_PEER) for size in sizes[:MOST_PEERS]))
    if most < sum(sizes) or about.total() > NEWEST:
        raise Partial(
            f"compared at most {most:,} of {about.total():,} observations: the newest {EACH_PEER} "
            f"about each of {MOST_PEERS} peers; -w, -p or --until reach the others"
        )


def touching(audit: Audit, rows: Touched) -> Found:
    ids = {row.id for row in rows.observations}
    peers = Counter(row.observed for row in rows.observations).most_common(MOST_TRACED_PEERS)
    for peer, _ in sorted(peers):
        values = unscoped(rows.workspace) | {"observed": peer, "ids": sorted(ids)}
        for piles in _piles_by_peer(audit, newest=EACH_PEER, **values):
            traced = [pile for pile in piles if any(ids & {*row.ids} for row in pile.rows)]
            if traced:
                yield _finding(piles, traced[0])


def _piles_by_peer(audit: Audit, **values: Any) -> Iterator[list[Pile]]:
    def statement(vector: bytes | None, **columns: Any) -> Statement:
        return Statement(**columns, vector=read_vector(audit, vector))

    bounds = {"each": EACH_PEER, "peers": MOST_PEERS, "fewest": FEWEST}
    rows = list(audit.db.stream("checks/repeated_observation", statement, **bounds, **values))
    rows = [row for row in rows if not _OF_ONE_DAY.search(row.content)]
    usual = wider_sample(audit) if any(row.vector is not None for row in rows) else []
    for _, about in groupby(rows, lambda row: (row.workspace, row.observed)):
        levels = (list(level) for _, level in groupby(about, lambda row: row.level))
        if piles := [pile for level in levels for pile in _piles(level, usual)]:
            yield sorted(piles, key=lambda pile: -len(pile.rows))


def _piles(rows: list[Statement], usual: list[Vector]) -> Iterator[Pile]:
    occasions = len({row.occasion for row in rows})
    needed = max(FEWEST, min(MANY, SHARE * occasions))
    if occasions < needed:
        return
    close = _close_pairs(rows, usual)
    free, failures = set(range(len(rows))), 0
    for seed in sorted(free, key=lambda i: -len(close[i])):
        near = sorted(close[seed] & free, key=lambda i: (-len(close[i] & close[seed]), i))
        if seed not in free or len({rows[i].occasion for i in (seed, *near)}) < needed:
            continue
        members = _gathered(seed, near, close, lambda a, b: _are_distinct(rows[a], rows[b]))
        # Each drawer is searched alone, so the wordings must meet in one.
        holders = Counter(name for i in members for name in sorted({*rows[i].observers}))
        observer = max(sorted(holders), key=holders.__getitem__)
        held = [rows[i] for i in sorted(members) if observer in rows[i].observers]
        if len({row.occasion for row in held}) >= needed:
            free -= {*members}
            yield Pile(observer, held)
        elif (failures := failures + 1) == _MOST_FAILURES:
            return
        else:
            # Its neighbours would gather the same rows again.
            free -= {seed} if len(near) < _MOST_NEIGHBOURS else {seed, *near}


def _gathered(
    seed: int, near: list[int], close: list[set[int]], distinct: Callable[[int, int], bool]
) -> list[int]:
    """Each must be close to most of the others, or a chain would join different facts."""
    members = [seed]
    for i in near:
        is_central = 3 * len(close[i].intersection(members)) >= 2 * len(members)
        if is_central and not any(distinct(i, other) for other in members[:MANY]):
            members.append(i)
    return members


def _close_pairs(rows: list[Statement], usual: list[Vector]) -> list[set[int]]:
    """For each row, the others that may say the same."""
    close: list[set[int]] = [set() for _ in rows]
    lengths = Counter(len(row.vector) for row in rows if row.vector is not None)
    length = max(lengths, key=lengths.__getitem__, default=0)
    vectors = {
        i: row.vector
        for i, row in enumerate(rows)
        if row.vector is not None and len(row.vector) == length
    }
    if vectors:
        import numpy

        places, own = list(vectors), numpy.array(list(vectors.values()))
        table = own @ numpy.array([*own, *(v for v in usual if len(v) == length)]).T
        unrelated = numpy.sort(table, axis=1)[:, table.shape[1] // 10]
        least = (unrelated + CLOSE * (1 - unrelated)).clip(LEAST_COSINE)
        is_close = table[:, : len(own)] >= numpy.maximum.outer(least, least)
        for i, flags in zip(places, is_close, strict=True):
            close[i] = {places[j] for j in numpy.flatnonzero(flags)} - {i}
    if len(vectors) < len(rows):
        for i, j in _sharing_words(rows):
            if i not in vectors or j not in vectors:
                close[i].add(j)
                close[j].add(i)
    return close


def _sharing_words(rows: list[Statement]) -> Iterator[tuple[int, int]]:
    holders: dict[str, list[int]] = defaultdict(list)
    for i, row in enumerate(rows):
        earlier = Counter(chain.from_iterable(holders[term] for term in row.terms))
        fewest = max(2, SHARED_WORDS / 2 * len(row.terms))
        for j, shared in earlier.items():
            if shared >= fewest and _say_the_same(row, rows[j], shared):
                yield i, j
        for term in row.terms:
            holders[term].append(i)


def _say_the_same(first: Statement, second: Statement, shared: int) -> bool:
    if 2 * shared < SHARED_WORDS * (len(first.terms) + len(second.terms)):
        return False
    # Without vectors, a word that each has alone may be the very point.
    if min(len(first.terms), len(second.terms)) - shared > (shared >= 3):
        return False
    return bool(NEGATION.search(first.content)) == bool(NEGATION.search(second.content))


def _are_distinct(first: Statement, second: Statement) -> bool:
    """Look-alikes: another number, name or relative, or one sentence filled in otherwise."""
    if any(a - b and b - a for a, b in zip(first.values, second.values, strict=True)):
        return True
    if not (first.terms - second.terms and second.terms - first.terms):
        return False
    # In a short sentence, a vector does tell a synonym from another thing.
    if len(first.terms & second.terms) < (2 if first.vector is None else 3):
        return False
    steps = SequenceMatcher(None, first.words, second.words, autojunk=False).get_opcodes()
    same = sum(end - start for kind, start, end, _, _ in steps if kind == "equal")
    return 5 * same >= 3 * min(len(first.words), len(second.words)) and (
        first.words[:2] == second.words[:2]
    )


def _finding(piles: list[Pile], shown: Pile) -> Finding:
    first, total = shown.rows[0], sum(len(pile.rows) for pile in piles)
    ids = [row.ids[row.observers.index(shown.observer)] for row in shown.rows]
    return CHECK.finding(
        first.workspace,
        [first.observed],
        f"{counted(total, 'observation')} about {first.observed} probably state only "
        f"{counted(len(piles), 'fact')}, in new words each time.",
        total,
        rows=of_kind("observation", ids),
        quotes=[first.content, shown.rows[-1].content],
        extent=Extent(rows=[row.ids for pile in piles for row in pile.rows]),
        more=["trace", f"--id={ids[0]}"],
    )
