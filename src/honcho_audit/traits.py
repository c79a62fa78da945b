"""The ways in which rows can differ, and a description of some rows in those terms."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from .records import Record


class Trait(StrEnum):
    """The most telling first."""

    ORIGIN = auto()
    SPEAKER = auto()
    SESSION = auto()
    PROJECT = auto()
    SCRIPT = auto()
    TIME = auto()
    POSITION = auto()
    LENGTH = auto()


ORDERED = (Trait.TIME, Trait.POSITION, Trait.LENGTH)


def script_of(characters: int, utf8_bytes: int) -> str:
    return "non-Latin" if utf8_bytes > 1.4 * characters else "Latin"


class Condition(Record):
    trait: Trait
    values: Sequence[str] = ()
    least: Any = None
    most: Any = None

    def holds(self, traits: Mapping[Trait, Any]) -> bool:
        value = traits.get(self.trait)
        if value is None or self.values:
            return value in self.values
        return (self.least is None or value >= self.least) and (
            self.most is None or value <= self.most
        )


class Distinction(Record):
    conditions: Sequence[Condition]
    """None if all rows fail, or nothing tells the failing ones from the rest."""
    within: int
    """The rows that meet them."""
    failing_within: int
    failing: int
    first_at: datetime | None
    last_at: datetime | None
