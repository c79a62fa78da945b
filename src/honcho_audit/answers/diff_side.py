"""What `audit diff` keeps of each database."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar

from ..analysis import Audit, DrawerStats, require_rows, session_groups_of, warnings_of
from ..analysis.secrets import learn_every_secret
from ..checks.card_full import CardSize
from ..checks.catalog import checks_of
from ..checks.running import run_checks
from ..honcho import Drawer, InDrawer
from ..settings.scope import ANY_TIME
from .base import Answer
from .check import RecallCover, recall_cover

Place = tuple[str, str]
"""A workspace and a session."""
Value = TypeVar("Value")


class Size(NamedTuple):
    observations: int
    dream_mark: int | None


class _ScopedCount(InDrawer):
    session: str | None
    observations: int


class MemberFlags(NamedTuple):
    """Equal seats are one object, since a large install has few kinds."""

    member: bool
    observe_me: bool
    observe_others: bool


class Seating(NamedTuple):
    reasoning: bool
    dreams: bool
    seats: Mapping[str, MemberFlags]


class Side(Answer):
    """All that is compared of one side, so that its database can be closed."""

    drawers: Mapping[Drawer, Size]
    newest: datetime | None
    lost: Mapping[Drawer, int]
    """How many of the other side's observations are no longer here."""
    scoped: Mapping[tuple[Drawer, str | None], int]
    """What the drawers of Honcho's scopes hold, by session."""
    cards: Mapping[Drawer, int]
    """The number of lines of each."""
    recall: RecallCover
    groups: Mapping[Place, Seating]
    messages: Mapping[tuple[str, str, str], int]
    """By workspace, session and speaker: how many more than the other side has, if any."""


def side_of(audit: Audit, before: Side | None = None) -> Side:
    # An AFTER with nothing in it is the greatest loss, not an empty scope.
    if not before:
        require_rows(audit, **ANY_TIME)
    learn_every_secret(audit)
    findings, checks = run_checks(audit, checks_of("check"))
    groups = dict(_seatings(audit, before.groups if before else {}))
    drawers, newest = _sizes(audit, before.drawers if before else {})
    return Side(
        drawers=drawers,
        newest=newest,
        lost=_lost_since(audit, before) if before else {},
        scoped=_in_scopes(audit),
        cards={card.drawer: card.entries for card in audit.db.stream("checks/cards", CardSize)},
        recall=recall_cover(audit, checks),
        groups=groups,
        messages=dict(_added(audit, before.messages if before else {})),
        findings=findings,
        checks=checks,
        warnings=warnings_of(audit),
        source=audit.db.label,
        scope=audit.scope,
    )


def _shared(value: Value, earlier: Value | None) -> Value:
    """Little changes between the two sides, so what is the same is held once."""
    return earlier if earlier is not None and earlier == value else value


def _sizes(
    audit: Audit, earlier: Mapping[Drawer, Size]
) -> tuple[dict[Drawer, Size], datetime | None]:
    """With the time of the newest observation. A window must not hide a loss."""
    sizes, newest = {}, None
    for row in audit.db.stream("drawers", DrawerStats, **ANY_TIME):
        sizes[row.drawer] = _shared(Size(row.observations, row.dream_mark), earlier.get(row.drawer))
        newest = max(filter(None, (newest, row.last_at)), default=None)
    return sizes, newest


def _in_scopes(audit: Audit) -> dict[tuple[Drawer, str | None], int]:
    rows = audit.db.stream("scope_drawers", _ScopedCount, **ANY_TIME)
    return {(row.drawer, row.session): row.observations for row in rows}


def _seatings(audit: Audit, earlier: Mapping[Place, Seating]) -> Iterator[tuple[Place, Seating]]:
    seat = cache(MemberFlags)
    for group in session_groups_of(audit).all:
        seats = {
            m.peer: seat(m.active, m.observe_me.effective, m.observe_others.effective)
            for m in group.members
        }
        seating = Seating(group.reasoning.effective, group.feature("dream", "enabled"), seats)
        for place in ((group.workspace, session) for session in group.sessions):
            yield place, _shared(seating, earlier.get(place))


def _lost_since(audit: Audit, before: Side) -> dict[Drawer, int]:
    lost = Counter({drawer: size.observations for drawer, size in before.drawers.items()})
    rows = audit.db.stream("drawers", DrawerStats, since=None, until=before.newest)
    for row in rows:
        lost[row.drawer] -= row.observations
    return +lost


def _added(
    audit: Audit, earlier: Mapping[tuple[str, str, str], int]
) -> Iterator[tuple[tuple[str, str, str], int]]:
    for row in audit.db.stream("pipeline/settled_messages", dict[str, Any]):
        place = (row["workspace"], row["session"], row["peer"])
        if (added := row["messages"] - earlier.get(place, 0)) > 0:
            yield place, added
