"""A stored text with its vectors, and what is worked out from it once."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from ...text.terms import stem_start, terms_in
from ..audit import Audit
from .vectors import Vector, read_vector

_LONG = 2000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。]")


@dataclass
class Wording:
    content: str
    vectors: list[Vector] = field(default_factory=list)

    @cached_property
    def ordered_terms(self) -> list[str]:
        return terms_in(self.content)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.ordered_terms)

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.ordered_terms))

    @cached_property
    def lowered(self) -> str:
        return self.content.lower()

    @property
    def vector(self) -> "Vector | None":
        return next(iter(self.vectors), None)

    @property
    def is_long(self) -> bool:
        return len(self.content) > _LONG

    def among(self, terms: frozenset[str]) -> frozenset[str]:
        """Those of the terms that it has."""
        if not self.is_long:
            return terms & self.terms
        return terms.intersection(t for part in self._that_may_have(terms) for t in part.terms)

    def sentences_with(self, terms: frozenset[str]) -> list["Wording"]:
        """Those that have the most of the terms."""
        parts = self._that_may_have(terms)
        most = max((len(terms & part.terms) for part in parts), default=0)
        return [part for part in parts if len(terms & part.terms) == most > 0]

    @cached_property
    def _sentences(self) -> list["Wording"]:
        return list(map(Wording, dict.fromkeys(_SENTENCE_END.split(self.content))))

    def _that_may_have(self, terms: frozenset[str]) -> list["Wording"]:
        """A long text is mostly logs and code, which are not worth stemming."""
        starts = list(map(stem_start, terms))
        return [
            part
            for part in self._sentences
            if not part.content.isascii() or any(start in part.lowered for start in starts)
        ]


def wording_of(audit: Audit, content: str, stored_vector: bytes | None) -> Wording:
    vector = read_vector(audit, stored_vector)
    if vector is None:
        return Wording(content)
    return Wording(content, [vector])
