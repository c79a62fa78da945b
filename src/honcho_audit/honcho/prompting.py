"""Whose messages make a client recall from a drawer. Honcho records no such thing."""

from collections.abc import Collection

from .drawer import Drawer
from .roles import assign_roles, looks_like_agent
from .routing import SessionGroup

NEVER_ASKED = (
    "<prior_memory_file>", "<prior_conversation_history>", "<ai_identity_seed>",
    "[continued] ", "[Git External] ", "[Session ended] ", "[Tool] ", "[tool] ",
)  # fmt: skip
"""How messages open that clients store under a speaker's name without a recall."""


def agents_in(groups: list[SessionGroup], reference: str, named: Collection[str]) -> set[str]:
    """In one workspace. Honcho's scopes count, since they too only listen."""
    roles = assign_roles(groups, reference, named)
    members = (member for group in groups for member in group.members)
    by_looks = {member.peer for member in members if member.is_scope or looks_like_agent(member)}
    return by_looks | {peer for peer, role in roles.items() if role.kind == "agent"}


def prompters(drawer: Drawer, group: SessionGroup, agents: Collection[str]) -> list[str]:
    """The person whom the drawer is about or who keeps it. For agents alone, everyone else."""
    people = [member.peer for member in group.members if member.spoke and member.peer not in agents]
    person = next((p for p in (drawer.observed, drawer.observer) if p not in agents), None)
    return [peer for peer in people if person in (None, peer)]
