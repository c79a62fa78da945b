"""Which rows have a text."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args

from ..records import Record, SecretPattern, StoredText
from ..text import Needle
from ..text.matching import MAX_TERMS
from .audit import Audit, is_large, quoter_of
from .rows import (
    CardLine,
    DreamRecord,
    Hits,
    Message,
    MessageHits,
    Observation,
    ObservationHits,
    Summary,
)

Kind = Literal["messages", "observations", "summaries", "cards"]

KINDS: tuple[Kind, ...] = get_args(Kind)
MOST_CANDIDATES = 2000


class NearRows(Record):
    """Live rows that do not have the text, but something that may be it."""

    messages: list[Message]
    observations: list[Observation]
    summaries: list[Summary]
    cards: list[CardLine]


@dataclass
class Search:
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

    @cached_property
    def values(self) -> dict[str, Any]:
        """What the fragments in queries/match/ need to tell whether a row has the text."""
        if self.needle.regex:
            for pattern in (*self.needle.terms, self.needle.pattern):
                self.audit.db.value("check_regex", pattern=pattern)
        matching = self.needle.sql_values(quick=is_large(self.audit))
        return {
            **_unprinted(self.audit, self.needle, matching),
            "limit": self.limit,
            **self.options,
        }

    @cached_property
    def messages(self) -> MessageHits:
        if self.options.get("among_messages") == []:
            return MessageHits([], 0)
        return self.audit.db.one("trace/find_messages", MessageHits, **self.values)

    @cached_property
    def observations(self) -> ObservationHits:
        if self.options.get("among_observations") == []:
            return ObservationHits([], 0)
        return self.audit.db.one("trace/find_observations", ObservationHits, **self.values)

    @cached_property
    def summaries(self) -> Hits[Summary]:
        if self.options.get("only_in_tables"):
            return Hits([], 0)
        rows = self.audit.db.rows("trace/find_summaries", Summary, **self.values)
        total, set_aside = next(((row.total, row.set_aside) for row in rows), (0, 0))
        return Hits([row for row in rows if row.whole], total, set_aside)

    @cached_property
    def cards(self) -> Hits[CardLine]:
        """All of them, whatever the limit."""
        if self.options.get("only_in_tables"):
            return Hits([], 0)
        rows = self.audit.db.rows("trace/find_cards", CardLine, **self.values)
        whole = [row for row in rows if row.whole]
        return Hits(whole, len(whole), len(rows) - len(whole))

    @cached_property
    def dream_records(self) -> list[DreamRecord]:
        """All of them, newest first."""
        if self.options.get("only_in_tables"):
            return []
        return self.audit.db.rows("trace/find_dream_records", DreamRecord, **self.values)

    def nearly(self, *, thorough: bool = False) -> "Search":
        """The same search for near matches too. Only a thorough one reads many messages."""
        options = {name: v for name, v in self.options.items() if name not in _SHORT_CUTS}
        skips_messages = is_large(self.audit) and not thorough
        options |= {"live_only": True, "among_messages": [] if skips_messages else None}
        return Search(self.audit, self.needle.nearly(), self.limit and 2 * self.limit, options)

    def near_rows(self, wider: "Search | None" = None, kinds: Collection[Kind] = KINDS) -> NearRows:
        """What `wider`, by default self.nearly(), adds. A list that the limit cut gets nothing."""
        if self.needle.regex:
            return NearRows([], [], [], [])
        db, near = self.audit.db, wider or self.nearly()

        def added(kind: Kind, key: Any = lambda found: found) -> list[Any]:
            if kind not in kinds or (exact := self.hits(kind)).total > len(exact.found):
                return []
            known = set(map(key, exact.found))
            return [found for found in near.hits(kind).found if key(found) not in known]

        messages, observations = added("messages"), added("observations")
        return NearRows(
            db.rows("messages_by_id", Message, ids=messages) if messages else [],
            db.rows("trace/observations", Observation, ids=observations) if observations else [],
            added("summaries", lambda row: (row.workspace, row.session, row.kind)),
            added("cards", lambda row: (row.drawer, row.content)),
        )


_SHORT_CUTS = ("among_messages", "among_observations", "only_in_tables")


def _unprinted(audit: Audit, needle: Needle, values: dict[str, Any]) -> dict[str, Any]:
    """Keeps a credential that is searched for out of --show-sql."""
    if not (audit.settings.show_sql and any(map(quoter_of(audit).is_secret, needle.terms))):
        return values
    patterns = {k: SecretPattern(v) for k, v in values.items() if k.endswith("pattern") and v}
    lists = {k: StoredText(v) for k, v in values.items() if isinstance(v, list)}
    return values | patterns | lists


def search_for(audit: Audit, needle: Needle, limit: int | None, **options: Any) -> Search:
    """`options` override the scope, or are `newest` and `live_only`."""
    return Search(audit, needle, limit, options)


def searches_for(audit: Audit, needles: list[Needle], limit: int, **scope: Any) -> list[Search]:
    """Many searches that share their passes over `scope`."""
    searches = []
    for start in range(0, len(needles), MAX_TERMS):
        some = needles[start : start + MAX_TERMS]
        for needle, among in zip(some, _short_cuts(audit, some, scope), strict=True):
            searches.append(Search(audit, needle, limit, scope | among))
    return searches


def _short_cuts(
    audit: Audit, needles: list[Needle], scope: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """For each needle, the options that spare it a scan, unless too many rows match."""
    near, quick = needles[0].near, is_large(audit)
    if len(needles) == 1:
        yield {}
        return
    union = Needle(tuple(term for needle in needles for term in needle.terms), near=near)
    patterns = {"needles": [needle.loose_pattern for needle in needles]}
    rows = audit.db.rows(
        "trace/candidates",
        dict[str, Any],
        **_unprinted(audit, union, union.shared_pass_values(quick=quick) | patterns) | scope,
        most=MOST_CANDIDATES,
    )
    for row in rows:
        only_in_tables = {"only_in_tables": row.pop("only_in_tables")}
        yield {k: ids for k, ids in row.items() if len(ids) < MOST_CANDIDATES} | only_in_tables
