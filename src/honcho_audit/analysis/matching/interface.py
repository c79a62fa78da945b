"""What every way of matching provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from ...text import Needle
from ..audit import Audit
from ..rows import CardLine, Hits, MessageHits, ObservationHits, Summary

Kind = Literal["messages", "observations", "summaries", "cards"]


@dataclass
class Search(ABC):
    """Each kind of row is looked at only when it is asked for, and once."""

    audit: Audit
    needle: Needle
    limit: int | None
    options: dict[str, Any]

    def within(self, **scope: Any) -> Self:
        return replace(self, options=self.options | scope)

    def hits(self, kind: Kind) -> Hits[Any]:
        found: Hits[Any] = getattr(self, kind)
        return found

    @property
    @abstractmethod
    def values(self) -> dict[str, Any]:
        """What the fragments in queries/match/ need to tell whether a row has the text."""

    @property
    @abstractmethod
    def messages(self) -> MessageHits: ...

    @property
    @abstractmethod
    def observations(self) -> ObservationHits: ...

    @property
    @abstractmethod
    def summaries(self) -> Hits[Summary]: ...

    @property
    @abstractmethod
    def cards(self) -> Hits[CardLine]:
        """All of them, whatever the limit."""
