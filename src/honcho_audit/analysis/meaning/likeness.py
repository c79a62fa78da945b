"""How alike two observations about one peer are."""

from collections.abc import Iterable, Sequence
from math import sqrt
from typing import Any

from ...text.terms import Rarity, is_number, terms_in
from ..audit import Audit, once
from .vectors import Vector, cosines, read_vector
from .wording import Wording, wording_of

SAMPLE_ROWS, FEW_ROWS = 100, 30
# Words add to a cosine, or stand in for it.
WORD_WEIGHT, WORD_WEIGHT_ALONE = 0.5, 1.8


class PeerSample:
    """A sample of what is remembered about one peer, against which likeness is judged."""

    def __init__(self, audit: Audit, workspace: str, observed: str) -> None:
        rows = audit.db.stream(
            "meaning/sample_observations",
            lambda content, vector: wording_of(audit, content, vector),
            workspace=workspace,
            observed=observed,
            most=SAMPLE_ROWS,
            vectors=True,
        )
        self._usual = list({wording.content: wording for wording in rows}.values())
        self.rarity = Rarity(wording.terms for wording in self._usual)
        self.vectors = [vector for wording in self._usual for vector in wording.vectors]
        if 0 < len(self.vectors) < FEW_ROWS:
            self.vectors += wider_sample(audit)
        self._name = set(terms_in(observed))

    def likenesses(self, facts: Sequence[Wording], rows: Sequence[Wording]) -> list[list[float]]:
        table = cosines(
            [fact.vector for fact in facts], [row.vectors for row in rows], self.vectors
        )
        weights = list(map(self.weighted, rows))
        return [
            [joined(cosine, own, other) for cosine, other in zip(values, weights, strict=True)]
            for own, values in zip(map(self.weighted, facts), table, strict=True)
        ]

    def weighted(self, wording: Wording) -> dict[str, float]:
        return weighted_terms(wording.terms - self._name, self.rarity)


@once
def wider_sample(audit: Audit) -> list[Vector]:
    """From every workspace. In a small drawer, one repeated fact would be the mean, and vanish."""
    rows: Any = audit.db.stream(
        "meaning/sample_observations", dict, workspace=None, most=SAMPLE_ROWS, vectors=True
    )
    read = {row["content"]: read_vector(audit, row["vector"]) for row in rows}.values()
    return [vector for vector in read if vector is not None]


def weighted_terms(terms: Iterable[str], rarity: Rarity) -> dict[str, float]:
    """At length 1. Numbers are left out, since they are what changes."""
    weights = {term: rarity(term) for term in sorted(terms) if not is_number(term)}
    length = sqrt(sum(weight**2 for weight in weights.values()))
    return {term: weight / length for term, weight in weights.items()}


def joined(cosine: float | None, first: dict[str, float], second: dict[str, float]) -> float:
    words = sum(weight * second.get(term, 0) for term, weight in first.items())
    return WORD_WEIGHT_ALONE * words if cosine is None else cosine + WORD_WEIGHT * words
