"""How much each drawer holds, and how it grew."""

from datetime import datetime

from ..honcho import Drawer, InDrawer
from ..records import grouped
from ..settings.scope import UNSCOPED
from .audit import Audit, is_loaded, once


class DrawerStats(InDrawer):
    observations: int = 0
    explicit: int = 0
    deductive: int = 0
    inductive: int = 0
    first_at: datetime | None = None
    last_at: datetime | None = None
    dreamt: str | None = None
    """The time of its last dream, as stored."""
    dream_mark: int | None = None
    """Changes with all that Honcho notes about its dreams."""

    @property
    def levels(self) -> dict[str, int]:
        known = {name: getattr(self, name) for name in ("explicit", "deductive", "inductive")}
        levels = known | {"other": self.observations - sum(known.values())}
        return {level: count for level, count in levels.items() if count}


class Growth(InDrawer):
    start: datetime
    added: int
    total: int


@once
def drawers_of(audit: Audit) -> dict[Drawer, DrawerStats]:
    """Drawers with live observations in scope."""
    return {row.drawer: row for row in audit.db.stream("drawers", DrawerStats)}


@once
def drawer_sizes(audit: Audit) -> dict[Drawer, int]:
    """Whatever the scope. Only the counts are kept, since each user has drawers."""
    if is_loaded(audit, drawers_of) and not audit.scope.narrowed:
        return {drawer: row.observations for drawer, row in drawers_of(audit).items()}
    rows = audit.db.stream("drawers", DrawerStats, **UNSCOPED)
    return {row.drawer: row.observations for row in rows}


def size_of(audit: Audit, drawer: Drawer) -> int:
    """All that a recall would get, whatever the scope."""
    return drawer_sizes(audit).get(drawer, 0)


def growth_of(audit: Audit, period: str, **wanted: str | None) -> dict[Drawer, list[Growth]]:
    """Largest drawer first."""
    rows = audit.db.rows("drawer_growth", Growth, period=period, **wanted)
    return dict(sorted(grouped(rows, lambda r: r.drawer).items(), key=lambda d: -d[1][-1].total))
