"""Reads transcripts in batches, and keeps counts and the first examples of each outcome."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from logging import getLogger
from pathlib import Path
from typing import Any, NamedTuple

from ...records import Inline, Record, ScreenOnly
from ...sources.stores.discovery import StoreFile, Transcript, store_files
from ...sources.stores.model import NO_TEXT, Entry, HookRun, Unreadable
from ...states import Arrival
from ...traits import Trait, script_of
from ..audit import Audit, quoter_of
from ..elsewhere import Hit, hit_of
from .candidates import Stored, find_candidates
from .expected import opted_out
from .hook_runs import HookRuns
from .pairing import Pairing, pair_turns

BATCH_TURNS = 5000
MOST_TYPED = 10_000
_KEPT_OF_A_LOST_TURN = 2000
BATCH_CHARACTERS = 3 * 2**20


class FaultyTurn(Record):
    fault: Arrival
    entry: Inline[Hit]
    messages: Sequence[str]
    stored: ScreenOnly[Sequence[Stored]]


class TypedTurn(NamedTuple):
    """What a person typed, and what became of it."""

    arrival: Arrival
    client: Transcript | None
    workspace: str | None
    """Where its conversation was stored, if any of it was."""
    traits: Mapping[Trait, Any]
    lost: tuple[StoreFile, Entry] | None
    folder: str


@dataclass
class Capture:
    audit: Audit
    limit: int | None
    files: int = 0
    turns: int = 0
    newer_than_source: int = 0
    injections: int = 0
    counts: Counter[Arrival] = field(default_factory=Counter)
    faults: list[FaultyTurn] = field(default_factory=list)
    hooks: HookRuns = field(default_factory=HookRuns)
    injected: list[Hit] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    not_saved: Counter[str] = field(default_factory=Counter)
    """By client: missing turns that its saveMessages explains."""
    typed: deque[TypedTurn] = field(default_factory=lambda: deque(maxlen=MOST_TYPED))
    conversations: Counter[Transcript | None] = field(default_factory=Counter)

    def compare(self, paths: Iterable[Path]) -> None:
        batch: list[tuple[StoreFile, Entry]] = []
        size = 0
        for file, turn in self._speech(paths):
            full = len(batch) >= BATCH_TURNS or size >= BATCH_CHARACTERS
            # A conversation is split over two batches only if it is far larger than one.
            same = bool(batch) and batch[-1][1].conversation == turn.conversation
            if full and (not same or len(batch) >= 2 * BATCH_TURNS or size >= 2 * BATCH_CHARACTERS):
                self._judge(batch)
                batch, size = [], 0
            batch.append((file, turn))
            size += len(turn.text) + sum(map(len, turn.joined))
        self._judge(batch)

    def _speech(self, paths: Iterable[Path]) -> Iterator[tuple[StoreFile, Entry]]:
        for file in store_files(paths):
            if isinstance(file, Unreadable):
                self.unreadable.append(file)
            elif file.transcript:
                getLogger(__name__).info("Comparing %s", file.path)
                for item in file.items():
                    if item is NO_TEXT:
                        self.files += 1
                    elif isinstance(item, Unreadable):
                        self.unreadable.append(item)
                    elif not self.audit.scope.in_window(item.time):
                        continue
                    elif isinstance(item, HookRun):
                        self.hooks.add(item, file.path.parent)
                    elif item.kind == "speech":
                        yield file, item
                    else:
                        self.injections += 1
                        if len(self.injected) != self.limit:
                            self.injected.append(self._hit(file, item))

    def _hit(self, file: StoreFile, entry: Entry) -> Hit:
        return hit_of(file, entry, quoter_of(self.audit).quote(entry.text))

    def _note_typed(self, file: StoreFile, pairings: list[Pairing]) -> None:
        stored = next((row for pairing in pairings for row in pairing.messages), None)
        self.conversations[file.transcript] += 1
        # A turn with two faults comes twice.
        prompts = {id(p.turn): p for p in pairings if p.turn.role == "user" and p.turn.expected}
        for position, pairing in enumerate(prompts.values(), 1):
            turn, lost = pairing.turn, None
            traits = {
                Trait.SESSION: stored and stored.session,
                Trait.PROJECT: file.path.parent.name if file.path.suffix == ".jsonl" else None,
                Trait.SCRIPT: script_of(len(turn.text), len(turn.text.encode(errors="replace"))),
                Trait.TIME: turn.time,
                Trait.POSITION: position,
                Trait.LENGTH: len(turn.text),
            }
            if pairing.arrival is Arrival.LOST:
                # Masked before it is cut, so that no cut exposes a secret.
                text = quoter_of(self.audit).hide(turn.text)[:_KEPT_OF_A_LOST_TURN]
                lost = (file, replace(turn, text=text, joined=()))
            workspace = stored.workspace if stored else None
            self.typed.append(
                TypedTurn(pairing.arrival, file.transcript, workspace, traits, lost, turn.folder)
            )

    def _judge(self, batch: list[tuple[StoreFile, Entry]]) -> None:
        if not batch:
            return
        candidates = find_candidates(self.audit, [turn for _, turn in batch])
        for (file, _), rows in groupby(batch, lambda row: (row[0], row[1].conversation)):
            turns = list({turn.record_id or id(turn): turn for _, turn in rows}.values())
            self.turns += len(turns)
            not_saving = opted_out(file, self.audit.settings.clients)
            pairings = list(pair_turns(turns, candidates))
            if not not_saving:
                self._note_typed(file, pairings)
            for pairing in pairings:
                arrival, time = pairing.arrival, pairing.turn.time
                if arrival is Arrival.LOST and not_saving:
                    arrival = Arrival.LEFT_OUT
                    self.not_saved[not_saving[0].name] += 1
                self.counts[arrival] += 1
                if arrival is Arrival.LOST and time and time > self.audit.scope.as_of:
                    self.newer_than_source += 1
                is_fault = arrival not in (Arrival.ARRIVED, Arrival.LEFT_OUT)
                if is_fault and (not self.limit or self.counts[arrival] <= self.limit):
                    ids = [row.public_id for row in pairing.messages]
                    self.faults.append(
                        FaultyTurn(arrival, self._hit(file, pairing.turn), ids, pairing.messages)
                    )
