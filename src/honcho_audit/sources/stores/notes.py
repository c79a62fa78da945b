"""Markdown, Org and text notes, and where each one's author and time come from."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from .model import Entry, Item, Unreadable, epoch_time

SUFFIXES = (".md", ".markdown", ".org", ".txt")
MAX_FILE_BYTES = 8 * 2**20

_DENOTE_ID = re.compile(r"(?:^|@@)(\d{8}T\d{6})")
_DAY = r"\d{4}-\d\d-\d\d"
# Front matter is often not valid YAML, so its few useful keys are picked out line by line.
_FRONT_MATTER = re.compile(
    r"\A(?:(---|\+\+\+)\n.*?\n\1|(?:#\+[^\n]*\n)+|title:.*?\n-{3,})", re.DOTALL | re.IGNORECASE
)
_FIELD = re.compile(
    r"(?im)^[ \t]*(?:#\+)?(author|modified|date)[ \t]*[:=][ \t]*[\"'\[<]?(.+?)[\"'\]>]?$"
)
_DATED_LINE = re.compile(
    rf"^(?:- \*\*|#+ )({_DAY})|<!-- observed: ({_DAY})|\[Source: [^]]*({_DAY})"
)
_SOURCE = re.compile(r"\[Source: ([^,\]]+)")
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
    if folder.name == "memory" and re.match(_DAY, path.name):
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
    front = _FRONT_MATTER.match(text)
    fields = {name.lower(): value for name, value in _FIELD.findall(front[0] if front else "")}
    named = _DENOTE_ID.search(path.name) or re.match(f"({_DAY})", path.name)
    stated = _written_time(fields.get("modified") or fields.get("date") or "")
    whole = Entry(
        "",
        "",
        fields.get("author"),
        stated or _written_time(named[1] if named else ""),
        "front matter",
        "front matter" if stated else "file name",
    )
    for start, lines in _passages(text):
        passage = replace(whole, text=" ".join(lines), place=f"line {start}", line=start)
        if dated := _DATED_LINE.search(passage.text):
            time = _written_time(next(filter(None, dated.groups())))
            passage = replace(passage, time=time, time_from="entry") if time else passage
        if source := _SOURCE.search(passage.text):
            passage = replace(passage, author=source[1], author_from="entry")
        yield passage


def _passages(text: str) -> Iterator[tuple[int, list[str]]]:
    """Paragraphs and list items, so that a phrase is found across a wrapped line."""
    start, lines = 1, list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        after_heading = (
            bool(lines) and lines[-1].startswith("#") and not _DATED_LINE.match(lines[-1])
        )
        if lines and (line in ("", "§") or re.match(r"[-*+|] |#|\d+\. ", line) or after_heading):
            yield start, lines
            lines = []
        if line not in ("", "§"):
            start = start if lines else number
            lines.append(line)
    yield from [(start, lines)] if lines else ()


def _written_time(text: str) -> datetime | None:
    """People write local times; a bare day is kept as that day."""
    text = re.sub(r" [^\W\d]+\.?(?= \d|$)", "", text.strip())
    try:
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=UTC) if len(text) <= 10 else time.astimezone(UTC)
    except (ValueError, OverflowError):
        return None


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
