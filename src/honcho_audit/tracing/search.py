"""Where a text occurs. Each kind of row is scanned only when it is asked for, and once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from honcho_audit.audit import UNSCOPED, Audit
from honcho_audit.text.matching import Needle
from honcho_audit.tracing.rows import CardLine, MessageHits, ObservationHits, Summary

KINDS = ("messages", "observations", "summaries", "cards")
MOST_CANDIDATES = 2000


def candidate_rows(audit: Audit, needles: list[Needle], **scope: Any) -> list[dict[str, Any]]:
    """For each needle, Search options that spare it a scan, unless too many rows match."""
    if len(needles) < 2:
        return [{} for _ in needles]
    union = Needle(tuple(term for needle in needles for term in needle.terms))
    rows = audit.db.rows(
        "trace/candidates",
        dict[str, list[Any]],
        **union.sql_values | scope,
        needles=[needle.loose_pattern for needle in needles],
        most=MOST_CANDIDATES,
    )
    return [{name: ids for name, ids in row.items() if len(ids) < MOST_CANDIDATES} for row in rows]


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

    def everywhere(self) -> "Search":
        """The same messages, with every drawer and card of the workspace, whatever the scope."""
        wider = Search(self.audit, self.needle, self.limit, self.options | UNSCOPED)
        wider.messages = self.messages
        return wider

    @cached_property
    def messages(self) -> MessageHits:
        db, values = self.audit.db, self.values
        indexed = "trigrams.messages" in db.facts and values["trigram_patterns"]
        if indexed and ("among_messages" in values or db.value("trace/is_common", **values)):
            values = values | {"trigram_patterns": None}
        return db.one("trace/find_messages", MessageHits, **values)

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
