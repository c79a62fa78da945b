"""What is said of a session that holds several projects."""

from collections.abc import Mapping

from ...text import counted

HOW_TO_SPLIT = (
    "If they should stay apart, have the client name a session after each project (claude-honcho: "
    "sessionStrategy per-directory) and limit recall to it, or give each a workspace. Keep the old "
    "session: deleting it deletes its memory."
)
_MOST_LISTED = 5


def mixes(session: str, projects: Mapping[str, int]) -> str:
    return f"Session {session} holds the talk of {counted(len(projects), 'project')}"


def project_list(projects: Mapping[str, int]) -> str:
    shown = [f"{name} ({count:,})" for name, count in list(projects.items())[:_MOST_LISTED]]
    return ", ".join(shown) + (", …" if len(projects) > _MOST_LISTED else "")
