"""Matching by the text as it was typed."""

from functools import cached_property
from typing import Any

from ...text import Needle
from ..audit import Audit
from ..rows import CardLine, Hits, MessageHits, ObservationHits, Summary
from .interface import Search

MOST_CANDIDATES = 2000


def candidate_rows(audit: Audit, needles: list[Needle], **scope: Any) -> list[dict[str, Any]]:
    """For each needle, Search options that spare it a scan, unless too many rows match."""
    if len(needles) < 2:
        return [{} for _ in needles]
    union = Needle(tuple(term for needle in needles for term in needle.terms))
    rows = audit.db.rows(
        "trace/candidates",
        dict[str, list[Any]],
        **union.shared_pass_values | scope,
        needles=[needle.loose_pattern for needle in needles],
        most=MOST_CANDIDATES,
    )
    return [{name: ids for name, ids in row.items() if len(ids) < MOST_CANDIDATES} for row in rows]


class LiteralSearch(Search):
    @cached_property
    def values(self) -> dict[str, Any]:
        for pattern in (*self.needle.terms, self.needle.pattern) if self.needle.regex else ():
            self.audit.db.value("check_regex", pattern=pattern)
        return {**self.needle.sql_values, "limit": self.limit, **self.options}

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
    def summaries(self) -> Hits[Summary]:
        rows = self.audit.db.rows("trace/find_summaries", Summary, **self.values)
        total, set_aside = next(((row.total, row.set_aside) for row in rows), (0, 0))
        return Hits([row for row in rows if row.whole], total, set_aside)

    @cached_property
    def cards(self) -> Hits[CardLine]:
        rows = self.audit.db.rows("trace/find_cards", CardLine, **self.values)
        whole = [row for row in rows if row.whole]
        return Hits(whole, len(whole), len(rows) - len(whole))
