"""How each peer's effective settings differ from those of a reference agent."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ..records import Record
from ..states import NotCompared, Severity
from .repairs import Change
from .roles import Role, Standard, assign_roles, standard_of
from .routing import MEMBER_SETTINGS, Member, SessionGroup

DEFAULT_REFERENCE = "hermes"


class Difference(Record):
    group: SessionGroup
    member: Member
    role: Role
    setting: str
    standard: Standard

    @property
    def change(self) -> Change:
        """What would make it like the reference."""
        wanted = not self.member.setting(self.setting).effective
        return Change(
            self.group.workspace, self.member.peer, self.setting, wanted, self.group.sessions
        )

    @property
    def severity(self) -> Severity:
        if self.setting != "observe_others" or not self.change.value or self.role.kind != "agent":
            return Severity.INFO
        return Severity.ERROR if self.role.basis == "named" else Severity.WARNING


@dataclass
class Comparison:
    reference: str
    roles: dict[str, dict[str, Role]] = field(default_factory=dict)
    differences: list[Difference] = field(default_factory=list)
    compared: set[tuple[str, str]] = field(default_factory=set)
    """The (workspace, peer) pairs that were held against a standard."""
    not_compared: dict[str, NotCompared] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def compare(
    groups: dict[str, list[SessionGroup]],
    reference: str,
    agents: Collection[str],
    reference_groups: dict[str, list[SessionGroup]],
) -> Comparison:
    """`reference_groups` ignores the scope, since the reference may talk outside it."""
    home, _, peer = reference.rpartition("/")
    comparison = Comparison(peer)
    everywhere = groups | reference_groups
    roles = {name: assign_roles(everywhere[name], peer, agents) for name in everywhere}
    standards = {
        name: standard
        for name in ([home] if home else everywhere)
        if name in everywhere and (standard := standard_of(everywhere[name], peer, roles[name]))
    }
    for workspace, its_groups in groups.items():
        standard = standards.get(workspace)
        if not standard and agents and len(standards) == 1:
            standard = next(iter(standards.values()))
        if not standard:
            comparison.not_compared[workspace] = _why_no_standard(standards, agents)
            continue
        comparison.roles[workspace] = roles[workspace]
        if standard.workspace != workspace and peer not in agents:
            del roles[workspace][peer]
        elif standard.workspace != workspace:
            roles[workspace][peer] = Role("agent", "named")
        for group, member, role in _comparable(its_groups, roles[workspace], standard):
            comparison.compared.add((workspace, member.peer))
            comparison.differences += [
                Difference(group, member, role, name, standard)
                for name in MEMBER_SETTINGS
                if member.setting(name).effective != standard.by_role[role.kind][name]
            ]
        if not any(name == workspace for name, _ in comparison.compared):
            reason = NotCompared.AGENTS_ALONE if agents else NotCompared.NO_ROLES
            comparison.not_compared[workspace] = reason
    return comparison


def _comparable(
    groups: list[SessionGroup], roles: dict[str, Role], standard: Standard
) -> Iterator[tuple[SessionGroup, Member, Role]]:
    for group in groups:
        # Alone in a session, a peer has nobody to observe.
        if len(group.participants) > 1:
            for member in group.participants:
                role = roles.get(member.peer)
                if role and role.basis != "reference" and role.kind in standard.by_role:
                    yield group, member, role


def _why_no_standard(standards: dict[str, Standard], agents: Collection[str]) -> NotCompared:
    if not standards:
        return NotCompared.NO_REFERENCE
    return NotCompared.SEVERAL_REFERENCES if agents else NotCompared.REFERENCE_ELSEWHERE
