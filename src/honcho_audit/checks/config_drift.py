from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.routing import MEMBER_SETTINGS
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, counted, listed, named

CHECK = Check(
    id="config-drift",
    rank=14,
    stage="drawer",
    severity=Severity.WARNING,
    finds="One peer's effective settings differ between its sessions.",
    cost="The same conversation is remembered in one session and not in another.",
    fix="Set the flag in each odd session; `audit config` prints the call. Changing a client's "
    "mode does not reach sessions that already exist.",
    limits="Null and missing count as the default. Left out: departed members, sessions with "
    "reasoning off, sessions idle for 30 days, OpenClaw's subagent sessions, and observe_others "
    "where the peer is alone.",
)


@dataclass(frozen=True)
class Drift:
    workspace: str
    peer: str
    setting: str
    usual: bool
    usual_sessions: int
    odd_sessions: list[str]


def drifts(audit: Audit) -> list[Drift]:
    seen: dict[tuple[str, str, str], dict[bool, list[str]]] = defaultdict(lambda: defaultdict(list))
    for room in audit.all_rooms:
        if room.dormant or room.of_subagent or not room.reasoning.value:
            continue
        for member in room.participants:
            for name in MEMBER_SETTINGS if len(room.participants) > 1 else ("observe_me",):
                seen[room.workspace, member.peer, name][member.setting(name).value] += room.sessions
    found = []
    for place, sessions in sorted(seen.items()):
        if len(sessions) > 1:
            usual = len(sessions[True]) >= len(sessions[False])
            found.append(Drift(*place, usual, len(sessions[usual]), sorted(sessions[not usual])))
    return found


def find(audit: Audit) -> Iterator[Finding]:
    for workspace, found in by_workspace(drifts(audit)).items():
        sessions = sorted({session for drift in found for session in drift.odd_sessions})
        sentences = [
            f"{d.peer} has {d.setting} {str(not d.usual).lower()} in "
            f"{named('session', d.odd_sessions)}, and {str(d.usual).lower()} in "
            f"{counted(d.usual_sessions, 'other')}."
            for d in found[:3]
        ]
        if found[3:]:
            sentences.append(f"So it is with {counted(len(found[3:]), 'more setting')}.")
        yield CHECK.finding(
            workspace,
            listed(sorted({drift.peer for drift in found})),
            " ".join(sentences),
            len(sessions),
            key="",
            evidence=sessions,
            more=command("config", workspace=workspace),
        )
