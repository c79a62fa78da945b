"""GBrain's pages, timeline and facts, from its own Postgres."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time

from ...errors import AuditError
from ...records import Record
from ..database.snapshot import Snapshot
from .model import Entry
from .passages import entries_in, with_own_stamp

# A page can be megabytes long.
_PAGES_AT_ONCE = 20


class BrainSchema(Record):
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


def schemas_in(db: Snapshot) -> list[BrainSchema]:
    return db.rows("gbrain/tables", BrainSchema)


def read_brain(db: Snapshot, schemas: list[BrainSchema]) -> Iterator[Entry]:
    for schema in schemas:
        if schema.row_security or not schema.readable:
            raise AuditError(
                f"This role cannot read every row in schema {schema.schema}.",
                "Connect as GBrain's own role, or as one with SELECT and BYPASSRLS.",
            )
        db.schema = schema.schema
        db.values["soft_deletes"] = "deleted_at" in schema.columns
        db.values["front_matter"] = "frontmatter" in schema.columns
        yield from _pages(db)
        if "timeline_entries" in schema.tables:
            yield from _timeline(db)
        if "facts" in schema.tables:
            for fact in db.pages("gbrain/facts", _Fact):
                yield Entry(fact.text, f"fact {fact.id}", time=fact.created_at)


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
