from ..analysis import Audit, dream_states, rooms_of
from ..findings import Check, Combined, Found, Skipped
from ..honcho import DreamState
from ..records import by_workspace
from ..states import Severity, Stage
from ..text import duration, listed

CHECK = Check("dream-overdue", 50, Stage.DERIVER, Severity.WARNING, also_in=["pipeline"])


def _overdue(audit: Audit) -> list[DreamState]:
    thresholds = audit.settings.thresholds
    late = [state for state in dream_states(audit) if state.overdue(audit.scope.as_of, thresholds)]
    enabled = {
        (room.workspace, session)
        for room in (rooms_of(audit).all if late else ())
        if room.reasoning.effective and room.feature("dream", "enabled")
        for session in (*room.sessions, None)
    }
    return [state for state in late if (state.workspace, state.last_session) in enabled]


def find(audit: Audit) -> Found:
    thresholds = audit.settings.thresholds
    if not thresholds.dream_enabled:
        raise Skipped("dreams are turned off on the server")
    for workspace, states in by_workspace(_overdue(audit)).items():
        combined = Combined(listed(state.drawer.argument for state in states), len(states))
        for state in states:
            yield CHECK.finding(
                workspace,
                [state.drawer.argument],
                f"A dream is overdue in {state.drawer}, which has {state.undreamt:,} new "
                f"observations and has been idle for {duration(audit.scope.age(state.active_at))}. "
                f"One is due at {thresholds.dream_documents:,}.",
                rows=[("drawer", state.drawer.argument)],
                more=["pipeline"],
                combined=combined,
            )
