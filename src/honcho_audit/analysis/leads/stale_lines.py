"""Card lines that an observation may withdraw."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import Any

from ...records import Record, columns, grouped
from ...text import byte_hints
from ...text.cues import NEGATION
from ...text.terms import is_a_day_or_month, is_number, names_in, terms_in
from ..audit import Audit
from ..meaning.differences import speaks_of_change
from ..memory.cards import PeerCard, without_kind

_FEWEST_TO_SHARE = 4
ENDINGS = (
    "no longer",
    "anymore",
    "any more",
    "stopped",
    "quit",
    "gave up",
    "left",
    "moved from",
    "switched from",
)
_ENDING = re.compile(
    r"(?i)\b(?:no longer (?P<ceased>.+)|(?:not|\w+n't) (?P<denied>.+) any ?more"
    r"|(?:stopped|quit|gave up|left) (?!(?:at|by|for|in|to) )(?P<ended>.+)"
    r"|(?:moved|switched) from (?P<moved>.+?) to\b)"
)
_CLAUSE_END = re.compile(r"[;,:(\u2014]|\.(?:\s|$)|\s(?:and|but|because)\b")
_UNSETTLED = re.compile(r"\b(?:if|will|would|could|should)\b")


class CardObservation(Record):
    """An observation about a card's peer, with its copies."""

    workspace: str
    observed: str
    ids: list[str]
    content: str
    created_at: datetime
    is_explicit: bool

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms_in(self.content))

    @cached_property
    def ended(self) -> frozenset[str]:
        return what_ended(self.content)


class CardCandidate(Record):
    card: PeerCard
    rows: list[CardObservation]
    """Oldest first."""


def propose(
    audit: Audit, cards: list[PeerCard], *, newest: int, first_having: Sequence[str] = ("",)
) -> Iterator[CardCandidate]:
    """With `first_having`, Postgres keeps back the rows before the first with such a text."""
    by_peer = grouped(cards, lambda card: (card.workspace, card.observed))
    for peer, rows in _newest_about(audit, list(by_peer), newest, first_having):
        yield from (CardCandidate(card, rows) for card in by_peer[peer])


def _newest_about(
    audit: Audit, peers: list[tuple[str, str]], newest: int, first_having: Sequence[str]
) -> Iterator[tuple[tuple[str, str], list[CardObservation]]]:
    """Busy peers share one walk back in time. Each of the others gets its own."""

    def walk(among: list[tuple[str, str]], **values: Any) -> Iterator[Any]:
        values |= columns(among, "workspaces", "subjects")
        rows = audit.db.stream(
            "checks/stale_card",
            CardObservation,
            newest=newest,
            hints=byte_hints(first_having),
            **values,
        )
        for peer, about in groupby(rows, lambda row: (row.workspace, row.observed)):
            left.remove(peer)
            yield peer, [row for row in about if row.content]

    left = set(peers)
    if len(peers) >= _FEWEST_TO_SHARE:
        yield from walk(peers, walk=2 * newest * len(peers))
    for workspace, observed in sorted(left):
        yield from walk(
            [(workspace, observed)], walk=newest, workspace=workspace, observed=observed
        )


def judge(candidate: CardCandidate) -> Iterator[tuple[str, CardObservation]]:
    """Each stale line, with the newest observation that withdraws it."""
    endings = [row for row in reversed(candidate.rows) if row.ended]
    if not endings:
        return
    for line in candidate.card.readable_lines:
        text = without_kind(line)
        terms = set(terms_in(text))
        row = next((row for row in endings if row.ended <= terms), None)
        # The line may itself tell of the change.
        if not row or speaks_of_change(text) or NEGATION.search(text):
            continue
        # A card has no time, so a line stands if the thing has been spoken of again.
        later = (r for r in candidate.rows if r.created_at > row.created_at and r.is_explicit)
        if not any(row.ended <= r.terms and not r.ended for r in later):
            yield line, row


def what_ended(statement: str) -> frozenset[str]:
    """The terms of what it says has ended for its subject. Empty if nothing has."""
    if not any(map(statement.lower().__contains__, ENDINGS)):
        return frozenset()
    clause = _CLAUSE_END.split(statement[:1000], maxsplit=1)[0]
    if not (ending := _ENDING.search(clause)):
        return frozenset()
    # Any telling word after the subject may make it someone else's news, or a mere plan.
    between = clause[: ending.start()].partition(" ")[2]
    if terms_in(between) or NEGATION.search(between) or _UNSETTLED.search(between):
        return frozenset()
    what = ending[ending.lastgroup or 0]
    if (ending["ceased"] or ending["denied"]) and names_in(what):
        # A name tells the thing, and a card may put the verb otherwise: "Employer: Acme".
        what = what.partition(" ")[2]
    words = (word for word in what.split() if not is_a_day_or_month(word))
    return frozenset(term for term in terms_in(" ".join(words)) if not is_number(term))
