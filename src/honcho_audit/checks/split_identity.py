import re
from collections import defaultdict
from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.honcho.roles import looks_like_agent
from honcho_audit.honcho.routing import Room
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, listed

CHECK = Check(
    id="split-identity",
    rank=23,
    stage="capture",
    severity=Severity.WARNING,
    finds="One person seems to be spread over several peers: a client's fallback names, or "
    "spellings of one name.",
    cost="Each peer has a memory of its own, so what was said as one is unknown to the others.",
    fix="Set the same peerName in every client; in Hermes also pinUserPeer or userPeerAliases. "
    "Honcho cannot merge peers, so earlier memory stays where it is.",
    limits="Platform ids beside one named user, and peers that exist only as the subject of "
    "conclusions, are notes: a bot with several users and notes on a third party look the same.",
    heuristic=True,
)
# What Hermes and claude-honcho call the user when no name is set.
_FALLBACK = re.compile(r"user(-default-.*|-user)?")
_PLATFORM_ID = re.compile(r"(?:user-[a-z]+-|[a-z]+[-_])?(\d{6,})")


def _spelling(name: str) -> str:
    """OpenCode puts `user-` before the lower-cased name."""
    plain = name.casefold().removeprefix("user-")
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", plain) or name


def _suspects(rooms: list[Room], subjects: set[str]) -> Iterator[tuple[str, Severity, set[str]]]:
    partners: dict[str, set[str]] = defaultdict(set)
    for room in rooms:
        names = {member.peer for member in room.members if not member.is_scope}
        for name in names:
            partners[name] |= names - {name}
    members = [member for room in rooms for member in room.members]
    speakers = {member.peer for member in members if member.spoke}
    users = speakers - {member.peer for member in members if looks_like_agent(member)}

    def stand_ins(names: set[str]) -> set[str]:
        """Other users who talk to the same partners and never meet these."""
        met = {partner for name in names for partner in partners[name]}
        return {user for user in users - names - met if partners[user] & met}

    if fallbacks := set(filter(_FALLBACK.fullmatch, users)):
        others = stand_ins(fallbacks)
        # Among many users, a fallback peer cannot be matched with any one of them.
        yield (
            "a client's fallback name",
            Severity.WARNING,
            fallbacks | (others if len(others) <= 3 else set()),
        )
    spellings: dict[str, set[str]] = defaultdict(set)
    for name in speakers | subjects:
        spellings[_spelling(name)].add(name)
    for names in spellings.values():
        if not any(partners[name] & names for name in names & speakers):
            yield "spellings of one name", Severity.WARNING, names
    ids = set(filter(_PLATFORM_ID.fullmatch, users))
    if len(named := stand_ins(ids) - fallbacks) == 1 and len(ids) <= 3:
        yield "platform ids beside one named user", Severity.INFO, ids | named
    if (unmet := subjects - set(partners)) and len(users) == 1:
        yield "peers that never joined a session", Severity.INFO, unmet | users


def find(audit: Audit) -> Iterator[Finding]:
    subjects: dict[str, set[str]] = defaultdict(set)
    for drawer in audit.drawers:
        subjects[drawer.workspace].add(drawer.observed)
    for workspace, rooms in audit.rooms.items():
        groups: dict[tuple[str, Severity], list[list[str]]] = defaultdict(list)
        for sign, severity, names in _suspects(rooms, subjects[workspace]):
            if len(names) > 1:
                groups[sign, severity].append(sorted(names))
        for (sign, severity), found in groups.items():
            peers = [name for names in sorted(found) for name in names]
            yield CHECK.finding(
                workspace,
                listed(peers),
                f"These may be one person ({sign}): "
                f"{'; '.join(listed(names, 4) for names in sorted(found)[:3])}.",
                len(peers),
                key=sign,
                severity=severity,
                evidence=peers,
                more=command("drawers", workspace=workspace),
            )
