"""A search of the other stores, in memory that does not grow with them."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from honcho_audit.report import Quote
from honcho_audit.stores import notes
from honcho_audit.stores.discovery import StoreFile, store_files
from honcho_audit.stores.model import Entry, Unreadable
from honcho_audit.text.matching import Needle, nfc

_UNDATED = datetime.max.replace(tzinfo=UTC)
_MOST_REMEMBERED = 100_000


@dataclass(frozen=True)
class Hit:
    store: str
    path: Path
    entry: Entry
    quote: Quote

    @property
    def order(self) -> datetime:
        return self.entry.time or _UNDATED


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


def search_stores(
    paths: Iterable[Path],
    needle: Needle,
    limit: int | None,
    quote: Callable[[str], Quote],
    in_window: Callable[[datetime | None], bool],
    progress: Callable[[str], None],
) -> Elsewhere:
    found, loose = Elsewhere(), replace(needle, substring=True)
    kept: dict[str | None, list[tuple[Hit, StoreFile]]] = defaultdict(list)
    # A resumed session copies earlier records into its new file.
    seen: set[int] = set()
    for file in store_files(paths):
        if isinstance(file, Unreadable):
            found.unreadable.append(file)
            continue
        progress(f"Searching {file.path}")
        failed = readable = False
        for item in file.items():
            if isinstance(item, Unreadable):
                failed = True
                found.unreadable.append(item)
                continue
            readable = True
            if not (isinstance(item, Entry) and loose.found_in(item.text) and in_window(item.time)):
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
            if len(earliest) != limit or (item.time or _UNDATED) < earliest[-1][0].order:
                hit = Hit(
                    file.store, file.path, replace(item, text="", joined=()), quote(nfc(item.text))
                )
                insort(earliest, (hit, file), key=lambda pair: pair[0].order)
                del earliest[limit or len(earliest) :]
        # A store that could not be read has not been shown to lack the text.
        found.files.update([file.store] * (readable or not failed))
    found.injected = [hit for hit, _ in kept.pop(None, [])]
    hits = (_dated(hit, file) for pairs in kept.values() for hit, file in pairs)
    found.hits = sorted(
        (hit for hit in hits if in_window(hit.entry.time)), key=lambda hit: hit.order
    )
    return found


def _dated(hit: Hit, file: StoreFile) -> Hit:
    is_note = file.reader is notes.read_note
    return replace(hit, entry=notes.with_provenance(hit.path, hit.entry)) if is_note else hit
