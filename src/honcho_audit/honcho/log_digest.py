"""The newest entries of Honcho's log, one by one: requests, model calls and complaints."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from ..states import CallKind, MemoryStage, WorkKind

MOST_ENTRIES = 50_000
MOST_WORDINGS = 2000


class LogPlace(NamedTuple):
    file: str
    line: int
    time: datetime | None
    """An access line has none of its own, and takes that of the last line with one."""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class HttpCall(NamedTuple):
    place: LogPlace
    method: str
    path: str
    """As it was requested, without its query."""
    status: int
    kind: CallKind
    workspace: str | None = None
    session: str | None = None
    """The one in its path, or else the last that its workspace was asked about."""
    names_session: bool = False
    asks: tuple[str, str | None] | None = None
    options: Mapping[str, str] = {}
    """Its query, less the text searched for."""
    reason: str = ""
    """What the server said of a refusal."""

    @property
    def succeeded(self) -> bool:
        return self.status < 400


@dataclass(slots=True)
class ModelWork:
    """One PERFORMANCE entry."""

    place: LogPlace
    kind: WorkKind
    name: str
    metrics: Mapping[str, int]
    workspace: str | None = None


class Complaint(NamedTuple):
    """The first warning or error with one wording."""

    is_error: bool
    logger: str
    text: str
    reason: str
    """The exception at the root of its traceback."""


@dataclass(slots=True)
class Occurrence:
    place: LogPlace
    complaint: Complaint
    workspace: str | None
    stage: MemoryStage | None
    """A model's client serves every stage, so there the next entry tells."""
    is_honchos: bool = True
    """False for Postgres, Redis and the like. What harms Honcho is in its own lines too."""


@dataclass
class Digest:
    requests: deque[HttpCall] = field(default_factory=lambda: deque(maxlen=MOST_ENTRIES))
    work: deque[ModelWork] = field(default_factory=lambda: deque(maxlen=MOST_ENTRIES))
    occurrences: deque[Occurrence] = field(default_factory=lambda: deque(maxlen=MOST_ENTRIES))
    complaints: dict[object, Complaint] = field(default_factory=dict)
    """By wording, with ids and numbers taken out."""
    starts: deque[tuple[str, LogPlace]] = field(default_factory=lambda: deque(maxlen=1000))
    """Each with the process that started: `api` or `deriver`."""
    last_time: datetime | None = None
    deriver_is_up: bool | None = None
    """Whether it last said that it starts or that it stops."""
