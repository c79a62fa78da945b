"""Signs that two alike observations give one thing different values, or are about two things."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property

from ...text.amounts import Value, numerals_in
from ...text.cues import RELATIVE
from ...text.terms import is_a_day_or_month, is_number, names_in, terms_in

# Likeness alone ranks two services' ports above every real correction.
CHANGE_BONUS, VALUE_BONUS, UNIT_BONUS = 0.2, 0.15, 0.15
LEAST_LIKENESS, LEAST_SCORE = 0.2, 0.5
# In lower case and as whole words: New York, a Switch and a movie are no change.
_CHANGE = re.compile(
    r"\b(?:now|new|left|quit|no longer|any ?more|instead|rather than|dropped|stopped|gave up"
    r"|actually|pushed|from \S+ to|re-\w+|previous(?:ly)?|former(?:ly)?|cancel+ed"
    r"|(?:chang|mov|migrat|replac|(?:up|down)grad|updat|revis|renam|postpon|reschedul"
    r"|(?:in|de)creas|reduc)(?:e[ds]?|ing|ement|ion)|rais(?:ed|es)"
    r"|(?:switch|correct|delay|lower)(?:e?s|ed|ing|ion)?)\b"
)
_ADDITION = re.compile(r"\b(?:also|as well|in addition|an additional)\b|, too\b")
_ABOUT_A_RELATIVE = re.compile(
    rf"(?i)\S+?(?:['’]s| (?:\w+ )(?:that )?(?:his|her|their)) ({RELATIVE})\b"
)
_DATE = re.compile(r"\b(?:on|as of) (?:\w+day, )?([A-Z][a-z]+ \d\d?, \d{4}|\d{4}-\d\d-\d\d)")
_BEFORE_A_NUMBER = re.compile(r"(?:[A-Z][a-z]+ |[$€£¥₩]|[0-9]:)?\Z")
_AFTER_A_NUMBER = re.compile(r":[0-9]+|[ -]?(?:[^\W\d]+|[%°])?")
_ONE_DAY = re.compile(
    r"\b(?:today|tonight|yesterday|last night|this (?:morning|afternoon|evening|week))\b"
)
_STAMP_REACH = timedelta(days=2)


@dataclass
class StatedFact:
    content: str
    created_at: datetime

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms_in(self.content))

    @property
    def is_of_one_day(self) -> bool:
        return self._undated != self.content or bool(_ONE_DAY.search(self.content))

    @cached_property
    def _undated(self) -> str:
        """The deriver stamps an event with the day it was told, which is no value of the fact."""

        def unless_stamp(match: re.Match[str]) -> str:
            days = (self.created_at - timedelta(days=n) for n in range(_STAMP_REACH.days + 1))
            spellings = {s for d in days for s in (f"{d:%B} {d.day}, {d.year}", f"{d:%Y-%m-%d}")}
            return "" if match[1] in spellings else match[0]

        return _DATE.sub(unless_stamp, self.content)

    @cached_property
    def _values(self) -> tuple[set[str], set[str]]:
        return set(filter(is_number, terms_in(self._undated))), set(names_in(self._undated))

    @cached_property
    def _measures(self) -> dict[str, set[Value]]:
        """Its numbers by what they count: "3 hours" and "May 18" give hour and date."""
        text, found = self._undated, defaultdict[str, set[Value]](set)
        for start, end, digits, values in numerals_in(text):
            before = _BEFORE_A_NUMBER.findall(text, max(start - 30, 0), start)[0]
            after = _AFTER_A_NUMBER.findall(text, end, end + 30)[0].lstrip(" -")
            if after.startswith(":"):
                found["time"].add(digits + after)
            elif is_a_day_or_month(before.strip()):
                found["date"] |= values
            elif not before.endswith(":"):
                sign = "" if after.isalpha() else after
                found["".join(terms_in(after)) or before or sign] |= values
        found.pop("", None)
        return found

    @cached_property
    def _words(self) -> list[str]:
        """After the peer's name and its verb, which the deriver varies freely."""
        statement = re.sub(r"^\S+(?:['’]s|(?<!['’]s) \S+) ", "", self._undated)
        return [term for term in terms_in(statement) if not is_number(term)]

    @cached_property
    def speaks_of_change(self) -> bool:
        return speaks_of_change(self.content)

    @cached_property
    def _whose(self) -> str:
        """The relative that it is about, if not the peer."""
        return found[1].lower() if (found := _ABOUT_A_RELATIVE.match(self.content)) else ""

    def _has_another_subject(self, other: "StatedFact") -> bool:
        """Whether one is about a relative whom the other never mentions."""
        pairs = ((self, other), (other, self))
        return any(first._whose not in second.content.lower() for first, second in pairs)

    def adds_to(self, older: "StatedFact") -> bool:
        """Whether it stands beside the older one: it says "also", or is about someone else."""
        return bool(_ADDITION.search(self.content)) or self._has_another_subject(older)

    def differs_from(self, other: "StatedFact") -> bool:
        """Whether each has a number, or each a name, that the other lacks."""
        return any(a - b and b - a for a, b in zip(self._values, other._values, strict=True))

    def recounts(self, other: "StatedFact") -> bool:
        """Whether both have a number with the same unit, and no such number is shared."""
        mine, theirs = self._measures, other._measures
        return any(_is_recount(mine[unit], theirs[unit]) for unit in mine.keys() & theirs.keys())

    def may_repeat(self, other: "StatedFact") -> bool:
        differs = self.differs_from(other) or self._has_another_subject(other)
        return not (differs or self.is_variant_of(other))

    def is_variant_of(self, other: "StatedFact") -> bool:
        """One sentence with another word put in: the red van, and the blue van."""
        names = set(terms_in(" ".join(self._values[1] | other._values[1])))
        matcher = SequenceMatcher(None, self._words, other._words, autojunk=False)
        return matcher.ratio() >= 0.5 and any(
            step == "replace" and not names >= {*self._words[start:end]}
            for step, start, end, _, _ in matcher.get_opcodes()
        )


def _is_recount(first: set[Value], second: set[Value]) -> bool:
    """A price in thousands and one in millions are of two things."""
    small, large = sorted(
        max((v for v in values if isinstance(v, Decimal)), default=0) for values in (first, second)
    )
    return first.isdisjoint(second) and not 0 < 1000 * small <= large


def speaks_of_change(text: str) -> bool:
    return bool(_CHANGE.search(text[:1].lower() + text[1:]))


def change_score(likeness: float, older: StatedFact, newer: StatedFact) -> float | None:
    """None if it is too weak to show."""
    if likeness < LEAST_LIKENESS or newer.adds_to(older):
        return None
    signs = 0.0
    if newer.speaks_of_change:
        signs += CHANGE_BONUS
    if newer.differs_from(older):
        signs += VALUE_BONUS
    if newer.recounts(older):
        signs += UNIT_BONUS
    return likeness + signs if signs and likeness + signs >= LEAST_SCORE else None
