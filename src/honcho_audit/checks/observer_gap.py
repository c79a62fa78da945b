from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.drawer import InDrawer
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, counted, listed, minute, named

CHECK = Check(
    id="observer-gap",
    rank=15,
    stage="drawer",
    severity=Severity.WARNING,
    finds="An active observer lacks observations from before it began observing.",
    cost="Asking the observer about that peer misses all that was said earlier.",
    fix="Have the client also ask the speaker's own drawer, or copy the missing observations "
    "through the conclusions route. No setting copies history.",
    limits="Compares content with the speaker's own drawer, in sessions where the observer is "
    "active. In a drawer that has dreamt, under 10 missing in a session are put down to the dream.",
)


@dataclass(frozen=True)
class Gap(InDrawer):
    missing: int
    sessions: list[str]
    last_at: datetime
    examples: list[str]


def gaps(audit: Audit) -> list[Gap]:
    routes = [
        (room.workspace, session, drawer.observer, drawer.observed)
        for room in audit.all_rooms
        for drawer in room.promised_drawers()
        if not drawer.is_own and any(m.peer == drawer.observer for m in room.participants)
        for session in room.sessions
    ]
    if not routes:
        return []
    workspaces, sessions, observers, speakers = map(list, zip(*routes, strict=True))
    return audit.db.rows(
        "checks/observer_gap",
        Gap,
        workspaces=workspaces,
        sessions=sessions,
        observers=observers,
        speakers=speakers,
    )


def find(audit: Audit) -> Iterator[Finding]:
    by_observer: dict[tuple[str, str], list[Gap]] = defaultdict(list)
    for gap in gaps(audit):
        by_observer[gap.workspace, gap.observer].append(gap)
    for (workspace, observer), found in by_observer.items():
        missing = sum(gap.missing for gap in found)
        sessions = sorted({session for gap in found for session in gap.sessions})
        yield CHECK.finding(
            workspace,
            observer,
            f"{observer} observes {listed(gap.observed for gap in found)} now, but lacks "
            f"{counted(missing, 'earlier observation')} from {named('session', sessions)}, up to "
            f"{minute(max(gap.last_at for gap in found))}.",
            missing,
            evidence=[example for gap in found for example in gap.examples],
            more=command("drawers", found[0].observed, workspace=workspace),
        )
