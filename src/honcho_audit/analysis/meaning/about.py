"""The observations that a complaint may be about, by their words and those of their messages."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...honcho import Drawer, InDrawer
from ...records import Record, grouped
from ...text import Needle
from ...text.terms import is_number, terms_in
from ..audit import Audit
from ..matching import search_for
from ..rows import Link, Message, Observation
from .closest import CloseMatch, Closeness, closeness_to
from .sources import LikelySource, sources_of

MOST_MATCHES = 5
_CLOSE_MESSAGES, _ROWS_PER_TEXT = 12, 20
# What a word of the observation itself counts for, beside its message's score.
_OWN_WORDS = 0.3
# What is far behind the best shares only a stray word.
_LEAST_OF_THE_BEST = 0.4
_FEW_ROWS, _RARE_SHARE = 6, 0.08


class Topical(Record):
    row: Observation
    source: LikelySource | None
    holders: list[Drawer]
    score: float
    shared: int
    """How many of the words it or its message has, of those that few rows have."""
    coverage: float
    """The share of all the words that it has itself."""
    has_text: bool
    """It has an expected or rejected text."""


class Topic(Record):
    observations: list[Topical]
    """Best first, one copy of each."""
    message: Message | None
    """One that fits better than any of them, and gave no such observation."""


class _Holder(InDrawer):
    id: str


def topic_of(audit: Audit, words: str, texts: Sequence[str]) -> Topic:
    """Those with one of `texts` come first."""
    close = closeness_to(audit, " ".join([words, *texts]))
    searches = [
        search_for(audit, Needle.of([text]), _ROWS_PER_TEXT, live_only=True) for text in texts
    ]
    exact = {row_id for search in searches for row_id in search.observations.found}
    nearest = close.messages[:_CLOSE_MESSAGES]
    links = audit.db.rows("trace/links_of_messages", Link, ids=[match.id for match in nearest])
    ids = list({*exact, *close.observations, *(link.observation for link in links)})
    rows = [r for r in audit.db.rows("trace/observations", Observation, ids=ids) if not r.deleted]
    in_scope = [row for row in rows if audit.scope.peer in (None, row.observer, row.observed)]
    sources = sources_of(audit, (row.id for row in in_scope))
    ranked = _ranked(in_scope, sources, close, exact)[:MOST_MATCHES]
    holders = defaultdict(list)
    for holder in audit.db.rows("meaning/copies", _Holder, ids=[found.row.id for found in ranked]):
        holders[holder.id].append(holder.drawer)
    ranked = [replace(found, holders=holders[found.row.id]) for found in ranked]
    origins = {number for found in ranked if found.source for number in found.source.origins}
    said = [search.messages.found[-1] for search in searches if search.messages.found and not exact]
    best = said or [
        match.id for match in nearest[:1] if _telling(close, {w.term for w in match.shared}) > 1
    ]
    loose = [number for number in best[:1] if number not in origins]
    return Topic(ranked, next(iter(audit.db.rows("messages_by_id", Message, ids=loose)), None))


def _with_answers(matches: list[CloseMatch]) -> dict[int, CloseMatch]:
    """A complaint resembles the question that was once asked, and is about its answer."""
    by_id = {match.id: match for match in matches}
    for match in matches:
        if (question := by_id.get(match.answers or -1)) and match.shared:
            score = max(match.score, question.score + match.score / 2)
            by_id[match.id] = replace(match, score=score, shared=[*match.shared, *question.shared])
        elif question:
            by_id[match.id] = replace(match, score=0.9 * question.score, shared=question.shared)
    return by_id


def _ranked(
    rows: list[Observation], sources: dict[str, LikelySource], close: Closeness, exact: set[str]
) -> list[Topical]:
    messages, found = _with_answers(close.messages), []
    for copies in grouped(rows, lambda row: (row.workspace, row.observed, row.content)).values():
        row = min(copies, key=lambda copy: (copy.id not in sources, copy.id))
        own = set[str]().union(*(close.observations.get(copy.id, ()) for copy in copies))
        own.difference_update(terms_in(row.observed))
        source = sources.get(row.id)
        said = [messages[n] for n in (source.origins if source else ()) if n in messages]
        weight = sum(map(close.rarity, own))
        # One without a message has only its own words, which then count for both.
        behind = max((match.score for match in said), default=0 if source else 0.6 * weight)
        shared = _telling(close, own.union(word.term for match in said for word in match.shared))
        has_text = any(copy.id in exact for copy in copies)
        if own or shared or has_text:
            score, coverage = behind + _OWN_WORDS * weight, len(own) / max(close.terms, 1)
            found.append(Topical(row, source, [], score, shared, coverage, has_text))
    least = _LEAST_OF_THE_BEST * max((one.score for one in found), default=0)
    return _varied([one for one in found if one.has_text or one.score >= least])


def _telling(close: Closeness, terms: Iterable[str]) -> int:
    most = max(_FEW_ROWS, close.rarity.texts * _RARE_SHARE)
    return sum(close.rarity.count(term) <= most for term in terms)


def _varied(found: list[Topical]) -> list[Topical]:
    """Each message's best observation comes before any message's second."""

    def order(one: Topical) -> tuple[bool, float, bool, float]:
        # A complaint is more often about a value than about what was said beside it.
        has_a_number = any(map(is_number, terms_in(one.row.content)))
        return not one.has_text, -one.score, not has_a_number, -one.row.created_at.timestamp()

    by_message = grouped(sorted(found, key=order), lambda o: o.source and o.source.message.id)
    places = {
        one.row.id: place if message else 0
        for message, alike in by_message.items()
        for place, one in enumerate(alike)
    }
    return sorted(found, key=lambda one: (not one.has_text, places[one.row.id] > 0, order(one)))
