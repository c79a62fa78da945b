"""Which observations and messages go on which page. It goes by their lengths, and reads no text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from math import ceil
from typing import Any, NamedTuple

from ... import own_time
from ...present.sentences import sheet as words
from ...records import Record
from ..audit import Audit
from .entries import ObservationEntry, label_of, observation_entries
from .judged import rulings_of

# The rest of a page is for its instructions and the older observations.
ROOM_FOR_TALK, _USUAL_ROOM = 6200, 5400
LONGEST_OBSERVATION, LONGEST_CARD = 1200, 2000
LINE_START = 16
MOST_COUNTED = 500
_MOST_OF_ONE_BATCH = 2500
# A message is shown longer the more was drawn from its batch. Another speaker's is only context.
_OWN_TURN, _PER_OBSERVATION, _OTHERS_TURN = 600, 250, 500
_USUAL_OLDER, _INSTRUCTIONS, _BYTES_PER_TOKEN = 100, 950, 3.8
_AT_ONCE = 500


class TurnSize(NamedTuple):
    id: int
    peer: str
    characters: int
    bytes: int


class PageBatch(Record):
    """Observations that the deriver wrote in one pass, or one that came from no message."""

    entries: list[ObservationEntry]
    turns: list[TurnSize]
    has_gaps: bool
    card_characters: int
    """Zero unless the whole card of its peer is shown with it."""

    @property
    def speaker(self) -> str:
        return self.entries[0].observed

    def shown_of(self, turn: TurnSize) -> int:
        own = _OWN_TURN + _PER_OBSERVATION * len(self.entries)
        return min(turn.characters, own if turn.peer == self.speaker else _OTHERS_TURN)


@dataclass
class PagePlan:
    batches: list[PageBatch] = field(default_factory=list)
    shown: dict[int, int] = field(default_factory=dict)
    """How many characters of each message."""
    sessions: set[tuple[str, str | None]] = field(default_factory=set)
    characters: int = 0
    wide_bytes: int = 0
    """What scripts such as Korean take beyond a byte for each character."""

    @property
    def entries(self) -> list[ObservationEntry]:
        return [entry for batch in self.batches for entry in batch.entries]

    @property
    def tokens(self) -> int:
        """A rough figure for the whole page, made before it is written."""
        size = self.characters + self.wide_bytes + _USUAL_OLDER * len(self.entries)
        return round((size + _INSTRUCTIONS) / _BYTES_PER_TOKEN)

    def _headings_for(self, batch: PageBatch) -> list[str]:
        first = batch.entries[0]
        if not batch.turns:
            heading = heading_without_talk(batch)
            is_there = any(heading_without_talk(b) == heading for b in self.batches if not b.turns)
            return [] if is_there else [heading]
        lines = [words.day_heading(first.created_at), words.batch_heading(first.observed)]
        if (first.workspace, first.session) not in self.sessions:
            lines.append(words.session_heading(first.workspace, first.session or "none"))
        return [*lines, words.HAS_GAPS] if batch.has_gaps else lines

    def cost_of(self, batch: PageBatch) -> int:
        cost = sum(map(_size, batch.entries)) + batch.card_characters
        cost += sum(len(line) + 1 for line in self._headings_for(batch))
        for turn in batch.turns:
            cost += max(batch.shown_of(turn) - self.shown.get(turn.id, 0), 0)
            if turn.id not in self.shown:
                cost += LINE_START + len(turn.peer)
        return cost

    def add(self, batch: PageBatch) -> None:
        self.characters += self.cost_of(batch)
        self.batches.append(batch)
        if batch.turns:
            self.sessions.add((batch.entries[0].workspace, batch.entries[0].session))
        for turn in batch.turns:
            more = max(batch.shown_of(turn) - self.shown.get(turn.id, 0), 0)
            self.shown[turn.id] = self.shown.get(turn.id, 0) + more
            self.wide_bytes += more * (turn.bytes - turn.characters) // max(turn.characters, 1)


def _size(entry: ObservationEntry) -> int:
    start = words.new_start(label_of(entry.id), entry.times_derived)
    return len(start) + min(entry.characters, LONGEST_OBSERVATION) + 1


def heading_without_talk(batch: PageBatch) -> str:
    entry = batch.entries[0]
    was_derived = entry.first_message is not None
    return words.heading_without_talk(
        entry.workspace, entry.observed, entry.level, was_derived=was_derived
    )


class Backlog(Record):
    """What has not been judged."""

    observations: int
    pages: int
    is_estimate: bool
    wanted: PagePlan | None


def backlog(audit: Audit, wanted_page: int = 0) -> Backlog:
    """Plans the first pages, and estimates the number of the others from those."""
    total = 0

    def counting() -> Iterator[ObservationEntry]:
        nonlocal total
        for entry in _unjudged(audit):
            total += 1
            yield entry

    entries, pages, planned, wanted = counting(), 0, 0, None
    for pages, page in enumerate(islice(_pages(audit, entries), wanted_page + MOST_COUNTED), 1):
        planned += len(page.entries)
        if pages == wanted_page:
            wanted = page
    for _ in entries:
        pass
    return Backlog(total, ceil(pages * total / max(planned, 1)), planned < total, wanted)


def unjudged_pages(audit: Audit) -> Iterator[PagePlan]:
    """Newest talk first."""
    return _pages(audit, _unjudged(audit))


def _unjudged(audit: Audit) -> Iterator[ObservationEntry]:
    rulings = rulings_of(audit)
    return (entry for entry in observation_entries(audit) if not rulings.on(entry.ids))


def _pages(audit: Audit, entries: Iterator[ObservationEntry]) -> Iterator[PagePlan]:
    page = PagePlan()
    for scene in _scenes(_batches(audit, _parts_of_batches(entries))):
        if page.batches and page.characters + scene.characters > _USUAL_ROOM:
            yield page
            page = PagePlan()
        for batch in scene.batches:
            page.add(batch)
    if page.batches:
        yield page


def _scenes(batches: Iterable[PageBatch]) -> Iterator[PagePlan]:
    """Two speakers' batches of the same talk stay together, so that it is shown once."""
    scene = PagePlan()
    for batch in batches:
        shared = sum(turn.id in scene.shown for turn in batch.turns)
        fits = scene.characters + scene.cost_of(batch) <= ROOM_FOR_TALK
        if scene.batches and not (fits and 2 * shared > len(batch.turns)):
            yield scene
            scene = PagePlan()
        scene.add(batch)
    if scene.batches:
        yield scene


def _parts_of_batches(entries: Iterable[ObservationEntry]) -> Iterator[list[ObservationEntry]]:
    """A batch that gave very much is shown in parts, each with its talk."""

    def batch_of(entry: ObservationEntry) -> object:
        place = (entry.workspace, entry.observed, entry.session)
        return (*place, entry.first_message, entry.last_message or entry.id)

    for _, batch in groupby(entries, batch_of):
        part, size = list[ObservationEntry](), 0
        for entry in batch:
            if part and size + _size(entry) > _MOST_OF_ONE_BATCH:
                yield part[::-1]
                part, size = [], 0
            part.append(entry)
            size += _size(entry)
        yield part[::-1]


class _Talk(Record):
    observation: str
    has_gaps: bool
    turns: list[Any]


class _CardSize(Record):
    workspace: str
    observed: str
    lines: int
    characters: int
    newest: str


def _batches(audit: Audit, parts: Iterator[list[ObservationEntry]]) -> Iterator[PageBatch]:
    cards = {
        card.newest: min(card.characters + LINE_START * card.lines, LONGEST_CARD)
        for card in audit.db.stream("review/card_sizes", _CardSize)
    }
    # From 3.5 each observation may cite messages of its own.
    may_cite = "conclusion_source_messages" in audit.db.facts
    while some := list(islice(parts, _AT_ONCE)):
        own_time.renew()
        ids = [entry.id for part in some for entry in (part if may_cite else part[:1])]
        talks = {talk.observation: talk for talk in audit.db.rows("review/turns", _Talk, ids=ids)}
        for part in some:
            own = [talks[entry.id] for entry in part if entry.id in talks]
            yield PageBatch(
                entries=part,
                turns=sorted({TurnSize(*turn) for talk in own for turn in talk.turns}),
                has_gaps=any(talk.has_gaps for talk in own),
                card_characters=max(cards.get(i, 0) for entry in part for i in entry.ids),
            )
