"""Which peers are agents and which are users. Honcho records neither, so this infers it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any, Literal

from ..records import Record
from .routing import MEMBER_SETTINGS, Member, SessionGroup

# The names that Honcho's clients choose when the user sets none.
_CLIENT_AGENT = re.compile(r"claude|codex|opencode|openclaw|agent-.+|hermes(_.+)?")
AGENT_NAMES = f"^(?:{_CLIENT_AGENT.pattern})$"
_CLIENT_USER = re.compile(r"owner|user|user-.+|\d{5,}")


class Role(Record):
    kind: Literal["agent", "user", "undecided"]
    basis: Literal["reference", "named", "inferred"]


class Standard(Record):
    """The reference agent's commonest settings, and those of the peers it talks to."""

    workspace: str
    peer: str
    by_role: dict[str, dict[str, bool]]


def is_agent_name(peer: str) -> bool:
    return bool(_CLIENT_AGENT.fullmatch(peer))


def has_agent_fingerprint(member: Member) -> bool:
    return member.wrote_as_agent or is_agent_name(member.peer)


def looks_like_agent(member: Member) -> bool:
    """Without a reference: a fingerprint, or watching others without being watched."""
    watcher = member.observe_others.effective and not member.observe_me.effective
    return watcher or has_agent_fingerprint(member)


def role_in_session(
    peer: str, configuration: Any, agents: Collection[str]
) -> Literal["agent", "user", "undecided"]:
    """From a name and one session's settings, for checks that do not load every session."""
    member = Member(peer, None, configuration, True, False, spoke=True, wrote_as_agent=False)
    if peer in agents or looks_like_agent(member):
        return "agent"
    watched_only = member.observe_me.effective and member.observe_others.stored is False
    return "user" if watched_only or _CLIENT_USER.fullmatch(peer) else "undecided"


def assign_roles(
    groups: list[SessionGroup], reference: str, agents: Collection[str]
) -> dict[str, Role]:
    """Roles in one workspace. A peer with no sign either way gets no entry."""
    signs: dict[str, set[Literal["agent", "user"]]] = defaultdict(set)
    members = [member for group in groups for member in group.participants]
    known_agents = {reference, *agents}
    in_groups: set[str] = set()
    for group in groups:
        if any(member.peer in known_agents for member in group.participants):
            others = {
                m.peer for m in group.participants if not has_agent_fingerprint(m)
            } - known_agents
            in_groups |= others
            if len(others) == 1:
                signs[others.pop()].add("user")
    if not agents:
        users = set(signs)
        for group in groups:
            speakers = {member.peer for member in group.participants if member.spoke}
            if len(speakers) == 2 and not group.member(reference):
                for speaker in speakers:
                    if (speakers - {speaker}) <= users:
                        signs[speaker].add("agent")
        for member in members:
            if has_agent_fingerprint(member):
                signs[member.peer].add("agent")
            elif _CLIENT_USER.fullmatch(member.peer):
                signs[member.peer].add("user")
    # Another agent can sit in a group too, so that counts only where nothing else is known.
    signs |= {peer: {"user"} for peer in in_groups - set(signs)}
    roles = {
        peer: Role(next(iter(kinds)) if len(kinds) == 1 else "undecided", "inferred")
        for peer, kinds in signs.items()
    }
    roles |= {peer: Role("agent", "named") for peer in agents}
    return roles | {reference: Role("agent", "reference")}


def standard_of(
    groups: list[SessionGroup], reference: str, roles: dict[str, Role]
) -> Standard | None:
    own = [
        (group, member)
        for group in groups
        for member in group.participants
        if member.peer == reference and len(group.participants) > 1
    ]
    if not own:
        return None
    users = [
        (group, member)
        for group, _ in own
        for member in group.participants
        if member.peer in roles and roles[member.peer].kind == "user"
    ]
    by_role = {"agent": _commonest(own)} | ({"user": _commonest(users)} if users else {})
    return Standard(groups[0].workspace, reference, by_role)


def _commonest(places: Iterable[tuple[SessionGroup, Member]]) -> dict[str, bool]:
    votes: Counter[tuple[bool, ...]] = Counter()
    for group, member in places:
        votes[tuple(member.setting(name).effective for name in MEMBER_SETTINGS)] += len(
            group.sessions
        )
    # A tie goes to the setting that observes more.
    winner = max(votes, key=lambda values: (votes[values], values))
    return dict(zip(MEMBER_SETTINGS, winner, strict=True))
