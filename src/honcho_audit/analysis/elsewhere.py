"""A search of the other stores, in memory that does not grow with them."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import chain
from logging import getLogger
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UsageError
from ..records import IfAny, Record, ScreenOnly
from ..sources.stores.model import NO_TEXT, Entry, MemoryFile, StoreAgent, Unreadable
from ..text import Needle, Quote
from .audit import Audit, quoter_of

if TYPE_CHECKING:
    from ..sources.stores.discovery import StoreFile

_UNDATED = datetime.max.replace(tzinfo=UTC)
_MOST_REMEMBERED = 100_000


class Hit(Record):
    """An entry of another store, of which only an excerpt is kept."""

    store: str
    path: Path
    place: str
    kind: str
    author: str | None
    author_from: str | None
    time: datetime | None
    time_from: str | None
    excerpt: Quote
    in_transcript: ScreenOnly[bool]
    origin: IfAny[str]
    """OpenClaw's word for whose memory it is: owner, agent, system or untrusted."""
    recalls: IfAny[int]
    last_recalled_at: IfAny[datetime]
    promoted_at: IfAny[datetime]
    agents: IfAny[Sequence[StoreAgent]]
    """The Letta agents whose conversation or memory it is."""
    memory_file: IfAny[MemoryFile]
    """Where Claude Code wrote it, and what that file has now."""


@dataclass
class Elsewhere:
    files: Counter[str] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)
    hits: list[Hit] = field(default_factory=list)
    """The earliest of each store."""
    injected: list[Hit] = field(default_factory=list)
    injected_total: int = 0
    set_aside: int = 0
    unreadable: list[Unreadable] = field(default_factory=list)


def search_stores(audit: Audit, needle: Needle, limit: int | None) -> Elsewhere:
    # The readers of other stores load only for --also.
    from ..sources.stores.claude_memory import MemoryFiles
    from ..sources.stores.discovery import store_files

    if needle.regex:
        raise UsageError("--regex works in the database only.", "Drop it, or drop --also.")
    found, loose = Elsewhere(), replace(needle, substring=True)
    kept: dict[str | None, list[tuple[StoreFile, Entry, Quote, MemoryFile | None]]]
    kept, memory = defaultdict(list), MemoryFiles(needle.found_in)
    scope, quoter = audit.scope, quoter_of(audit)
    # A resumed session copies earlier records into its new file.
    seen: set[int] = set()
    paths = (place for place in audit.settings.also if isinstance(place, Path))
    for file in chain(audit.other_databases, store_files(paths)):
        if isinstance(file, Unreadable):
            found.unreadable.append(file)
            continue
        getLogger(__name__).info("Searching %s", file.path)
        for item in file.items():
            if isinstance(item, Unreadable):
                found.unreadable.append(item)
                continue
            # A store that could not be read has not been shown to lack the text.
            if item is NO_TEXT:
                found.files[file.store] += 1
            if not (isinstance(item, Entry) and loose.found_in(item.text)):
                continue
            # Dating a note can run git, so it waits until the end unless a window needs it.
            item = _dated(file, item) if scope.since or scope.until else item
            if not scope.in_window(item.time):
                continue
            if not needle.found_in(item.text):
                found.set_aside += 1
                continue
            if item.record_id and (key := hash((item.record_id, item.text))) in seen:
                continue
            if item.record_id and len(seen) < _MOST_REMEMBERED:
                seen.add(key)
            injected = item.kind == "injected"
            found.injected_total += injected
            found.totals.update({} if injected else {file.store: 1})
            earliest = kept[None if injected else file.store]
            if len(earliest) != limit or _order(item) < _order(earliest[-1][1]):
                now = memory.now(item.written_to, item.text) if item.written_to else None
                quote = quoter.quote(item.text, needle)
                match = (file, replace(item, text="", joined=()), quote, now)
                insort(earliest, match, key=lambda row: _order(row[1]))
                del earliest[limit or len(earliest) :]
    found.injected = [hit_of(*match) for match in kept.pop(None, [])]
    hits = (
        hit_of(f, _dated(f, entry), quote, now)
        for rows in kept.values()
        for f, entry, quote, now in rows
    )
    found.hits = sorted(hits, key=_order)
    return found


def hit_of(file: "StoreFile", entry: Entry, excerpt: Quote, now: MemoryFile | None = None) -> Hit:
    return Hit(
        store=file.store,
        path=file.path,
        place=entry.place,
        kind=entry.kind,
        author=entry.author,
        author_from=entry.author_from if entry.author else None,
        time=entry.time,
        time_from=entry.time_from if entry.time else None,
        excerpt=excerpt,
        in_transcript=bool(file.transcript),
        origin=entry.origin,
        recalls=entry.recalls,
        last_recalled_at=entry.last_recalled_at,
        promoted_at=entry.promoted_at,
        agents=entry.agents or None,
        memory_file=now,
    )


def _order(row: Entry | Hit) -> datetime:
    return row.time or _UNDATED


def _dated(file: "StoreFile", entry: Entry) -> Entry:
    from ..sources.stores import notes

    return notes.with_provenance(file.path, entry) if entry.line else entry
