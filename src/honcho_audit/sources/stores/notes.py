"""Markdown, Org and text notes, and where each one's author and time come from."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from .model import NO_TEXT, Entry, Item, Unreadable, epoch_time
from .passages import DAY, entries_in, written_time

SUFFIXES = (".md", ".markdown", ".org", ".txt")
MAX_FILE_BYTES = 8 * 2**20

_DENOTE_ID = re.compile(r"(?:^|@@)(\d{8}T\d{6})")
# Front matter is often not valid YAML, so its few useful keys are picked out line by line.
_FRONT_MATTER = re.compile(
    r"\A(?:(---|\+\+\+)\n.*?\n\1|(?:#\+[^\n]*\n)+|title:.*?\n-{3,})", re.DOTALL | re.IGNORECASE
)
_TIME_KEYS = ("modified", "lastmod", "hugo_lastmod", "date")
_FIELD = re.compile(
    rf"(?im)^[ \t]*(?:#\+)?(author|{'|'.join(_TIME_KEYS)})[ \t]*[:=][ \t]*"
    r"[\"'\[<]*(.+?)[\"'\]>]*[ \t]*$"
)
_GBRAIN = re.compile(
    r"<!-- timeline -->|--- timeline ---|<!--- gbrain:|\n---\s*\n## (?:Timeline|History)"
)
_OPENCLAW_FILES = ("MEMORY.md", "USER.md", "DREAMS.md")


def note_label(path: Path) -> str:
    path = path.absolute()
    parts, folder = set(path.parts), path.parent
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(2**16)
    if _DENOTE_ID.search(path.name):
        return "Denote note"
    if path.name in ("MEMORY.md", "USER.md") and (folder.name == "memories" or "\n§\n" in head):
        return "Hermes memory"
    in_project = "memory" in parts and bool(parts & {".claude", "projects"})
    typed = re.match(r"---\n.*?\btype: (user|feedback|project|reference)\n", head, re.DOTALL)
    if parts & {".letta", "memfs"} or ("system" in parts and re.match(r"---\ndescription:", head)):
        return "Letta Code memory"
    if folder.name == "memory" and re.match(DAY, path.name):
        return "OpenClaw daily note"
    if in_project or "agent-memory" in parts or (folder.name == "memory" and typed):
        return "Claude Code auto memory"
    if _GBRAIN.search(head) or ".gbrain" in parts:
        return "GBrain page"
    openclaw = ".openclaw" in parts or (folder / "memory").is_dir() or "openclaw-memory" in head
    if path.name in _OPENCLAW_FILES and openclaw:
        return "OpenClaw memory"
    return {".org": "Org note", ".txt": "text note"}.get(path.suffix.lower(), "Markdown note")


def read_note(path: Path) -> Iterator[Item]:
    if path.stat().st_size > MAX_FILE_BYTES:
        yield Unreadable(path, f"a note over {MAX_FILE_BYTES >> 20} MiB")
        return
    text = path.read_text(encoding="utf-8-sig")
    if "\0" in text.rstrip("\0"):
        yield Unreadable(path, "not UTF-8 text")
        return
    front = _FRONT_MATTER.match(text)
    fields = {name.lower(): value for name, value in _FIELD.findall(front[0] if front else "")}
    named = _DENOTE_ID.search(path.name) or re.match(f"({DAY})", path.name)
    stated = next(filter(None, (written_time(fields.get(key, "")) for key in _TIME_KEYS)), None)
    whole = Entry(
        text="",
        place="",
        author=re.sub(r"[\"'], *[\"']", ", ", fields.get("author", "")) or None,
        time=stated or written_time(named[1] if named else ""),
        author_from="front matter",
        time_from="front matter" if stated else "file name",
    )
    yield NO_TEXT
    yield from entries_in(text, whole, is_org=path.suffix.lower() == ".org")


def with_provenance(path: Path, entry: Entry) -> Entry:
    """Fills in what a note does not say, from git or else from the file's time."""
    if entry.author and entry.time:
        return entry
    author, time = _blame(path, entry.line)
    if not entry.author:
        entry = replace(entry, author=author, author_from="git" if author else None)
    if not entry.time:
        modified = epoch_time(path.stat().st_mtime)
        entry = replace(entry, time=time or modified, time_from="git" if time else "mtime")
    return entry


def _blame(path: Path, line: int) -> tuple[str | None, datetime | None]:
    """Reads only commits, so that no filter named in the repository's settings runs."""

    def git(*words: str) -> bytes:
        return subprocess.run(
            ["git", *words], cwd=path.parent, capture_output=True, check=True, timeout=20
        ).stdout

    plain = ("--no-textconv", "--no-ext-diff", "--no-show-signature", "-s", "--format=%an%n%at")
    with suppress(OSError, subprocess.SubprocessError, ValueError):
        # An edit since the last commit may have moved the line.
        if git("cat-file", "blob", f"HEAD:./{path.name}") == path.read_bytes():
            commit = git("log", "-1", *plain, f"-L{line},{line}:{path.name}")
            author, seconds = commit.decode(errors="replace").split("\n")[:2]
            return author, epoch_time(seconds)
    return None, None
