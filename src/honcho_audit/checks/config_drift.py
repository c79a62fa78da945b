from collections import Counter, defaultdict
from collections.abc import Iterator

from ..analysis import Audit, session_groups_of
from ..findings import ROUTING, Check, Found, of_kind, rows_named
from ..honcho import MEMBER_SETTINGS, Change, Repair
from ..honcho.plugins import self_observers
from ..records import by_workspace
from ..states import Severity, Stage
from ..text import counted, named

CHECK = Check(
    "config-drift",
    14,
    Stage.DRAWER,
    Severity.WARNING,
    also_in=ROUTING,
    expects="a peer has the same settings in all its sessions",
)


def drifts(audit: Audit) -> Iterator[tuple[Change, int]]:
    """The change that gives the odd sessions the usual value, and how many sessions have that."""
    seen: dict[tuple[str, str, str], dict[bool, list[str]]] = defaultdict(lambda: defaultdict(list))
    groups = session_groups_of(audit).all
    # A user of one session cannot drift, and in a large install that is nearly everyone.
    seats = Counter(member.peer for group in groups for member in group.participants)
    for group in groups:
        if group.dormant or group.of_subagent or not group.reasoning.effective:
            continue
        for member in (member for member in group.participants if seats[member.peer] > 1):
            for name in MEMBER_SETTINGS if len(group.participants) > 1 else ("observe_me",):
                seen[group.workspace, member.peer, name][member.setting(name).effective] += (
                    group.sessions
                )
    # Sessions from before config schema 2 keep their flags, and need no repair.
    for peer in self_observers(audit.settings.clients, audit.settings.readers):
        seen.pop((*peer, "observe_others"), None)
    for client in (client for client in audit.settings.clients if client.schema > 1):
        seen.pop((client.workspace or "", client.agent or "", "observe_me"), None)
    for place, sessions in sorted(seen.items()):
        if len(sessions) > 1:
            usual = len(sessions[True]) >= len(sessions[False])
            yield Change(*place, usual, sorted(sessions[not usual])), len(sessions[usual])


def find(audit: Audit) -> Found:
    usual_sessions = dict(drifts(audit))
    for workspace, changes in by_workspace(usual_sessions).items():
        for change in changes:
            yield CHECK.finding(
                workspace,
                [change.peer],
                f"{change.peer} has {change.setting} {str(not change.value).lower()} in "
                f"{named('session', change.sessions)}, and {str(change.value).lower()} in "
                f"{counted(usual_sessions[change], 'other')}.",
                len(change.sessions),
                keys=[f"{change.setting} of {change.peer}"],
                rows=of_kind("session", change.sessions),
                extent=rows_named(change.sessions),
                more=["config"],
                repair=Repair(changes=[change] if change.value else []),
            )
