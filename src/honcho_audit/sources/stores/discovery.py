"""Walks the named places, and gives each store to its reader."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import partial
from itertools import islice
from pathlib import Path

from ...errors import UsageError
from ...files import note_inputs
from ...records import Record
from . import (
    beads,
    claude_code,
    claude_writes,
    codex,
    hermes_db,
    letta,
    letta_code,
    notes,
    openclaw,
    openclaw_memory,
    opencode,
)
from .jsonl import records
from .model import NO_TEXT, Item, Unreadable
from .sqlite import has_rows, opened, tables_in

_DOLT_FOLDERS = ("embeddeddolt", "dolt", ".dolt")
_NOT_MEMORY = (".git", "node_modules", "__pycache__", ".venv")
_FAILURES = (OSError, ValueError, LookupError, RecursionError, sqlite3.Error)
_DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
_TELLING_RECORDS = 50
_OPENCLAW_BOOKKEEPING = re.compile(r".*(?:[.-]lock|-quarantine|\.generation-writer)\.sqlite")
_CODEX_BOOKKEEPING = re.compile(
    r"(?:state|logs|goals|queue|memories|thread_history|turn_metadata)_\d+\.sqlite"
    r"|session_index\.jsonl"
)
_SIDE_LOG = re.compile(r"history\.jsonl|.*\.trajectory\.jsonl")


class Transcript(Enum):
    CLAUDE_CODE = "Claude Code transcript"
    CODEX = "Codex session"
    HERMES = "Hermes state.db"
    LETTA_CODE = "Letta Code conversation"
    OPENCLAW = "OpenClaw conversation"
    OPENCODE = "OpenCode database"


class StoreFile(Record):
    store: str
    path: Path
    reader: Callable[[], Iterator[Item]]
    transcript: Transcript | None = None
    may_be_absent: bool = False
    """Another reader has the same place, and finding nothing of this store there is no fault."""

    def items(self) -> Iterator[Item]:
        """NO_TEXT is the first of them if, and only if, any record was recognised."""
        recognised = explained = False
        try:
            for item in self.reader():
                if isinstance(item, Unreadable):
                    explained = True
                elif not recognised:
                    recognised = True
                    yield NO_TEXT
                if item is not NO_TEXT:
                    yield item
        except _FAILURES as error:
            explained = True
            yield _failed(self.path, error)
        if not (recognised or explained or self.may_be_absent):
            yield Unreadable(self.path, f"{self.store}, with no record that its reader knows")


def _store(kind: str | Transcript, path: Path, read: Callable[[Path], Iterator[Item]]) -> StoreFile:
    if isinstance(kind, Transcript):
        return StoreFile(kind.value, path, partial(read, path), kind)
    return StoreFile(kind, path, partial(read, path))


def _failed(path: Path, error: Exception) -> Unreadable:
    if isinstance(error, OSError):
        return Unreadable(path, error.strerror or "it cannot be opened")
    if isinstance(error, UnicodeError):
        return Unreadable(path, "not UTF-8 text")
    return Unreadable(path, str(error) if isinstance(error, sqlite3.Error) else "damaged")


def store_files(paths: Iterable[Path]) -> Iterator[StoreFile | Unreadable]:
    """Inside a folder, files of other kinds are not memory and are passed over."""
    seen: set[tuple[str, str]] = set()
    for given in paths:
        if not given.exists():
            raise UsageError(f"There is no {given}.", "Check the path.")
        note_inputs(given)
        any_found = False
        for found in _walk(given) if given.is_dir() else _stores_in(given):
            any_found = True
            key = os.path.realpath(found.path), found.store if isinstance(found, StoreFile) else ""
            if key not in seen:
                seen.add(key)
                note_inputs(found.path)
                yield found
        if not any_found:
            yield Unreadable(given, "nothing in a format that has a reader")


def _walk(root: Path) -> Iterator[StoreFile | Unreadable]:
    failures: list[OSError] = []
    visited: set[str] = set()
    for name, folders, files in os.walk(root, onerror=failures.append, followlinks=True):
        folder = Path(name)
        closed = _why_closed(folder, files)
        again = (real := os.path.realpath(name)) in visited
        visited.add(real)
        folders[:] = [] if closed or again else sorted(set(folders).difference(_NOT_MEMORY))
        if closed:
            yield Unreadable(folder, closed)
        elif not again:
            paths = (folder / file for file in sorted(files) if not _is_bookkeeping(folder, file))
            yield from (found for path in paths for found in _stores_in(path))
    yield from (_failed(Path(error.filename), error) for error in failures)


def _why_closed(folder: Path, files: list[str]) -> str | None:
    if folder.name in _DOLT_FOLDERS:
        advice = f"if it is beads', run `{beads.EXPORT}` in its project and name that file"
        return f"a Dolt database, which has no reader; {advice}"
    if "PG_VERSION" in files or folder.suffix == ".pglite":
        return "a PGlite database, which has no reader"
    return None


def _is_bookkeeping(folder: Path, name: str) -> bool:
    """Locks, and databases that only repeat what the files beside them have."""
    of_codex = _CODEX_BOOKKEEPING.fullmatch(name) and (folder / "sessions").is_dir()
    return bool(of_codex or _OPENCLAW_BOOKKEEPING.fullmatch(name))


def _is_tool_output(path: Path) -> bool:
    """Claude Code puts long output of tools and hooks in a folder beside the transcript."""
    session = path.absolute().parent.parent
    return path.absolute().parent.name == "tool-results" and bool(
        re.fullmatch(r"[0-9a-f-]{36}", session.name) or os.path.lexists(f"{session}.jsonl")
    )


def _stores_in(path: Path) -> list[StoreFile | Unreadable]:
    suffix = path.suffix.lower()
    known = suffix in (*notes.SUFFIXES, *_DATABASE_SUFFIXES, ".jsonl", ".af", ".zst")
    if not (known or path.name == openclaw_memory.LEGACY_FILE) or _is_tool_output(path):
        return []
    try:
        if not path.is_file():
            return [Unreadable(path, "not a regular file")]
        if suffix in notes.SUFFIXES:
            return [_store(notes.note_label(path), path, notes.read_note)]
        if suffix == ".jsonl":
            return [*_in_json_lines(path)]
        if suffix in _DATABASE_SUFFIXES:
            return [*_in_database(path)]
    except _FAILURES as error:
        return [_failed(path, error)]
    if suffix == ".zst":
        return [Unreadable(path, "compressed with zstd, which has no reader")]
    if suffix == ".af":
        return [_store("Letta agent file", path, letta.read_agent_file)]
    return [_store(openclaw_memory.RECALLS, path, openclaw_memory.read_legacy_recalls)]


def _in_json_lines(path: Path) -> Iterator[StoreFile | Unreadable]:
    if not path.stat().st_size:
        return
    if path.name == "issues.jsonl":
        yield _store("beads", path, beads.read_issues)
        return
    for _, record in (r for r in islice(records(path), _TELLING_RECORDS) if isinstance(r, tuple)):
        for is_record, kind, read in (
            (beads.is_record, "beads", beads.read_issues),
            (codex.is_record, Transcript.CODEX, codex.read_session),
            (
                openclaw_memory.is_search_record,
                "Active Memory transcript",
                openclaw_memory.read_search,
            ),
            (partial(letta_code.wrote, path), Transcript.LETTA_CODE, letta_code.read_conversation),
            (openclaw.is_record, Transcript.OPENCLAW, openclaw.read_session),
            (claude_code.is_telling_record, Transcript.CLAUDE_CODE, claude_code.read_transcript),
        ):
            if is_record(record):
                yield _store(kind, path, read)
                if kind is Transcript.CLAUDE_CODE:
                    # A store of their own, so that nothing takes them for turns.
                    writes = partial(claude_writes.read_writes, path)
                    yield StoreFile(claude_writes.STORE, path, writes, may_be_absent=True)
                return
    unknown = Unreadable(path, "JSON Lines of a kind that has no reader, or not in UTF-8")
    # It is named in a search, but it is no transcript that a capture could have missed.
    yield (
        _store("log", path, lambda _: iter([unknown]))
        if _SIDE_LOG.fullmatch(path.name)
        else unknown
    )


def _in_database(path: Path) -> Iterator[StoreFile | Unreadable]:
    readers = (
        (hermes_db.TABLES, Transcript.HERMES, hermes_db.read_state),
        (opencode.TABLES, Transcript.OPENCODE, opencode.read_database),
        (openclaw.TABLES, Transcript.OPENCLAW, openclaw.read_conversations),
        (openclaw_memory.INDEX_TABLES, "OpenClaw memory index", openclaw_memory.read_index),
        (openclaw_memory.RECALL_TABLES, openclaw_memory.RECALLS, openclaw_memory.read_recalls),
    )
    with opened(path) as database:
        tables = tables_in(database)
        known = [reader for reader in readers if reader[0] <= tables]
        filled = {
            t
            for t in {"transcript_events"}.union(*(r[0] for r in known)) & tables
            if has_rows(database, t)
        }
    stores = [_store(kind, path, read) for needed, kind, read in known if needed & filled]
    yield from stores
    if "transcript_events" in filled and not filled & openclaw.TABLES:
        yield Unreadable(path, "OpenClaw conversations that are not in its full-text table")
    elif not stores:
        yield Unreadable(path, "an SQLite database with no record that a reader knows")
