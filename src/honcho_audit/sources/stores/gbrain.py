"""GBrain's pages, timeline and facts, from its own Postgres."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from pathlib import Path

from ...errors import AuditError
from ...files import note_inputs
from ...records import Record
from ...settings.model import LiveSource
from ..database.dsn import Target, parse_dsn
from ..database.snapshot import Snapshot, open_snapshot
from .discovery import StoreFile
from .model import Entry, Item
from .passages import entries_in, with_own_stamp

ShowSql = Callable[[str], None] | None
# A page can be megabytes long.
_PAGES_AT_ONCE = 20


class _BrainTable(Record):
    schema: str
    columns: list[str]
    tables: list[str]
    readable: bool
    row_security: bool


class _Page(Record):
    slug: str
    title: str | None
    compiled_truth: str | None
    timeline: str | None
    author: str | None
    front_matter: str | None
    updated_at: datetime | None


class _TimelineEntry(Record):
    slug: str
    day: date | None
    text: str


class _Fact(Record):
    id: int
    text: str
    created_at: datetime | None


def gbrain_store(source: LiveSource, timeout: timedelta, show_sql: ShowSql) -> StoreFile:
    target = parse_dsn(source.dsn, source.origin)
    note_inputs(*target.files())
    read = partial(_read, target, timeout, show_sql)
    return StoreFile("GBrain database", Path(target.label), read)


def _read(target: Target, timeout: timedelta, show_sql: ShowSql) -> Iterator[Item]:
    with _naming_gbrain(), open_snapshot(target, timeout, show_sql) as db:
        if not (tables := db.rows("gbrain/tables", _BrainTable)):
            raise AuditError(f"The {target.label} has no GBrain pages.", "Check its name.")
        for table in tables:
            if table.row_security or not table.readable:
                raise AuditError(
                    f"This role cannot read every row in schema {table.schema}.",
                    "Connect as GBrain's own role, or as one with SELECT and BYPASSRLS.",
                )
            db.schema = table.schema
            db.values["soft_deletes"] = "deleted_at" in table.columns
            db.values["front_matter"] = "frontmatter" in table.columns
            yield from _pages(db)
            if "timeline_entries" in table.tables:
                yield from _timeline(db)
            if "facts" in table.tables:
                for fact in db.pages("gbrain/facts", _Fact):
                    yield Entry(fact.text, f"fact {fact.id}", time=fact.created_at)


@contextmanager
def _naming_gbrain() -> Iterator[None]:
    """So that nobody looks for the fault in Honcho's database."""
    try:
        yield
    except AuditError as error:
        cause, remedy = (
            text.replace("Honcho's", "GBrain's") for text in (error.cause, error.remedy)
        )
        raise AuditError(
            f"--also: {cause}", remedy.replace("DB_CONNECTION_URI", "config")
        ) from None


def _pages(db: Snapshot) -> Iterator[Entry]:
    for page in db.pages("gbrain/pages", _Page, page_rows=_PAGES_AT_ONCE):
        whole = Entry(
            text="",
            place="",
            author=page.author,
            time=page.updated_at,
            author_from="front matter",
            time_from="last change",
        )
        parts = {"title": page.title, "summary": page.compiled_truth, "timeline": page.timeline}
        for part, text in (parts | {"front matter": page.front_matter}).items():
            for entry in entries_in(text or "", whole):
                yield replace(entry, place=f"page {page.slug}, {part} {entry.place}", line=0)


def _timeline(db: Snapshot) -> Iterator[Entry]:
    for event in db.pages("gbrain/timeline", _TimelineEntry):
        entry = Entry(event.text, f"page {event.slug}, timeline entry")
        entry = with_own_stamp(entry, event.text)
        day = datetime.combine(event.day, time(), UTC) if event.day else None
        yield replace(entry, time=day, time_from="record") if day else entry
