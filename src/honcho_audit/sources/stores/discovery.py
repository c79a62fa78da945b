"""Walks the named paths, and gives each file to its reader."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from ...errors import UsageError
from ...files import note_inputs
from ...records import Record
from . import beads, claude_code, hermes_db, letta, notes
from .jsonl import records
from .model import Item, Unreadable

_CLOSED_FOLDERS = {"embeddeddolt": "Dolt", "dolt": "Dolt", ".dolt": "Dolt"}
_NOT_MEMORY = (".git", "node_modules", "__pycache__", ".venv")
_FAILURES = (OSError, ValueError, LookupError, RecursionError, sqlite3.Error)


class StoreFile(Record):
    store: str
    path: Path
    reader: Callable[[Path], Iterator[Item]]
    is_transcript: bool = False

    def items(self) -> Iterator[Item]:
        try:
            yield from self.reader(self.path)
        except _FAILURES as error:
            yield _failed(self.path, error)


def _failed(path: Path, error: Exception) -> Unreadable:
    if isinstance(error, OSError):
        return Unreadable(path, error.strerror or "it cannot be opened")
    if isinstance(error, UnicodeError):
        return Unreadable(path, "not UTF-8 text")
    return Unreadable(path, str(error) if isinstance(error, sqlite3.Error) else "damaged")


def store_files(paths: Iterable[Path]) -> Iterator[StoreFile | Unreadable]:
    """Inside a folder, files of other kinds are not memory and are passed over."""
    seen: set[str] = set()
    for given in paths:
        if not given.exists():
            raise UsageError(f"There is no {given}.", "Check the path.")
        note_inputs(given)
        any_found = False
        for found in _walk(given) if given.is_dir() else filter(None, [_classified(given)]):
            any_found = True
            if (real := os.path.realpath(found.path)) not in seen:
                seen.add(real)
                note_inputs(found.path)
                yield found
        if not any_found:
            yield Unreadable(given, "nothing in a format that has a reader")


def _walk(root: Path) -> Iterator[StoreFile | Unreadable]:
    failures: list[OSError] = []
    visited: set[str] = set()
    for name, folders, files in os.walk(root, onerror=failures.append, followlinks=True):
        folder = Path(name)
        is_pglite = "PG_VERSION" in files or folder.suffix == ".pglite"
        closed = _CLOSED_FOLDERS.get(folder.name, "PGlite" if is_pglite else None)
        again = (real := os.path.realpath(name)) in visited
        visited.add(real)
        folders[:] = [] if closed or again else sorted(set(folders).difference(_NOT_MEMORY))
        if closed:
            yield Unreadable(folder, f"a {closed} database, which has no reader")
        elif not again:
            yield from filter(None, (_classified(folder / file) for file in sorted(files)))
    yield from (_failed(Path(error.filename), error) for error in failures)


def _classified(path: Path) -> StoreFile | Unreadable | None:
    suffix = path.suffix.lower()
    if suffix not in (*notes.SUFFIXES, ".jsonl", ".af", ".db", ".sqlite", ".zst"):
        return None
    try:
        if not path.is_file():
            return Unreadable(path, "not a regular file")
        if suffix in notes.SUFFIXES:
            return StoreFile(notes.note_label(path), path, notes.read_note)
        if suffix == ".jsonl":
            return _jsonl_file(path)
    except OSError as error:
        return _failed(path, error)
    if suffix == ".zst":
        return Unreadable(path, "compressed with zstd, which has no reader")
    if suffix == ".af":
        return StoreFile("Letta agent file", path, letta.read_agent_file)
    return StoreFile("Hermes state.db", path, hermes_db.read_sqlite, is_transcript=True)


def _jsonl_file(path: Path) -> StoreFile | Unreadable:
    first = [item[1] for item in islice(records(path), 3) if isinstance(item, tuple)]
    if path.name == "issues.jsonl" or any({"title", "status"} <= row.keys() for row in first):
        return StoreFile("beads", path, beads.read_issues)
    kinds = [row.get("type") for row in first]
    if first and (not any(kinds) or "session" in kinds or "message" in kinds):
        return Unreadable(path, "JSON Lines of a kind that has no reader")
    return StoreFile(
        "Claude Code transcript", path, claude_code.read_transcript, is_transcript=True
    )
