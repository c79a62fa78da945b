from datetime import datetime

from ..analysis import Audit, session_groups_of
from ..analysis.repair.copies import withheld_from
from ..findings import ROUTING, Check, Extent, Found
from ..honcho import InDrawer, Repair
from ..honcho.plugins import self_observers
from ..records import columns, grouped
from ..states import Severity, Stage
from ..text import counted, listed, minute, named
from .distrust import DOUBTING, distrusted

CHECK = Check(
    "observer-gap",
    15,
    Stage.DRAWER,
    Severity.WARNING,
    also_in=ROUTING,
    relies_on=DOUBTING,
    expects="an observer holds all that was derived in its sessions",
)


class Gap(InDrawer):
    missing: int
    sessions: list[str]
    last_at: datetime
    examples: list[str]


def _gaps(audit: Audit) -> list[Gap]:
    # Under config schema 2, nothing asks these peers about others.
    unasked = self_observers(audit.settings.clients, audit.settings.readers)
    routes = [
        (group.workspace, session, drawer.observer, drawer.observed)
        for group in session_groups_of(audit).all
        for present in [{member.peer for member in group.participants}]
        for drawer in group.promised_drawers()
        if not drawer.is_own and drawer.observer in present
        if (group.workspace, drawer.observer) not in unasked
        for session in group.sessions
    ]
    values = columns(routes, "workspaces", "sessions", "observers", "speakers")

    def without(rows: list[tuple[str, str]]) -> list[Gap]:
        left_out = columns(rows, "spared", "withheld")
        return audit.db.rows("checks/observer_gap", Gap, **values, **left_out)

    gaps = without([]) if routes else []
    # A drawer is better off without what a plan would not copy.
    withheld = withheld_from(audit, [gap.drawer for gap in gaps], distrusted)
    return without(withheld) if withheld else gaps


def find(audit: Audit) -> Found:
    by_observer = grouped(_gaps(audit), lambda gap: (gap.workspace, gap.observer))
    for (workspace, observer), found in by_observer.items():
        missing = sum(gap.missing for gap in found)
        sessions = sorted({session for gap in found for session in gap.sessions})
        yield CHECK.finding(
            workspace,
            [observer],
            f"{observer} observes {listed(gap.observed for gap in found)} now, but lacks "
            f"{counted(missing, 'earlier observation')} from {named('session', sessions)}, up to "
            f"{minute(max(gap.last_at for gap in found))}.",
            missing,
            rows=[("observation", example) for gap in found for example in gap.examples],
            repair=Repair(copy_into=[gap.drawer for gap in found]),
            more=["drawers", found[0].observed],
            extent=Extent(newest=max(gap.last_at for gap in found)),
        )
