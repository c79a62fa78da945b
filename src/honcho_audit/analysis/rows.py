"""The rows that a search or a trace reads."""

from collections.abc import Iterable
from dataclasses import field
from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from ..honcho import Drawer, InDrawer
from ..records import Record
from ..text import Needle

Found = TypeVar("Found")
LinkKind = Literal["cited", "batch", "premise"]


class Hits(Record, Generic[Found]):
    found: list[Found]
    """Rows, or for the large tables their ids, up to the limit."""
    total: int
    set_aside: int = 0
    """Rows that have the text only inside a longer word or number."""


class MessageHits(Hits[int]):
    fellows: list[list[str]] = field(default_factory=list)
    """[workspace, peer] for everyone else in those messages' sessions."""


class ObservationHits(Hits[str]):
    holders: list[list[Any]] = field(default_factory=list)

    @property
    def drawers(self) -> dict[Drawer, int]:
        return dict(sorted((Drawer(*row[:3]), row[3]) for row in self.holders))


class Worded(Record, kw_only=True):
    content: str
    regex_hit: str | None = None

    def highlight(self, needle: Needle | None) -> Needle | None:
        """Postgres ran the regex, so what it matched is looked up as plain text."""
        if needle and needle.regex:
            return Needle((self.regex_hit,), substring=True) if self.regex_hit else None
        return needle


class Message(Worded):
    id: int
    public_id: str
    workspace: str
    session: str
    peer: str
    created_at: datetime


class QueuedMessage(Message):
    arrived_at: datetime | None
    """Set only when the client dated the message otherwise."""
    queued_at: datetime | None
    pending_unit: str | None
    error: str | None
    routes: list[Any] | None
    repeat_of: str | None
    never_queued: bool
    cloned: bool
    imported: str | None
    """The fate that its import gave it, if that did not queue it."""
    dreamt_away_at: datetime | None
    """When a dream removed an observation with the text from this speaker and session."""

    @property
    def queued_for(self) -> list[str]:
        lists = (route if isinstance(route, list) else [route] for route in self.routes or ())
        return sorted({name for names in lists for name in names if isinstance(name, str)})


class Observation(InDrawer, Worded):
    id: str
    session: str | None
    level: str
    times_derived: int
    created_at: datetime
    deleted: bool = False
    contains_text: bool | None = None
    origin: LinkKind | None = None
    copied_from: str | None = None
    """For a scope's copy, the original's id. `created_at` is then when it was copied."""


def one_of_each(rows: Iterable[Observation]) -> list[Observation]:
    """The last row with each text about each peer. A scope's copy only if there is no other."""
    copies_first = sorted(rows, key=lambda row: row.copied_from is None)
    return list({(row.workspace, row.observed, row.content): row for row in copies_first}.values())


class Removal(InDrawer, Worded):
    """An observation that a dream removed at `created_at`."""

    id: str
    session: str | None
    level: str | None
    created_at: datetime
    replaced_by: str | None
    replacement: str | None
    replacement_is_live: bool
    total: int


class DreamRecord(InDrawer, Worded):
    """Text that a dream keeps outside the drawer."""

    kind: Literal["observation", "card", "note"]
    id: str | None
    """That of an observation. Deleting it through the API erases the record too."""
    created_at: datetime | None
    dropped_at: datetime | None
    """When a dream took it out of the drawer or off the card."""
    dropped_by: str | None = None
    added_at: datetime | None = None
    added_by: str | None = None
    """The ids of the dreams that last dropped it, and that last put it on the card."""


class Link(Record):
    message: int
    observation: str
    kind: LinkKind | Literal["context"]
    """`context`: the observation cites it, and is about another peer than its author."""
    has_text: bool


class CardLine(InDrawer, Worded):
    id: str
    """Ours, since Honcho gives a line none."""
    whole: bool


class Card(InDrawer):
    lines: list[str]
    observer_created_at: datetime | None


class Touched(Record):
    """The rows of one workspace that a trace is about."""

    workspace: str
    messages: list[Message]
    """Those with the text, and those behind the observations."""
    observations: list[Observation]
    """Live ones, with their copies."""
    cards: list[CardLine]
    sources: list[int]
    """The ids of the messages behind the observations."""


class Summary(Worded):
    workspace: str
    session: str
    kind: str
    written_at: str | None
    whole: bool
    total: int
    set_aside: int
