"""The sessions in scope with their members' settings, and how those compare."""

import sys
from typing import Any

from ..errors import RunStoppedError, UsageError
from ..honcho import DEFAULT_REFERENCE, Comparison, Member, SessionGroup, compare, looks_like_agent
from ..honcho.plugins import self_observers
from ..present.sentences import gaps
from ..records import Record, by_workspace, columns
from ..settings.scope import UNSCOPED
from .audit import Audit, once, require, workspaces_with

# Honcho itself allows 10, unless SESSION_OBSERVERS_LIMIT is raised.
MOST_OBSERVERS = 200


class SessionGroups(Record):
    all: list[SessionGroup]
    by_workspace: dict[str, list[SessionGroup]]

    @property
    def warnings(self) -> list[str]:
        seats = ((group.workspace, member) for group in self.all for member in group.members)
        odd = {f"{place}/{m.peer} ({name})" for place, m in seats for name in m.odd_settings()}
        return [gaps.odd_settings(sorted(odd))] if odd else []

    def agents(self) -> set[tuple[str, str]]:
        return {(r.workspace, m.peer) for r in self.all for m in r.members if looks_like_agent(m)}


def load_session_groups(audit: Audit, *, talk: bool, **scope: Any) -> list[SessionGroup]:
    """Without `talk`, messages are not scanned and nobody is marked as having spoken."""
    # With a session for each user, the same agent and settings would be held once per user.
    values: dict[str, Any] = {}
    latest: dict[str, Member] = {}

    def shared(columns: dict[str, Any]) -> dict[str, Any]:
        return {name: values.setdefault(repr(value), value) for name, value in columns.items()}

    def member(peer: str, **columns: Any) -> Member:
        columns, known = shared(columns), latest.get(peer)
        if not known or any(getattr(known, name) is not value for name, value in columns.items()):
            latest[peer] = Member(sys.intern(peer), **columns)
        return latest[peer]

    def group(members: list[dict[str, Any]], sessions: list[str], **columns: Any) -> SessionGroup:
        seats, default = [member(**m) for m in members], audit.settings.thresholds.deriver_enabled
        return SessionGroup(
            sessions=sessions, members=seats, reasoning_default=default, **shared(columns)
        )

    return list(audit.db.stream("session_groups", group, talk=talk, **{"sessions": None} | scope))


@once
def session_groups_of(audit: Audit) -> SessionGroups:
    groups = load_session_groups(audit, talk=True)
    for group in (group for group in groups if group.observer_count > MOST_OBSERVERS):
        raise RunStoppedError(
            f"Session {group.sessions[0]} in workspace {group.workspace} has "
            f"{group.observer_count:,} observers, which is over the limit of {MOST_OBSERVERS}: "
            "each has a drawer for every member.",
            "Audit the rest with -w or -s. `trace`, `grep` and `messages` have no such limit.",
        )
    return SessionGroups(groups, by_workspace(groups))


@once
def comparison_of(audit: Audit) -> Comparison:
    reference, agents, scope = audit.settings.reference, audit.settings.agents, audit.scope
    home, _, peer = (reference or "").rpartition("/")
    require(audit, "workspace", home or None)
    require(audit, "peer", peer if reference else None, home or None)
    for agent in agents:
        require(audit, "peer", agent)
    if home and scope.workspace not in (None, home) and not agents:
        raise UsageError(
            f"The reference is in workspace {home}, which is not the one audited.",
            "Name the agents to compare with --agent.",
        )
    # The reference and the signs of a role may lie outside the scope.
    workspace, wider = None if home or agents else scope.workspace, {}
    if scope.narrowed or workspace != scope.workspace:
        wider = by_workspace(load_session_groups(audit, talk=True, **UNSCOPED, workspace=workspace))
    result = compare(
        session_groups_of(audit).by_workspace, reference or DEFAULT_REFERENCE, agents, wider
    )
    absent = [name for name in agents if not workspaces_with(audit, "peer", name, scope.workspace)]
    result.warnings += [gaps.agent_is_elsewhere(name, scope.workspace) for name in absent]
    return _without_schema_2(result, self_observers(audit.settings.clients, audit.settings.readers))


def _without_schema_2(comparison: Comparison, by_design: set[tuple[str, str]]) -> Comparison:
    kept, spared = [], set()
    for difference in comparison.differences:
        place = (difference.group.workspace, difference.member.peer)
        if (
            place in by_design
            and difference.setting == "observe_others"
            and difference.change.value
        ):
            spared.add(difference.member.peer)
        else:
            kept.append(difference)
    comparison.differences = kept
    if spared:
        comparison.warnings.append(gaps.off_by_design(sorted(spared)))
    return comparison


def observed_speakers(audit: Audit) -> dict[str, list[str]]:
    """Today's routing, in the form that queries/state/underived.sql takes."""
    routes = [
        (group.workspace, session, member.peer)
        for group in session_groups_of(audit).all
        for member in group.members
        if member.spoke and group.observers_of(member.peer)
        for session in group.sessions
    ]
    return columns(routes, "route_workspaces", "route_sessions", "route_speakers")
