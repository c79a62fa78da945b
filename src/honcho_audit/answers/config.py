"""`audit config`: who observes whom, and how that differs from the reference agent."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..analysis import Audit, comparison_of, require_rows, session_groups_of, size_of
from ..analysis.repair.advice import Feasible, feasible
from ..checks.catalog import checks_of
from ..checks.config_drift import drifts
from ..checks.merged_guard import merged_peers_opened_by
from ..checks.running import run_checks
from ..honcho import (
    MEMBER_SETTINGS,
    Difference,
    Drawer,
    Layer,
    Setting,
    Setup,
    merged,
    setups_of,
)
from ..present.sentences.gaps import not_compared
from ..present.sentences.repairs import limits_of
from ..records import Record, ScreenOnly
from ..states import Severity
from .base import Answer, cut


class RouteRow(Record):
    workspace: str
    session: str
    speaker: str
    observers: Sequence[str]
    settings: Mapping[str, Setting]


class DifferenceRow(Record):
    workspace: str
    session: str
    peer: str
    setting: str
    value: bool
    reference_value: bool
    stored: Any
    layer: Layer
    role: str
    role_basis: str
    severity: Severity
    repair: str | None
    note: str


class RoleRow(Record):
    workspace: str
    peer: str
    role: str
    basis: str


class ConfigAnswer(Answer, kw_only=True):
    routes: Sequence[RouteRow]
    differences: Sequence[DifferenceRow]
    roles: Sequence[RoleRow]
    not_compared: Mapping[str, str]
    compared: ScreenOnly[bool]
    lacking: ScreenOnly[Mapping[str, str]]
    """The agents without observe_others, each with the reference that has it."""
    setups: ScreenOnly[Mapping[str, Sequence[Setup]]]
    needed: ScreenOnly[Sequence[Feasible]]
    options: ScreenOnly[Sequence[Feasible]]
    """What would remove each difference and drift, be it a fault or not."""
    sizes: ScreenOnly[Mapping[Drawer, int]]


def config_answer(audit: Audit) -> ConfigAnswer:
    groups, limit = session_groups_of(audit), audit.settings.limit_or(None)
    if not any(group.participants for group in groups.all):
        require_rows(audit)
    comparison = comparison_of(audit)
    findings, checks = run_checks(audit, checks_of("config"))
    routes = sorted(_routes(audit), key=lambda row: (row.workspace, row.session, row.speaker))
    differences = [row for difference in comparison.differences for row in _rows(audit, difference)]
    differences.sort(key=lambda row: (row.workspace, row.session, row.peer, row.setting))
    possible = [*(d.change for d in comparison.differences), *(c for c, _ in drifts(audit))]
    possible = [change for change in possible if not merged_peers_opened_by(audit, change)]
    faults = [d for d in comparison.differences if d.severity is not Severity.INFO]
    return ConfigAnswer(
        routes=routes[:limit],
        differences=differences[:limit],
        roles=[
            RoleRow(workspace, peer, role.kind, role.basis)
            for workspace, roles in comparison.roles.items()
            for peer, role in sorted(roles.items())
        ],
        not_compared={
            workspace: not_compared(reason, comparison.reference)
            for workspace, reason in comparison.not_compared.items()
        },
        compared=bool(comparison.compared),
        lacking={difference.member.peer: difference.standard.peer for difference in faults},
        setups=setups_of(groups.all, comparison),
        needed=feasible(audit, merged(c for f in findings for c in f.repair.changes)),
        options=feasible(audit, merged(possible)),
        sizes={drawer: size_of(audit, drawer) for f in findings for drawer in f.repair.ask},
        findings=findings,
        checks=checks,
        lists={
            "routes": cut(routes[:limit], len(routes)),
            "differences": cut(differences[:limit], len(differences)),
        },
    )


def _routes(audit: Audit) -> Iterator[RouteRow]:
    for group in session_groups_of(audit).all:
        for member in (m for m in group.participants if audit.scope.peer in (None, m.peer)):
            settings = {name: member.setting(name) for name in MEMBER_SETTINGS}
            shared = (group.observers_of(member.peer), settings | {"reasoning": group.reasoning})
            yield from (RouteRow(group.workspace, s, member.peer, *shared) for s in group.sessions)


def _rows(audit: Audit, difference: Difference) -> Iterator[DifferenceRow]:
    change, role = difference.change, difference.role
    setting = difference.member.setting(change.setting)
    is_advisable = change.advisable and not merged_peers_opened_by(audit, change)
    for session in change.sessions:
        yield DifferenceRow(
            workspace=change.workspace,
            session=session,
            peer=change.peer,
            setting=change.setting,
            value=setting.effective,
            reference_value=change.value,
            stored=setting.stored,
            layer=setting.layer,
            role=role.kind,
            role_basis=role.basis,
            severity=difference.severity,
            repair=change.call(session).curl if is_advisable else None,
            note=limits_of(change),
        )
