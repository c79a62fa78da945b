"""Claude Code's memory files: where one is now, and whether it still has what was written."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ...files import note_inputs
from ...states import TextNow
from .model import NO_TEXT, MemoryFile, MemoryPath, epoch_time
from .notes import MAX_FILE_BYTES
from .passages import entries_in

# A project's folder is named after its path. ~/projects/app/memory is somebody's code.
_FOLDER = re.compile(
    r"/projects/(?P<project>(?:(?<=/\.claude/projects/)|-|[A-Za-z]--)[^/]*)/memory/"
    r"|/agent-memory(?:-local)?/[^/]+/"
)
_FRONT_MATTER = re.compile(r"---\n(.*?)\n---(?:\n|\Z)", re.DOTALL)
# Claude Code adds these itself, and quotes the other values.
_STAMP = re.compile(r"\s*(?:metadata|node_type|originSessionId|modified):")
_QUOTED = re.compile(r'^(\s*[\w-]+: )"(.*)"$')
_DREAM_LOCK = ".consolidate-lock"


def is_memory(file: object) -> bool:
    is_a_note = isinstance(file, str) and file.endswith(".md")
    return is_a_note and bool(_FOLDER.search(str(file).replace("\\", "/")))


def memory_path(recorded: str, transcript: Path) -> MemoryPath:
    """A transcript may come from another machine, so the memory beside it is tried first."""
    file = recorded.replace("\\", "/")
    found = _FOLDER.search(file)
    cut = found.end() if found else file.rfind("/") + 1
    folders, inside = [Path(file[:cut])], Path(file[cut:])
    if found and found["project"]:
        # A subagent's transcript lies deeper, and a worktree's in another project's folder.
        above = transcript.absolute().parents[1:6]
        folders = [*(root / found["project"] / "memory" for root in above), *folders]
    if not inside.is_absolute() and ".." not in Path(file).parts:
        for folder in folders:
            with suppress(OSError):
                if folder.is_absolute() and folder.is_dir():
                    return MemoryPath(folder / inside, folder)
    return MemoryPath(Path(recorded), None)


def passages_of(text: str) -> list[str]:
    """In a form that a new stamp or another line width does not change."""
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    front = _FRONT_MATTER.match(text)
    lines = front[1].split("\n") if front else []
    fields = [_unquoted(line) for line in lines if not _STAMP.match(line)]
    body = (entry.text for entry in entries_in(text[front.end() if front else 0 :], NO_TEXT))
    return [" ".join(passage.split()) for passage in (*fields, *body) if passage.strip()]


def _unquoted(line: str) -> str:
    quoted = _QUOTED.match(line)
    return quoted[1] + re.sub(r'\\([\\"])', r"\1", quoted[2]) if quoted else line


@dataclass
class MemoryFiles:
    """For one search. Each file is read once."""

    has_search_text: Callable[[str], bool]
    _matches: dict[Path, set[str] | TextNow] = field(default_factory=dict)

    def now(self, where: MemoryPath, passage: str) -> MemoryFile:
        if where.folder is None:
            return MemoryFile(where.file, TextNow.NO_FOLDER, None)
        if where.file not in self._matches:
            self._matches[where.file] = self._read(where.file)
        state = self._matches[where.file]
        if isinstance(state, set):
            kept = passage in state or (where.is_a_part and any(passage in p for p in state))
            state = TextNow.KEPT if kept else TextNow.CHANGED
        return MemoryFile(where.file, state, _dream_lock_time(where.folder))

    def _read(self, path: Path) -> set[str] | TextNow:
        """The passages that match, or why there is none."""
        try:
            if path.stat().st_size > MAX_FILE_BYTES or not path.is_file():
                return TextNow.UNREADABLE
            note_inputs(path)
            text = path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return TextNow.NO_FILE
        except (OSError, ValueError):
            return TextNow.UNREADABLE
        if "\0" in text:
            return TextNow.UNREADABLE
        return set(filter(self.has_search_text, passages_of(text))) or TextNow.GONE


def _dream_lock_time(folder: Path) -> datetime | None:
    try:
        return epoch_time((folder / _DREAM_LOCK).stat().st_mtime)
    except OSError:
        return None
