"""The settings of one run."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from honcho_audit.honcho.drawer import Reader
from honcho_audit.honcho.thresholds import Thresholds

DEFAULT_TIMEOUT = timedelta(minutes=5)


@dataclass(frozen=True)
class LiveSource:
    dsn: str = field(repr=False)
    origin: str
    """The flag, variable or file that gave it."""


@dataclass(frozen=True)
class DumpSource:
    path: Path


@dataclass(frozen=True)
class DemoSource:
    pass


Source = LiveSource | DumpSource | DemoSource


@dataclass(frozen=True)
class Settings:
    source: Source | None = None
    schema: str | None = None
    tenant: str | None = None
    timeout: timedelta = DEFAULT_TIMEOUT
    show_sql: bool = False

    workspace: str | None = None
    session: str | None = None
    peer: str | None = None
    since: datetime | timedelta | None = None
    until: datetime | timedelta | None = None
    as_of: datetime | timedelta | Literal["latest"] | None = None

    readers: tuple[Reader, ...] = ()
    reference: str | None = None
    agents: tuple[str, ...] = ()
    thresholds: Thresholds = field(default_factory=Thresholds)

    format: str | None = None
    limit: int | None = None
    reveal: bool = False
    fail_on: str = "error"

    def limit_or(self, default: int | None) -> int | None:
        """How many rows to list; None, from --limit 0, lists all."""
        return default if self.limit is None else self.limit or None
