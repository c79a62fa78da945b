"""The other stores' part of `grep` and `trace`."""

from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.errors import UsageError
from honcho_audit.report import Block, Column, Event, Heading, Paragraph, Record, Table, cut_list
from honcho_audit.stores.model import Unreadable
from honcho_audit.stores.search import Elsewhere, Hit, search_stores
from honcho_audit.text.matching import Needle
from honcho_audit.text.words import counted, listed, second

COLUMNS = ("store", "path", "author", "time")
MOST_NAMED = 10


def search_elsewhere(audit: Audit, needle: Needle, limit: int | None, *, full: bool) -> Elsewhere:
    if needle.regex:
        raise UsageError("--regex works in the database only.", "Drop it, or drop --also.")
    found = search_stores(
        audit.settings.also,
        needle,
        limit,
        lambda text: audit.quoter.quote(text, needle, full=full),
        audit.in_window,
        audit.progress,
    )
    if found.unreadable:
        audit.warnings.append(unreadable_sentence(found.unreadable))
    return found


def unreadable_sentence(unreadable: list[Unreadable]) -> str:
    names = [
        f"{row.path} ({f'{row.count:,} ' * (row.count > 1)}{row.reason})" for row in unreadable
    ]
    return (
        f"Not read, in whole or part, {counted(len(names), 'place')}: {listed(names, MOST_NAMED)}."
    )


def unreadable_records(unreadable: list[Unreadable]) -> list[Record]:
    return [{"path": str(row.path), "reason": row.reason, "count": row.count} for row in unreadable]


def hit_record(hit: Hit) -> Record:
    entry = hit.entry
    return {
        "store": hit.store,
        "path": str(hit.path),
        "place": entry.place,
        "kind": entry.kind,
        "author": entry.author,
        "author_from": entry.author_from if entry.author else None,
        "time": entry.time,
        "time_from": entry.time_from if entry.time else None,
        "excerpt": hit.quote.text,
    }


def hit_event(hit: Hit) -> Event:
    entry = hit.entry
    author = f"author from {entry.author_from}" if entry.author else "author unknown"
    time = f"time from {entry.time_from}" if entry.time else "time unknown"
    what = {"speech": "said", "note": "noted", "injected": "injected"}[entry.kind]
    who = " · ".join(filter(None, [hit.store, entry.author]))
    notes = [f"{hit.path}, {entry.place}; {author}, {time}"]
    return Event(second(entry.time) if entry.time else "", what, who, "", hit.quote, notes)


def add_elsewhere(data: Record, found: Elsewhere) -> None:
    data["elsewhere"] = list(map(hit_record, found.hits))
    data["injected"] = list(map(hit_record, found.injected))
    data["stores"] = [
        {"store": store, "files": files, "matches": found.totals[store]}
        for store, files in sorted(found.files.items())
    ]
    data["unreadable"] = unreadable_records(found.unreadable)
    data["lists"]["elsewhere"] = cut_list(len(found.hits), found.totals.total())
    data["lists"]["injected"] = cut_list(len(found.injected), found.injected_total)


def store_blocks(found: Elsewhere) -> Iterator[Block]:
    if found.files:
        yield Heading("Other stores")
        yield Table(
            (Column(""), Column(""), Column("")),
            [
                (
                    "yes" if found.totals[store] else "NO",
                    store,
                    f"{counted(found.totals[store], 'match', 'matches')} in "
                    f"{counted(files, 'file')} read",
                )
                for store, files in sorted(
                    found.files.items(), key=lambda s: (not found.totals[s[0]], s)
                )
            ],
        )
    apart = {
        "injected memory, which nobody said": found.injected_total,
        "a longer number": found.set_aside,
    }
    if notes := [f"{count:,} in {where}" for where, count in apart.items() if count]:
        yield Paragraph(f"Not counted there: {listed(notes)}.", tone="quiet")
