"""Stored text on its way into a report: masked first, then cut, so no cut exposes a secret."""

import re
from dataclasses import dataclass, field, replace

from .credentials import MASK, find_credentials, mask
from .matching import Needle, nfc

EXCERPT_LENGTH = 130
_LEAD_IN = 45


@dataclass(frozen=True)
class Quote:
    """Stored text, already masked, with the spans to highlight."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()

    def pieces(self) -> list[tuple[str, bool]]:
        """The text cut at its marks, each piece with whether it is highlighted."""
        edges = [0, *(edge for mark in self.marks for edge in mark), len(self.text)]
        return [(self.text[edges[i] : edges[i + 1]], i % 2 == 1) for i in range(len(edges) - 1)]


@dataclass
class Quoter:
    reveal: bool = False
    full: bool = False
    _secrets_seen: set[str] = field(default_factory=set)

    def whole(self, text: str) -> str:
        if self.reveal:
            return text
        self._secrets_seen.update(text[c.start : c.end] for c in find_credentials(text))
        return mask(text)

    def quote(self, text: str, needle: Needle | None = None) -> Quote:
        """The text around its first match, or all of it."""
        text = nfc(self.whole(text))
        spans = needle.spans(text) if needle else []
        if self.full:
            return Quote(text, tuple(spans))
        focus = spans[0] if spans else (max(text.find(MASK), 0) if needle else 0, 0)
        start = max(0, min(focus[0] - _LEAD_IN, len(text) - EXCERPT_LENGTH))
        end = max(start + EXCERPT_LENGTH, focus[1])
        lead = "…" if start else ""
        excerpt = lead + re.sub(r"[\t\r\n]", " ", text[start:end]) + ("…" if text[end:] else "")
        shift = len(lead) - start
        return Quote(excerpt, tuple((a + shift, b + shift) for a, b in spans if b <= end))

    def excerpt(self, text: str) -> str:
        return replace(self, full=False).quote(text).text

    def terms(self, needle: Needle) -> list[str]:
        """The search terms, less any that turned out to be part of a stored credential."""
        return [
            MASK if len(term) >= 8 and any(term in seen for seen in self._secrets_seen) else term
            for term in needle.terms
        ]
