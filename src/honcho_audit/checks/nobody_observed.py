from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.routing import Room, sessions_of
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, counted, listed, named

CHECK = Check(
    id="nobody-observed",
    rank=13,
    stage="queue",
    severity=Severity.ERROR,
    finds="A session has talk and reasoning is on, but every active member has observe_me false.",
    cost="Nothing said there is queued, so it never becomes memory.",
    fix="Set observe_me for the peer who should be remembered; `audit config` prints the call. "
    "Earlier messages are not derived afterwards. If this is intended, turn reasoning off there.",
    limits="Rests on today's settings, which may have been different when the messages came.",
)


def is_unobserved(room: Room) -> bool:
    observed = any(member.observe_me.value for member in room.participants)
    return bool(room.messages and room.participants and room.reasoning.value and not observed)


def find(audit: Audit) -> Iterator[Finding]:
    for workspace, all_rooms in audit.rooms.items():
        if rooms := list(filter(is_unobserved, all_rooms)):
            sessions = sessions_of(rooms)
            members = sorted(
                {f"{m.peer} ({m.observe_me.layer} setting)" for r in rooms for m in r.participants}
            )
            yield CHECK.finding(
                workspace,
                listed(sessions),
                f"Nobody is observed in {named('session', sessions)}, with "
                f"{counted(sum(room.messages for room in rooms), 'message')}: observe_me is false "
                f"for {listed(members)}.",
                len(sessions),
                key="",
                evidence=sessions,
                more=command("config", workspace=workspace),
            )
