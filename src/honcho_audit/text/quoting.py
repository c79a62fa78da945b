"""Stored text on its way into a report: masked first, then cut, so no cut exposes a secret."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from .credentials import MASK, mask_stored
from .folding import nfc
from .known_secrets import KnownSecrets
from .matching import Needle

EXCERPT_LENGTH = 130
_LEAD_IN = 45
# Enough to take in the whole of a value that an excerpt cuts.
_MARGIN = 60
_LONGEST_ERROR, _ERROR_SEARCHED = 330, 5000
# Providers wrap their reason in JSON, and a retry wraps the error's name.
_PROVIDERS_REASON = re.compile(r"""\{[^{}]{0,40}\{?['"]message['"]: ?(?:'(.+?)'|"(.+?)")[,}].*""")
_RETRIED = re.compile(r"<Future at \S+ state=finished (raised \w+)>")


class ErrorText(str):
    """An error among a finding's quotes, which is not to be cut before its reason."""


def without_middle(text: str, most: int) -> str:
    """A reason may stand at either end."""
    if len(text) <= most:
        return text
    return f"{text[: most * 3 // 5]} … {text[-most * 2 // 5 :]}"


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
    secrets: KnownSecrets = field(default_factory=KnownSecrets)
    shown: set[str] = field(default_factory=set)
    """What it let through, in which another row may yet show a value to be secret."""
    observation_ids: set[str] = field(default_factory=set)
    """The quoted observations, whose messages may do so."""

    def hide(self, text: str) -> str:
        """Masks it whatever --reveal says."""
        self.secrets.learn(text)
        return self.secrets.hide(mask_stored(text))

    def whole(self, text: str) -> str:
        if self.reveal:
            return text
        self.shown.add(hidden := self.hide(text))
        return hidden

    @property
    def showed_a_secret(self) -> bool:
        return any(self.secrets.hide(text) != text for text in self.shown)

    def quote(self, text: str, needle: Needle | None = None) -> Quote:
        """The text around its first match, or all of it."""
        text = nfc(text if self.reveal else self.hide(text))
        spans = needle.spans(text) if needle else []
        start, end = 0, len(text)
        if not self.full:
            focus = spans[0] if spans else (max(text.find(MASK), 0) if needle else 0, 0)
            start = max(0, min(focus[0] - _LEAD_IN, len(text) - EXCERPT_LENGTH))
            end = max(start + EXCERPT_LENGTH, focus[1])
        if not self.reveal:
            self.shown.add(text[max(start - _MARGIN, 0) : end + _MARGIN])
        if self.full:
            return Quote(text, tuple(spans))
        lead = "…" if start else ""
        excerpt = lead + re.sub(r"[\t\r\n]", " ", text[start:end]) + ("…" if text[end:] else "")
        shift = len(lead) - start
        return Quote(excerpt, tuple((a + shift, b + shift) for a, b in spans if b <= end))

    def excerpt(self, text: str) -> str:
        if isinstance(text, ErrorText):
            return self.error(text)
        return replace(self, full=False).quote(text).text

    def error(self, text: str) -> str:
        """On one line, without the statement or the wrapping around its reason."""
        words = self.whole(text).partition("[SQL: ")[0].split()
        plain = _RETRIED.sub(r"\1", " ".join(words))
        if len(plain) <= _ERROR_SEARCHED:
            plain = _PROVIDERS_REASON.sub(lambda found: found[1] or found[2], plain)
        return without_middle(plain, _LONGEST_ERROR)

    def is_secret(self, term: str) -> bool:
        is_a_part = any(term in value for value in self.secrets.certainties)
        return is_a_part or mask_stored(term) != term

    def words(self, words: Iterable[str], needle: Needle | None) -> list[str]:
        """Some words of the search terms, unless one of those has to be hidden."""
        typed = needle.terms if needle else ()
        is_secret = any(self.whole(term) != term for term in typed) or any(
            secret in term for secret in self.secrets.certainties for term in typed
        )
        return [] if is_secret and not self.reveal else list(words)

    def terms(self, needle: Needle) -> list[str]:
        """The search terms, less any that is a stored credential or a part of one."""
        seen = self.secrets.certainties
        return [
            MASK if len(term) >= 8 and any(term in value for value in seen) else self.whole(term)
            for term in needle.terms
        ]
