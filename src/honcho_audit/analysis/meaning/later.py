"""Later observations that may replace a fact: alike, with a sign that something differs."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from math import sqrt
from typing import Any

from ...records import Record, grouped
from ...text import Needle, mask
from ...text.terms import Rarity, is_number, terms_in, words_in
from ..audit import Audit
from ..rows import Observation
from .batches import Wording, wording_of
from .overlap import overlap_values
from .vectors import cosines

MOST_LATER = 3
MOST_FACTS = 3
SAMPLE_ROWS = 100
CANDIDATES = 150
WINDOW = 10_000
# Likeness alone ranks two services' ports above every real correction.
CHANGE_BONUS, VALUE_BONUS = 0.2, 0.15
LEAST_LIKENESS, LEAST_SCORE = 0.2, 0.5
_FAR_BEHIND = 0.25
_WORD_WEIGHT, _WORD_WEIGHT_ALONE = 0.5, 1.8
_CHANGE = re.compile(
    r"\b(?:now|no longer|any ?more|instead|rather than|previous|former|new\b|from \S+ to |re-"
    r"|chang|switch|mov(?:e|ing)|migrat|replac|(?:up|down)grad|updat|correct|revis|renam|postpon"
    r"|pushed|delay|resched|rais(?:ed|es)|lower|(?:in|de)creas|reduc|cancel+ed|dropped|stopped"
    r"|quit\b|left|gave up|actually)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=\s)[A-Z][A-Za-z]+")


class Statement(Record):
    """An observation with its copies."""

    ids: list[str]
    workspace: str
    observed: str
    session: str | None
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


class Yardstick:
    """Judges likeness against a sample of what is remembered about one peer."""

    def __init__(self, audit: Audit, workspace: str, observed: str) -> None:
        place = {"workspace": workspace, "observed": observed}
        rows = audit.db.stream(
            "meaning/sample_observations",
            lambda content, vector: wording_of(audit, content, vector),
            **place,
            most=SAMPLE_ROWS,
            vectors=True,
        )
        self._usual = list({wording.content: wording for wording in rows}.values())
        self.rarity = Rarity(wording.terms for wording in self._usual)
        self._name = set(terms_in(observed))

    def likenesses(self, facts: Sequence[Wording], rows: Sequence[Wording]) -> list[list[float]]:
        usual = [vector for wording in self._usual for vector in wording.vectors]
        table = cosines([fact.vector for fact in facts], [row.vectors for row in rows], usual)
        weighted = [self._weighted(row) for row in rows]
        return [
            [_joined(cosine, own, other) for cosine, other in zip(values, weighted, strict=True)]
            for own, values in zip(map(self._weighted, facts), table, strict=True)
        ]

    def _weighted(self, wording: Wording) -> dict[str, float]:
        """At length 1. Numbers are left out, since they are what changes."""
        terms = sorted(term for term in wording.terms - self._name if not is_number(term))
        length = sqrt(sum(self.rarity(term) ** 2 for term in terms))
        return {term: self.rarity(term) / length for term in terms}


def _joined(cosine: float | None, first: dict[str, float], second: dict[str, float]) -> float:
    words = sum(weight * second.get(term, 0) for term, weight in first.items())
    return _WORD_WEIGHT_ALONE * words if cosine is None else cosine + _WORD_WEIGHT * words


def load_statements(audit: Audit, query: str, **values: Any) -> list[Statement]:
    def statement(content: str, vector: bytes | None, **columns: Any) -> Statement:
        return Statement(**columns, wording=wording_of(audit, content, vector))

    return list(audit.db.stream(query, statement, **values))


class Later(Record):
    rows: list[Statement]
    """The likeliest few, oldest first."""
    sampled: bool
    """Whether there were too many later observations to look at all."""


def later_statements(audit: Audit, facts: Sequence[Observation], needle: Needle | None) -> Later:
    """Only the newest of the facts are followed."""
    newest = {(row.workspace, row.observed, row.content): row for row in facts}
    followed = sorted(newest.values(), key=lambda row: (row.created_at, row.id))[-MOST_FACTS:]
    scored, sampled = list[tuple[float, Statement]](), False
    for rows in grouped(followed, lambda row: (row.workspace, row.observed)).values():
        yardstick = Yardstick(audit, rows[0].workspace, rows[0].observed)
        found = _candidates(audit, rows, yardstick)
        scored += _scored({row.id for row in rows}, found, yardstick, needle)
        sampled |= any(row.others_skipped for row in found)
    scored.sort(key=lambda pair: (pair[0], pair[1].created_at), reverse=True)
    close = {row.id: row for score, row in scored if score >= scored[0][0] - _FAR_BEHIND}
    likeliest = list(close.values())[:MOST_LATER]
    return Later(sorted(likeliest, key=lambda row: (row.created_at, row.id)), sampled)


def _candidates(audit: Audit, facts: list[Observation], yardstick: Yardstick) -> list[Statement]:
    # Masked, since --show-sql prints what is bound.
    words = (word for row in facts for word in words_in(mask(row.content)))
    return load_statements(
        audit,
        "meaning/later_observations",
        **overlap_values((word for word in words if not is_number(word.term)), yardstick.rarity),
        workspace=facts[0].workspace,
        observed=facts[0].observed,
        ids=[row.id for row in facts],
        after=facts[0].created_at,
        window=audit.settings.limit_or(WINDOW) and WINDOW,
        most=CANDIDATES,
    )


def _scored(
    fact_ids: set[str], found: list[Statement], yardstick: Yardstick, needle: Needle | None
) -> Iterator[tuple[float, Statement]]:
    facts = [row for row in found if not fact_ids.isdisjoint(row.ids)]
    table = yardstick.likenesses([row.wording for row in facts], [row.wording for row in found])
    for fact, likenesses in zip(facts, table, strict=True):
        for row, likeness in zip(found, likenesses, strict=True):
            same_pass = fact.batch and row.batch == fact.batch
            if likeness < LEAST_LIKENESS or row.created_at <= fact.created_at or same_pass:
                continue
            changes = bool(_CHANGE.search(row.content))
            # One that repeats the traced text confirms it, unless it speaks of a change.
            differs = _differ(fact, row) and not (needle and needle.found_in(row.content))
            score = likeness + CHANGE_BONUS * changes + VALUE_BONUS * differs
            if (changes or differs) and score >= LEAST_SCORE:
                yield score, row


def _differ(first: Statement, second: Statement) -> bool:
    """Whether each has a number, or each a name, that the other lacks."""
    numbers = [set(filter(is_number, row.wording.terms)) for row in (first, second)]
    names = [set(_NAME.findall(row.content)) for row in (first, second)]
    return any(a - b and b - a for a, b in (numbers, names))
