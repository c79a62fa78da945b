"""beads' issues.jsonl."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...honcho import dig
from ...text import stored_time
from .jsonl import records
from .model import Entry, Item, Unreadable, text_blocks

# Later releases leave memories out without --all, and 0.62 has no --include-memories.
EXPORT = "bd export --all -o beads.jsonl"
_ADDED_ANY_TIME = ("design", "acceptance_criteria", "notes", "value")


def is_record(record: dict[str, Any]) -> bool:
    return {"title", "status"} <= record.keys() or record.get("_type") in ("issue", "memory")


def read_issues(path: Path) -> Iterator[Item]:
    for item in records(path):
        yield from [item] if isinstance(item, Unreadable) else _issue(item[1])


def _issue(issue: dict[str, Any]) -> Iterator[Entry]:
    """The record names who opened an issue, and not who edited it later."""
    name, opener = issue.get("id") or issue.get("key"), issue.get("created_by")
    opened, changed = issue.get("created_at"), issue.get("updated_at") or issue.get("closed_at")
    for field in ("title", "description"):
        yield from _entries(issue.get(field), f"{name} {field}", opener, opened)
    later = (opener, opened, "record") if changed == opened else (None, changed, "last change")
    later = later if changed else (None, opened, "record")
    for field in _ADDED_ANY_TIME:
        yield from _entries(issue.get(field), f"{name} {field}", *later)
    closer, closed = issue.get("closed_by"), issue.get("closed_at")
    yield from _entries(issue.get("close_reason"), f"{name} close_reason", closer, closed)
    if isinstance(issue.get("comments"), list):
        for comment in issue["comments"]:
            text, author, time = (dig(comment, key) for key in ("text", "author", "created_at"))
            yield from _entries(text, f"{name} comment", author, time)


def _entries(
    text: object, place: str, author: object, time: object, time_from: str = "record"
) -> Iterator[Entry]:
    for block in text_blocks(text):
        by = str(author) if author else None
        yield Entry(block, place, by, stored_time(time), time_from=time_from)
