"""What the readers of other stores yield."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from ...records import Record
from ...states import HookEnd


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    place: str
    """A line, a row or an id within the file."""
    author: str | None = None
    time: datetime | None = None
    author_from: str | None = "record"
    time_from: str | None = "record"
    kind: Literal["speech", "note", "injected"] = "note"
    line: int = 0
    """Where a note's passage starts."""
    role: str = ""
    conversation: str = ""
    record_id: str | None = None
    expected: bool = True
    """False for speech that a client leaves out of Honcho by design."""
    joined: tuple[str, ...] = ()
    """The texts of a client that sends a reply's earlier blocks with it."""


@dataclass(frozen=True, slots=True)
class HookRun:
    hook: str
    outcome: HookEnd
    time: datetime | None


class Unreadable(Record):
    path: Path
    reason: str
    count: int = 1


Item = Entry | HookRun | Unreadable


def epoch_time(seconds: object) -> datetime | None:
    try:
        return datetime.fromtimestamp(float(str(seconds)), UTC)
    except (ValueError, OverflowError, OSError):
        return None


def text_blocks(content: object) -> list[str]:
    """The text of a string or a list of blocks, without thinking, tools and images."""
    blocks = content if isinstance(content, list) else [content]
    texts = (
        b.get("text") if isinstance(b, dict) and b.get("type", "text") == "text" else b
        for b in blocks
    )
    return [text for text in texts if isinstance(text, str) and text.strip()]
