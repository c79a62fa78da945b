"""Reads transcripts in batches, and keeps counts and the first examples of each outcome."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from honcho_audit.audit import Audit
from honcho_audit.capture.candidates import find_candidates
from honcho_audit.capture.pairing import Outcome, pair_turns
from honcho_audit.stores.discovery import HERMES, TRANSCRIPT, store_files
from honcho_audit.stores.model import Entry, HookRun, Unreadable
from honcho_audit.stores.search import Hit

BATCH_TURNS = 5000
BATCH_CHARACTERS = 3 * 2**20


@dataclass
class Capture:
    audit: Audit
    limit: int | None
    full: bool
    files: int = 0
    turns: int = 0
    newer_than_source: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    faults: dict[str, list[tuple[Hit, Outcome]]] = field(default_factory=lambda: defaultdict(list))
    hooks: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    injected: list[Hit] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)

    def compare(self, paths: Iterable[Path]) -> None:
        batch: list[tuple[str, Path, Entry]] = []
        size = 0
        for spoken in self._speech(paths):
            full = len(batch) >= BATCH_TURNS or size >= BATCH_CHARACTERS
            # A conversation is split over two batches only if it is far larger than one.
            same = bool(batch) and batch[-1][2].conversation == spoken[2].conversation
            if full and (not same or len(batch) >= 2 * BATCH_TURNS or size >= 2 * BATCH_CHARACTERS):
                self._judge(batch)
                batch, size = [], 0
            batch.append(spoken)
            size += len(spoken[2].text) + sum(map(len, spoken[2].joined))
        self._judge(batch)

    def _speech(self, paths: Iterable[Path]) -> Iterator[tuple[str, Path, Entry]]:
        for file in store_files(paths):
            if isinstance(file, Unreadable):
                self.unreadable.append(file)
            elif file.store in (TRANSCRIPT, HERMES):
                self.files += 1
                self.audit.progress(f"Comparing {file.path}")
                for item in file.items():
                    if isinstance(item, Unreadable):
                        self.unreadable.append(item)
                    elif not self.audit.in_window(item.time):
                        continue
                    elif isinstance(item, HookRun):
                        self.hooks[item.hook][item.outcome] += 1
                    elif item.kind == "speech":
                        yield file.store, file.path, item
                    else:
                        self.counts["injected"] += 1
                        if len(self.injected) != self.limit:
                            self.injected.append(self._hit(file.store, file.path, item))

    def _hit(self, store: str, path: Path, entry: Entry) -> Hit:
        quote = self.audit.quoter.quote(entry.text, full=self.full)
        return Hit(store, path, replace(entry, text="", joined=()), quote)

    def _judge(self, batch: list[tuple[str, Path, Entry]]) -> None:
        if not batch:
            return
        candidates = find_candidates(self.audit, [turn for _, _, turn in batch])
        for (store, path, _), rows in groupby(batch, lambda row: (*row[:2], row[2].conversation)):
            turns = list({turn.record_id or id(turn): turn for _, _, turn in rows}.values())
            self.turns += len(turns)
            for outcome in pair_turns(turns, candidates):
                self.counts[outcome.name] += 1
                time, examples = outcome.turn.time, self.faults[outcome.name]
                self.newer_than_source += bool(
                    outcome.name == "lost" and time and time > self.audit.as_of
                )
                if outcome.name not in ("arrived", "left_out") and len(examples) != self.limit:
                    hit = self._hit(store, path, outcome.turn)
                    examples.append((hit, replace(outcome, turn=hit.entry)))
