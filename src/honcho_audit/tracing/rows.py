"""The rows that a search or a trace reads."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from honcho_audit.honcho.drawer import Drawer, InDrawer
from honcho_audit.text.matching import Needle


@dataclass(frozen=True)
class MessageHits:
    total: int = 0
    set_aside: int = 0
    ids: list[int] = field(default_factory=list)
    fellows: list[list[str]] = field(default_factory=list)
    """[workspace, peer] for everyone else in those messages' sessions."""


@dataclass(frozen=True)
class ObservationHits:
    total: int = 0
    set_aside: int = 0
    ids: list[str] = field(default_factory=list)
    holders: list[list[Any]] = field(default_factory=list)

    @property
    def drawers(self) -> dict[Drawer, int]:
        return dict(sorted((Drawer(*row[:3]), row[3]) for row in self.holders))


@dataclass(frozen=True, kw_only=True)
class Worded:
    content: str
    regex_hit: str | None = None

    def highlight(self, needle: Needle | None) -> Needle | None:
        """Postgres ran the regex, so what it matched is looked up as plain text."""
        if needle and needle.regex:
            return Needle((self.regex_hit,), substring=True) if self.regex_hit else None
        return needle


@dataclass(frozen=True)
class Message(Worded):
    id: int
    public_id: str
    workspace: str
    session: str
    peer: str
    created_at: datetime


@dataclass(frozen=True)
class QueuedMessage(Message):
    arrived_at: datetime | None
    """Set only when the client dated the message otherwise."""
    queued_at: datetime | None
    pending_unit: str | None
    error: str | None
    routes: list[Any] | None
    repeat_of: str | None

    @property
    def queued_for(self) -> list[str]:
        lists = (route if isinstance(route, list) else [route] for route in self.routes or ())
        return sorted({name for names in lists for name in names if isinstance(name, str)})


@dataclass(frozen=True)
class Observation(InDrawer, Worded):
    id: str
    session: str | None
    level: str
    times_derived: int
    created_at: datetime
    deleted: bool = False
    contains_text: bool | None = None
    origin: str | None = None


@dataclass(frozen=True)
class Link:
    message: int
    observation: str
    kind: Literal["batch", "cited"]
    has_text: bool


@dataclass(frozen=True)
class CardLine(InDrawer, Worded):
    whole: bool


@dataclass(frozen=True)
class Summary(Worded):
    workspace: str
    session: str
    kind: str
    written_at: str | None
    whole: bool
    total: int
    set_aside: int
