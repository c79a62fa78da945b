from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.honcho.dreams import DreamState
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, counted, duration, listed

CHECK = Check(
    id="dream-overdue",
    rank=50,
    stage="deriver",
    severity=Severity.WARNING,
    finds="A drawer has enough new observations, has rested and is idle, and no dream is queued.",
    cost="Deductions and peer cards are not made or refreshed.",
    fix="POST /v3/workspaces/WORKSPACE/schedule_dream with the observer, the observed peer and "
    'dream_type "omni". Honcho looks only when it saves observations, and a restart loses its '
    "timer.",
    limits="Depends on the dream thresholds, with 30 minutes' grace. Drawers whose newest session "
    "has dreams or reasoning off are left out.",
)


def overdue_dreams(audit: Audit) -> list[DreamState]:
    thresholds = audit.settings.thresholds
    if not thresholds.dream_enabled:
        return []
    late = [state for state in audit.dreams if state.overdue(audit.as_of, thresholds)]
    enabled = {
        (room.workspace, session)
        for room in (audit.all_rooms if late else ())
        if room.reasoning.value and room.feature("dream", "enabled")
        for session in (*room.sessions, None)
    }
    return [state for state in late if (state.workspace, state.last_session) in enabled]


def find(audit: Audit) -> Iterator[Finding]:
    thresholds = audit.settings.thresholds
    if not thresholds.dream_enabled:
        raise Skipped("dreams are turned off on the server")
    for workspace, states in by_workspace(overdue_dreams(audit)).items():
        idle = duration(min(audit.age(state.active_at) for state in states))
        yield CHECK.finding(
            workspace,
            listed(state.drawer.argument for state in states),
            f"A dream is overdue in {counted(len(states), 'drawer')}, idle for {idle}: "
            f"{listed(f'{state.drawer} ({state.undreamt:,} new)' for state in states)}. "
            f"One is due at {thresholds.dream_documents:,} new observations.",
            len(states),
            key="",
            evidence=[state.drawer.argument for state in states],
            more=command("pipeline", workspace=workspace),
        )
