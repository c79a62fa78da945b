"""Sessions that hold the talk of several projects, as far as anything tells them apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from ..records import Record
from ..sources.stores.discovery import Transcript
from ..traits import Trait
from .audit import Audit
from .capture.comparison import TypedTurn
from .ledger.rows import MOST_MESSAGES

# What hooks call the folder in a message's metadata, the most telling first.
_KEYS = ["project", "project_name", "repo", "repository", "project_dir", "projectDir", "cwd"]
_FEWEST_TURNS = 3
_HOME = re.compile(r"(?i)~|(?:[a-z]:)?(?:/(?:home|users)/[^/]+|/root)?")


class MixedSession(Record):
    workspace: str
    session: str
    projects: dict[str, int]
    """Each with its turns or messages, the largest first. The names are stored text."""
    told_by: str


class _Tagged(Record):
    workspace: str
    session: str
    project: str
    messages: int


def mixed_sessions(audit: Audit, typed: Iterable[TypedTurn]) -> list[MixedSession]:
    sources: dict[str, dict[tuple[str, str], Counter[str]]] = {
        "the messages' metadata": defaultdict(Counter),
        "the transcripts": defaultdict(Counter),
    }
    tagged, transcribed = sources.values()
    for row in audit.db.stream("projects", _Tagged, keys=_KEYS, most=MOST_MESSAGES):
        tagged[row.workspace, row.session][row.project] += row.messages
    for turn in typed:
        # Only Claude Code keeps each project's transcripts in a folder of its own.
        if turn.workspace and not turn.lost and turn.client is Transcript.CLAUDE_CODE:
            session, project = turn.traits[Trait.SESSION], turn.folder or turn.traits[Trait.PROJECT]
            transcribed[turn.workspace, session][project] += 1
    mixed: dict[tuple[str, str], MixedSession] = {}
    for source, sessions in sources.items():
        for place, counts in sessions.items():
            if len(projects := _distinct(counts)) > 1 and audit.scope.session in (None, place[1]):
                mixed.setdefault(place, MixedSession(*place, projects, source))
    return sorted(mixed.values(), key=lambda one: (-sum(one.projects.values()), one.session))


def _distinct(counts: Counter[str]) -> dict[str, int]:
    """A folder within a project is part of it. A home folder is no project."""
    totals = Counter[str]()
    projects: dict[str, str] = {}
    for name in sorted(counts, key=len):
        path = name.replace("\\", "/").rstrip("/")
        if not _HOME.fullmatch(path):
            above = (path[: slash.start()] for slash in re.finditer("/|$", path))
            project = next((projects[folder] for folder in above if folder in projects), name)
            totals[project] += counts[name]
            # A stray turn in a folder that holds several does not make them one.
            if totals[project] >= _FEWEST_TURNS:
                projects[path] = project
    return {name: turns for name, turns in totals.most_common() if turns >= _FEWEST_TURNS}
