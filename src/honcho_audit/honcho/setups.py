"""Sessions folded by their settings, whoever sits in them."""

from collections.abc import Sequence

from ..records import Record, by_workspace, grouped
from .comparison import Comparison
from .roles import Role
from .routing import Member, SessionGroup, Setting, sessions_of


class Seat(Record):
    role: Role | None
    is_scope: bool
    observe_me: Setting
    observe_others: Setting
    differs: bool


class SeatHolders(Record):
    seat: Seat
    peers: Sequence[str]
    observed: bool
    other_observers: Sequence[str]


class Setup(Record):
    sessions: Sequence[str]
    reasoning: Setting
    seats: Sequence[SeatHolders]


def setups_of(groups: list[SessionGroup], comparison: Comparison) -> dict[str, list[Setup]]:
    """By workspace. Those that differ from the reference come first, then the commonest."""
    differing = {(id(d.group), d.member.peer) for d in comparison.differences}

    def seat(group: SessionGroup, member: Member) -> Seat:
        role = comparison.roles.get(group.workspace, {}).get(member.peer)
        differs = (id(group), member.peer) in differing
        return Seat(role, member.is_scope, member.observe_me, member.observe_others, differs)

    def kind(group: SessionGroup) -> object:
        seats = frozenset(seat(group, member) for member in group.members if member.active)
        return group.reasoning.effective or group.reasoning.layer, seats

    def setup(alike: list[SessionGroup]) -> Setup:
        present = ((group, member) for group in alike for member in group.members if member.active)
        seats = []
        for place, sitters in grouped(present, lambda pair: seat(*pair)).items():
            routes = [(member.peer, group.observers_of(member.peer)) for group, member in sitters]
            others = sorted({name for peer, names in routes for name in names if name != peer})
            seats.append(SeatHolders(place, sorted(dict(routes)), bool(routes[0][1]), others))
        return Setup(sessions_of(alike), alike[0].reasoning, seats)

    return {
        workspace: sorted(
            map(setup, grouped(its_groups, kind).values()),
            key=lambda s: (not any(row.seat.differs for row in s.seats), -len(s.sessions)),
        )
        for workspace, its_groups in by_workspace(groups).items()
    }
