"""The one definition of "contains the text", for Python and for Postgres.

Both sides fold the stored text, then run the same regular expression over it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..errors import UsageError
from .amount_patterns import any_scaled
from .byte_filters import filters_for, outline, scattered, sure_filters, with_usual_odd_bytes
from .folding import CHANGEABLE, INVISIBLE, NEEDS_SEPARATOR, SEPARATOR, Span, fold, nfc, unfolded
from .term_patterns import (
    Pieces,
    bare,
    cleaned,
    near_pattern,
    same_pattern,
    split_at_amounts,
    typed_pattern,
)
from .word_edges import without_ending

MAX_TERM_LENGTH = 1000
MAX_TERMS = 50

# What lets a row match though no byte filter fits it.
_ODD = rf"[{CHANGEABLE}]|[A-Za-z]\*\*[A-Za-z]"
_ODD_OR_ACCENTED = rf"[\u00c0-\u2011]|{_ODD}"
_FOLDING = {
    "changeable": f"[{CHANGEABLE}]",
    "invisible": INVISIBLE,
    "needs_separator": NEEDS_SEPARATOR,
    "separator": rf"\1{SEPARATOR}",
}


@dataclass(frozen=True)
class Needle:
    """Search terms, of which any may match."""

    terms: tuple[str, ...]
    substring: bool = False
    regex: bool = False
    keeps_spellings: bool = False
    """Whether a copy with `substring` still finds other spellings, and so all that this does."""
    near: bool = False
    """Also finds what may be the same text, with other accents, digits or marks between them."""

    @classmethod
    def of(cls, terms: Sequence[str], *, substring: bool = False, regex: bool = False) -> "Needle":
        if not terms or not all(fold(term).strip() for term in terms):
            raise UsageError("The search text is empty.", 'Give a word or value, such as "0.75".')
        if len(set(terms)) > MAX_TERMS:
            raise UsageError(
                f"{len(terms):,} search texts are over the limit of {MAX_TERMS}.",
                "Search for fewer at a time, or put a phrase in quotes.",
            )
        for term in terms:
            if len(term) > MAX_TERM_LENGTH:
                raise UsageError(
                    f"A search text is over the limit of {MAX_TERM_LENGTH:,} characters.",
                    "Search for a distinctive part of it.",
                )
            if re.search("[\0\ud800-\udfff]", term):
                raise UsageError("A search text is not valid UTF-8 text.", "Type it again.")
        return cls(tuple(nfc(term) for term in terms), substring, regex, not substring)

    def nearly(self) -> "Needle":
        return replace(self, near=True)

    @cached_property
    def loose_pattern(self) -> str:
        """Matches without the rule that a word or a number matches whole."""
        if self.regex:
            return self.terms[0] if len(self.terms) == 1 else f"(?:{')|(?:'.join(self.terms)})"
        if self._as_typed:
            return "|".join([*map(typed_pattern, self._cleaned), *self._near(whole=False)])
        same = [same_pattern(pieces, whole=False) for pieces in self._pieces]
        return "|".join([*same, *self._near(whole=False)])

    @cached_property
    def pattern(self) -> str:
        if self.regex or self._as_typed:
            return self.loose_pattern
        if self.substring:
            return self._typed_or_respelt
        same = [same_pattern(pieces, whole=True) for pieces in self._pieces]
        return "|".join([*same, *self._near(whole=True)])

    @cached_property
    def _typed_or_respelt(self) -> str:
        """Only what was typed is ever set aside, since --substring finds nothing else."""
        respelt = [same_pattern(pieces, whole=True) for pieces in self._pieces]
        return "|".join([*respelt, *map(typed_pattern, self._cleaned), *self._near(whole=True)])

    def _near(self, *, whole: bool) -> list[str]:
        return [near_pattern(term, whole=whole) for term in self._cleaned] if self.near else []

    @property
    def _as_typed(self) -> bool:
        return self.substring and not self.keeps_spellings

    @cached_property
    def _cleaned(self) -> list[str]:
        """Longest first. A text of invisible characters alone stands for one that nothing has."""
        terms = dict.fromkeys(cleaned(term) or "\u200b" for term in self.terms)
        return sorted(terms, key=len, reverse=True)

    @cached_property
    def _pieces(self) -> list[Pieces]:
        as_typed = self.regex or self._as_typed
        return [(term,) if as_typed else split_at_amounts(term) for term in self._cleaned]

    @cached_property
    def _has_amounts(self) -> bool:
        return any(len(pieces) > 1 for pieces in self._pieces)

    def spans(self, text: str) -> list[Span]:
        """Where the terms occur in NFC text. Only Postgres can apply a --regex."""
        folded = fold(text)
        if self.regex or not self._loose.search(folded):
            return []
        spans = [match.span() for match in self._whole.finditer(folded)]
        return spans if folded == text else unfolded(text, spans)

    def found_in(self, text: str) -> bool:
        folded = fold(text)
        return not self.regex and bool(self._loose.search(folded) and self._whole.search(folded))

    @cached_property
    def _loose(self) -> re.Pattern[str]:
        return re.compile(self.loose_pattern)

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def sql_values(self, *, quick: bool) -> dict[str, object]:
        """The values that the fragments in queries/match/ bind.

        With `quick`, a row that no byte filter fits is folded only if it has a usual odd character.
        """
        is_respelt = self._has_amounts or any(re.search(r"[0-9]\.[0-9]", t) for t in self._cleaned)
        return self._candidate_values(quick) | {
            "pattern": self.pattern,
            "respelt_pattern": self._typed_or_respelt if is_respelt and self._is_whole else None,
            "whole_words": self.pattern != self.loose_pattern,
            "sure_filters": None if self.regex else sure_filters(self._cleaned),
        }

    @property
    def _is_whole(self) -> bool:
        return not (self.regex or self.substring or self.near)

    def shared_pass_values(self, *, quick: bool) -> dict[str, object]:
        """Rougher still, since Postgres is slow to try every spelling of many numbers on a row."""
        if not self._has_amounts:
            return self._candidate_values(quick)
        plain = (same_pattern(pieces, whole=False, scaled=False) for pieces in self._pieces)
        pattern = "|".join([*plain, any_scaled(), *self._near(whole=False)])
        return self._candidate_values(quick) | {"loose_pattern": pattern}

    def _candidate_values(self, quick: bool) -> dict[str, object]:
        """Enough for match/loosely to pass every row that matches, and some others."""
        outlines = [outline(pieces) for pieces in self._pieces]
        if self.near:
            outlines += [scattered(without_ending(bare(term))[0]) for term in self._cleaned]
        filters = None if self.regex else filters_for(outlines)
        with_odd_bytes = None
        if filters and quick and not self.near:
            with_odd_bytes = with_usual_odd_bytes(filters, self._cleaned)
        return _FOLDING | {
            "regex": self.regex,
            "pattern": self.loose_pattern,
            "loose_pattern": self.loose_pattern,
            "respelt_pattern": None,
            "sure_filters": None,
            "byte_filters": filters,
            "fold_ascii": any(re.search(b"[a-z]", pattern) for pattern in filters or ()),
            "odd": _ODD_OR_ACCENTED if self.near else _ODD,
            "filters_and_odd_bytes": with_odd_bytes,
        }
