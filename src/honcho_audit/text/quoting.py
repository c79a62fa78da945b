"""Stored text on its way into a report: masked first, then cut, so no cut exposes a secret."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from .credential_values import Look, look
from .credentials import MASK, find_credentials, mask
from .matching import Needle, nfc

EXCERPT_LENGTH = 130
_LEAD_IN = 45
MOST_SUSPECTS = 2000
_LETTERS_AND_DIGITS = re.compile(r"[A-Za-z][!-/:-@]?[0-9]|[0-9][!-/:-@]?[A-Za-z]")
# Shorter ones are too often a year, a port or a price.
_PIN = re.compile(r"[0-9]{5,}")


def may_hide_a_secret(text: str) -> bool:
    return bool(_LETTERS_AND_DIGITS.search(text) or _PIN.search(text))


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
    suspect_ids: set[str] = field(default_factory=set)
    """Quoted observations whose messages may show a value in them to be secret."""
    _secrets_seen: set[str] = field(default_factory=set)
    _distinctive: set[str] = field(default_factory=set)
    """Secrets that no innocent text has, so that they can be masked wherever they stand."""
    _shown: list[str] = field(default_factory=list)

    def learn(self, text: str) -> None:
        for found in find_credentials(text):
            self._secrets_seen.add(value := text[found.start : found.end])
            is_mixed = _LETTERS_AND_DIGITS.search(value) and look(value) >= Look.MIXED
            is_distinctive = is_mixed or _PIN.fullmatch(value)
            if is_distinctive and len(self._distinctive) < MOST_SUSPECTS:
                self._distinctive.add(value)

    def hide(self, text: str) -> str:
        """Masks it whatever --reveal says."""
        self.learn(text)
        text = mask(text)
        if not may_hide_a_secret(text):
            return text
        for secret in sorted((s for s in self._distinctive if s in text), key=len, reverse=True):
            text = text.replace(secret, MASK)
        if len(self._shown) < MOST_SUSPECTS:
            self._shown.append(text)
        return text

    def whole(self, text: str) -> str:
        return text if self.reveal else self.hide(text)

    def suspect(self, observation_id: str, text: str) -> None:
        if may_hide_a_secret(text) and len(self.suspect_ids) < MOST_SUSPECTS:
            self.suspect_ids.add(observation_id)

    @property
    def showed_a_secret(self) -> bool:
        shown = "\n".join(self._shown)
        return any(secret in shown for secret in self._distinctive)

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

    def words(self, words: Iterable[str], needle: Needle | None) -> list[str]:
        """Some words of the search terms, unless one of those has to be hidden."""
        typed = needle.terms if needle else ()
        is_secret = any(mask(term) != term for term in typed) or any(
            secret in term for secret in self._secrets_seen for term in typed
        )
        return [] if is_secret and not self.reveal else list(words)

    def terms(self, needle: Needle) -> list[str]:
        """The search terms, less any that turned out to be part of a stored credential."""
        return [
            MASK if len(term) >= 8 and any(term in seen for seen in self._secrets_seen) else term
            for term in needle.terms
        ]
