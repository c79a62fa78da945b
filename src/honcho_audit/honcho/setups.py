"""Sessions folded by their settings, whoever sits in them."""

from collections.abc import Sequence

from ..records import Record, by_workspace, grouped
from .comparison import Comparison
from .roles import Role
from .routing import Member, Room, Setting, sessions_of


class Seat(Record):
    role: Role | None
    is_scope: bool
    observe_me: Setting
    observe_others: Setting
    differs: bool


class Sitters(Record):
    seat: Seat
    peers: Sequence[str]
    observed: bool
    other_observers: Sequence[str]


class Setup(Record):
    sessions: Sequence[str]
    reasoning: Setting
    seats: Sequence[Sitters]


def setups_of(rooms: list[Room], comparison: Comparison) -> dict[str, list[Setup]]:
    """By workspace. Those that differ from the reference come first, then the commonest."""
    differing = {(id(d.room), d.member.peer) for d in comparison.differences}

    def seat(room: Room, member: Member) -> Seat:
        role = comparison.roles.get(room.workspace, {}).get(member.peer)
        differs = (id(room), member.peer) in differing
        return Seat(role, member.is_scope, member.observe_me, member.observe_others, differs)

    def kind(room: Room) -> object:
        seats = frozenset(seat(room, member) for member in room.members if member.active)
        return room.reasoning.effective or room.reasoning.layer, seats

    def setup(alike: list[Room]) -> Setup:
        present = ((room, member) for room in alike for member in room.members if member.active)
        seats = []
        for place, sitters in grouped(present, lambda pair: seat(*pair)).items():
            routes = [(member.peer, room.observers_of(member.peer)) for room, member in sitters]
            others = sorted({name for peer, names in routes for name in names if name != peer})
            seats.append(Sitters(place, sorted(dict(routes)), bool(routes[0][1]), others))
        return Setup(sessions_of(alike), alike[0].reasoning, seats)

    return {
        workspace: sorted(
            map(setup, grouped(its_rooms, kind).values()),
            key=lambda s: (not any(row.seat.differs for row in s.seats), -len(s.sessions)),
        )
        for workspace, its_rooms in by_workspace(rooms).items()
    }
