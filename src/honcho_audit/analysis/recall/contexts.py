"""What chat had before it, and how far that is known."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...honcho import Drawer
from ...honcho.retrieval import DERIVED, EXPLICIT, Conclusion
from ...records import Record
from ...states import RecallEvidence
from ...text import Needle
from ..audit import Audit


class _IndexedRow(Record):
    id: str
    level: str
    content: str
    recency: int
    quoted: Any
    searchable: bool


@dataclass
class DrawerIndex:
    """What a drawer holds, as far as it takes to read a search result."""

    recency: dict[int, int] = field(default_factory=dict)
    """By the hash of each text, since a drawer can be large."""
    has_derived: bool = False
    searchable: int = 0
    """The rows that have a vector."""
    matching: dict[str, Conclusion] = field(default_factory=dict)
    """By id, the rows that have or quote an expected or rejected text."""

    def stores(self, needle: Needle) -> bool:
        return any(needle.found_in(row.content) for row in self.matching.values())


def index_of(audit: Audit, drawer: Drawer, needles: Sequence[Needle]) -> DrawerIndex:
    index = DrawerIndex()
    for row in audit.db.stream("recall/drawer", _IndexedRow, **drawer._asdict()):
        key = hash(row.content.strip())
        index.recency[key] = min(row.recency, index.recency.get(key, row.recency))
        index.searchable += row.searchable
        index.has_derived |= row.level != EXPLICIT
        quoted = tuple(map(str, row.quoted)) if isinstance(row.quoted, list) else ()
        conclusion = Conclusion(row.content, row.level, row.id, quoted)
        if any(_has(conclusion, needle) for needle in needles):
            index.matching[row.id] = conclusion
    return index


def _has(row: Conclusion, needle: Needle) -> bool:
    return any(map(needle.found_in, (row.content, *row.quoted)))


class Context(Record):
    evidence: RecallEvidence
    index: DrawerIndex
    rows: Sequence[Conclusion]
    width: int | None = None
    """Set when one search of this size over all levels stands for chat's two."""
    message_ids: Sequence[str] = ()

    @property
    def failed(self) -> bool:
        """A search has no threshold, so a working one finds something in any drawer with rows."""
        return not self.rows and bool(self.index.recency)

    @property
    def may_be_fallback(self) -> bool:
        """Newer releases return the newest rows when they cannot embed the question."""
        if self.width is None or not self.rows:
            return False
        ranks = (self.index.recency.get(hash(row.content), 0) for row in self.rows)
        return max(ranks) <= self.width

    @property
    def is_whole(self) -> bool:
        partial = self.width is not None and self.index.has_derived and bool(self.rows)
        return not partial and not self.may_be_fallback

    def has(self, needle: Needle) -> bool | None:
        """Whether chat was given an observation with the text. None if that cannot be told."""
        rows = (self.index.matching.get(row.id or "", row) for row in self.rows)
        if any(_has(row, needle) for row in rows):
            return None if self.may_be_fallback else True
        if self.width is None or not self.rows or not self.index.has_derived:
            return False
        # Each derived hit took the place of an explicit one that chat got, and the reverse.
        crowded = any(row.level in DERIVED for row in self.rows)
        holders = (row for row in self.index.matching.values() if _has(row, needle))
        return None if any(crowded or row.level != EXPLICIT for row in holders) else False
