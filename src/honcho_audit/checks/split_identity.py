import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..analysis import Audit, session_groups_of
from ..findings import Check, Found, of_kind, rows_named
from ..honcho import SessionGroup, looks_like_agent
from ..records import columns
from ..states import Severity, Stage
from ..text import listed

CHECK = Check(
    "split-identity",
    23,
    Stage.CAPTURE,
    Severity.WARNING,
    heuristic=True,
    expects="each person has one peer",
)
# What Hermes and claude-honcho call the user when no name is set.
_FALLBACK = re.compile(r"user(-default-.*|-user)?")
_PLATFORM_ID = re.compile(r"(?:user-[a-z]+-|[a-z]+[-_])?(\d{6,})")


def _spelling(name: str) -> str:
    """OpenCode puts `user-` before the lower-cased name."""
    plain = name.casefold().removeprefix("user-")
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", plain) or name


def _suspects(
    groups: list[SessionGroup], subjects: set[str]
) -> Iterator[tuple[str, Severity, set[str]]]:
    partners: dict[str, set[str]] = defaultdict(set)
    for group in groups:
        names = {member.peer for member in group.members if not member.is_scope}
        for name in names:
            partners[name] |= names - {name}
    members = [member for group in groups for member in group.members]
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


def find(audit: Audit) -> Found:
    seats = (
        (group.workspace, member)
        for group in session_groups_of(audit).all
        for member in group.members
    )
    speakers = {(workspace, member.peer) for workspace, member in seats if member.spoke}
    values = columns(speakers, "workspaces", "speakers")
    rows = audit.db.stream("checks/split_identity", dict[str, Any], **values)
    subjects = {row["workspace"]: set(row["peers"]) for row in rows}
    for workspace, groups in session_groups_of(audit).by_workspace.items():
        by_sign: dict[tuple[str, Severity], list[list[str]]] = defaultdict(list)
        for sign, severity, alike in _suspects(groups, subjects.get(workspace, set())):
            if len(alike) > 1:
                by_sign[sign, severity].append(sorted(alike))
        for (sign, severity), found in by_sign.items():
            for names in sorted(found):
                yield CHECK.finding(
                    workspace,
                    names,
                    f"{len(names)} peers may be one person: {listed(names, 4)} ({sign}).",
                    len(names),
                    keys=[f"{sign}: {name}" for name in names],
                    severity=severity,
                    rows=of_kind("peer", names),
                    extent=rows_named(names),
                    more=["drawers"],
                )
