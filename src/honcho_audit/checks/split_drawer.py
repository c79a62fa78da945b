from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.drawer import Drawer
from honcho_audit.honcho.routing import Room, sessions_of
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, listed, named

CHECK = Check(
    id="split-drawer",
    rank=10,
    stage="drawer",
    severity=Severity.ERROR,
    finds="Two or more speakers in a session are derived, and no member observes another.",
    cost="A recall reads one drawer, so it gets one side of the conversation and never both.",
    fix="Have the client ask each speaker's own drawer. Turning on observe_others copies no "
    "history, and its new drawer is read only with a target.",
    limits="Rests on today's settings. Scopes do not count as observers. Silent when the known "
    "readers cover every speaker. claude-honcho and Codex set sessions up this way by default.",
    cause="split",
)


def derived_speakers(room: Room) -> list[str]:
    return [m.peer for m in room.participants if m.spoke and room.observers_of(m.peer)]


def split_rooms(audit: Audit, workspace: str) -> list[Room]:
    def is_split(room: Room) -> bool:
        speakers = derived_speakers(room)
        unread = any(
            all(
                Drawer(workspace, o, speaker) not in audit.readers
                for o in room.observers_of(speaker)
            )
            for speaker in speakers
        )
        observing = any(member.observe_others.value for member in room.participants)
        return len(speakers) > 1 and unread and not observing

    return list(filter(is_split, audit.rooms.get(workspace, ())))


def split_drawers(audit: Audit, workspace: str) -> list[Drawer]:
    """The own drawers that a split leaves memory in, largest first."""
    speakers = {s for room in split_rooms(audit, workspace) for s in derived_speakers(room)}
    drawers = [Drawer(workspace, speaker, speaker) for speaker in speakers]
    return sorted(drawers, key=lambda drawer: (-audit.size_of(drawer), drawer))


def find(audit: Audit) -> Iterator[Finding]:
    for workspace in audit.rooms:
        if not (rooms := split_rooms(audit, workspace)):
            continue
        sessions = sessions_of(rooms)
        sizes = {d.observer: audit.size_of(d) for d in split_drawers(audit, workspace)}
        yield CHECK.finding(
            workspace,
            listed(sizes),
            f"In {named('session', sessions)}, no speaker observes another. Memory is split "
            f"between the own drawers of {listed(f'{s} ({sizes[s]:,})' for s in sizes)}. "
            "claude-honcho and Codex default to this.",
            len(sessions),
            key="",
            evidence=sessions,
            more=command("config", workspace=workspace),
        )
