"""Where a text occurs. Each kind of row is scanned only when it is asked for, and once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from honcho_audit.audit import Audit
from honcho_audit.text.matching import Needle
from honcho_audit.tracing.rows import CardLine, MessageHits, ObservationHits, Summary


@dataclass
class Search:
    audit: Audit
    needle: Needle
    limit: int | None
    options: dict[str, Any] = field(default_factory=dict)
    """Further values for the queries in queries/trace/."""

    def __post_init__(self) -> None:
        self.values = {**self.needle.sql_values, "limit": self.limit, **self.options}
        if self.needle.regex:
            for term in (*self.needle.terms, self.needle.pattern):
                self.audit.db.value("check_regex", pattern=term)

    @cached_property
    def messages(self) -> MessageHits:
        return self.audit.db.one("trace/find_messages", MessageHits, **self.values)

    @cached_property
    def observations(self) -> ObservationHits:
        return self.audit.db.one("trace/find_observations", ObservationHits, **self.values)

    @cached_property
    def _card_lines(self) -> list[CardLine]:
        return self.audit.db.rows("trace/find_cards", CardLine, **self.values)

    @property
    def cards(self) -> list[CardLine]:
        return [line for line in self._card_lines if line.whole]

    @cached_property
    def _summaries(self) -> list[Summary]:
        return self.audit.db.rows("trace/find_summaries", Summary, **self.values)

    @property
    def summaries(self) -> list[Summary]:
        return [summary for summary in self._summaries if summary.whole]

    def total(self, kind: str) -> int:
        return self._counts(kind)[0]

    def set_aside(self, kind: str) -> int:
        """Rows that have the text only inside a longer number."""
        return self._counts(kind)[1]

    def _counts(self, kind: str) -> tuple[int, int]:
        if kind == "cards":
            return len(self.cards), len(self._card_lines) - len(self.cards)
        if kind == "summaries":
            return next(((row.total, row.set_aside) for row in self._summaries), (0, 0))
        hits = self.messages if kind == "messages" else self.observations
        return hits.total, hits.set_aside
