"""What an answer left out or had to assume."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ...states import NotCompared
from ...text import counted, listed

_MOST_NAMED = 10

WITHOUT_A_DATABASE = (
    "Without a database, these were left out: how much each drawer holds, whether the sessions "
    "agree with the files, and users that no file names. Add --dsn or --dump."
)
LOG_IS_NOT_NARROWED = (
    "The log's calls are those of the whole server: -w, -s and -p cannot narrow them."
)
TRANSCRIPTS_ARE_NOT_NARROWED = "A transcript names no peers, so -p was not applied."
SIDES_MAY_BE_SWAPPED = "BEFORE is newer than AFTER. Are the two the wrong way round?"
LEFT_OUT_BY_CHOICE = "left out by --only or --skip"
_NOT_COMPARED = {
    NotCompared.NO_REFERENCE: "no reference: {peer} shares no session; use --reference",
    NotCompared.SEVERAL_REFERENCES: "{peer} is in several workspaces; use --reference "
    "WORKSPACE/PEER",
    NotCompared.REFERENCE_ELSEWHERE: "{peer} is not there; --agent compares across workspaces",
    NotCompared.AGENTS_ALONE: "no named agent shares a session there",
    NotCompared.NO_ROLES: "no other peer's role is known; use --agent",
}


def not_compared(reason: NotCompared, reference: str) -> str:
    return _NOT_COMPARED[reason].format(peer=reference)


def odd_settings(places: Sequence[str]) -> str:
    return (
        f"{counted(len(places), 'stored setting')} of an unexpected type: {listed(places)}. "
        'Spellings such as "true" count as Honcho reads them, anything else as unset.'
    )


def agent_is_elsewhere(agent: str, workspace: str | None) -> str:
    return f"Agent {agent} is not in workspace {workspace}."


def off_by_design(agents: Sequence[str]) -> str:
    return (
        f"Unlike the reference, observe_others is off for {listed(agents)}. Config schema 2 means "
        "it to be."
    )


def dream_history_denied(tables: Sequence[str]) -> str:
    return f"Dream history was not read: this role may not SELECT {listed(tables)}."


def no_charts(error: Exception) -> str:
    return f"The charts are left out. {error}"


def no_client_in(path: Path) -> str:
    return f"{path} names no Honcho client."


def no_api_service(path: Path) -> str:
    return (
        f"{path} has no service for Honcho's API, which is what runs chat. The levels shown are "
        "those of its deriver."
    )


def env_file_is_missing(path: Path) -> str:
    return f"{path}, a service's env_file, is not here, so what it sets is unknown."


def client_left_out(problem: str) -> str:
    return f"Left out: {problem}"


def unreadable_places(places: Iterable[tuple[Path, int, str]]) -> str:
    """Each has a path, how often it failed there, and why."""
    names = [f"{path} ({f'{n:,} ' if n > 1 else ''}{reason})" for path, n, reason in places]
    where = f"{counted(len(names), 'place')}: {listed(names, _MOST_NAMED)}"
    return f"Not read, in whole or part, {where}."


def saving_is_off(client: str, turns: int) -> str:
    return (
        f"Not counted as lost, since {client}'s file now says saveMessages false: "
        f"{counted(turns, 'turn')}."
    )


def newer_than_the_rows(turns: int) -> str:
    return f"Newer than the database's rows, so perhaps not lost: {counted(turns, 'lost turn')}."


def edited_files_kept(names: Sequence[str]) -> str:
    kept = listed(names, _MOST_NAMED)
    return f"Kept, as someone else wrote or edited them: {kept}. Move them away."
