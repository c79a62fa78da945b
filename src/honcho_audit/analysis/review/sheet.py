"""Writes the planned pages: the talk, what was noted from it, and what that may replace."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ...present.sentences import sheet as words
from ...records import Record, grouped
from ...text import nfc, visible
from ...text.cutting import cut_around, fair_share
from ...text.terms import terms_in
from ..audit import Audit, quoter_of
from ..meaning.wording import wording_of
from ..rows import Message
from .entries import CardEntry, SheetEntry, card_entries, label_of
from .judged import rulings_of
from .older import MOST_OLDER, OlderRow, WordedEntry, older_rows
from .pages import (
    LONGEST_CARD,
    LONGEST_OBSERVATION,
    ROOM_FOR_TALK,
    PageBatch,
    PagePlan,
    heading_without_talk,
)

_LONGEST_OLDER, _SHORTEST_TURN = 300, 120
_KEPT_FOR_OLDER = 800
_WORDS_TO_SHOW_A_LINE = 2


class SheetRow(Record):
    entry: SheetEntry
    content: str
    """Masked, and whole."""


class SheetPage(Record):
    lines: list[str]
    new: list[SheetRow]
    context: list[SheetRow]
    """Older observations and card lines, which a verdict may name too."""


def written(
    audit: Audit, plans: Sequence[PagePlan], opening: list[str], room: int, only_speaker: str | None
) -> list[SheetPage]:
    """Several at once share one pass over the older observations."""
    entries = {entry.id: entry for plan in plans for entry in plan.entries}
    texts: Any = audit.db.stream("review/texts", dict, ids=list(entries))
    # A row may have been deleted since its page was planned.
    new = {
        row["id"]: WordedEntry(entries[row["id"]], wording_of(audit, row["content"], row["vector"]))
        for row in texts
    }
    quoter_of(audit).observation_ids.update(new)
    is_narrowed = audit.scope.peer or audit.scope.session
    to_compare: dict[tuple[str, str], list[WordedEntry]] = defaultdict(list)
    for batch in (batch for plan in plans for batch in plan.batches):
        partners = [] if is_narrowed else [turn.peer for turn in batch.turns]
        for peer in dict.fromkeys([batch.speaker, *partners]):
            to_compare[batch.entries[0].workspace, peer] += (
                new[entry.id] for entry in batch.entries if entry.id in new
            )
    older = older_rows(audit, {peer: rows for peer, rows in to_compare.items() if rows})
    cards = card_entries(audit, {entry.observed for entry in entries.values()})
    writers = (_PageWriter(audit, plan, new, only_speaker) for plan in plans)
    return [writer.page(older, cards, opening, room) for writer in writers]


def _size(lines: Sequence[str]) -> int:
    return sum(len(line) + 1 for line in lines)


class _PageWriter:
    """Room goes to the new observations, then the talk, and then the older rows and the cards."""

    def __init__(
        self, audit: Audit, plan: PagePlan, new: dict[str, WordedEntry], only_speaker: str | None
    ) -> None:
        self._audit, self._plan, self._only_speaker = audit, plan, only_speaker
        self._new = {entry.id: new[entry.id] for entry in plan.entries if entry.id in new}
        rows = audit.db.rows("messages_by_id", Message, ids=list(plan.shown))
        self._messages = {message.id: message for message in rows}
        self._new_lines: dict[str, str] = {}
        self._turn_lines: dict[int, str] = {}
        self._older_lines: dict[str, list[str]] = defaultdict(list)
        self._card_lines: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._context: dict[str, SheetRow] = {}

    def page(
        self,
        older: dict[str, list[OlderRow]],
        cards: list[CardEntry],
        opening: list[str],
        room: int,
    ) -> SheetPage:
        room -= _size(opening)
        self._write_new()
        self._write_cards(self._whole_cards(cards), LONGEST_CARD)
        self._write_talk(room - _KEPT_FOR_OLDER)
        self._write_older(older, room - _size(self._lines()), most=1)
        self._write_cards(self._alike_lines(cards), room - _size(self._lines()))
        self._write_older(older, room - _size(self._lines()), most=MOST_OLDER)
        quoter = quoter_of(self._audit)
        return SheetPage(
            lines=[*opening, *self._lines()],
            new=[SheetRow(r.entry, quoter.whole(r.wording.content)) for r in self._new.values()],
            context=list(self._context.values()),
        )

    def _one_line(self, text: str) -> str:
        return visible(" ".join(nfc(quoter_of(self._audit).whole(text)).split()))

    def _write_new(self) -> None:
        texts = {row_id: self._one_line(row.wording.content) for row_id, row in self._new.items()}
        # Escapes can make a text longer than the plan took it to be.
        wishes = [min(len(text), LONGEST_OBSERVATION) for text in texts.values()]
        planned = sum(min(entry.characters, LONGEST_OBSERVATION) for entry in self._plan.entries)
        most = fair_share(wishes, planned + ROOM_FOR_TALK // 10)
        for row_id, text in texts.items():
            start = words.new_start(label_of(row_id), self._new[row_id].entry.times_derived)
            self._new_lines[row_id] = start + cut_around(text, [], most)

    def _write_talk(self, room: int) -> None:
        drawn: dict[int, list[set[str]]] = defaultdict(list)
        for batch in self._plan.batches:
            terms = [set(self._new[e.id].wording.terms) for e in batch.entries if e.id in self._new]
            for turn in batch.turns:
                drawn[turn.id] += terms
        only = self._only_speaker
        visible_ones = (m for m in self._messages.values() if only in (None, m.peer))
        texts = {message.id: self._one_line(message.content) for message in visible_ones}
        starts = {number: words.turn_start(self._messages[number].peer) for number in texts}

        # With an empty line for each turn, what is left is the room for the turns.
        self._turn_lines = dict.fromkeys(texts, "")
        room -= _size([*self._lines(), words.turns_left_out(len(texts))]) - len(texts)
        self._turn_lines = {}

        def relevance(number: int) -> int:
            own = set(terms_in(texts[number]))
            return max((len(own & terms) for terms in drawn[number]), default=0)

        wishes: dict[int, int] = {}
        least = 0
        for number in sorted(texts, key=relevance, reverse=True):
            least += len(starts[number]) + 1 + min(len(texts[number]), _SHORTEST_TURN)
            if least > room:
                break
            is_whole = self._plan.shown[number] >= len(self._messages[number].content)
            wishes[number] = len(texts[number]) if is_whole else self._plan.shown[number]
        most = fair_share(wishes.values(), room - _size([starts[number] for number in wishes]))
        for number, wish in wishes.items():
            text = cut_around(texts[number], drawn[number], min(wish, most))
            self._turn_lines[number] = starts[number] + text

    def _write_older(self, older: dict[str, list[OlderRow]], room: int, most: int) -> None:
        """Each observation gets its first before any gets its second."""
        wanted: list[tuple[int, float, str, WordedEntry]] = []
        for row_id in self._new:
            others = (one for one in older.get(row_id, ()) if one.row.entry.id not in self._new)
            for rank, one in enumerate(list(others)[:most]):
                wanted.append((rank, -one.score, row_id, one.row))
        for _, _, row_id, row in sorted(wanted, key=lambda wish: wish[:3]):
            entry, content = row.entry, row.wording.content
            start = words.older_start(
                label_of(entry.id), entry.created_at, entry.level, entry.times_derived
            )
            terms = [self._new[row_id].wording.terms]
            line = start + cut_around(self._one_line(content), terms, _LONGEST_OLDER)
            if entry.id not in self._context and len(line) < room:
                room -= len(line) + 1
                self._older_lines[row_id].append(line)
                self._context[entry.id] = SheetRow(entry, quoter_of(self._audit).whole(content))
                quoter_of(self._audit).observation_ids.add(entry.id)

    def _whole_cards(self, cards: list[CardEntry]) -> list[CardEntry]:
        with_card = (batch.entries[0] for batch in self._plan.batches if batch.card_characters)
        peers = {(entry.workspace, entry.observed) for entry in with_card}
        return [line for line in cards if (line.workspace, line.observed) in peers]

    def _alike_lines(self, cards: list[CardEntry]) -> Iterator[CardEntry]:
        by_peer = grouped(self._new.values(), lambda r: (r.entry.workspace, r.entry.observed))
        for line in cards:
            rows = by_peer.get((line.workspace, line.observed), ())
            own = set(terms_in(line.content)) - set(terms_in(line.observed)) if rows else set()
            if any(len(own & row.wording.terms) >= _WORDS_TO_SHOW_A_LINE for row in rows):
                yield line

    def _write_cards(self, cards: Iterable[CardEntry], room: int) -> None:
        for card in cards:
            ruling = rulings_of(self._audit).on(card.ids)
            if card.id in self._context or (ruling and ruling.judgement.is_a_fault):
                continue
            peer = (card.workspace, card.observed)
            text = cut_around(self._one_line(card.content), [], _LONGEST_OLDER)
            lines = [words.card_start(label_of(card.id)) + text]
            if peer not in self._card_lines:
                lines.insert(0, words.card_heading(*peer))
            if _size(lines) <= room:
                room -= _size(lines)
                self._card_lines[peer] += lines
                self._context[card.id] = SheetRow(card, quoter_of(self._audit).whole(card.content))

    def _lines(self) -> list[str]:
        batches = self._plan.batches[::-1]
        with_talk = [b for b in batches if any(turn.id in self._messages for turn in b.turns)]
        lines = []
        by_session = grouped(with_talk, lambda b: (b.entries[0].workspace, b.entries[0].session))
        told: set[int] = set()
        for (workspace, session), own in by_session.items():
            lines += [words.session_heading(workspace, session or "none"), *self._talk(own, told)]
        lines += self._what_is_left_out()
        for heading, own in grouped(
            (b for b in batches if b not in with_talk), heading_without_talk
        ).items():
            lines += [heading, *(line for batch in own for line in self._noted(batch))]
        return [*lines, *(line for card in self._card_lines.values() for line in card)]

    def _talk(self, batches: list[PageBatch], told: set[int]) -> Iterator[str]:
        """Each message once, and each batch's observations after its last one."""
        day, wanted = None, {t.id for batch in batches for t in batch.turns} & self._messages.keys()
        for batch in sorted(batches, key=lambda batch: batch.turns[-1].id):
            due = sorted(n for n in wanted - told if n <= batch.turns[-1].id)
            told.update(due)
            shown = [self._messages[number] for number in due if number in self._turn_lines]
            for date, messages in groupby(shown, lambda message: message.created_at.date()):
                first, *rest = messages
                if date != day:
                    yield words.day_heading(first.created_at)
                day = date
                yield from (self._turn_lines[message.id] for message in (first, *rest))
            yield words.batch_heading(batch.speaker)
            if batch.has_gaps:
                yield words.HAS_GAPS
            yield from self._noted(batch)

    def _what_is_left_out(self) -> Iterator[str]:
        hidden = [m.peer for m in self._messages.values() if m.id not in self._turn_lines]
        unfit = sum(self._only_speaker in (None, peer) for peer in hidden)
        if unfit:
            yield words.turns_left_out(unfit)
        if unfit < len(hidden):
            yield words.LEFT_OUT_BY_PEER

    def _noted(self, batch: PageBatch) -> Iterator[str]:
        for entry in batch.entries:
            if entry.id in self._new:
                yield self._new_lines[entry.id]
                yield from self._older_lines[entry.id]
