"""beads' issues.jsonl."""

from collections.abc import Iterator
from pathlib import Path

from ...honcho import dig
from ...text import stored_time
from .jsonl import records
from .model import Entry, Item, Unreadable, text_blocks

# Each field, and the time that is nearest to when it was written.
_FIELDS = {
    **dict.fromkeys(("title", "description", "design", "acceptance_criteria"), "created_at"),
    **dict.fromkeys(("notes", "value"), "updated_at"),
    "close_reason": "closed_at",
}


def read_issues(path: Path) -> Iterator[Item]:
    for item in records(path):
        if isinstance(item, Unreadable):
            yield item
            continue
        issue = item[1]
        name = issue.get("id") or issue.get("key")
        for field, time_key in _FIELDS.items():
            time = issue.get(time_key) or issue.get("created_at")
            yield from _entries(issue.get(field), f"{name} {field}", issue.get("created_by"), time)
        for comment in issue["comments"] if isinstance(issue.get("comments"), list) else ():
            text, author, time = (dig(comment, key) for key in ("text", "author", "created_at"))
            yield from _entries(text, f"{name} comment", author, time)


def _entries(text: object, place: str, author: object, time: object) -> Iterator[Entry]:
    for block in text_blocks(text):
        yield Entry(block, place, str(author) if author else None, stored_time(time))
