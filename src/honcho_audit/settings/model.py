"""The settings of one run."""

import os
import re
from dataclasses import field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Literal

from ..honcho import Client, Reader, Thresholds
from ..honcho.log import Log
from ..honcho.log_digest import Occurrence
from ..honcho.model_answers import ModelAnswers
from ..records import Record
from ..states import Verdict
from .server import ServerFile

DEFAULT_TIMEOUT = timedelta(minutes=5)
DEFAULT_REVIEW_FILE = Path("honcho-audit.review.json")


def is_dsn(text: str) -> bool:
    """For a value that may also be a path. A file of that name wins."""
    return bool(re.match(r"[\w+]+://|\s*\w+\s*=", text)) and not os.path.lexists(text)


class LiveSource(Record):
    dsn: str = field(repr=False)
    origin: str
    """The flag, variable or file that gave it."""


class DumpSource(Record):
    path: Path


class DemoSource(Record):
    pass


Source = LiveSource | DumpSource | DemoSource


class Ignore(Record):
    check: str
    reason: str
    workspace: str | None = None
    subject: str = "*"
    expires: date | None = None
    names: frozenset[str] = frozenset()
    """Those in `subject`, if it is a list."""

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires < datetime.now(UTC).date()


class Expectation(Record):
    text: str
    name: str | None = None
    workspace: str | None = None
    reader: Reader | None = None
    max_latency: timedelta | None = None
    absent: bool = False

    def key(self, verdict: Verdict) -> str:
        """For baselines. One that accepts a slow fact must not accept that it is gone."""
        state = "absent" if self.absent else verdict
        return f"named {self.name or self.text}: {self.reader} {state}"


class Question(Record):
    ask: str
    expect: tuple[str, ...]
    reject: tuple[str, ...] = ()
    workspace: str | None = None
    reader: Reader | None = None
    levels: tuple[str, ...] = ()
    repeat: int = 1
    deadline: timedelta | None = None


class Settings(Record):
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
    clients_name_readers: bool = True
    log_names_readers: bool = True
    """Both are False for those of the settings file once --reader is given, as a flag wins."""
    client_paths: tuple[Path, ...] = ()
    clients: tuple[Client, ...] = ()
    log_paths: tuple[Path, ...] = ()
    log: Log | None = field(default=None, repr=False)
    model_answers: ModelAnswers = field(default_factory=ModelAnswers, repr=False)
    """From Honcho's reasoning traces, which are named as a log is."""
    client_complaints: tuple[Occurrence, ...] = field(default=(), repr=False)
    """From the clients' own logs, which only `why` reads."""
    also: tuple[Path | LiveSource, ...] = ()
    reference: str | None = None
    agents: tuple[str, ...] = ()
    thresholds: Thresholds = field(default_factory=Thresholds)
    servers: tuple[ServerFile, ...] = ()

    only: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    max_latency: timedelta | None = None
    max_silence: timedelta | None = None
    ignores: tuple[Ignore, ...] = ()
    expectations: tuple[Expectation, ...] = ()
    baseline: Path | None = None
    review_file: Path = DEFAULT_REVIEW_FILE
    questions: tuple[Question, ...] = ()
    url: str | None = field(default=None, repr=False)

    format: str | None = None
    include_text: bool = False
    limit: int | None = None
    reveal: bool = False
    full: bool = False
    verbose: bool = False
    fail_on: str = "error"

    def limit_or(self, default: int | None) -> int | None:
        """How many rows to list; None, from --limit 0, lists all."""
        return default if self.limit is None else self.limit or None
