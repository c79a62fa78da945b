from ..analysis import Audit, dream_runs, overdue_dreams, session_groups_of
from ..findings import Check, Extent, Found, Skipped
from ..honcho import DreamRuns, DreamState
from ..records import by_workspace
from ..settings.server import first_value
from ..states import DreamEnd, Severity, Stage
from ..text import duration, minute

CHECK = Check(
    "dream-overdue",
    50,
    Stage.DERIVER,
    Severity.WARNING,
    also_in=["pipeline"],
    expects="a dream comes when it is due",
)
_SCHEDULE = (
    "POST /v3/workspaces/WORKSPACE/schedule_dream with the observer, the observed peer and "
    'dream_type "omni". A dream may remove or merge observations in that drawer.'
)
_SCAN_FAILED = (
    "Read the API's log. Before Honcho 3.6.2 that scan could fail on a large install, so upgrade."
)
_UNFINISHED = {DreamEnd.FAILED: "failed", DreamEnd.INTERRUPTED: "was interrupted"}


def _overdue(audit: Audit) -> list[DreamState]:
    late = overdue_dreams(audit)
    enabled = {
        (group.workspace, session)
        for group in (session_groups_of(audit).all if late else ())
        if group.reasoning.effective and group.feature("dream", "enabled")
        for session in (*group.sessions, None)
    }
    return [state for state in late if (state.workspace, state.last_session) in enabled]


def _cause(audit: Audit, state: DreamState, runs: DreamRuns | None) -> tuple[str, str]:
    """What the rows show of it, and the fix where the usual one does not apply."""
    if runs and (ended := _UNFINISHED.get(runs.last_status)):
        cause = f" Its last dream, begun at {minute(runs.last_started_at)}, {ended}."
        return cause, f"Read the deriver's log for that time and fix the cause. Then {_SCHEDULE}"
    if first_value(audit.settings.servers, "DERIVER_SCHEDULER") == "api":
        if state.last_session is None:
            cause = " Its newest observation has no session, so the API's scan passes it over."
            return cause, f"Give conclusions a session_id, or {_SCHEDULE}"
        cause = " With DERIVER_SCHEDULER=api, the API's scan for due dreams should have queued it."
        return cause, f"{_SCAN_FAILED} Meanwhile, {_SCHEDULE}"
    if state.never_scheduled(audit.settings.thresholds):
        posted = min(state.posted_since, state.undreamt)
        cause = (
            f" {posted:,} came through the API, and by default only the deriver schedules dreams."
        )
        return cause, f"Wait until the deriver next writes to this drawer, or {_SCHEDULE}"
    return "", ""


def find(audit: Audit) -> Found:
    thresholds = audit.settings.thresholds
    if not thresholds.dream_enabled:
        raise Skipped("dreams are turned off on the server")
    runs = {row.drawer: row for row in dream_runs(audit)}
    for workspace, states in by_workspace(_overdue(audit)).items():
        for state in states:
            cause, fix = _cause(audit, state, runs.get(state.drawer))
            yield CHECK.finding(
                workspace,
                [state.drawer.argument],
                f"A dream is overdue in {state.drawer}, which has {state.undreamt:,} new "
                f"observations and has been idle for {duration(audit.scope.age(state.active_at))}. "
                f"One is due at {thresholds.dream_documents:,}.{cause}",
                fix=fix,
                rows=[("drawer", state.drawer.argument)],
                extent=Extent(newest=state.last_dream_at),
                more=["pipeline"],
            )
