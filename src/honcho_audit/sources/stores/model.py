"""What the readers of other stores yield."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from ...records import Record
from ...states import HookEnd, TextNow


class StoreAgent(Record):
    id: str
    name: str | None


class MemoryPath(Record):
    file: Path
    folder: Path | None
    """None if the memory's folder is not on this machine."""
    is_a_part: bool = False
    """The record has only the words that an edit put in, without the passage around them."""


class MemoryFile(Record):
    path: Path
    text_now: TextNow
    """What the file has of the passage that was written to it."""
    dream_lock_at: datetime | None
    """When autoDream's lock in that folder last changed. It does not show what changed the file."""


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    place: str
    """A line, a row or an id within the file."""
    author: str | None = None
    time: datetime | None = None
    author_from: str | None = "record"
    time_from: str | None = "record"
    kind: Literal["speech", "note", "injected", "recalled"] = "note"
    line: int = 0
    """Where a note's passage starts."""
    role: str = ""
    conversation: str = ""
    folder: str = ""
    """Where the client was started."""
    record_id: str | None = None
    expected: bool = True
    """False for speech that a client leaves out of Honcho by design."""
    joined: tuple[str, ...] = ()
    """Its forms in a client that sends other text with it, such as a reply's earlier blocks."""
    origin: str | None = None
    """OpenClaw's word for whose memory it is: owner, agent, system or untrusted."""
    recalls: int | None = None
    last_recalled_at: datetime | None = None
    promoted_at: datetime | None = None
    agents: tuple[StoreAgent, ...] = ()
    written_to: MemoryPath | None = None

    def spoken(self, role: str, text: str, *, expected: bool = True) -> "Entry":
        return replace(self, text=text, author=role, role=role, kind="speech", expected=expected)

    def sent_as(self, whole: str) -> "Entry":
        return replace(self, joined=(whole,)) if whole.strip() != self.text else self


@dataclass(frozen=True, slots=True)
class HookRun:
    hook: str
    outcome: HookEnd | None
    """None for a prompt with no record of a hook: an empty run, if there is a hook at all."""
    time: datetime | None
    milliseconds: int | None = None
    record_id: str | None = None
    command: str | None = None
    """Claude Code leaves it out when a prompt hook prints its context as JSON."""


class Unreadable(Record):
    path: Path
    reason: str
    count: int = 1


Item = Entry | HookRun | Unreadable
NO_TEXT = Entry("", "")
"""For a record that a reader knows. Without any, a file counts as unread."""


def epoch_time(count: object, per_second: int = 1) -> datetime | None:
    try:
        return datetime.fromtimestamp(float(str(count)) / per_second, UTC)
    except (ValueError, OverflowError, OSError):
        return None


def decoded(value: object) -> object:
    """A JSON object that is kept inside a string, or else the value itself."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            return json.loads(value)
    return value


def text_blocks(content: object) -> list[str]:
    """The text of a string or a list of blocks, without thinking, tools and images."""
    blocks = content if isinstance(content, list) else [content]
    kinds = ("text", "input_text", "output_text")
    texts = (
        b.get("text") if isinstance(b, dict) and b.get("type", "text") in kinds else b
        for b in blocks
    )
    return [text for text in texts if isinstance(text, str) and text.strip()]
