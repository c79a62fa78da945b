"""A message, and which of some terms it has."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ...text.terms import may_have, terms_in

_LONG_TURN = 2000
_SENTENCES = re.compile(r"(?<=[.!?])\s+|[\n。]")
_SHARED = re.compile(
    r"(?i)\b(?:too|also|same|likewise|as well|both|either|neither|so (?:do|am|have) i|like you)\b"
)


@dataclass
class Turn:
    id: int
    peer: str
    content: str
    _narrowed: dict[frozenset[str], list[str]] = field(default_factory=dict, compare=False)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms_in(self.content))

    @property
    def is_long(self) -> bool:
        return len(self.content) > _LONG_TURN

    def among(self, terms: frozenset[str]) -> frozenset[str]:
        """Those of the terms that it has."""
        if not self.is_long:
            return terms & self.terms
        return frozenset().union(*(terms & terms_of(part) for part in self._may_have(terms)))

    @cached_property
    def says_the_same_holds(self) -> bool:
        return bool(_SHARED.search(self.content))

    @cached_property
    def lowered(self) -> str:
        return self.content.lower()

    def sentences_with(self, terms: frozenset[str]) -> list[str]:
        """Those that have the most of the terms."""
        parts = self._may_have(terms)
        counts = [len(terms & terms_of(part)) for part in parts]
        most = max([1, *counts])
        return [part for part, count in zip(parts, counts, strict=True) if count == most]

    @cached_property
    def _sentences(self) -> list[str]:
        return _SENTENCES.split(self.content.replace("\u2019", "'"))

    def _may_have(self, terms: frozenset[str]) -> list[str]:
        """A long turn is mostly logs and code, which are not worth stemming."""
        if terms not in self._narrowed and self.is_long:
            self._narrowed[terms] = may_have(self._sentences, terms)
        return self._narrowed.get(terms, self._sentences)


@lru_cache(maxsize=2**13)
def terms_of(part: str) -> frozenset[str]:
    return frozenset(terms_in(part))
