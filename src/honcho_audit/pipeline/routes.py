"""Today's routing, in the form that queries/pipeline/states.sql takes."""

from honcho_audit.audit import Audit


def observed_speakers(audit: Audit) -> dict[str, list[str]]:
    routes = [
        (room.workspace, session, member.peer)
        for room in audit.all_rooms
        for member in room.members
        if member.spoke and room.observers_of(member.peer)
        for session in room.sessions
    ]
    names = ("route_workspaces", "route_sessions", "route_speakers")
    return {name: [route[position] for route in routes] for position, name in enumerate(names)}
